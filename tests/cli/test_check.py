"""`check`: the cases, files as people save them, its formats, and the validator's part."""

import json
import os
import pty
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from support import program, tools
from support.checking import check

CASES = program.ROOT / "tests" / "cases"
VALID = (CASES / "phi-valid.spvasm").read_text()
THREE_ERRORS = (CASES / "three-errors.spvasm").read_text()
MISALIGNED = (CASES / "version-header.spvasm").read_text().replace("Offset 0", "Offset 2")


def case(name, *options):
    return check((CASES / f"{name}.spvasm").read_text(), *options)


def places(diagnostics):
    return [(item["line"], item["code"]) for item in diagnostics]


def nested_ifs(depth):
    """A valid module that takes the validator cubic time."""
    head = VALID[: VALID.index("%main = OpFunction")] + "%maybe = OpUndef %bool\n"
    opened = [
        f"%in{i} = OpLabel\nOpSelectionMerge %out{i} None\n"
        f"OpBranchConditional %maybe %in{i + 1} %out{i}\n"
        for i in range(depth)
    ]
    closed = [f"OpBranch %out{i}\n%out{i} = OpLabel\n" for i in reversed(range(depth))]
    body = "".join([*opened, f"%in{depth} = OpLabel\n", *closed])
    return f"{head}%main = OpFunction %void None %fn\n{body}OpReturn\nOpFunctionEnd\n"


def on_terminal(*arguments):
    """What a terminal shows of both streams."""
    ours, theirs = pty.openpty()
    environment = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    with open(ours, "rb", buffering=0) as screen, open(theirs, "wb") as terminal:
        command = [program.PROGRAM, *map(str, arguments)]
        subprocess.run(command, stdout=terminal, stderr=terminal, env=environment, check=False)
        terminal.write(b"END")
        terminal.flush()
        shown = b""
        while not shown.endswith(b"END"):
            shown += screen.read(4096)
    return shown.decode()


class Cases(unittest.TestCase):
    def test_errors(self):
        for name, expected, words in [
            ("error-location", [(20, "type-mismatch")], ["%900", "%70"]),
            ("undefined-id", [(16, "undefined-id")], ["%sevn"]),
            ("three-errors", [(line, "type-mismatch") for line in (17, 18, 19)], ["%half"]),
            ("dominance", [(27, "dominance")], ["%x"]),
            ("result-on-store", [(18, "unexpected-result")], ["OpStore"]),
            ("hexfloat-bad", [(13, "bad-literal")], ["exponent"]),
        ]:
            with self.subTest(name):
                status, found = case(name)
                self.assertEqual((status, places(found)), (1, expected))
                for word in words:
                    self.assertIn(word, found[0]["message"])

    def test_a_word_that_is_left_out_is_named(self):
        head = '%glsl = OpExtInstImport "GLSL.std.450"\n%f = OpTypeFloat 32\n%x = OpUndef %f\n'
        for line, message in [
            ("%r = OpFAdd %x %x", "OpFAdd is missing its result type, before %x"),
            ("%r = OpCompositeExtract %x 0", "OpCompositeExtract is missing its result type"),
            ("%r = OpExtInst %glsl Sqrt %x", "is missing its result type, before %glsl"),
            ("%r = OpFAdd %f %x", "OpFAdd is missing Operand 2"),
            ("OpMemberDecorate %f Offset 0", "needs Member (a number) here, not 'Offset'"),
            ("%p = OpTypePointer %f", "needs its StorageClass here, not '%f'"),
            ("%r =\nOpReturn", "expected an opcode after '='"),
            ("%r = OpExtInst %f %glsl Sqr %x", 'no instruction of "GLSL.std.450"'),
        ]:
            with self.subTest(line):
                (found,) = [item for item in check(head + line)[1] if item["line"] == 4]
                self.assertIn(message, found["message"])

    def test_valid_modules(self):
        names = "phi-valid version-header float-literals spec-workgroup int-fold access-chain"
        for name in [*names.split(), "source-line"]:
            with self.subTest(name):
                self.assertEqual(case(name), (0, []))

    def test_an_error_that_depends_on_the_target_names_it(self):
        status, found = case("version-header", "--target-env", "spv1.6")
        self.assertEqual((status, places(found)), (1, [(7, "version")]))
        self.assertIn("spv1.6", found[0]["message"])

    def test_a_validator_that_aborts_gives_no_clean_bill(self):
        text = (CASES / "validator-abort.spvasm").read_text()
        binary = tools.assemble(text)
        verdict = 1 if binary is None else tools.call("spirv-val", "-", stdin=binary).returncode
        status, found = check(text)
        self.assertEqual(status, 1 if verdict else 0)
        self.assertEqual([item["code"] for item in found] == ["validator-unfinished"], verdict < 0)


