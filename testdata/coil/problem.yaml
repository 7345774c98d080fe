name: The Squared Mosquito Coil
uuid: f5372ca3-a77e-4dff-9d8a-dc4cace41671
source: After ACM-ICPC 2017 Asia Qingdao, problem I
license: permission
rights_owner: The Whorl developers
limits:
  memory: 256
validator_flags: case_sensitive space_change_sensitive
