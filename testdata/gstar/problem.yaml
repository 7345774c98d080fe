name: Graph Generation
uuid: be44110b-535e-407e-8ccd-cb88bae080dc
source: After HDU 3550
limits:
  memory: 32
validator_flags: case_sensitive space_change_sensitive