class Validator(unittest.TestCase):
    def test_its_message_is_on_the_instruction_and_in_the_ids_of_the_text(self):
        text = VALID.replace("%bool = OpTypeBool", "%bool = OpTypeBool\n; again\n%900 = OpTypeBool")
        status, (found,) = check(text)
        self.assertEqual((status, found["code"]), (1, "validator"))
        self.assertEqual(text.split("\n")[found["line"] - 1], "%900 = OpTypeBool")
        self.assertIn("%900", found["message"])

    def test_raw_words_do_not_shift_its_message(self):
        text = VALID.replace("%bool = OpTypeBool", "%bool = OpTypeBool\n%again = OpTypeBool")
        text = text.replace("OpCapability Shader", "!0x00020011 !1 !0x00020011 !0 !0x00020011 !9")
        _, (found,) = check(text)
        self.assertEqual(text.split("\n")[found["line"] - 1], "%again = OpTypeBool")

    def test_a_message_without_a_position(self):
        text = re.sub(r"Op(EntryPoint|ExecutionMode).*", "", VALID)
        _, (found,) = check(text)
        self.assertIn("OpEntryPoint", found["message"])
        self.assertIn("OpMemoryModel", text.split("\n")[found["line"] - 1])

    def test_a_warning_is_no_failure(self):
        status, found = check(
            VALID.replace("OpMemoryModel", 'OpExtension "SPV_no_such"\nOpMemoryModel')
        )
        self.assertEqual((status, [item["code"] for item in found]), (0, ["validator-warning"]))

    def test_the_environment_and_the_flags_reach_it(self):
        status, (found,) = check(MISALIGNED, "--target-env", "vulkan1.0")
        self.assertEqual(status, 1)
        self.assertRegex(found["message"], "%Buf .*vulkan1.0")
        for option in ("--skip-block-layout", "--no-validator"):
            self.assertEqual(check(MISALIGNED, "--target-env", "vulkan1.0", option), (0, []))

    def test_without_a_header_an_older_version_may_do(self):
        text = re.sub(r"(OpBranchConditional %\w+) %\w+ %\w+", r"\1 %in1 %in1", nested_ifs(1))
        self.assertEqual(check(text.replace("; Version: 1.3", "")), (0, []))
        self.assertEqual(check(text.replace("; Version: 1.3", "; Version: 1.6"))[0], 1)

    def test_limits_on_time_and_memory(self):
        for option, words in (
            ("--validator-timeout", "more than 1 s"),
            ("--validator-memory", "more than 1 MB"),
        ):
            status, (found,) = check(nested_ifs(1000), option, "1")
            self.assertEqual((status, found["code"]), (1, "validator-unfinished"))
            self.assertIn(words, found["message"])


