"""Paths, streams, files and processes as Windows has them. Wine's Z: is this system's root."""

import contextlib
import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
import unittest
import zipfile
from pathlib import Path
from urllib.parse import quote

from support import corpus, program, running, tools
from support.dap import Debugger
from support.lsp import Client
from support.program import BUILD, PATIENCE
from support.projects import WARNING, project

TEXT = corpus.tour()
INVALID = TEXT.replace("%bool =", "%again = OpTypeBool\n%bool =")  # as only the validator sees
IGNORING = {"ignore": ["undefined-result"]}
RELAY = BUILD / "tests" / "windows" / "relay.exe"


def on_drive(path):
    return "Z:" + str(path).replace("/", "\\")


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found


class InFolder(unittest.TestCase):
    def setUp(self):
        self.home = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.folder = self.home / "my shädérs 着色"
        self.folder.mkdir()
        self.file = self.folder / "é 😀.spvasm"
        self.file.write_text(WARNING)

    def files_in(self, *arguments, **options):
        found = program.output("check", *arguments, "--format=json", **options)
        return [each["file"] for each in json.loads(found)]


class Paths(InFolder):
    def test_a_file_and_a_folder_on_a_drive(self):
        for path in (self.file, self.folder):
            self.assertEqual(self.files_in(on_drive(path)), [on_drive(self.file)])

    def test_wildcards(self):
        self.assertEqual(self.files_in("*.spvasm", cwd=self.folder), [self.file.name])

    def test_a_path_of_more_than_260_characters(self):
        deep = self.folder.joinpath(*["a long name for a folder"] * 12, "a.spvasm")
        deep.parent.mkdir(parents=True)
        deep.write_text(WARNING)
        self.assertEqual(self.files_in(on_drive(deep)), [on_drive(deep)])

    def test_uris_in_sarif(self):
        relative = self.file.relative_to(self.home)
        for path, uri in [
            (on_drive(self.file), "file:///Z:" + quote(str(self.file))),
            (str(relative).replace("/", "\\"), quote(str(relative))),
        ]:
            log = json.loads(program.output("check", path, "--format=sarif", cwd=self.home))
            (location,) = log["runs"][0]["results"][0]["locations"]
            self.assertEqual(location["physicalLocation"]["artifactLocation"]["uri"], uri)

    def test_a_project_is_found_from_a_path_and_from_each_editors_uri(self):
        with (
            project(IGNORING) as (_, module),
            Client(settings={"validator.enable": False}) as client,
        ):
            self.assertEqual(self.files_in(on_drive(module)), [])
            for start, count in [("file:///z%3A", 0), ("file:///Z:", 0), ("file:///c%3A", 1)]:
                document = client.open(WARNING, start + quote(str(module)))
                self.assertEqual(len(document.diagnostics()), count, start)

    def test_a_picture_on_a_drive_is_not_sought_beside_the_inputs(self):
        shader = """#version 450
            layout(binding = 0) uniform sampler2D picture;
            layout(location = 0) out vec4 color;
            void main() { color = texelFetch(picture, ivec2(0), 0); }"""
        picture, inputs = self.home / "green.png", self.folder / "inputs.json"
        picture.write_bytes(running.png([[(0, 255, 0, 255)]]))
        for name in (on_drive(picture), "..\\green.png"):
            inputs.write_text(json.dumps({"picture": name}))
            options = "--inputs", on_drive(inputs), "--format=json"
            shown = program.output(
                "run", "-", *options, stdin=tools.compile_glsl(shader, stage="frag")
            )
            self.assertEqual(json.loads(shown)["outputs"]["color"], [0, 1, 0, 1])

    def test_a_modules_source_is_sought_on_a_drive_but_by_no_name_that_may_be_remote(self):
        shader = "#version 450\nshared int x;\nvoid main() {\n    x = 1;\n}\n"
        source = self.home / "a.comp"
        source.write_text(shader)
        text = tools.disassemble(tools.compile_glsl(shader, "-g"))
        for start, is_found in [("", True), ("\\\\?\\", False), ("\\??\\", False)]:
            name = "OpString " + json.dumps(start + on_drive(source))
            self.file.write_text(re.sub('OpString ".*"', lambda _, name=name: name, text, count=1))
            with Debugger() as debugger:
                debugger.launch(on_drive(self.file), stopOnEntry=True)
                debugger.start()
                shown = debugger.frames()[0]["source"]
            self.assertEqual((shown["name"], "path" in shown), ("a.comp", is_found), start)


