#!/usr/bin/env python3
"""Writes 1 and 2 before it looks at n, which fails for n = 1."""

n = int(input())
matrix = [[0] * n for _ in range(n)]
matrix[0][-1], matrix[1][-1] = 1, 2
row, column, down, right = 1, n - 1, 1, 0
for number in range(3, n * n + 1):
    if not (0 <= row + down < n and 0 <= column + right < n) or matrix[row + down][column + right]:
        down, right = right, -down
    row, column = row + down, column + right
    matrix[row][column] = number
for numbers in matrix:
    print(*numbers)
