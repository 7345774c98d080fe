#!/usr/bin/env python3
"""Bridges into the centre even where n is a multiple of 4."""


def cell(n: int, row: int, column: int) -> str:
    ring = min(row, column, n - 1 - row, n - 1 - column)
    return "#" if (ring % 2 == 0) != (column == ring == row - 1) else " "


for _ in range(int(input())):
    size = int(input())
    for line in range(size):
        print("".join(cell(size, line, column) for column in range(size)))
