"""Rewrites a Python program to trace itself, for server.py; mod.rs has the layout of the trace.

Unlike `sys.settrace`, this sees the values that are compared, and the branches within a line.
"""

import ast
import builtins
import os
import signal
import struct
import types
from typing import Any, Callable, List, Optional, Tuple

EXIT = os._exit
TRACE_FILE = 5
LESS, EQUAL, GREATER, CLOSEST, LAST, WORDS = 0, 1, 2, 3, 5, 7
LARGEST = 2**63 - 1
# Of a sequence or a container, only this many items are looked at.
MAX_ITEMS = 64
UNMEASURABLE = (ast.Is, ast.IsNot)
# What follows one of these may not run. An expression is a call, as of `exit`, or a `yield`.
JUMPS = (ast.Return, ast.Raise, ast.Break, ast.Continue, ast.Expr, ast.Assert)


def call(name: str, place: ast.AST, site: int, *arguments: ast.expr) -> ast.expr:
    function = ast.Name(f"__whorl_{name}__", ast.Load())
    return ast.copy_location(ast.Call(function, [ast.Constant(site), *arguments], []), place)


def is_preamble(statement: ast.stmt) -> bool:
    """A docstring or an import from the future, which must stay first."""
    if isinstance(statement, ast.ImportFrom):
        return statement.module == "__future__"
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


class Instrumenter(ast.NodeTransformer):
    def __init__(self) -> None:
        self.blocks = 0
        self.comparisons = 0
        self.lines: List[int] = []

    def entering(self, place: ast.AST) -> ast.expr:
        self.blocks += 1
        return call("enter", place, self.blocks - 1)

    def counted(self, value: ast.expr) -> ast.expr:
        return ast.copy_location(ast.BoolOp(ast.Or(), [self.entering(value), value]), value)

    def in_blocks(self, statements: List[ast.stmt], may_raise: bool) -> List[ast.stmt]:
        rewritten: List[ast.stmt] = []
        starts_block = True
        for statement in statements:
            if not is_preamble(statement):
                if starts_block:
                    rewritten.append(ast.copy_location(ast.Expr(self.entering(statement)), statement))
                self.lines += [self.blocks - 1, statement.lineno]
                starts_block = may_raise or isinstance(statement, JUMPS) or hasattr(statement, "body")
            rewritten.append(statement)
        return rewritten

    def generic_visit(self, node: ast.AST) -> ast.AST:
        super().generic_visit(node)
        for field, value in ast.iter_fields(node):
            if isinstance(value, list) and value and isinstance(value[0], ast.stmt):
                setattr(node, field, self.in_blocks(value, isinstance(node, ast.Try)))
        if isinstance(node, ast.BoolOp):
            node.values[1:] = map(self.counted, node.values[1:])
        elif isinstance(node, ast.IfExp):
            node.body, node.orelse = self.counted(node.body), self.counted(node.orelse)
        elif isinstance(node, ast.Lambda):
            node.body = self.counted(node.body)
        elif isinstance(node, ast.comprehension):
            node.ifs = [self.counted(test) for test in node.ifs or [ast.copy_location(ast.Constant(True), node.iter)]]
        elif isinstance(node, ast.Compare) and not isinstance(node.ops[0], UNMEASURABLE):
            node.left = call("left", node, self.comparisons, node.left)
            for place, operator in enumerate(node.ops):
                name = "container" if isinstance(operator, (ast.In, ast.NotIn)) else "right"
                node.comparators[place] = call(name, node, self.comparisons, node.comparators[place])
                self.comparisons += 1
        return node


class Tracer:
    def __init__(self, source: bytes, path: str) -> None:
        sites = Instrumenter()
        tree = ast.fix_missing_locations(sites.visit(ast.parse(source, path)))
        self.code: types.CodeType = compile(tree, path, "exec", dont_inherit=True)
        self.description = [sites.blocks, sites.comparisons, *sites.lines]
        self.blocks = [0] * sites.blocks
        self.comparisons: List[List[int]] = []
        # In a chain, one comparison's right side is the next one's left.
        self.lefts: List[Any] = []
        self.steps = 0
        self.step_limit = 0
        for name in ("enter", "left", "right", "container"):
            setattr(builtins, f"__whorl_{name}__", getattr(self, name))
        setattr(os, "_exit", self.save_and_exit)

    def run(self, program: Callable[[], int]) -> int:
        self.step_limit, cpu_milliseconds = struct.unpack("2q", os.pread(TRACE_FILE, 16, 0))
        if self.step_limit == 0:
            os.write(1, packed(self.description))
            return 0
        blocks, comparisons = self.description[:2]
        self.steps, self.blocks = 0, [0] * blocks
        self.comparisons, self.lefts = [[0] * WORDS for _ in range(comparisons)], [None] * (comparisons + 1)
        signal.setitimer(signal.ITIMER_PROF, cpu_milliseconds / 1000)
        try:
            return program()
        finally:
            self.save()
            signal.setitimer(signal.ITIMER_PROF, 0)

    def save(self) -> None:
        """Once for each case."""
        if self.step_limit > 0:
            self.step_limit = 0
            words = [self.steps, *self.blocks, *(word for seen in self.comparisons for word in seen)]
            os.pwrite(TRACE_FILE, packed(words), 16)

    def save_and_exit(self, status: int) -> None:
        try:
            self.save()
        finally:
            EXIT(status)

    def enter(self, block: int) -> None:
        self.blocks[block] += 1
        self.steps += 1
        if self.steps >= self.step_limit > 0:
            self.save_and_exit(1)

    def left(self, site: int, value: Any) -> Any:
        self.lefts[site] = value
        return value

    def right(self, site: int, value: Any) -> Any:
        left, self.lefts[site + 1] = self.lefts[site], value
        if type(left) is int is type(value):
            self.note(site, left, value)
        else:
            self.note_others(site, left, value)
        return value

    def container(self, site: int, items: Any) -> Any:
        if type(items) in (list, tuple, set, frozenset, dict) and len(items) <= MAX_ITEMS:
            for item in items:
                self.note_others(site, self.lefts[site], item)
        return items

    def note_others(self, site: int, left: Any, right: Any) -> None:
        """Sequences count as their items, up to the first that differ."""
        if type(left) is type(right) and type(left) in (str, bytes, list, tuple):
            for one, other in zip(left[:MAX_ITEMS], right[:MAX_ITEMS]):
                pair = as_integers(one, other)
                if pair is None:
                    return
                self.note(site, *pair)
                if pair[0] != pair[1]:
                    return
            if len(left) != len(right):
                self.note(site, len(left), len(right))
        elif (pair := as_integers(left, right)) is not None:
            self.note(site, *pair)

    def note(self, site: int, left: int, right: int) -> None:
        seen = self.comparisons[site]
        if left == right:
            seen[EQUAL] += 1
            return
        if seen[LESS] + seen[GREATER] == 0 or abs(left - right) < abs(seen[CLOSEST] - seen[CLOSEST + 1]):
            seen[CLOSEST], seen[CLOSEST + 1] = left, right
        seen[LAST], seen[LAST + 1] = left, right
        seen[LESS if left < right else GREATER] += 1


def as_integers(left: Any, right: Any) -> Optional[Tuple[int, int]]:
    if type(left) is str is type(right) and len(left) == 1 == len(right):
        return ord(left), ord(right)
    if all(type(value) in (int, float) and abs(value) <= LARGEST for value in (left, right)):
        return int(left), int(right)
    return None


def packed(words: List[int]) -> bytes:
    return struct.pack(f"{len(words)}q", *(max(-LARGEST, min(word, LARGEST)) for word in words))
