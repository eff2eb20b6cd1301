"""The VS Code extension's manifest."""

import json
import re
import unittest

from support import lsp
from support.editing import EXTENSION
from support.program import ROOT, run

# These are for the extension itself.
OWN_SETTINGS = {"embedded.enable", "server.path", "trace.server"}


def settings():
    manifest = json.loads((EXTENSION / "package.json").read_text())
    return {
        name.removeprefix("spirv-analyzer."): schema
        for group in manifest["contributes"]["configuration"]
        for name, schema in group["properties"].items()
        if name.removeprefix("spirv-analyzer.") not in OWN_SETTINGS
    }


class Manifest(unittest.TestCase):
    def test_it_has_the_settings_that_the_server_reads(self):
        # The server names each setting that has a value of the wrong kind. To learn of those that
        # the manifest lacks, every word in its table of settings is offered as a name.
        source = "".join(
            (ROOT / "server" / name).read_text()
            for name in ("core/settings.c", "core/tools/validation.h")
        )
        words = set(re.findall(r'"(\w+)"', source))
        names = words | {f"{group}.{word}" for group in words for word in words} | set(settings())
        with lsp.Client(settings=dict.fromkeys(names, [0])) as client:
            message = client.expect("window/showMessage")["message"]
        self.assertCountEqual(re.findall(r"spirv-analyzer\.(\S+) must", message), settings())

    def test_its_defaults_are_the_documented_ones(self):
        manual = (ROOT / "docs" / "settings.md").read_text()
        defaults = dict(re.findall(r"^\| `([\w.]+)` \| `(.*?)` \|", manual, re.MULTILINE))
        for name, schema in settings().items():
            self.assertIn(f"`{name}`", manual)
            self.assertEqual(json.dumps(schema["default"]), defaults.get(name, "false"), name)

    def test_it_offers_every_target_that_the_server_takes(self):
        message = run("check", "-", "--target-env", "none").stderr
        targets = re.findall(r"\b(?:spv|vulkan|opencl|opengl)\d[\w.]*\w", message)
        self.assertIn("vulkan1.3", targets)
        self.assertLessEqual(set(targets), set(settings()["targetEnv"]["enum"]))
