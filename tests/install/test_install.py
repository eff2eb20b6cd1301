"""What is installed or unpacked works wherever it is put, with nothing of the build."""

import os
import re
import shutil
from pathlib import Path

from support import lsp, tools
from support.editing import EditorTest
from support.program import BUILD, ROOT, output

VERSION = re.search(r"project\(\S+ VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[1]
PLUGIN = "share/nvim/site/pack/spirv-analyzer/start/spirv-analyzer"
# Passes the program's own checks, so only the validator's child process can find the error.
INVALID = "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450\n"
INVALID += "%float = OpTypeFloat 32\n%vec1 = OpTypeVector %float 1\n"


class InstallTest(EditorTest):
    def setUp(self):
        super().setUp()
        self.environment["PATH"] = os.environ["PATH"]

    def unpack(self, packages):
        """Returns the prefix that the archive holds."""
        (archive,) = packages.glob(f"spirv-analyzer-{VERSION}-*.tar.gz")
        self.succeed("tar", "-xf", archive)
        return self.folder / archive.name.removesuffix(".tar.gz")

    def check_prefix(self, installed):
        prefix = installed.rename(self.home / "moved here")
        program = prefix / "bin" / "spirv-analyzer"
        for library in re.findall(r"=> (.*) \(", self.succeed(tools.find("ldd"), program)):
            is_runtime = re.match(r"lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.", Path(library).name)
            allowed = (str(prefix), "/lib", "/usr/lib") if is_runtime else str(prefix)
            self.assertTrue(library.startswith(allowed), library)

        self.assertIn(f"spirv-analyzer {VERSION}\n", self.succeed(program, "--version", env={}))
        self.assertIn("; = 42", self.succeed(program, "explain", self.module, env={}))
        with lsp.Client(command=[program], env={}) as client:
            (error,) = client.open(INVALID).diagnostics(until=bool)
        self.assertEqual(error["code"], "validator")

        licenses = prefix / "share" / "doc" / "spirv-analyzer" / "licenses"
        for name in ("SPIRV-Headers", "SPIRV-Tools", "jansson", "libuv", "libpng", "zlib"):
            self.assertRegex((licenses / f"{name}.txt").read_text(), "(?i)warrant(y|ies)")
        return prefix

    def check_needs(self, prefix):
        """Of the system, no file needs more than the C library, at version 2.28."""
        files = [prefix / "bin" / "spirv-analyzer", *prefix.glob("lib*/spirv-analyzer/*")]
        shipped = {file.name for file in files}
        versions = set()
        for file in files:
            headers = self.succeed(tools.find("objdump"), "--private-headers", file)
            for library in set(re.findall(r"NEEDED +(\S+)", headers)) - shipped:
                self.assertRegex(library, r"^(lib(c|m|dl|rt|pthread)\.so|ld-linux)", file)
            versions.update(re.findall(r" GLIBC_(\S+)$", headers, re.MULTILINE))
        self.assertLessEqual(max([*map(int, name.split("."))] for name in versions), [2, 28])


class Packages(InstallTest):
    def test_cmake_install(self):
        self.succeed("cmake", "--install", BUILD, "--prefix", self.home / "prefix")
        prefix = self.check_prefix(self.home / "prefix")

        manual = (prefix / "share/man/man1/spirv-analyzer.1").read_text().replace("\\-", "-")
        self.assertIn(VERSION, manual)
        commands = re.findall(r"^  (\w+)  ", output("--help"), re.MULTILINE)
        self.assertEqual(re.findall(r'^\.SS "(\w+)', manual, re.MULTILINE), commands)
        self.assertIn(".TP\n.B --peel-first N\n", manual)

        # The plugin finds the program under its own prefix.
        self.drive_neovim("reading.read_and_edit", prefix / PLUGIN)

    def pack(self, generator):
        packages = self.home / "packages"
        self.succeed(
            "cpack", "--config", BUILD / "CPackConfig.cmake", "-G", generator, "-B", packages
        )
        return packages

    def test_the_archive(self):
        self.check_prefix(self.unpack(self.pack("TGZ")))

    def test_the_archive_runs_on_an_old_system(self):
        sysroot = os.environ.get("SPIRV_ANALYZER_SYSROOT") or tools.skip("no old glibc is at hand")
        prefix = self.unpack(self.pack("TGZ"))
        self.check_needs(prefix)
        licence = (prefix / "share/doc/spirv-analyzer/licenses/GCC.txt").read_text()
        self.assertIn("GCC RUNTIME LIBRARY EXCEPTION", licence)

        folder = Path(sysroot, "lib64")
        loader = folder / "ld-2.28.so", "--inhibit-cache", "--library-path", folder
        program = prefix / "bin" / "spirv-analyzer"
        for library in re.findall(r"=> (.*) \(", self.succeed(*loader, "--list", program)):
            self.assertTrue(library.startswith((str(prefix), sysroot)), library)
        # This goes through SPIRV-Tools, and so through the C++ runtime.
        self.assertIn("; = 42", self.succeed(*loader, program, "explain", self.module))

    def test_the_debian_package(self):
        tools.find("dpkg-shlibdeps")
        tools.find("file")
        (package,) = self.pack("DEB").glob(f"spirv-analyzer_{VERSION}_*.deb")
        depends = self.succeed("dpkg-deb", "--field", package, "Depends")
        self.assertIn("libc6", depends)
        self.assertNotRegex(depends, "jansson|libuv|libpng|spirv")
        if os.environ.get("SPIRV_ANALYZER_SYSROOT"):
            self.assertEqual(depends, "libc6 (>= 2.28)\n")
        self.succeed("dpkg-deb", "--extract", package, self.home / "root")
        documents = self.check_prefix(self.home / "root" / "usr") / "share/doc/spirv-analyzer"
        for licence in (documents / "licenses").iterdir():
            self.assertIn(f"licenses/{licence.name}", (documents / "copyright").read_text())


class Newcomer(InstallTest):
    def test_a_fresh_clone_makes_an_archive_that_outlives_it(self):
        if os.environ.get("THOROUGH") != "1":
            tools.skip("a fresh clone is built only by THOROUGH=1 ./dev test")
        clone = self.home / "clone"
        folders = os.environ["PATH"].split(os.pathsep)
        path = os.pathsep.join(folder for folder in folders if ".deps" not in Path(folder).parts)
        # The real home has conda's cache and settings.
        options = {"cwd": clone, "env": {**os.environ, "PATH": path}}
        self.succeed("git", "clone", "--quiet", "--depth=1", ROOT.as_uri(), clone)
        self.assertRegex(self.succeed("./dev", "run", **options), r"%area = OpIMul .*; = 16\n")
        self.succeed("./dev", "package", **options)
        packages = clone / "build" / "packages"
        self.assertEqual(len(list(packages.glob(f"spirv-analyzer-{VERSION}-*.vsix"))), 1)
        prefix = self.unpack(packages)
        shutil.rmtree(clone)
        self.check_prefix(prefix)
