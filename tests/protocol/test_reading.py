"""Hover, inlay hints and code lenses, for clients of different abilities."""

import random
import re
import unittest

from support import corpus, lsp, program
from support.corpus import case
from support.lsp import CONTENT_MODIFIED, INVALID_PARAMS, NO_VALIDATOR, Client, RpcError

COMMAND = "spirv-analyzer.showLocations"
MARKDOWN = {"textDocument": {"hover": {"contentFormat": ["markdown", "plaintext"]}}}
MODULE = """OpCapability Shader
OpName %7 "[é😀](x) `"
%int = OpTypeInt 32 1
%fn = OpTypeFunction %int %int
%three = OpConstant %int 3
%f = OpFunction %int None %fn
%7 = OpFunctionParameter %int
%entry = OpLabel
%sum = OpIAdd %int %three %three ; 😀
%a = OpIMul %int %7 %sum
%b = OpIMul %int %sum %7
OpReturnValue %b
OpFunctionEnd
"""


def hover(document, word):
    found = document.request("textDocument/hover", position=document.position_of(word, 1))
    return found["contents"]["value"]


def hints(document, span=None):
    """With each label as one string."""
    found = document.request("textDocument/inlayHint", range=span or document.range())
    return [hint | {"label": lsp.label_of(hint)} for hint in found]


def labels(document, span=None):
    return [hint["label"] for hint in hints(document, span)]


def commands(document):
    lenses = document.request("textDocument/codeLens")
    return [document.client.request("codeLens/resolve", lens)["command"] for lens in lenses]


class Hover(unittest.TestCase):
    def test_markdown_keeps_names_as_text(self):
        with Client(MARKDOWN) as client:
            document = client.open(MODULE)
            found = document.request("textDocument/hover", position=document.position_of("%7 %sum"))
            self.assertEqual(found["range"]["start"], document.position_of("%7 %sum"))
            self.assertEqual(document.text_at(found["range"]), "%7")
            self.assertEqual(found["contents"]["kind"], "markdown")
            self.assertIn("- Name: `` [é😀](x) ` ``\n", found["contents"]["value"])

    def test_plain_text_without_markdown(self):
        with Client() as client:
            document = client.open(MODULE)
            found = document.request("textDocument/hover", position=document.position_of("%sum"))
            self.assertEqual(found["contents"]["kind"], "plaintext")
            self.assertTrue(found["contents"]["value"].startswith("%sum: int = 6\n"))
            self.assertNotIn("`", found["contents"]["value"])
            position = document.position_of("; 😀", 1)
            self.assertIsNone(document.request("textDocument/hover", position=position))

    def test_cases(self):
        bits = {
            "%below_one": "3f7fffff",
            "%inf32": "7f800000",
            "%nan32": "ffa00000",
            "%finite64": "47f0000000000000",
            "%inf64": "7ff0000000000000",
            "%tiny": "348637bd",
            "%mask": "0000ff00",
        }
        rows = [
            (
                "access-chain",
                "%p =",
                "scene.lamps[2].tint.z\n- Place: set 1, binding 5, byte 104\n",
            ),
            ("access-chain", "%Scene =", "// 144 bytes"),
            ("spec-workgroup", "%main =", "Workgroup size: 32x1x1 (spec default)"),
            ("spec-workgroup", "%arr =", "Length = 96 (spec default)"),
            ("source-line", "%r =", "From tiny.comp:3: uint r = 1u + 1u;\n"),
            *(("float-literals", name, f"Bits: 0x{digits},") for name, digits in bits.items()),
        ]
        with Client() as client:
            for name, word, expected in rows:
                with self.subTest(name, word=word):
                    self.assertIn(expected, hover(client.open(case(name)), word))


class Hints(unittest.TestCase):
    def test_a_hint_follows_an_edit(self):
        with Client() as client:
            document = client.open(MODULE)
            end = document.position_of(" ; 😀")
            self.assertIn({"position": end, "label": "= 6", "paddingLeft": True}, hints(document))
            document.replace("%int 3\n", "%int 21\n")
            self.assertIn("= 42", labels(document))

    def test_only_the_range_is_answered(self):
        with Client() as client:
            document = client.open(MODULE)
            span = document.range_of("%a = OpIMul %int %7 %sum")
            self.assertEqual(labels(document, span), [":[é😀](x) `", "_é😀_x_ * %sum"])

    def test_a_tooltip_says_why_a_value_is_approximate(self):
        with Client() as client:
            found = {hint["label"]: hint for hint in hints(client.open(case("int-fold")))}
            self.assertIn("negative", found["≈ -1"]["tooltip"])
            self.assertNotIn("tooltip", found["= 500000000"])

    def test_a_name_in_an_expression_leads_to_its_definition(self):
        with Client() as client:
            document = client.open(MODULE)
            span = document.range_of("OpReturnValue %b")
            (hint,) = document.request("textDocument/inlayHint", range=span)
            self.assertEqual(lsp.label_of(hint), "return %sum * _é😀_x_")
            links = [part["location"] for part in hint["label"] if "location" in part]
            self.assertEqual({link["uri"] for link in links}, {document.uri})
            starts = [document.position_of(word) for word in ("%sum =", "%7 =")]
            self.assertEqual([link["range"]["start"] for link in links], starts)

    def test_hints_and_their_links_follow_each_key(self):
        edits = [("%7 %sum", "%7 %three"), ("%sum %7", "%a %a"), ("%a %a", "%a\n%three")]
        edits += [('"[é😀](x) `"', '"y"'), ("%7 %three", "%7 %thre")]
        with Client() as client:
            document = client.open(MODULE)
            shown = [hints(document)]
            for old, new in edits:
                document.replace(old, new)
                fresh = client.open(document.text)
                found, wanted = (
                    str(one.request("textDocument/inlayHint", range=one.range())).replace(
                        one.uri, ""
                    )
                    for one in (document, fresh)
                )
                self.assertEqual(found, wanted)
                self.assertNotIn(found, shown)
                shown.append(found)

    def test_expressions_fit_the_width_that_is_set(self):
        text = dict(corpus.shaders(optimized=True))["lighting.frag -O"]
        longest = []
        for width in (24, 200):
            kinds = {"width": width, "names": False, "constants": False, "fold": False}
            with Client(settings={"hints": kinds, **NO_VALIDATOR}) as client:
                longest.append(max(map(len, labels(client.open(text)))))
        self.assertLessEqual(longest[0], 24)
        self.assertGreater(longest[1], 48)

    def test_settings_choose_the_kinds(self):
        with Client(
            settings={
                "hints": {"fold": False, "names": False, "expressions": False, "operandNames": True}
            }
        ) as client:
            document = client.open(MODULE)
            span = document.range(document.text.index("%sum"))
            self.assertEqual(labels(document, span), ["Value:"])


