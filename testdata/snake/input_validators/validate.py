#!/usr/bin/env python3
import re
import sys

sys.exit(42 if re.fullmatch(rb"([1-9]|1[0-9]|20)\n", sys.stdin.buffer.read()) else 43)
