"""Added by Whorl: Hydro reads a verdict from the start of the standard error, as testlib writes it."""

import os
import subprocess
import sys

STARTS = {0: "ok ", 1: "wrong answer ", 2: "wrong output format ", 7: ""}


def main() -> int:
    program = os.path.join(os.path.dirname(os.path.abspath(__file__)), "jury_program.py")
    run = subprocess.run([sys.executable, "-Bu", program, *sys.argv[1:]], stderr=subprocess.PIPE)
    message = run.stderr.decode(errors="replace")
    # Hydro takes a failure without a message for the jury's.
    if run.returncode not in STARTS or (run.returncode != 0 and "Traceback (most recent call last)" in message):
        return 3
    print(STARTS[run.returncode] + message, file=sys.stderr)
    return run.returncode


sys.exit(main())
