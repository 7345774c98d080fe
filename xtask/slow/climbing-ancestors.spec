n: 2..1e5
tree n { u v }
