"""The reference tools, from PATH. CTest puts those of the build's own SPIRV-Tools first."""

import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from .program import PATIENCE


def skip(reason):
    """Skips the test. ./dev test lists the reasons."""
    raise unittest.SkipTest(reason)


def find(name):
    """The path of a program. Skips the test without it."""
    return shutil.which(name) or skip(f"{name} is not on PATH")


def call(name, *arguments, stdin=b""):
    """Returns the CompletedProcess, with bytes for output."""
    data = stdin.encode(errors="surrogateescape") if isinstance(stdin, str) else stdin
    command = [find(name), *map(str, arguments)]
    return subprocess.run(command, input=data, capture_output=True, timeout=PATIENCE, check=False)


def _output(name, *arguments, stdin=b""):
    done = call(name, *arguments, stdin=stdin)
    if done.returncode:
        raise AssertionError(f"{name} failed:\n{(done.stderr or done.stdout).decode()}")
    return done.stdout


def assemble(text, *options):
    """The binary that spirv-as makes, or None if it rejects the text."""
    done = call("spirv-as", *options, "-o", "-", "-", stdin=text)
    return None if done.returncode else done.stdout


def validate(binary, *options):
    """What spirv-val objects to, or None if the module is valid."""
    done = call("spirv-val", *options, "-", stdin=binary)
    return done.stderr.decode(errors="replace") if done.returncode else None


def disassemble(binary, *options):
    return _output("spirv-dis", *options, "-", stdin=binary).decode(errors="surrogateescape")


def optimize(binary, *options):
    return _output("spirv-opt", *(options or ["-O"]), "-o", "-", "-", stdin=binary)


def compile_glsl(source, *options, stage="comp"):
    """The binary that glslang makes for Vulkan."""
    with tempfile.TemporaryDirectory() as folder:
        shader, binary = Path(folder, f"shader.{stage}"), Path(folder, "shader.spv")
        shader.write_text(source)
        _output("glslangValidator", "-V", *options, "-o", binary, shader)
        return binary.read_bytes()
