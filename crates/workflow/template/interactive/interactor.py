"""Called as `interactor.py INPUT OUTPUT ANSWER`. It reads what the solution prints, and the solution
reads what it prints. Exit code 0 accepts, and 1 rejects."""

import re
import sys
from pathlib import Path
from typing import NoReturn

MOST_GUESSES = 30


def reject(reason: str) -> NoReturn:
    print(reason, file=sys.stderr)
    sys.exit(1)


n, secret = map(int, Path(sys.argv[1]).read_text().split())
print(n, flush=True)
for _ in range(MOST_GUESSES):
    # The solution may print anything at all, or end.
    line = sys.stdin.buffer.readline().strip()
    if not re.fullmatch(rb"[0-9]{1,10}", line):
        reject("expected a guess")

    guess = int(line)
    if guess == secret:
        print("right", flush=True)
        sys.exit(0)
    print("higher" if guess < secret else "lower", flush=True)
reject(f"it needs more than {MOST_GUESSES} guesses")
