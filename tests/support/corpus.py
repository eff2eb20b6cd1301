"""Assembly to test on: the example, the cases, and real modules as lists of (name, text)."""

import functools
import os
from pathlib import Path

from . import tools
from .program import ROOT

CASES = ROOT / "tests" / "cases"
TOUR = ROOT / "examples" / "tour.spvasm"


def read(path):
    """The text of a file, with its line ends and stray bytes kept."""
    return Path(path).read_bytes().decode(errors="surrogateescape")


def case(name):
    return read(CASES / f"{name}.spvasm")


def tour():
    return read(TOUR)


@functools.cache
def shaders(*options, optimized=False):
    """The GLSL of tests/shaders, compiled by glslang with these options."""
    compiled = []
    for path in sorted((ROOT / "tests" / "shaders").iterdir()):
        binary = tools.compile_glsl(path.read_text(), *options, stage=path.suffix[1:])
        if optimized:
            binary = tools.optimize(binary)
        compiled.append((path.name + " -O" * optimized, tools.disassemble(binary)))
    return compiled


@functools.cache
def modules():
    """The .spvasm files under SPIRV_ANALYZER_CORPUS, not all of them valid; else the shaders."""
    folder = os.environ.get("SPIRV_ANALYZER_CORPUS")
    if not folder:
        return shaders() + shaders(optimized=True)
    paths = sorted(Path(folder).rglob("*.spvasm"))
    if not paths:
        raise AssertionError(f"SPIRV_ANALYZER_CORPUS names {folder}, which has no .spvasm file")
    return [(path.name, read(path)) for path in paths]


def slow_to_validate():
    """Nested selections, on which the validator takes cubic time."""
    depth = range(1000)
    opens = "".join(
        f"OpSelectionMerge %m{i} None\nOpBranchConditional %c %t{i} %m{i}\n%t{i} = OpLabel\n"
        for i in depth
    )
    closes = "".join(f"OpBranch %m{i}\n%m{i} = OpLabel\n" for i in reversed(depth))
    return tour().replace("OpReturn", f"%c = OpUndef %bool\n{opens}{closes}OpReturn")