class Lenses(unittest.TestCase):
    def test_lenses_are_resolved_lazily(self):
        with Client() as client:
            document = client.open(MODULE)
            lenses = document.request("textDocument/codeLens")
            self.assertEqual([lens.get("command") for lens in lenses], [None] * 3)
            found = commands(document)
            titles = [command["title"] for command in found]
            self.assertEqual(titles, ["1 block, 8 instructions", "0 callers", "same as %a"])
            target = {"uri": document.uri, "range": document.range_of("%a = OpIMul %int %7 %sum")}
            self.assertEqual(found[2]["command"], COMMAND)
            self.assertEqual(
                found[2]["arguments"], [document.uri, document.position_of("%b"), [target]]
            )

    def test_lenses_of_a_range(self):
        with Client() as client:
            document = client.open(MODULE)
            everywhere = document.request("textDocument/codeLens")
            lines = {"start": everywhere[-1]["range"]["start"], "end": {"line": 99, "character": 0}}
            self.assertEqual(document.request("spirv/codeLensRange", range=lines), everywhere[-1:])

    def test_a_client_that_cannot_resolve_gets_commands_at_once(self):
        with Client(
            {"textDocument": {"codeLens": {"resolveSupport": {"properties": []}}}}
        ) as client:
            lenses = client.open(MODULE).request("textDocument/codeLens")
            self.assertEqual(lenses[2]["command"]["title"], "same as %a")

    def test_settings_choose_the_kinds(self):
        with Client(settings={"lenses": {"functions": False}}) as client:
            self.assertEqual(
                [found["title"] for found in commands(client.open(MODULE))], ["same as %a"]
            )

    def test_stale_and_foreign_lenses_are_refused(self):
        with Client() as client:
            document = client.open(MODULE)
            lens = document.request("textDocument/codeLens")[0]
            document.replace("%f =", "OpNop\n%f =")
            for params, code in ((lens, CONTENT_MODIFIED), ({"data": 1}, INVALID_PARAMS)):
                with self.assertRaises(RpcError) as raised:
                    client.request("codeLens/resolve", params)
                self.assertEqual(raised.exception.code, code)

    def test_a_client_with_the_command_keeps_it(self):
        with Client({"experimental": {"commands": {"commands": [COMMAND]}}}) as client:
            self.assertNotIn("executeCommandProvider", client.capabilities)

    def test_the_server_goes_to_the_place_for_other_clients(self):
        with Client({"window": {"showDocument": {"support": True}}}) as client:
            self.assertEqual(client.capabilities["executeCommandProvider"]["commands"], [COMMAND])
            document = client.open(MODULE)
            client.request("workspace/executeCommand", commands(document)[2])
            shown = client.expect("window/showDocument")
            self.assertEqual(document.text_at(shown["selection"]), "%a = OpIMul %int %7 %sum")

    def test_the_server_names_the_line_where_it_cannot_go(self):
        with Client() as client:
            client.request("workspace/executeCommand", commands(client.open(MODULE))[2])
            self.assertEqual(client.expect("window/showMessage")["message"], "See line 10")
            for params in ({"command": COMMAND, "arguments": [1]}, {"command": "other"}):
                with self.assertRaises(RpcError) as raised:
                    client.request("workspace/executeCommand", params)
                self.assertEqual(raised.exception.code, INVALID_PARAMS)


class BrokenBuffers(unittest.TestCase):
    def test_an_edited_buffer_reads_as_a_fresh_one(self):
        chance = random.Random(1)
        texts = [text for _, text in corpus.shaders("-gVS")[:2] + corpus.shaders()[:4]]
        texts += [case("access-chain"), case("source-line"), case("spec-workgroup")]
        settings = {"hints": {"operandNames": True}, **NO_VALIDATOR}
        with Client(MARKDOWN, settings) as client:
            for text in texts * program.SCALE:
                document = client.open(text)
                for _ in range(12):
                    words = list(re.finditer(r"\S+", document.text))
                    old, new = chance.choice(words), chance.choice(words)
                    document.edit(old.start(), old.end(), chance.choice([new[0], new[0], ""]))
                    hints(document)
                fresh = client.open(document.text)
                self.assertEqual(hints(document), hints(fresh))
                titles = [
                    [found["title"] for found in commands(each)] for each in (document, fresh)
                ]
                self.assertEqual(*titles)
                for word in chance.sample(words, 60):
                    position = document.position(word.start())
                    self.assertEqual(
                        document.request("textDocument/hover", position=position),
                        fresh.request("textDocument/hover", position=position),
                    )
                document.close()
                fresh.close()
