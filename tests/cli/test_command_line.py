"""What the commands share: usage, input and output. `facts` stands for all of them."""

import json
import os
import pty
import resource
import subprocess
import tempfile
import unittest
from pathlib import Path

from bench import shapes
from support import corpus, program, tools

EXAMPLE = corpus.TOUR
TEXT = corpus.tour()
COMMANDS = [
    "check",
    "explain",
    "pseudo",
    "facts",
    "format",
    "rewrite",
    "graph",
    "assemble",
    "disassemble",
]


class Usage(unittest.TestCase):
    def test_version_names_the_grammar_and_the_tools(self):
        pattern = r"^spirv-analyzer \d.*\n.*grammar 1\.\d+, revision \d+\nSPIRV-Tools v?\d{4}"
        self.assertRegex(program.output("--version"), pattern)

    def test_every_command_has_help(self):
        overview = program.output("--help")
        for command in COMMANDS:
            self.assertIn(f"\n  {command} ", overview)
            self.assertIn(f"Usage: spirv-analyzer {command}", program.output(command, "--help"))

    def test_mistakes_are_named(self):
        for arguments, cause in [
            (["fact"], "unknown command 'fact'"),
            (["--fast"], "unknown option '--fast'"),
            (["facts"], "needs a FILE"),
            (["facts", EXAMPLE, EXAMPLE], "one FILE"),
            (["facts", EXAMPLE, "--fast"], "unknown option '--fast'"),
            (["facts", EXAMPLE, "--target-env"], "needs a value"),
            (["facts", EXAMPLE, "--target-env=vulkan1.1junk"], "vulkan1.2"),
            (["facts", EXAMPLE, "--target-env=spv1.3", "--target-env=spv1.4"], "twice"),
            (["facts", EXAMPLE, "--assume", "id"], "PLACE=VALUE"),
            (["facts", EXAMPLE, "--assume", "%nobody=1"], "defines no id"),
            (["facts", EXAMPLE, "--assume", "%id=1.5"], "is no value of uint"),
            (["graph", EXAMPLE, "--kind", "cf"], "not 'cf'"),
            (["facts", "--", "--missing"], "--missing: cannot be read: no such file"),
            (["facts", EXAMPLE.parent], "directory"),
            (["facts", "\x1b[2Jmissing"], "\ufffd[2Jmissing"),
        ]:
            with self.subTest(arguments):
                done = program.run(*arguments)
                self.assertEqual((done.returncode, done.stdout), (2, ""))
                self.assertIn(cause, done.stderr)


class Facts(unittest.TestCase):
    def test_the_example(self):
        facts = program.facts(TEXT)
        area = facts["ids"]["%area"]
        self.assertGreater(area.pop("valueNumber"), 0)
        self.assertEqual(area.pop("expression"), "%size_var * %size_var")
        place = {"function": "%main", "block": "%entry", "uses": 2}
        line = TEXT[: TEXT.index("%area =")].count("\n") + 1
        value = {"bits": ["0x10"], "text": "16", "assumes": []}
        expected = {"line": line, "opcode": "OpIMul", "type": "%uint", **place, "value": value}
        expected["range"] = {"min": "16", "max": "16", "signed": False, "assumes": []}
        expected["uniformity"] = "uniform"
        self.assertEqual(area, expected)
        simplified = {"opcode": "OpIMul", "operands": ["%id", {"bits": ["0x6"]}], "assumes": []}
        self.assertEqual(facts["ids"]["%start"]["simplified"], simplified)
        evolution = {"loop": "%header", "start": "0", "step": "4", "text": "{0,+,4}<%header>"}
        self.assertEqual(facts["ids"]["%i"]["evolution"], evolution)

        main = facts["functions"]["%main"]
        edges = {"predecessors": ["%entry", "%body"], "successors": ["%body", "%done"]}
        tree = {"idom": "%entry", "ipdom": "%done", "loop": "%header"}
        header = {**edges, "reachable": True, "executable": True, **tree}
        self.assertEqual(main["blocks"]["%header"], {**header, "uniformity": "uniform"})
        loop = {"merge": "%done", "continue": "%body", "depth": 1, "blocks": ["%header", "%body"]}
        counts = {"backedgeCount": 16, "maxBackedgeCount": 16, "tripCountText": "16"}
        self.assertEqual(main["loops"], {"%header": {**loop, **counts}})

    def test_loops_list_their_blocks_up_to_the_limit_of_nesting(self):
        for depth, blocks in [(1023, ["%h1022", "%b1022", "%k1022"]), (1024, None)]:
            loops = program.facts(shapes.nested_loops(depth))["functions"]["%main"]["loops"]
            self.assertEqual((len(loops), loops["%h1022"].get("blocks")), (depth, blocks))

    def test_assumptions_flow_downstream(self):
        ids = program.facts(TEXT, "--assume", "%id=5", "--assume=%size=2")["ids"]
        self.assertEqual(
            ids["%start"]["value"], {"bits": ["0x1e"], "text": "30", "assumes": ["pinned"]}
        )
        self.assertEqual(ids["%area"]["value"]["text"], "4")

    def test_an_undefined_result_says_what_it_rests_on(self):
        text = TEXT.replace("OpIMul %uint %twice %uint_3", "OpUDiv %uint %twice %size")
        start = program.facts(text, "--assume", "%size=0")["ids"]["%start"]
        self.assertIn("zero", start["undefined"])
        self.assertEqual(start["assumes"], ["pinned"])

    def test_a_broken_module_has_each_key_once(self):
        def unique(pairs):
            self.assertEqual(len(pairs), len(dict(pairs)))
            return dict(pairs)

        broken = TEXT + TEXT.replace("OpIMul", "OpIMull") + "%odd = \xff\n%last ="
        facts = json.loads(program.output("facts", "-", stdin=broken), object_pairs_hook=unique)
        self.assertIn("%last", facts["ids"])

    def test_an_empty_file(self):
        self.assertEqual(program.facts(""), {"ids": {}, "functions": {}, "entryPoints": []})


