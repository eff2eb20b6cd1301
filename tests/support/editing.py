"""A scratch home with modules in it, for the tests that drive real editors."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from . import corpus, tools
from .program import BUILD, PATIENCE, ROOT

# What a careless save would change: an old version, ids with gaps, and a string with mixed line
# ends, a trailing space and a backslash.
MODULE = """; Version: 1.3
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %50 "main"
OpExecutionMode %50 LocalSize 1 1 1
%5 = OpString "one\r\ntwo \nthree\r\\\\ é"
%10 = OpTypeVoid
%11 = OpTypeFunction %10
%20 = OpTypeInt 32 0
%31 = OpConstant %20 6
%30 = OpConstant %20 7
%50 = OpFunction %10 None %11
%60 = OpLabel
%70 = OpIMul %20 %30 %31
OpReturn
OpFunctionEnd
"""


def binary(text=MODULE):
    return tools.assemble(text, "--preserve-numeric-ids", "--target-env", "spv1.3")


class EditorTest(unittest.TestCase):
    """Starts with tour.spvasm and module.spv in `folder`."""

    def setUp(self):
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.folder = self.home / "my shaders"
        self.folder.mkdir()
        shutil.copy(corpus.TOUR, self.folder)
        self.module = self.folder / "module.spv"
        self.module.write_bytes(binary())
        self.environment = {
            **{name: value for name, value in os.environ.items() if not name.startswith("XDG_")},
            "HOME": str(self.home),
            "PATH": f"{BUILD}{os.pathsep}{os.environ['PATH']}",
        }

    def succeed(self, *command, **options):
        """Returns what the command printed."""
        done = subprocess.run(
            list(map(str, command)),
            **{"cwd": self.folder, "env": self.environment, "timeout": 2 * PATIENCE, **options},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
        self.assertEqual(done.returncode, 0, done.stdout)
        return done.stdout

    def drive_neovim(self, scenario, plugin=ROOT / "editors" / "neovim"):
        nvim = tools.find("nvim")
        if self.succeed(nvim, "--clean", "--headless", "+echo has('nvim-0.11')", "+q") != "1":
            tools.skip("Neovim is older than 0.11")
        script = ROOT / "tests" / "editors" / "neovim.lua"
        self.succeed(nvim, "--clean", "-l", script, plugin, scenario)
