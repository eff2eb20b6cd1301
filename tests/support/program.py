"""Runs the program under test, which SPIRV_ANALYZER names."""

import json
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = str(Path(os.environ.get("SPIRV_ANALYZER", ROOT / "build" / "spirv-analyzer")).resolve())
BUILD = Path(os.environ.get("SPIRV_ANALYZER_BUILD", Path(PROGRAM).parent)).resolve()
# Multiplies the rounds of seeded tests, for a longer run than the default.
SCALE = int(os.environ.get("SPIRV_ANALYZER_TEST_SCALE", "1"))
# Sanitizers reserve terabytes of address space and hold freed memory back.
SANITIZED = os.environ.get("SPIRV_ANALYZER_SANITIZED") == "1"
# Only ends a hang; no test measures time.
PATIENCE = 300


def run(*arguments, stdin="", binary=False, **options):
    """Returns the CompletedProcess, with line ends as they were written.

    `stdin` is text or bytes. Output is text unless `binary` is set. A crash fails the test.
    """
    data = stdin.encode(errors="surrogateescape") if isinstance(stdin, str) else stdin
    done = subprocess.run(
        [PROGRAM, *map(str, arguments)],
        input=data,
        capture_output=True,
        timeout=PATIENCE,
        check=False,
        **options,
    )
    done.stderr = done.stderr.decode(errors="replace")
    if not binary:
        done.stdout = done.stdout.decode(errors="surrogateescape")
    if done.returncode not in (0, 1, 2):
        raise AssertionError(f"{arguments} ended with {done.returncode}:\n{done.stderr}")
    return done


def output(*arguments, **options):
    """The standard output of a command that must succeed."""
    done = run(*arguments, **options)
    if done.returncode:
        raise AssertionError(f"{arguments} ended with {done.returncode}:\n{done.stderr}")
    return done.stdout


def facts(text, *options):
    return json.loads(output("facts", "-", *options, stdin=text))
