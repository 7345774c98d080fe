#!/usr/bin/env python3
"""Each side stops short of its corner, so for odd n the last ring never fills the centre."""

n = int(input())
matrix = [[0] * n for _ in range(n)]
number, ring = 0, 0
while number < n * n:
    row, column = ring, n - 1 - ring
    for down, right in ((1, 0), (0, -1), (-1, 0), (0, 1)):
        for _ in range(n - 1 - 2 * ring):
            number += 1
            matrix[row][column] = number
            row, column = row + down, column + right
    ring += 1
for numbers in matrix:
    print(*numbers)
