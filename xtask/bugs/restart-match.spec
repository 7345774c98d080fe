# Fewest tokens: 5
text: [a-z]{1..1e5}
pattern: [a-z]{1..len(text)}
