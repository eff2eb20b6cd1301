"""The extension's manifest, and its package in a real VS Code."""

import json
import os
import re
import unittest

from support import lsp, tools
from support.editing import MODULE, EditorTest, binary
from support.program import BUILD, ROOT, run

EXTENSION = ROOT / "editors" / "vscode"
# These are for the extension itself.
OWN_SETTINGS = {"server.path", "trace.server"}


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
        source = "".join((ROOT / "server" / name).read_text() for name in ("settings.c", "tools.h"))
        words = set(re.findall(r'"(\w+)"', source))
        names = words | {f"{group}.{word}" for group in words for word in words} | set(settings())
        with lsp.Client(settings=dict.fromkeys(names, [])) as client:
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


class Package(EditorTest):
    def test_a_session_in_vs_code(self):
        """The steps are in editors/vscode/test/session.mjs."""
        prefix = os.environ.get("SPIRV_ANALYZER_CODE_SERVER")
        if not prefix:
            tools.skip("VS Code and Chromium are used only by THOROUGH=1 ./dev test")
        self.succeed("node", "package.mjs", BUILD, self.home, cwd=EXTENSION)
        (vsix,) = self.home.glob("*.vsix")

        text = MODULE.replace("é", "é␍\udce9")
        self.module.write_bytes(binary(text))
        (self.folder / "broken.spv").write_bytes(binary()[:30])
        exits = "".join(f"OpBranchConditional %c %b{i} %60\n%b{i} = OpLabel\n" for i in range(300))
        (self.folder / "tangle.spvasm").write_text(MODULE.replace("OpReturn", exits + "OpReturn"))
        # The folder is not trusted, so the session works only if this is ignored.
        (self.folder / ".vscode").mkdir()
        chosen = {"spirv-analyzer.server.path": "/nonexistent/untrusted"}
        (self.folder / ".vscode" / "settings.json").write_text(json.dumps(chosen))

        self.environment["PATH"] = os.environ["PATH"]
        session = EXTENSION / "test" / "session.mjs"
        self.succeed("node", session, prefix, tools.find("chromium"), vsix, self.home, self.folder)
        saved = (self.folder / "saved.spv").read_bytes()
        self.assertEqual(saved, binary(text.replace("%20 7", "%20 8")))
        self.assertEqual(binary((self.folder / "copy.spvasm").read_bytes()), binary(text))