class Files(unittest.TestCase):
    def test_as_people_save_them(self):
        for clean in (VALID, THREE_ERRORS):
            for name, saved in {
                "CRLF": clean.replace("\n", "\r\n"),
                "tabs": clean.replace(" ", "\t"),
                "no final newline": clean.rstrip(),
                "Latin-1": clean.encode() + b"; caf\xe9\n",
                "a final NUL": clean + "\0",
            }.items():
                with self.subTest(name):
                    self.assertEqual(check(saved), check(clean))

    def test_a_byte_order_mark_is_skipped_with_a_warning(self):
        for clean in (VALID, THREE_ERRORS, "OpNop\n"):
            status, (warning, *rest) = check("\ufeff" + clean)
            self.assertEqual((warning["severity"], warning["code"]), ("warning", "byte-order-mark"))
            self.assertEqual((status, rest), check(clean))

    def test_one_message_names_the_cause(self):
        binary = tools.assemble(VALID)
        for data, code, words in [
            (b"", "empty-file", "empty"),
            (b"; only a comment\n", "empty-file", "empty"),
            (VALID.replace("\n", "\r"), "empty-file", "carriage return"),
            (VALID.encode("utf-16"), "encoding", "UTF-16"),
            (VALID.encode("utf-16-be"), "encoding", "UTF-16"),
            (VALID.encode("utf-32"), "encoding", "UTF-32"),
            (VALID.replace("OpReturn", "; \0\nOpReturn"), "nul-byte", "NUL"),
            (VALID + "; gone\rOpNop\n", "lone-carriage-return", "carriage return"),
            (binary[:20] + bytes(8), "bad-binary", "cannot read"),
        ]:
            with self.subTest(code=code, words=words):
                _, (found,) = check(data)
                self.assertEqual(found["code"], code)
                self.assertIn(words, found["message"])

    def test_a_binary_cut_anywhere_is_called_truncated(self):
        binary = tools.assemble(VALID)
        with tempfile.TemporaryDirectory() as folder:
            sizes = [5, 22, *range(4, len(binary), 4)]
            for size in sizes:
                Path(folder, f"{size}.spv").write_bytes(binary[:size])
            found = json.loads(program.run("check", folder, "--format=json").stdout)
        self.assertEqual([item for item in found if "truncated" not in item["message"]], [])
        self.assertEqual(len(found), len(sizes))

    def test_a_binary_keeps_its_version_under_a_newer_environment(self):
        binary = tools.assemble(
            (CASES / "version-header.spvasm").read_text(), "--target-env", "spv1.0"
        )
        self.assertEqual(check(binary, "--target-env", "vulkan1.3"), (0, []))
        status, (found,) = check(
            tools.assemble(VALID, "--target-env", "spv1.5"), "--target-env", "vulkan1.0"
        )
        self.assertEqual((status, found["code"]), (1, "version"))

    def test_folders_are_walked_in_order_and_a_missing_file_stops_nothing(self):
        with tempfile.TemporaryDirectory() as folder:
            for name in ("b.spvasm", "a/c.spvasm", ".hidden/d.spvasm", "e.txt"):
                Path(folder, name).parent.mkdir(exist_ok=True)
                Path(folder, name).write_text("")
            Path(folder, "a", "loop").symlink_to(folder)
            done = program.run("check", "missing", ".", "--format", "json", cwd=folder)
            self.assertEqual(
                [item["file"] for item in json.loads(done.stdout)], ["./a/c.spvasm", "./b.spvasm"]
            )
            self.assertEqual(done.returncode, 2)
            self.assertIn("missing: cannot be read", done.stderr)
        with tempfile.TemporaryDirectory() as folder:
            self.assertEqual(program.run("check", folder).returncode, 2)

    def test_an_ending_may_be_in_capitals(self):
        faulty = (CASES / "undefined-id.spvasm").read_text()
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "A.SPVASM").write_text(faulty)
            Path(folder, "B.SPV").write_bytes(tools.assemble(faulty))
            Path(folder, "C.MD").write_text(f"# Notes\n\n```spvasm\n{faulty}```\n")
            done = program.run("check", ".", "C.MD", "--format=json", cwd=folder)
        self.assertEqual(
            [(item["file"], item["code"]) for item in json.loads(done.stdout)],
            [(name, "undefined-id") for name in ("./A.SPVASM", "./B.SPV", "C.MD")],
        )

    def test_the_number_of_jobs_changes_nothing(self):
        self.assertEqual(*(program.run("check", CASES, "--jobs", jobs).stdout for jobs in (1, 5)))
        self.assertEqual(program.run("check", CASES, "--jobs", 0).returncode, 2)

    def test_past_the_limit_a_note_counts_the_rest(self):
        status, found = check(VALID + "".join(f"OpNo{i}\n" for i in range(1200)))
        self.assertEqual((status, len(found), found[-1]["code"]), (1, 1001, "too-many"))
        self.assertIn("200 more", found[-1]["message"])


