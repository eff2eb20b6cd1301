"""The format command."""

import tempfile
import unittest
from pathlib import Path

from support import program, tools
from support.corpus import case

UNTIDY = "OpCapability   Shader\n"
TIDY = "               OpCapability Shader\n"


class Format(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.file = self.folder / "module.spvasm"
        self.file.write_text(UNTIDY)

    def test_prints_and_checks_without_writing(self):
        self.assertEqual(program.output("format", self.file), TIDY)
        done = program.run("format", "--check", self.file)
        self.assertEqual((done.returncode, done.stdout), (1, ""))
        self.assertIn("module.spvasm:1: not formatted", done.stderr)
        self.assertEqual(program.output("format", "--check", "-", stdin=TIDY), "")
        self.assertEqual(program.run("format", "--check", "--write", self.file).returncode, 2)
        self.assertEqual(self.file.read_text(), UNTIDY)

    def test_write_keeps_links_and_permissions(self):
        self.file.chmod(0o640)
        link = self.folder / "link.spvasm"
        link.symlink_to(self.file.name)
        program.output("format", "--write", link)
        self.assertTrue(link.is_symlink())
        self.assertEqual((self.file.read_text(), self.file.stat().st_mode & 0o777), (TIDY, 0o640))
        self.assertEqual(len(list(self.folder.iterdir())), 2)
        inode = self.file.stat().st_ino
        program.output("format", "--write", self.file)
        self.assertEqual(self.file.stat().st_ino, inode)
        self.assertEqual(program.output("format", "--write", "-", stdin=TIDY), TIDY)

    def test_write_goes_on_past_a_binary_and_leaves_it(self):
        binary = self.folder / "module.spv"
        binary.write_bytes(words := tools.assemble(UNTIDY))
        self.assertIn(TIDY, program.output("format", binary))
        self.assertEqual(program.run("format", "--write", binary, self.file).returncode, 2)
        self.assertEqual((binary.read_bytes(), self.file.read_text()), (words, TIDY))

    def test_a_syntax_error_is_reported_and_left(self):
        done = program.run("format", "-", stdin=UNTIDY + "OpTypo  \udcff\n")
        self.assertEqual((done.returncode, done.stdout), (1, TIDY + "OpTypo  \udcff\n"))
        self.assertIn(":2: syntax error", done.stderr)

    def test_literals_and_embedded_source_stay(self):
        for name in "float-literals", "source-line":
            text = case(name)
            formatted = program.output("format", "-", stdin=text)
            self.assertNotEqual(formatted, text)
            self.assertEqual(formatted.split(), text.split())
            self.assertIsNotNone(binary := tools.assemble(text))
            self.assertEqual(tools.assemble(formatted), binary)
