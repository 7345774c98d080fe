x y z: -1e9..1e9
