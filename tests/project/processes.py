"""A second, real process that gets at a project file."""

import subprocess
import sys
from contextlib import contextmanager

import pytest

OPEN = "from chunkstudio.project.project import Project; held = Project.open(sys.argv[1])"
# Release 1 opened a project with these statements.
OPEN_AS_RELEASE_1 = """
import sqlite3
held = sqlite3.connect(sys.argv[1], timeout=0, isolation_level=None)
held.execute("PRAGMA locking_mode = EXCLUSIVE")
held.execute("BEGIN EXCLUSIVE")
held.rollback()
"""
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="Windows protects open files")


@contextmanager
def other_process(path, code):
    """Runs the code, and then each line that it is told, until it is killed."""
    serve = "print(flush=True)\nfor line in sys.stdin: exec(line); print(flush=True)"
    command = [sys.executable, "-c", f"import sys\n{code}\n{serve}", path]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command, text=True, **pipes) as process:

        def tell(line):
            print(line, file=process.stdin, flush=True)
            assert process.stdout.readline(), process.stderr.read()

        process.tell = tell
        process.refusal = "" if process.stdout.readline() else process.stderr.read()
        try:
            yield process
        finally:
            process.kill()
