import decimal
import fractions
import io
import math
import os
import random
import sys
from functools import lru_cache

what = sys.argv[1]
calls: list[int] = []


@lru_cache(None)
def once() -> None:
    calls.append(1)


once()
line = open(0).readline() if what == "descriptors" else input()
print(line, calls, __name__, sys.getrecursionlimit(), decimal.Decimal(1) / 3, os.path.exists("left"))
print(math.tau, fractions.Fraction(1, 2), len(sys.argv), file=sys.stdout, flush=True)
print("noise", file=sys.stderr)
if what == "seeded":
    print(random.random())
if what == "settings":
    sys.setrecursionlimit(5000)
    decimal.getcontext().prec = 3
if what == "seed":
    random.seed(1)
if what == "streams":
    sys.stdout = io.TextIOWrapper(sys.stdout.buffer)
    sys.stdin = io.StringIO("other")
    print("buffered", input())
if what == "descriptors":
    open(1, "w").write("closed")
if what == "file":
    open("left", "w").close()
if what == "exit":
    sys.exit()
if what == "quit":
    quit()
if what == "fail":
    unflushed = open(1, "w", closefd=False)
    unflushed.write("never")
    raise ValueError

if what == "module":
    math.tau += 1  # type: ignore[misc]
if what == "class":
    fractions.Fraction.__str__ = lambda self: "changed"  # type: ignore[method-assign]
if what == "field":
    random.Random.VERSION += 1
if what == "context":
    decimal.DefaultContext.prec = 60
if what == "environment":
    os.environ["SET"] = "1"
if what == "long":
    print("x" * (2 << 20))
if what == "flood":
    for _ in range(100):
        print("x" * (1 << 20))
while what == "hang":
    pass
