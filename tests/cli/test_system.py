"""Streams, files and processes that misbehave."""

import fcntl
import json
import os
import resource
import shutil
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from support import corpus, program
from support.lsp import Client

TEXT = corpus.tour()
MESSY = TEXT.replace("  ", "")
LONG = TEXT + "; a comment\n" * 200_000


def start(*arguments, **options):
    return subprocess.Popen([program.PROGRAM, *map(str, arguments)], **options)


class InFolder(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.file = self.folder / "a.spvasm"


class Streams(InFolder):
    def test_they_need_not_block(self):
        (theirs_in, ours_out), (ours_in, theirs_out) = os.pipe(), os.pipe()
        for theirs in (theirs_in, theirs_out):
            fcntl.fcntl(theirs, fcntl.F_SETFL, os.O_NONBLOCK)
        with start("format", "-", stdin=theirs_in, stdout=theirs_out) as child:
            os.close(theirs_in)
            os.close(theirs_out)
            with open(ours_out, "wb") as pipe:
                time.sleep(0.2)  # so that it finds its input empty
                pipe.write(LONG.encode())
            with open(ours_in, "rb") as pipe:
                time.sleep(0.2)  # and its output full
                printed = pipe.read().decode()
        self.assertTrue(printed == program.output("format", "-", stdin=LONG))
        self.assertEqual(child.returncode, 0)

    def test_a_reader_that_leaves_gets_no_message(self):
        self.file.write_text(LONG)
        with start("format", self.file, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
            child.stdout.close()
            self.assertEqual((child.stderr.read(), child.wait()), (b"", 2))

    def test_a_name_for_a_stream_adds_to_it(self):
        expected = "before\n" + program.output("disassemble", corpus.TOUR) + "after\n"
        for name in ("/dev/stdout", "/dev/fd/1", "/dev/fd/{}"):
            with self.subTest(name), open(self.file, "wb", buffering=0) as log:
                log.write(b"before\n")
                options = {"pass_fds": [log.fileno()]} if "{}" in name else {"stdout": log}
                start("disassemble", corpus.TOUR, "-o", name.format(log.fileno()), **options).wait()
                log.write(b"after\n")
                self.assertEqual(self.file.read_text(), expected)


class Files(InFolder):
    def test_hard_links_stay_one_file(self):
        other = self.folder / "b.spvasm"
        for text in (MESSY, TEXT.replace(" = ", "        = ")):
            self.file.write_text(text)
            other.hardlink_to(self.file)
            program.output("format", "--write", self.file)
            self.assertEqual(other.read_text(), program.output("format", "-", stdin=text))
            self.assertTrue(other.samefile(self.file))
            other.unlink()

    def test_a_linked_file_is_untouched_if_there_is_no_room(self):
        self.file.write_text(MESSY)
        (self.folder / "b.spvasm").hardlink_to(self.file)
        for room in (100, len(MESSY) + 10):
            done = program.run(
                *["format", "--write", self.file],
                preexec_fn=lambda room=room: resource.setrlimit(
                    resource.RLIMIT_FSIZE, (room, room)
                ),
            )
            self.assertEqual((done.returncode, self.file.read_text()), (2, MESSY))

    def test_an_interrupted_save_leaves_one_whole_file(self):
        text = MESSY + ("; " + "x" * 1000 + "\n") * 20_000
        whole = [text, program.output("format", "-", stdin=text)]
        for number in (signal.SIGINT, signal.SIGTERM):
            self.file.write_text(text)
            with start("format", "--write", self.file) as child:
                while child.poll() is None and len(os.listdir(self.folder)) < 2:
                    pass
                child.send_signal(number)
            self.assertEqual(os.listdir(self.folder), [self.file.name])
            self.assertTrue(self.file.read_text() in whole)


class Processes(InFolder):
    def test_no_library_is_taken_from_the_current_folder(self):
        for name in ("libc.so.6", "libm.so.6", "libjansson.so.4"):
            (self.folder / name).write_text("not a library")
        self.assertIn("spirv-analyzer", program.output("--version", cwd=self.folder))

    def test_a_validator_that_dies_before_it_has_read_the_module(self):
        self.file.write_text(LONG + "; " + "x" * 30_000_000)
        done = program.run("check", self.file, "--validator-memory", 1)
        self.assertEqual(done.returncode, 1)
        self.assertIn("needed more than 1 MB", done.stdout)

    def test_the_files_after_a_failed_validator_get_their_own_verdicts(self):
        wrong = TEXT.replace("%bool = OpTypeBool", "%bool = OpTypeBool\n%again = OpTypeBool")
        for name, text in zip(
            "abcd", [TEXT, corpus.case("validator-abort"), wrong, TEXT], strict=True
        ):
            (self.folder / f"{name}.spvasm").write_text(text)
        found = json.loads(program.run("check", self.folder, "--jobs=1", "--format=json").stdout)
        others = [(Path(each["file"]).stem, each["code"]) for each in found]
        self.assertEqual([each for each in others if each[0] != "b"], [("c", "validator")])

    def test_validation_outlives_an_upgrade(self):
        installed = self.folder / "spirv-analyzer"
        shutil.copy(program.PROGRAM, installed)
        with Client(command=[installed]) as client:
            installed.unlink()
            installed.write_text("another program")
            document = client.open(TEXT.replace("%bool =", "%again = OpTypeBool\n%bool ="))
            (error,) = document.diagnostics(until=bool)
            self.assertEqual(error["code"], "validator")

    def test_a_large_integer_is_no_reason_to_refuse_a_message(self):
        with Client({"experimental": {"id": [2**64], "seed": -(10**400)}}) as client:
            document = client.open(TEXT)
            far = {"line": document.position_of("%bool")["line"], "character": 2**70}
            self.assertIn("OpTypeBool", str(document.request("textDocument/hover", position=far)))
