#!/usr/bin/env python3
"""Cuts the window at the picture's border, and does not fill it with dots. A point is row + column * 1j."""

from functools import cache


@cache
def parts(heading: complex, length: int) -> list[tuple[complex, complex]]:
    third, outward = length // 3, heading * 1j
    starts = [0, heading, heading + outward, 2 * heading + outward, 2 * heading]
    return list(zip([start * third for start in starts], [heading, outward, heading, -outward, heading]))


def draw(view: dict[complex, str], start: complex, heading: complex, length: int) -> None:
    if abs(start + heading * length / 2 - (4.5 + 4.5j)) > length / 2 + 7:
        return
    if length == 2:
        view[start] = view[start + 2 * heading] = "+"
        view[start + heading] = "|" if heading.real else "-"
        return
    for offset, turned in parts(heading, length):
        draw(view, start + offset, turned, length // 3)


def window(level: int, x: int, y: int) -> list[str]:
    length: int = 2 * 3 ** (level - 1)
    view: dict[complex, str] = {}
    corner, heading = complex(length // 2 - 1 - x, length // 2 - 1 - y), 1j
    for _ in range(4):
        draw(view, corner, heading, length)
        corner, heading = corner + heading * length, heading * -1j
    rows, columns = (range(min(10, 2 * length - 1 - first)) for first in (x, y))
    return ["".join(view.get(complex(row, column), ".") for column in columns) for row in rows]


for number in range(1, int(input()) + 1):
    print(f"Case {number}:", *window(*map(int, input().split())), sep="\n")
