"""Each part of the program includes only what it may know."""

import re
import unittest
from pathlib import Path

from support.program import ROOT

LAYERS = [
    "base",
    "grammar",
    "syntax",
    "opcodes",
    "ir",
    "cfg",
    "eval",
    "flow",
    "print",
    "run",
    "check",
    "rewrite",
    "ide",
    "embed",
]
# These are parts of a module's facts, so they know neither the module nor the way to its facts.
FLOW = ["scev", "calls", "sweep"]
ABOVE_FLOW = tuple(f"analysis/flow/{name}.h" for name in ("module", "facts", "state"))
SERVER = ["host", "core", "lsp", "dap", "cli"]
INCLUDE = re.compile(r'^\s*#\s*include\s*[<"]([^>"]+)', re.MULTILINE)
INPUT_OUTPUT = re.compile(r"\b(f?printf|f?puts|fopen|fread|fwrite|getenv)\(")
SYSTEM = ("uv.h", "unistd.h", "fcntl.h", "sys/", "signal.h", "pthread.h", "time.h", "windows.h")
ONE_SYSTEM = re.compile(r"\b(uv_\w+|_WIN32|__linux__|__APPLE__)\b")
FOREIGN = ("jansson", "spirv-tools/", *SYSTEM)


def sources(folder):
    """Not those of the grammar's generator, which is a program of its own."""
    paths = [path for path in (ROOT / folder).rglob("*.[ch]") if "generator" not in path.parts]
    assert paths, f"{folder} has no sources"
    return paths


def trespasses(folder, allowed, foreign):
    """The includes of the project's that are not `allowed`, and those that are `foreign`."""
    return [
        f"{path.relative_to(ROOT)} includes {name}"
        for path in sources(folder)
        for name in INCLUDE.findall(path.read_text())
        if name.startswith(("analysis/", "protocol/", "server/", "tests/", ".", *foreign))
        and not name.startswith(allowed)
    ]


def reached(paths):
    """The project's headers that the files lead to, through each header's own source too."""
    found, pending = set(), list(paths)
    while pending:
        for name in INCLUDE.findall(pending.pop().read_text()):
            if name not in found and (ROOT / name).is_file():
                found.add(name)
                pending += filter(Path.is_file, [ROOT / name, (ROOT / name).with_suffix(".c")])
    return found


class Layers(unittest.TestCase):
    def test_every_folder_of_analysis_is_a_layer(self):
        folders = [path.name for path in (ROOT / "analysis").iterdir() if path.is_dir()]
        self.assertCountEqual(folders, LAYERS)

    def test_a_layer_includes_only_those_before_it(self):
        for index, layer in enumerate(LAYERS):
            allowed = tuple(f"analysis/{name}/" for name in LAYERS[: index + 1])
            self.assertEqual(trespasses(f"analysis/{layer}", allowed, FOREIGN), [])

    def test_the_parts_of_flow_make_no_circle(self):
        for index, part in enumerate(FLOW):
            later = (*ABOVE_FLOW, *(f"analysis/flow/{name}/" for name in FLOW[index + 1 :]))
            found = reached(sources(f"analysis/flow/{part}"))
            self.assertIn("analysis/ir/ir.h", found)
            self.assertEqual([name for name in found if name.startswith(later)], [], part)

    def test_analysis_does_no_input_or_output(self):
        found = [path.name for path in sources("analysis") if INPUT_OUTPUT.search(path.read_text())]
        self.assertEqual(found, ["memory.c"])  # its last words

    def test_only_the_host_touches_the_system(self):
        found = [
            path.name
            for path in sources("server") + sources("protocol")
            if "host" not in path.relative_to(ROOT).parts
            and (INPUT_OUTPUT.search(text := path.read_text()) or ONE_SYSTEM.search(text))
        ]
        self.assertEqual(found, [])

    def test_protocol_knows_no_spirv(self):
        self.assertEqual(
            trespasses("protocol", ("protocol/", "analysis/base/"), ("spirv", *SYSTEM)), []
        )

    def test_every_folder_of_the_server_has_its_place(self):
        folders = [path.name for path in (ROOT / "server").iterdir() if path.is_dir()]
        self.assertCountEqual(folders, SERVER)

    def test_the_host_knows_no_spirv(self):
        allowed = ("analysis/base/", "protocol/", "server/host/")
        self.assertEqual(trespasses("server/host", allowed, ("spirv",)), [])

    def test_a_folder_of_the_server_includes_only_those_before_it(self):
        for index, folder in enumerate(SERVER[1:], 1):
            allowed = ("analysis/", "protocol/", *(f"server/{n}/" for n in SERVER[: index + 1]))
            self.assertEqual(trespasses(f"server/{folder}", allowed, SYSTEM), [])
