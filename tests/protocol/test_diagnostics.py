"""Diagnostics, the target and quick fixes, as an editor gets them."""

import unittest

from bench import shapes
from support import tools
from support.corpus import case
from support.lsp import Client

CAPABILITIES = {
    "textDocument": {
        "publishDiagnostics": {"relatedInformation": True, "tagSupport": {"valueSet": [1]}},
        "codeAction": {"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}},
    }
}


def problems(diagnostics):
    return [item for item in diagnostics if not item.get("tags")]


class Diagnostics(unittest.TestCase):
    def test_an_error_has_its_token_and_its_related_places(self):
        with Client(CAPABILITIES) as client:
            document = client.open(case("dominance"))
            (error,) = problems(document.diagnostics())
            self.assertEqual((error["source"], error["code"]), ("spirv-analyzer", "dominance"))
            self.assertEqual(
                error["range"], document.range(*(document.text.rindex("%x") + n for n in (0, 2)))
            )
            (related,) = error["relatedInformation"]
            self.assertEqual(related["location"]["range"], document.range_of("%x"))

    def test_what_is_unused_is_faded_and_no_problem(self):
        with Client(CAPABILITIES) as client:
            document = client.open(case("dominance"))
            faded = {document.text_at(item["range"]): item for item in document.diagnostics()}
            item = faded["%y = OpISub %u32 %one %one"]
            self.assertEqual((item["severity"], item["tags"]), (4, [1]))

    def test_a_quick_fix_ends_the_error(self):
        with Client(CAPABILITIES) as client:
            document = client.open(case("undefined-id"))
            (error,) = problems(document.diagnostics())
            context = {"diagnostics": [error], "only": ["quickfix"]}
            (action,) = document.request(
                "textDocument/codeAction", range=error["range"], context=context
            )
            self.assertEqual(action["title"], "Change to %seven")
            document.edit(0, len(document.text), document.edited(action["edit"]))
            self.assertEqual(problems(document.diagnostics()), [])

    def test_errors_in_a_long_module_do_not_wait_for_the_analyses(self):
        def lists():
            found = []
            while not found or found[-1][0]:
                params = client.expect("textDocument/publishDiagnostics")
                codes = [item["code"] for item in problems(params["diagnostics"])]
                found.append((params.get("isIncomplete", False), codes))
            return found

        body = "%q = OpSDiv %int %x %one\n" + shapes.each(20_000, "OpNop\n")
        text = shapes.module(body, "%zero = OpConstant %int 0\n")
        with Client(settings={"validator": {"enable": False}}) as client:
            document = client.open(text.replace('"main"', '"main" %input'))
            self.assertEqual(lists(), [(False, [])])
            document.replace("%x %one\nOpNop", "%x %zero\nOpNop")
            self.assertEqual(lists(), [(True, []), (False, ["undefined-result"])])
            document.replace("%q =", "%r =")
            self.assertEqual(lists(), [(False, ["undefined-result"])])
            document.replace("%x %zero", "%x %zer")
            self.assertEqual(lists(), [(True, ["undefined-id"]), (False, ["undefined-id"])])
            document.replace("%x %zer", "%x %zero")
            self.assertEqual(lists(), [(True, []), (False, ["undefined-result"])])

    def test_the_validator_has_the_last_word(self):
        with Client(CAPABILITIES) as client:
            document = client.open(case("phi-valid"))
            document.replace("%bool = OpTypeBool", "%bool = OpTypeBool\n%again = OpTypeBool")
            (error,) = problems(document.diagnostics(until=problems))
            self.assertEqual(
                (error["source"], document.text_at(error["range"])), ("spirv-val", "%again")
            )

    def test_the_validator_gets_all_of_a_long_text(self):
        padding = "".join(f'OpSourceExtension "{n} {"x" * 90}"\n' for n in range(9000))
        text = "OpCapability Shader OpCapability Linkage OpMemoryModel Logical GLSL450\n" + padding
        with Client(CAPABILITIES) as client:
            document = client.open(text + "%a = OpTypeBool\n%again = OpTypeBool\n")
            document.replace('"4500 ', '"the gap is here ')
            (error,) = problems(document.diagnostics(until=problems))
            self.assertEqual(document.text_at(error["range"]), "%again")

    def test_the_server_outlives_a_validator_that_aborts(self):
        text = case("validator-abort")
        binary = tools.assemble(text)
        aborts = binary is not None and tools.call("spirv-val", "-", stdin=binary).returncode < 0
        with Client(CAPABILITIES) as client:
            document = client.open(text)
            found = problems(document.diagnostics(until=problems))
            self.assertEqual("validation did not finish" in found[0]["message"], aborts)
            self.assertEqual(document.request("spirv/target")["name"][:5], "spv1.")

    def test_the_target_follows_the_text(self):
        with Client() as client:
            document = client.open(case("version-header"))
            self.assertEqual(
                document.request("spirv/target"),
                {"name": "spv1.0", "version": "1.0", "origin": "header"},
            )
            document.replace("; Version: 1.0", "")
            self.assertEqual(
                document.request("spirv/target"),
                {"name": "spv1.3", "version": "1.3", "origin": "inferred"},
            )

    def test_an_open_binary_keeps_its_version(self):
        text = case("phi-valid")
        for target, expected in [("spv1.6", []), ("vulkan1.3", []), ("vulkan1.0", ["version"])]:
            with self.subTest(target), Client(CAPABILITIES, {"targetEnv": target}) as client:
                old = client.open(case("version-header"), "file:///old.SPV")
                self.assertEqual(problems(old.diagnostics()), [])
                found = problems(client.open(text, "any:/new.spv?x").diagnostics())
                self.assertEqual([item["code"] for item in found], expected)

    def test_a_limit_of_the_validator_is_a_setting(self):
        with Client(CAPABILITIES, {"validator": {"maxStructMembers": 2}}) as client:
            (error,) = problems(client.open(case("layout-array-tail")).diagnostics(until=problems))
            self.assertIn("limit (2)", error["message"])

    def test_one_fix_removes_every_colour_code(self):
        binary = tools.assemble(case("phi-valid"))
        with Client(CAPABILITIES) as client:
            document = client.open(tools.disassemble(binary, "--color"))
            (error,) = document.diagnostics()
            context = {"diagnostics": [error], "only": ["quickfix"]}
            (action,) = document.request(
                "textDocument/codeAction", range=error["range"], context=context
            )
            self.assertEqual(document.edited(action["edit"]), tools.disassemble(binary))

    def test_hexadecimal_is_named(self):
        with Client(CAPABILITIES) as client:
            (error,) = client.open("0x07230203, 0x00010000,\n0x0008000b").diagnostics()
            self.assertEqual(error["code"], "not-assembly")