class Streams(unittest.TestCase):
    def test_pipes_carry_every_byte(self):
        # Text mode would change the line ends, and take Ctrl+Z for the end.
        binary = tools.assemble('%1 = OpString "a\nb\r\nc\x1ad"', "--target-env", "spv1.3")
        command = ["wine", RELAY, on_drive(BUILD / "spirv-analyzer.exe")]
        text = subprocess.check_output([*command, "disassemble", "-"], input=binary)
        self.assertIn(b'"a\nb\r\nc\x1ad"\n', text)
        again = subprocess.check_output([*command, "assemble", "-", "-o", "-"], input=text)
        self.assertEqual(again[20:], binary[20:])


class Files(InFolder):
    def test_a_file_is_replaced_and_never_written_into(self):
        with open(self.file) as before:
            program.output("format", "--write", on_drive(self.file))
            self.assertEqual(before.read(), WARNING)
        formatted = program.output("format", "-", stdin=WARNING)
        self.assertNotEqual(formatted, WARNING)
        self.assertEqual(self.file.read_bytes(), formatted.encode())
        self.assertEqual(os.listdir(self.folder), [self.file.name])

    def test_a_file_that_is_read_only_stays(self):
        self.file.chmod(0o444)
        done = program.run("format", "--write", on_drive(self.file))
        self.assertEqual((done.returncode, self.file.read_text()), (2, WARNING))
        self.assertIn(on_drive(self.file), done.stderr)


class Processes(InFolder):
    def test_the_validator_is_held_to_its_memory(self):
        done = program.run("check", "-", "--validator-memory", 1, stdin=TEXT + ";" * 30_000_000)
        self.assertEqual(done.returncode, 1)
        self.assertIn("needed more than 1 MB", done.stdout)

    def test_the_validator_ends_with_a_killed_server(self):
        copy = on_drive(shutil.copy(BUILD / "spirv-analyzer.exe", self.folder))

        def processes():
            """Of the copy: the server's first, having no argument."""
            found = []
            for path in Path("/proc").glob("[0-9]*/cmdline"):
                with contextlib.suppress(OSError):
                    if (line := path.read_bytes().rstrip(b"\0")).startswith(copy.encode()):
                        found.append((line, int(path.parent.name)))
            return [pid for _, pid in sorted(found)]

        with Client(command=["wine", RELAY, copy]) as client:
            client.open(corpus.slow_to_validate())
            server, _ = wait_for(lambda: len(found := processes()) == 2 and found)
            os.kill(server, signal.SIGKILL)
            client.process.wait(PATIENCE)
            wait_for(lambda: not processes())


class Package(InFolder):
    def test_the_zip_needs_only_windows(self):
        tools.call("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.home)
        (archive,) = self.home.glob("spirv-analyzer-*-windows-x86_64.zip")
        with zipfile.ZipFile(archive) as opened:
            opened.extractall(self.folder)
        prefix = self.folder / archive.stem
        unpacked = prefix / "bin" / "spirv-analyzer.exe"
        headers = tools.call("x86_64-w64-mingw32-objdump", "--private-headers", unpacked).stdout
        imported = {name.lower() for name in re.findall(r"DLL Name: (\w+)", headers.decode())}
        own = "advapi32 dbghelp iphlpapi kernel32 msvcrt ole32 shell32 user32 userenv ws2_32"
        self.assertEqual(imported - set(own.split()), set())
        self.assertIn("kernel32", imported)
        with Client(command=["wine", RELAY, on_drive(unpacked)]) as client:
            (error,) = client.open(INVALID).diagnostics(until=bool)
        self.assertEqual(error["code"], "validator")
        licences = list(prefix.glob("share/doc/spirv-analyzer/licenses/*"))
        self.assertEqual(len(licences), 7)
        for licence in licences:
            self.assertRegex(licence.read_text(), "(?i)warrant(y|ies)")

    def test_the_extension_carries_the_program(self):
        extension = program.ROOT / "editors" / "vscode"
        subprocess.check_call(["node", "package.mjs", BUILD, self.home, "win32-x64"], cwd=extension)
        (archive,) = self.home.glob("spirv-analyzer-*-win32-x64.vsix")
        with zipfile.ZipFile(archive) as opened:
            self.assertIn(b'TargetPlatform="win32-x64"', opened.read("extension.vsixmanifest"))
            unpacked = opened.extract("extension/server/bin/spirv-analyzer.exe", self.folder)
        with Client(command=["wine", RELAY, on_drive(unpacked)]) as client:
            (error,) = client.open(INVALID).diagnostics(until=bool)
        self.assertEqual(error["code"], "validator")
