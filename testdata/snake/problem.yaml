name: Snake Filling
uuid: 4041211c-4a8a-4e12-863e-aab8a1a11f78
source: After ybt 2045
license: permission
rights_owner: The Whorl developers
limits:
  # The limit is 64 MiB of resident memory (whorl.toml). Judges that limit the address space need
  # this much for PyPy to start.
  memory: 256
validator_flags: case_sensitive
