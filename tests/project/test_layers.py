"""Each part of the program includes only what it may know."""

import re
import unittest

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
LAYERS = [name for name in LAYERS if (ROOT / "analysis" / name).is_dir()]
INCLUDE = re.compile(r'^\s*#\s*include\s*[<"]([^>"]+)', re.MULTILINE)
INPUT_OUTPUT = re.compile(r"\b(f?printf|f?puts|fopen|fread|fwrite|getenv)\(")
FOREIGN = ("jansson", "uv.h", "spirv-tools/", "unistd.h", "fcntl.h", "sys/")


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


class Layers(unittest.TestCase):
    def test_every_folder_of_analysis_is_a_layer(self):
        folders = [path.name for path in (ROOT / "analysis").iterdir() if path.is_dir()]
        self.assertCountEqual(folders, LAYERS)

    def test_a_layer_includes_only_those_before_it(self):
        for index, layer in enumerate(LAYERS):
            allowed = tuple(f"analysis/{name}/" for name in LAYERS[: index + 1])
            self.assertEqual(trespasses(f"analysis/{layer}", allowed, FOREIGN), [])

    def test_analysis_does_no_input_or_output(self):
        found = [path.name for path in sources("analysis") if INPUT_OUTPUT.search(path.read_text())]
        self.assertEqual(found, ["memory.c"])  # its last words

    def test_protocol_knows_no_spirv(self):
        self.assertEqual(trespasses("protocol", ("protocol/", "analysis/base/"), ("spirv",)), [])

    def test_server_includes_no_tests(self):
        self.assertEqual(trespasses("server", ("analysis/", "protocol/", "server/"), ()), [])
