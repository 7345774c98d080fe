"""Called as `checker.py INPUT OUTPUT ANSWER`. Exit code 0 accepts, and 1 rejects."""

import re
import sys
from pathlib import Path
from typing import NoReturn


def reject(reason: str) -> NoReturn:
    print(reason, file=sys.stderr)
    sys.exit(1)


n = int(Path(sys.argv[1]).read_text())
# The output may hold anything at all.
words = Path(sys.argv[2]).read_bytes().split()
if len(words) != 2 or not all(re.fullmatch(rb"[1-9][0-9]{0,9}", word) for word in words):
    reject("expected two positive integers")

total = int(words[0]) + int(words[1])
if total != n:
    reject(f"their sum is {total}, not {n}")