class Formats(unittest.TestCase):
    def test_text(self):
        text = (CASES / "undefined-id.spvasm").read_text()
        line = text.split("\n")[15]
        self.assertEqual(
            program.run("check", "-", stdin=text).stdout.splitlines()[:3],
            [
                f"<stdin>:16:{line.index('%sevn') + 1}: error: %sevn is not defined [undefined-id]",
                f"   16 | {line}",
                f"      | {' ' * line.index('%sevn')}^~~~~",
            ],
        )

    def test_all_three_say_the_same(self):
        def output(name):
            return program.run("check", ".", "--format", name, cwd=CASES).stdout

        keys = ("file", "line", "column", "severity", "message", "code")
        from_json = [tuple(str(item[key]) for key in keys) for item in json.loads(output("json"))]
        from_text = re.findall(
            r"^(\S+):(\d+):(\d+): (\w+): (.*) \[([\w-]+)\]$", output("text"), re.MULTILINE
        )
        (run,) = json.loads(output("sarif"))["runs"]
        from_sarif = []
        for result in run["results"]:
            at = result["locations"][0]["physicalLocation"]
            start = str(at["region"]["startLine"]), str(at["region"]["startColumn"])
            text = result["message"]["text"]
            from_sarif.append(
                (at["artifactLocation"]["uri"], *start, result["level"], text, result["ruleId"])
            )
        self.assertGreater(len(from_json), 7)
        self.assertEqual(from_text, from_json)
        self.assertEqual(from_sarif, from_json)

    def test_sarif_has_the_texts_that_github_requires(self):
        (run,) = json.loads(program.run("check", "-", "--format", "sarif").stdout)["runs"]
        for rule in run["tool"]["driver"]["rules"]:
            for key in ("shortDescription", "fullDescription", "help"):
                self.assertIn(len(rule[key]["text"]), range(10, 1025))

    def test_the_text_of_a_file_stays_text(self):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "a b#\x1b.spvasm")
            path.write_text("[x](y){0}\x1b[2J\n" + VALID)
            (run,) = json.loads(program.run("check", path, "--format", "sarif").stdout)["runs"]
            shown = on_terminal("check", path)
        (result,) = run["results"]
        uri = result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
        self.assertEqual(uri, path.as_uri())
        self.assertNotIn("](", result["message"]["text"])
        self.assertIn("\x1b[1;31merror:", shown)
        self.assertNotIn("\x1b", re.sub("\x1b\\[[0-9;]*m", "", shown))

    def test_a_long_run_shows_progress_on_a_terminal(self):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "slow.spvasm").write_text(nested_ifs(1000))
            self.assertIn(
                "Checked 0 of 1 files", on_terminal("check", folder, "--validator-timeout", 2)
            )


class Manual(unittest.TestCase):
    """The examples of docs/diagnostics.md give the messages that it shows."""

    PAGE = (program.ROOT / "docs" / "diagnostics.md").read_text()

    @staticmethod
    def module_around(example):
        before, _, body = example.rpartition("...\n")
        lines = before.splitlines(keepends=True)

        def take(*starts):
            taken = [line for line in lines if line.startswith(starts)]
            lines[:] = [line for line in lines if line not in taken]
            return "".join(taken)

        return f"""{take("; Version")}OpCapability Shader
            {take("OpCapability", "OpExtension")} OpMemoryModel Logical GLSL450
            OpEntryPoint GLCompute %main "main" OpExecutionMode %main LocalSize 1 1 1
            {take("OpDecorate", "OpMemberDecorate")}
            %void = OpTypeVoid %fn = OpTypeFunction %void %bool = OpTypeBool
            %int = OpTypeInt 32 1 %float = OpTypeFloat 32 %vec3 = OpTypeVector %float 3
            %ptr_int = OpTypePointer Function %int %true = OpConstantTrue %bool
            %int_0 = OpConstant %int 0 %int_4 = OpConstant %int 4 %half = OpConstant %float 0.5
            %x = OpUndef %int %v = OpUndef %vec3 %maybe = OpUndef %bool
            {"".join(lines)} %main = OpFunction %void None %fn %entry = OpLabel
            {body} OpReturn OpFunctionEnd"""

    def examples(self):
        pattern = (
            r"^### `([\w-]+)`\n(?:(?!^#).)*?^```spvasm\n(.*?)^; (?:error|warning): ([^\n]*)\n```"
        )
        return re.findall(pattern, self.PAGE, re.MULTILINE | re.DOTALL)

    def test_every_code_is_described(self):
        (run,) = json.loads(program.run("check", "-", "--format", "sarif").stdout)["runs"]
        described = re.findall(r"^(?:###|\|) `([a-z-]+)`", self.PAGE, re.MULTILINE)
        self.assertLessEqual(
            {rule["id"] for rule in run["tool"]["driver"]["rules"]}, set(described)
        )

    def test_the_examples(self):
        self.assertGreater(len(self.examples()), 25)
        for code, example, message in self.examples():
            with self.subTest(code):
                _, found = check(self.module_around(example))
                self.assertEqual([item["code"] for item in found], [code])
                # The grammar's revision and the validator's words differ between releases.
                if "revision" not in message and not code.startswith(("validator", "vulkan")):
                    self.assertEqual(found[0]["message"], message)


if __name__ == "__main__":
    unittest.main()
