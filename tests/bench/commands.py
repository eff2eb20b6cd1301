"""The command line, beside SPIRV-Tools and spirv-cross."""

import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from support import program, tools

from . import inputs, shapes
from .timing import MS, Samples, figure, ratio, sample, table

COMMANDS = [
    *["explain", "facts", "check --no-validator", "check", "format", "pseudo"],
    *["rewrite --fold", "rewrite --simplify", "rewrite --cse", "rewrite --dce"],
    *["graph --kind cfg", "graph --kind calls", "assemble -o -", "disassemble"],
]


def run_time(*command):
    start = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
    return (time.perf_counter() - start) * 1000


def assembly_of(file):
    return tools.find("spirv-as"), file.path, "-o", os.devnull


def assembly_times(file):
    return sample(lambda: run_time(*assembly_of(file)), 20, 2)


def binary_of(file):
    binary = file.path.with_suffix(".spv")
    if not binary.exists():
        program.output("assemble", file.path, "-o", binary)
    return binary


def paired(ours, theirs):
    """Both times, and the median of their ratios. A slow second on the machine slows both."""
    pairs = sample(lambda: (run_time(program.PROGRAM, *ours), run_time(*theirs)), 20, 5)
    mine, other = (Samples(times) for times in zip(*pairs, strict=True))
    return mine, other, ratio(Samples(a / b for a, b in pairs).median, 1)


def report(files, title="Commands", most=20):
    """Every command on each of the files, which are keyed by their labels."""

    def times(file, command):
        name, *options = command.split()
        path = binary_of(file) if name == "disassemble" else file.path
        return sample(lambda: run_time(program.PROGRAM, name, path, *options), most, 1)

    def rows():
        pairs = [paired(["explain", file.path], assembly_of(file)) for file in files.values()]
        yield "`explain` / `spirv-as`", *(pair[2] for pair in pairs)
        yield "`spirv-as`", *(pair[1] for pair in pairs)
        for command in COMMANDS:
            yield f"`{command}`", *(times(file, command) for file in files.values())

    table(f"{title} ({MS})", ["", *files], rows())


def beside_tools(files, seed):
    def rows():
        folder = inputs.small_binaries(1000, seed)
        yield "`check`, 1,000 small binaries", *paired(["check", folder], ["spirv-val", folder])
        for label, file in files.items():
            binary, to_output = binary_of(file), [file.path, "-o", "-"]
            yield (
                f"`assemble`, {label}",
                *paired(["assemble", *to_output], ["spirv-as", *to_output]),
            )
            yield f"`disassemble`, {label}", *paired(["disassemble", binary], ["spirv-dis", binary])
            if inputs.SHAPES["many"] in label and shutil.which("spirv-cross"):
                for kind, given in (("text", file.path), ("binary", binary)):
                    name = f"`pseudo` of {kind}, beside `spirv-cross`, {label}"
                    yield name, *paired(["pseudo", given], ["spirv-cross", "-V", binary])

    table(f"Beside SPIRV-Tools ({MS})", ["", "Ours", "Theirs", "Ours / theirs"], rows())


def growth():
    def best_time(text, command):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "module.spvasm")
            path.write_text(text)
            return min(run_time(program.PROGRAM, *command.split(), path) for _ in range(3))

    def rows():
        for name, make, n, command in [
            ("a wide struct", shapes.wide_struct, 16_000, "rewrite --dce"),
            ("nested loops", shapes.nested_loops, 20_000, "facts"),
        ]:
            less, more = (best_time(make(size), command) for size in (n // 10, n))
            yield f"`{command}`, {name}", f"{n:,}", figure(less), figure(more), ratio(more, less)

    table("Growth of commands", ["", "n", "ms at n / 10", "at n", "Growth"], rows())
