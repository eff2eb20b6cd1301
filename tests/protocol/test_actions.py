"""Code actions over LSP."""

import unittest

from support.lsp import CONTENT_MODIFIED, INVALID_PARAMS, Client, RpcError
from support.rewriting import LAZY_CLIENT, actions, applied, peel, rewrite

SHADER = """\
OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %out
OpExecutionMode %main LocalSize 1 1 1
OpName %7 "square"
%void = OpTypeVoid
%fn = OpTypeFunction %void
%bool = OpTypeBool
%int = OpTypeInt 32 1
%ptr = OpTypePointer Workgroup %int
%out = OpVariable %ptr Workgroup
%zero = OpConstant %int 0
%three = OpConstant %int 3 ; 😀
%main = OpFunction %void None %fn
%entry = OpLabel
    %nine = OpIMul %int %three %three ; 😀

OpBranch %loop
%loop = OpLabel
%x = OpLoad %int %out
%7 = OpIMul %int %x %x
%again = OpIMul %int %x %x
%same = OpIAdd %int %x %zero
OpStore %out %again
%go = OpSLessThan %bool %nine %same
OpLoopMerge %end %loop None
OpBranchConditional %go %loop %end
%end = OpLabel
OpReturn
OpFunctionEnd
"""


def offered(document, needle, **context):
    """By title, with the cursor at the start of `needle`."""
    start = document.text.index(needle)
    return {a["title"]: a for a in actions(document, document.range(start, start), **context)}


