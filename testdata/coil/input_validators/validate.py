#!/usr/bin/env python3
import re
import sys


def is_valid(text: bytes) -> bool:
    if not re.fullmatch(rb"([1-9][0-9]?\n){2,37}", text):
        return False
    count, *sizes = map(int, text.split())
    return count == len(sizes) and max(sizes) <= 36


sys.exit(42 if is_valid(sys.stdin.buffer.read()) else 43)
