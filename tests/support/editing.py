"""A scratch home with modules in it, for the tests that drive real editors."""

import fcntl
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from . import corpus, tools
from .program import BUILD, PATIENCE, PROGRAM, ROOT

EXTENSION = ROOT / "editors" / "vscode"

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

# Valid for Vulkan 1.3 only as the old version that it is, which has no need to list %8.
OLD_SHADER = """; Version: 1.0
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Fragment %1 "main" %2
OpExecutionMode %1 OriginUpperLeft
OpDecorate %2 Location 0
%3 = OpTypeVoid
%4 = OpTypeFunction %3
%float = OpTypeFloat 32
%6 = OpTypePointer Output %float
%7 = OpTypePointer Private %float
%2 = OpVariable %6 Output
%8 = OpVariable %7 Private
%9 = OpConstant %float 1
%1 = OpFunction %3 None %4
%10 = OpLabel
OpStore %8 %9
%11 = OpLoad %float %8
OpStore %2 %11
OpReturn
OpFunctionEnd
"""


def binary(text=MODULE, target="spv1.3"):
    return tools.assemble(text, "--preserve-numeric-ids", "--target-env", target)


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
        """Runs FEATURE.SCENARIO, a function in tests/editors/neovim/FEATURE.lua."""
        nvim = tools.find("nvim")
        if self.succeed(nvim, "--clean", "--headless", "+echo has('nvim-0.11')", "+q") != "1":
            tools.skip("Neovim is older than 0.11")
        script = ROOT / "tests" / "editors" / "neovim" / "main.lua"
        self.succeed(nvim, "--clean", "-l", script, plugin, scenario)

    def install_extension(self, code_server, out):
        """Packages it and installs it in `out`, unless another test has since it last changed."""
        sources = [path for path in EXTENSION.glob("*") if path.is_file()] + [Path(PROGRAM)]
        for folder in ("src", "syntaxes", "webview"):
            sources += (EXTENSION / folder).rglob("*")
        stamp, installed = str(sorted(path.stat().st_mtime_ns for path in sources)), out / "stamp"
        if installed.exists() and installed.read_text() == stamp:
            return
        shutil.rmtree(out / "extensions", ignore_errors=True)
        self.succeed("node", "package.mjs", BUILD, self.home, cwd=EXTENSION)
        (vsix,) = self.home.glob("*.vsix")
        self.succeed(
            code_server / "bin" / "node",
            code_server / "share" / "code-server" / "out" / "node" / "entry.js",
            f"--extensions-dir={out / 'extensions'}",
            f"--install-extension={vsix}",
            env={**self.environment, "EXTENSIONS_GALLERY": "{}"},
        )
        installed.write_text(stamp)

    def drive_vscode(self, feature):
        """Runs the steps of editors/vscode/test/FEATURE.mjs, in one VS Code at a time."""
        prefix = os.environ.get("SPIRV_ANALYZER_CODE_SERVER")
        if not prefix:
            tools.skip("VS Code and Chromium are used only with THOROUGH=1")
        # The extension must bring its own program.
        self.environment["PATH"] = os.environ["PATH"]
        out = BUILD / "vscode"
        out.mkdir(exist_ok=True)
        with (out / "lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            self.install_extension(Path(prefix), out)
            script, browser = EXTENSION / "test" / f"{feature}.mjs", tools.find("chromium")
            steps = self.succeed("node", script, prefix, browser, out, self.home, self.folder)
            print(steps, file=sys.stderr)
