name: Snake Filling
uuid: 4041211c-4a8a-4e12-863e-aab8a1a11f78
source: After ybt 2045
limits:
  memory: 64
validator_flags: case_sensitive
