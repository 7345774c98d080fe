#!/usr/bin/env python3
import re
import sys


def is_valid(text: bytes) -> bool:
    if not re.fullmatch(rb"[1-9][0-9]{0,3}\n(([1-9]|10)( (0|[1-9][0-9]{0,4})){2}\n){1,1000}", text):
        return False
    count, *numbers = map(int, text.split())
    return len(numbers) == 3 * count and max(numbers) <= 30000


sys.exit(42 if is_valid(sys.stdin.buffer.read()) else 43)
