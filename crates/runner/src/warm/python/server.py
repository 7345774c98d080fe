"""A fork server for one Python program; mod.rs has the protocol."""

import _ast
import atexit
import gc
import os
import struct
import sys
import types

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

SOCKET = 3
ARGUMENT_BYTES = 16
# Importing these early changes nothing: they keep no state, or renew it after a fork.
PRELOADED = frozenset(
    "argparse array bisect checktestdata.pyctd cmath collections copy dataclasses decimal enum "
    "fractions functools heapq io itertools math operator queue random re statistics string "
    "threading typing".split()
)
# What these import only once they run, which each case would otherwise do again.
LATE_IMPORTS = {"checktestdata.pyctd": ["locale", "shutil", "traceback"]}


def preload(source: bytes, folder: str) -> None:
    tree = compile(source, "", "exec", _ast.PyCF_ONLY_AST)
    assert isinstance(tree, _ast.Module)
    for statement in tree.body:
        names: list[str] = []
        if isinstance(statement, _ast.Import):
            names = [alias.name for alias in statement.names]
        elif isinstance(statement, _ast.ImportFrom) and statement.module:
            names = [statement.module]
        for name in PRELOADED.intersection(names):
            if not os.path.exists(os.path.join(folder, name + ".py")):
                for module in [name, *LATE_IMPORTS.get(name, [])]:
                    __import__(module)


def run_as_main(code: types.CodeType, path: str) -> int:
    """Runs the program and the steps of a normal exit that can write output."""
    module = types.ModuleType("__main__")
    module.__file__ = path
    sys.modules["__main__"] = module
    status = 0
    try:
        exec(code, module.__dict__)
    except SystemExit as stop:
        # The interpreter prints any other value, also 0.0, and exits with 1.
        if isinstance(stop.code, int):
            status = stop.code & 0xFF
        elif stop.code is not None:
            status = 1
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    for stream in (sys.stdout, sys.__stdout__, sys.stderr):
        if stream is not None and not getattr(stream, "closed", False):
            stream.flush()
    # Files that the program opened are flushed, and finalisers run, as its globals go.
    module.__dict__.clear()
    gc.collect()
    if sys.__stdout__ is not None and not sys.__stdout__.closed:
        sys.__stdout__.flush()
    return status


def runner_of(source: bytes, path: str) -> "Callable[[], int]":
    if "WHORL_TRACER" not in os.environ:
        code = compile(source, path, "exec", dont_inherit=True)
        return lambda: run_as_main(code, path)
    module = types.ModuleType("whorl_tracer")
    exec(os.environ.pop("WHORL_TRACER"), module.__dict__)
    tracer = module.Tracer(source, path)
    return lambda: int(tracer.run(lambda: run_as_main(tracer.code, path)))


def serve() -> None:
    del sys.argv[0]
    path = sys.argv[0]
    del os.environ["WHORL_FORK_SERVER"]
    with open(path, "rb") as file:
        source = file.read()
    run = runner_of(source, path)
    sys.path[0] = os.path.dirname(path)
    preload(source, sys.path[0])
    # A collection in a child would otherwise copy every page that holds an object.
    gc.freeze()
    reply = (0, 0, 0)
    while True:
        os.write(SOCKET, struct.pack("3q", *reply))
        request = os.read(SOCKET, ARGUMENT_BYTES)
        if not request:
            return
        child = os.fork()
        if child == 0:
            status = 1
            try:
                os.close(SOCKET)
                if request[0] and len(sys.argv) > 1:
                    sys.argv[1] = request.rstrip(b"\0").decode()
                status = run()
            finally:
                os._exit(status)
        _, status, usage = os.wait4(child, 0)
        reply = (status, int((usage.ru_utime + usage.ru_stime) * 1e6), usage.ru_maxrss)


serve()