class Input(unittest.TestCase):
    def test_files_as_people_save_them(self):
        for saved in [
            TEXT.replace("\n", "\r\n"),
            "\ufeff" + TEXT,
            TEXT.replace("  ", "\t").rstrip(),
            TEXT.encode().replace(b"small", b"sm\xe5ll"),
        ]:
            self.assertEqual(program.facts(saved), program.facts(TEXT))

    def test_text_that_is_not_read_as_code_is_named(self):
        for command in (
            ["facts"],
            ["explain"],
            ["pseudo"],
            ["graph"],
            ["format"],
            ["rewrite", "--dce"],
        ):
            self.assertEqual(program.run(*command, "-", stdin=TEXT).stderr, "")
            for text, words in [
                (TEXT.replace("\n", "\r"), "lone carriage return"),
                (TEXT.replace("\n", "\0\n", 1), "NUL"),
                ("#version 450\n", "expected an instruction, not '#version'"),
                ("", "empty"),
            ]:
                with self.subTest(command=command, words=words):
                    said = program.run(*command, "-", stdin=text).stderr
                    self.assertRegex(said, f"<stdin>:1: warning: .*{words}")

    def test_a_binary_module(self):
        ids = program.facts(tools.assemble(TEXT))["ids"].values()
        folded = [each["value"]["text"] for each in ids if each["opcode"] == "OpShiftLeftLogical"]
        self.assertEqual(folded, ["64"])

    def test_what_is_no_assembly_gets_one_message(self):
        for data, cause in [(TEXT.encode("utf-16"), "UTF-16"), (tools.assemble(TEXT)[:-6], "cut")]:
            done = program.run("facts", "-", stdin=data)
            self.assertEqual((done.returncode, done.stderr.count("\n")), (1, 1))
            self.assertRegex(done.stderr, cause + "|truncated")

    def test_a_file_over_the_limit_is_refused_unread(self):
        def cap():
            resource.setrlimit(resource.RLIMIT_CPU, (5, 5))
            if not program.SANITIZED:
                resource.setrlimit(resource.RLIMIT_AS, (100 << 20, 100 << 20))

        with tempfile.NamedTemporaryFile() as file:
            file.truncate((512 << 20) + 1)
            done = program.run("facts", file.name, preexec_fn=cap)
        self.assertEqual(done.returncode, 2)
        self.assertIn("512 MiB", done.stderr)


class Output(unittest.TestCase):
    def test_controls_reach_a_pipe_but_no_terminal(self):
        text = '%s = OpString "\x1b[2J\x9b\r!é"\n'
        self.assertIn("\x1b[2J\x9b\r!é", program.output("format", "-", stdin=text))
        ours, theirs = pty.openpty()
        with open(ours, "rb", buffering=0) as screen, open(theirs, "wb") as terminal:
            command = [program.PROGRAM, "format", "-"]
            subprocess.run(command, input=text.encode(), stdout=terminal, check=True)
            self.assertIn("\ufffd[2J\ufffd\ufffd!é", screen.read(1000).decode())

    def test_a_full_disk_is_an_error(self):
        if not os.path.exists("/dev/full"):
            tools.skip("there is no /dev/full")
        with open("/dev/full", "wb") as full:
            command = [program.PROGRAM, "facts", EXAMPLE]
            done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE)
        self.assertEqual(done.returncode, 2)
        self.assertIn(b"cannot write", done.stderr)

    def test_saving_keeps_links_and_permissions_and_is_all_or_nothing(self):
        def small_disk():
            resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

        with tempfile.TemporaryDirectory() as folder:
            target, link = Path(folder, "target.spv"), Path(folder, "link.spv")
            target.write_bytes(b"old")
            target.chmod(0o640)
            link.symlink_to(target)
            options = {"preexec_fn": small_disk, "restore_signals": False}
            done = program.run("assemble", EXAMPLE, "-o", link, **options)
            self.assertEqual((done.returncode, target.read_bytes()), (2, b"old"))
            program.output("assemble", EXAMPLE, "-o", link)
            self.assertIsNone(tools.validate(target.read_bytes()))
            self.assertEqual((link.is_symlink(), target.stat().st_mode & 0o777), (True, 0o640))
            self.assertCountEqual(os.listdir(folder), ["target.spv", "link.spv"])
