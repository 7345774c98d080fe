# Fewest tokens: 8
h w: 2..500
grid h w: [.#] once [SG]
