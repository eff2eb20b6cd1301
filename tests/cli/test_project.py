"""What a project's CI needs: failing on warnings, ignoring some, settings in a file, folders."""

import json
import tempfile
import unittest
from pathlib import Path

from support import tools
from support.checking import check
from support.program import output, run
from support.projects import DIVISION, WARNING, project

SHADER = """#version 450
layout(binding = 0) buffer Data { int data[]; };
void main() {
    int zero = 0;
    data[0] = 7 / zero;
}
"""


def codes(text, *options):
    return [found["code"] for found in check(text, *options)[1]]


class Ignoring(unittest.TestCase):
    def test_a_warning_fails_only_when_asked_to(self):
        self.assertEqual((check(WARNING)[0], codes(WARNING)), (0, ["undefined-result"]))
        self.assertEqual(check(WARNING, "--warnings-as-errors")[0], 1)

    def test_the_option(self):
        for options in (
            ["--ignore", "undefined-result"],
            ["--ignore", "unset-local", "--ignore", "undefined-result"],
            ["--ignore=unset-local,undefined-result"],
        ):
            self.assertEqual(check(WARNING, "--warnings-as-errors", *options), (0, []))
        self.assertEqual(codes(WARNING, "--ignore", "unset-local"), ["undefined-result"])

    def test_a_code_that_cannot_be_ignored_is_named(self):
        for code, reason in [("unset-locl", "nearest is unset-local"), ("syntax", "is an error")]:
            done = run("check", "-", "--ignore", code, stdin=WARNING)
            self.assertEqual(done.returncode, 2)
            self.assertIn(reason, done.stderr)

    def test_the_comment(self):
        for comment, left in [
            (" ; @ignore undefined-result", 0),
            (";@ignore unset-local, undefined-result\r", 0),
            (" ; on purpose ; @ignore undefined-result ; really", 0),
            (" ; @ignore unset-local", 1),
            (" ; do not @ignore undefined-result", 1),
            (" ; @ignore unset-local ; undefined-result", 1),
            ("\n; @ignore undefined-result", 1),
        ]:
            with self.subTest(comment):
                self.assertEqual(len(codes(WARNING.replace(DIVISION, DIVISION + comment))), left)

    def test_a_comment_hides_no_error(self):
        text = WARNING.replace(DIVISION, "%q = OpSDiv %int %one %no ; @ignore undefined-id")
        self.assertEqual(codes(text), ["undefined-id"])


class ProjectFile(unittest.TestCase):
    def test_the_nearest_one_holds(self):
        with project({"ignore": ["undefined-result"]}) as (root, module):
            self.assertEqual(output("check", root), "")
            self.assertEqual(output("check", module.name, cwd=module.parent), "")
            (module.parent / ".spirv-analyzer.json").write_bytes(b"\xef\xbb\xbf{\r\n}\r\n")
            self.assertIn("[undefined-result]", output("check", root))

    def test_json_that_powershell_wrote_is_called_utf16(self):
        with project({}) as (root, module):
            inputs = module.with_suffix(".json")
            inputs.write_text("{}", encoding="utf-16")
            self.assertIn("is UTF-16", run("run", module, "--inputs", inputs).stderr)
            inputs.replace(root / ".spirv-analyzer.json")
            self.assertIn("is UTF-16", run("check", module).stderr)

    def test_options_win(self):
        with project({"targetEnv": "vulkan1.0"}) as (_, module):
            self.assertEqual(run("check", module).returncode, 1)
            self.assertEqual(run("check", module, "--target-env", "spv1.3").returncode, 0)
        with project({"validator": {"maxIdBound": 3}}) as (_, module):
            self.assertEqual(run("check", module).returncode, 1)
            self.assertEqual(run("check", module, "--max-id-bound", "99").returncode, 0)

    def test_explain_follows_it(self):
        with project({}) as (_, module):
            self.assertIn("= 2", output("explain", module))
        with project({"spirv-analyzer": {"hints.fold": False}}) as (_, module):
            self.assertNotIn("= 2", output("explain", module))

    def test_a_fault_in_it_is_named(self):
        with project({}) as (root, module):
            for text, reason in [
                ('{\n"ignore": [,]}', "line 2 is not JSON"),
                ("[]", "must hold a JSON object"),
                ('{"ignore": ["unset-locl"]}', "nearest is unset-local"),
            ]:
                (root / ".spirv-analyzer.json").write_text(text)
                done = run("check", module)
                self.assertEqual(done.returncode, 2)
                self.assertRegex(done.stderr, rf"\.spirv-analyzer\.json: .*{reason}")
            self.assertIn("OpSDiv", output("format", module))


class Folders(unittest.TestCase):
    def test_format_takes_the_assembly_in_a_folder(self):
        with project({}) as (root, module):
            binary = tools.assemble(WARNING)
            (root / "built.spv").write_bytes(binary)
            self.assertEqual(run("format", "--check", root).returncode, 1)
            output("format", "--write", root)
            self.assertEqual(module.read_text(), output("format", "-", stdin=WARNING))
            self.assertEqual((root / "built.spv").read_bytes(), binary)
            output("format", "--check", root)
        with tempfile.TemporaryDirectory() as empty:
            self.assertIn("has no .spvasm file", run("format", empty).stderr)


class SourceLines(unittest.TestCase):
    def test_each_format_names_the_line_of_the_source(self):
        binary = tools.compile_glsl(SHADER, "-g")
        self.assertRegex(
            output("check", "-", stdin=binary), r"= from \S*shader.comp:5: data\[0\] = 7 / zero;\n"
        )
        (found,) = check(binary)[1]
        self.assertEqual(
            (Path(found["source"]["file"]).name, found["source"]["line"]), ("shader.comp", 5)
        )
        sarif = json.loads(output("check", "-", "--format", "sarif", stdin=binary))
        (result,) = sarif["runs"][0]["results"]
        first = result["locations"][0]["physicalLocation"]
        self.assertRegex(first["artifactLocation"]["uri"], "/shader.comp$")
        self.assertEqual(first["region"], {"startLine": 5})
        last = result["relatedLocations"][-1]["physicalLocation"]
        self.assertEqual(last["region"]["startLine"], found["line"])
