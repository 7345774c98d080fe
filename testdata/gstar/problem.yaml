name: Graph Generation
uuid: be44110b-535e-407e-8ccd-cb88bae080dc
source: After HDU 3550
license: permission
rights_owner: The Whorl developers
limits:
  # The limit is 32 MiB of resident memory (whorl.toml). Judges that limit the address space need
  # this much for PyPy to start.
  memory: 256
validator_flags: case_sensitive space_change_sensitive
