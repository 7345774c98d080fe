#!/usr/bin/env python3
"""Waits for a stroke of length 0, which comes only for odd n."""

DOWN, RIGHT = (0, 1, 0, -1), (1, 0, -1, 0)


def coil(n: int) -> list[str]:
    board = [[" "] * n for _ in range(n)]
    board[0][0] = "#"
    row = column = stroke = 0
    while (steps := n - 1 - max(stroke - 1, 0) // 2 * 2) != 0:
        for _ in range(steps):
            row, column = row + DOWN[stroke % 4], column + RIGHT[stroke % 4]
            board[row][column] = "#"
        stroke += 1
    return ["".join(line) for line in board]


for _ in range(int(input())):
    print("\n".join(coil(int(input()))))
