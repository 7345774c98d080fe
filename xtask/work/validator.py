import re
import sys

INTEGER = "(0|-?[1-9][0-9]*)"

text = sys.stdin.read()
assert re.fullmatch(f"{INTEGER}\n{INTEGER}( {INTEGER})*\n", text)
n, *values = map(int, text.split())
assert 1 <= n == len(values) <= 100_000
assert all(abs(value) <= 10**9 for value in values)
sys.exit(42)
