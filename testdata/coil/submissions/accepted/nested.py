#!/usr/bin/env python3
"""Wraps one more turn around the coil that is four cells smaller."""

SMALL = [[], ["#"], ["##", " #"], ["###", "  #", "###"], ["####", "   #", "#  #", "####"]]


def coil(n: int) -> list[str]:
    if n < len(SMALL):
        return SMALL[n]
    inner = [("##" if row == 0 else "# ") + line + " #" for row, line in enumerate(coil(n - 4))]
    return ["#" * n, " " * (n - 1) + "#", *inner, "#" + " " * (n - 2) + "#", "#" * n]


for _ in range(int(input())):
    print("\n".join(coil(int(input()))))