class Actions(unittest.TestCase):
    def test_each_instruction_has_its_own(self):
        expected = {
            "    %nine": ["Replace %nine with the constant 9"],
            "😀\n\n": ["Replace %nine with the constant 9"],
            "\nOpBranch %loop": [],
            "%x = ": [],
            "%7 = ": ["Remove unused %7", "Name this id", "Name all numeric ids"],
            "%again = ": ["Replace %again with the equal value %7"],
            "%same = ": ["Simplify %same to %x", "Replace %same with the equal value %x"],
        }
        with Client(LAZY_CLIENT) as client:
            document = client.open(SHADER)
            for needle, titles in expected.items():
                self.assertEqual(list(offered(document, needle, only=["refactor"])), titles)

    def test_edits_are_those_of_the_command_line(self):
        expected = {
            "Fold all constants": rewrite(SHADER, "--fold"),
            "Apply all simplifications": rewrite(SHADER, "--simplify"),
            "Reuse all equal values": rewrite(SHADER, "--cse"),
            "Remove all dead instructions": rewrite(SHADER, "--dce"),
            "Peel the first iteration": peel(SHADER, "%loop", "--peel-first", 1).stdout,
            "Peel the first 4 iterations": peel(SHADER, "%loop", "--peel-first", 4).stdout,
        }
        for capabilities in (LAZY_CLIENT, {}):
            with Client(capabilities) as client:
                document = client.open(SHADER)
                listed = offered(document, "OpLoopMerge")
                for title, text in expected.items():
                    self.assertNotEqual(text, SHADER)
                    self.assertEqual("edit" in listed[title], not capabilities)
                    self.assertEqual(applied(document, listed[title]), text)

    def test_naming(self):
        with Client(LAZY_CLIENT) as client:
            document = client.open(SHADER)
            action = offered(document, "%7 = ")["Name this id"]
            self.assertEqual(applied(document, action), SHADER.replace("%7", "%square"))

    def test_a_quick_fix_comes_first_with_its_diagnostic(self):
        with Client(LAZY_CLIENT) as client:
            document = client.open(SHADER.replace("%out %again", "%out %agian"))
            fix = next(iter(offered(document, "%agian").values()))
            self.assertEqual((fix["kind"], fix["isPreferred"]), ("quickfix", True))
            self.assertEqual(fix["diagnostics"][0]["code"], "undefined-id")
            self.assertEqual(document.edited(fix["edit"]), SHADER)
            self.assertEqual(client.request("codeAction/resolve", fix), fix)

    def test_a_refusal_is_shown_only_where_it_can_be(self):
        with Client(LAZY_CLIENT) as client:
            action = offered(client.open(SHADER), "%loop = ")["Peel the last iteration"]
            self.assertIn("cannot be told in advance", action["disabled"]["reason"])
        with Client() as client:
            self.assertNotIn("Peel the last iteration", offered(client.open(SHADER), "%loop = "))

    def test_only_filters_by_whole_parts_of_a_kind(self):
        with Client(LAZY_CLIENT) as client:
            document = client.open(SHADER)
            for only, count in (("source", 5), ("source.spirv.dce", 1), ("sour", 0)):
                self.assertEqual(len(offered(document, "%nine", only=[only])), count)

    def test_a_stale_action_is_refused(self):
        with Client(LAZY_CLIENT) as client:
            document = client.open(SHADER)
            action = offered(document, "%nine")["Fold all constants"]
            resolved = client.request("codeAction/resolve", action)
            self.assertEqual(resolved["edit"]["documentChanges"][0]["textDocument"]["version"], 1)
            for change in (
                lambda: document.replace("%int 3", "%int 4"),
                document.close,
                lambda: client.open(SHADER, document.uri),
            ):
                change()
                with self.assertRaises(RpcError) as caught:
                    client.request("codeAction/resolve", action)
                self.assertEqual(caught.exception.code, CONTENT_MODIFIED)

    def test_damaged_data_is_an_error(self):
        with Client(LAZY_CLIENT) as client:
            action = offered(client.open(SHADER), "%loop = ")["Peel the first iteration"]
            for key, value in (
                ("type", 9),
                ("variant", -1),
                ("end", 10**9),
                ("iterations", "many"),
            ):
                with self.assertRaises(RpcError) as caught:
                    damaged = {**action, "data": {**action["data"], key: value}}
                    client.request("codeAction/resolve", damaged)
                self.assertEqual(caught.exception.code, INVALID_PARAMS)

    def test_a_large_file_is_not_rewritten_at_each_cursor_move(self):
        padding = "".join(f"%c{i} = OpConstant %int {i}\n" for i in range(3000))
        for capabilities in (LAZY_CLIENT, {}):
            with Client(capabilities) as client:
                document = client.open(SHADER.replace("%main = ", padding + "%main = "))
                self.assertNotIn("Fold all constants", offered(document, "%nine", triggerKind=2))
                self.assertIn("Fold all constants", offered(document, "%nine", triggerKind=1))
                self.assertIn("Fold all constants", offered(document, "%nine", only=["source"]))

    def test_a_whole_file_action_is_offered_only_if_it_changes_something(self):
        with Client(LAZY_CLIENT) as client:
            document = client.open(rewrite(SHADER, "--fold"))
            for context in ({}, {"only": ["source"]}):
                listed = offered(document, "OpReturn", **context)
                self.assertNotIn("Fold all constants", listed)
                self.assertIn("Reuse all equal values", listed)
            (named,) = offered(document, "OpReturn", only=["source.spirv.fold"]).values()
            self.assertEqual(named["disabled"]["reason"], "There is nothing to fold.")

    def test_an_empty_buffer(self):
        with Client() as client:
            self.assertEqual(offered(client.open(""), "", only=["refactor", "source"]), {})


class WithoutLiterals(unittest.TestCase):
    def test_actions_are_commands_that_hand_back_their_edit(self):
        with Client({"workspace": {"applyEdit": True}}) as client:
            offered = client.capabilities["executeCommandProvider"]["commands"]
            for text, word, title, gone in [
                (SHADER, "%nine =", "Replace %nine", "%nine"),
                (SHADER.replace("%x %zero", "%x %zreo"), "%zreo", "Change to %zero", "%zreo"),
            ]:
                document = client.open(text)
                document.diagnostics()
                listed = document.request(
                    "textDocument/codeAction",
                    range=document.range_of(word),
                    context={"diagnostics": []},
                )
                for command in listed:
                    self.assertEqual(list(command), ["title", "command", "arguments"])
                    self.assertIn(command["command"], offered)
                (chosen,) = [command for command in listed if command["title"].startswith(title)]
                self.assertIsNone(client.request("workspace/executeCommand", chosen))
                self.assertNotIn(
                    gone, document.edited(client.expect("workspace/applyEdit")["edit"])
                )
