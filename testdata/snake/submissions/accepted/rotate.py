#!/usr/bin/env python3
"""A spiral is its first column, and a smaller spiral turned by a quarter."""


def spiral(height: int, width: int, first: int) -> list[list[int]]:
    if width == 0:
        return [[] for _ in range(height)]
    rest = spiral(width - 1, height, first + height)
    return [[line[row] for line in reversed(rest)] + [first + row] for row in range(height)]


n = int(input())
for numbers in spiral(n, n, 1):
    print(*numbers)
