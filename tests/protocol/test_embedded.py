"""Assembly inside C++, Amber and Markdown, as an editor sees it."""

import json
import random
import re
import unittest

from support import corpus, hosts
from support.hosts import BODY, HEADER, MODULE, quoted, raw
from support.lsp import CONTENT_MODIFIED, NO_VALIDATOR, Client, RpcError, label_of
from support.program import SCALE

ERROR, NOTE = 1, 3
LITERALS = {"codeAction": {"codeActionLiteralSupport": {}}}
CAPABILITIES = {
    "textDocument": {**LITERALS, "publishDiagnostics": {"tagSupport": {"valueSet": [1]}}}
}
FORMS = {
    "raw": ("cpp", f"/* é😀 */ Run({raw(MODULE)});\n"),
    "joined": ("cpp", hosts.cpp()),
    "ordinary": ("cpp", f"Run(\n{quoted(MODULE)});\n"),
    "crlf": ("cpp", hosts.cpp().replace("\n", "\r\n")),
    "amber": ("amber", hosts.amber()),
    "vkscript": ("amber", hosts.vkscript()),
    "fence": ("markdown", hosts.markdown()),
    "quotation": ("markdown", hosts.markdown(margin="> ")),
}


def hints(document):
    """Each label, with the word that it follows."""
    found = document.request("textDocument/inlayHint", range=document.range()) or []
    return [
        (document.text[: document.offset(hint["position"])].split()[-1], label_of(hint))
        for hint in found
    ]


def tokens(data):
    """The line, column and length of each."""
    line = column = 0
    for lines, columns, length in zip(data[::5], data[1::5], data[2::5], strict=True):
        line, column = line + lines, columns + (0 if lines else column)
        yield line, column, length


def coloured(document):
    data = document.request("textDocument/semanticTokens/full")["data"]
    return [
        (document.text_at({"start": start, "end": {**start, "character": column + length}}), kind)
        for (line, column, length), kind in zip(tokens(data), data[3::5], strict=True)
        for start in [{"line": line, "character": column}]
    ]


class EmbeddedTest(unittest.TestCase):
    def setUp(self):
        self.client = self.enterContext(Client(CAPABILITIES))

    def open(self, text, language="cpp"):
        self.document = self.client.open(text, language=language)
        return self.document

    def each_form(self):
        return (self.open(text, language) for language, text in FORMS.values())

    def ask(self, method, needle, shift=1, **params):
        position = self.document.position_of(needle, shift)
        return self.document.request(f"textDocument/{method}", position=position, **params)

    def rename(self, needle, name):
        return self.document.edited(self.ask("rename", needle, newName=name))

    def actions(self, needle):
        place = self.document.range_of(needle)
        found = self.document.request("textDocument/codeAction", range=place, context={})
        return {action["title"]: action["edit"] for action in found}

    def problems(self):
        return [item for item in self.document.diagnostics() if item["severity"] <= NOTE]


class Features(EmbeddedTest):
    def test_hints_and_colours_are_those_of_the_module_alone(self):
        plain = self.open(MODULE, "spvasm")
        self.assertIn(("%four", "= 7"), hints(plain))
        for document in self.each_form():
            self.assertEqual(hints(document), hints(plain))
            unescaped = [(text.replace("\\", ""), kind) for text, kind in coloured(document)]
            self.assertEqual(unescaped, coloured(plain))

    def test_navigation_and_hover(self):
        for document in self.each_form():
            (found,) = self.ask("definition", "%three %four")
            self.assertEqual(found["range"]["start"], document.position_of("%three ="))
            self.assertEqual(len(self.ask("references", "%main =")), 3)
            hover = self.ask("hover", "%sum")
            self.assertIn("= 7", hover["contents"]["value"])
            self.assertEqual(hover["range"], document.range_of("%sum"))
            (item,) = self.ask("prepareCallHierarchy", "%main =")
            self.assertEqual(self.client.request("callHierarchy/outgoingCalls", {"item": item}), [])

    def test_a_lens_resolves_until_its_own_region_changes(self):
        document = self.open(f"Run({raw(MODULE)});\nRun({raw(MODULE.replace('%sum', '%b'))});\n")
        first, *_, last = document.request("textDocument/codeLens")
        document.replace("%sum", "\n%total")
        resolved = self.client.request("codeLens/resolve", last)
        self.assertEqual(
            document.offset(resolved["range"]["start"]), document.text.rindex("%main =")
        )
        with self.assertRaises(RpcError) as raised:
            self.client.request("codeLens/resolve", first)
        self.assertEqual(raised.exception.code, CONTENT_MODIFIED)

    def test_completion_and_rename(self):
        for document in self.each_form():
            text = document.text
            self.assertEqual(self.rename("%three", "%x"), text.replace("%three", "%x"))
            document.replace("%three %four", "%thr %four")
            (item,) = self.ask("completion", "%thr ", 4)["items"]
            self.assertEqual(document.edited([item["textEdit"]]), text)

    def test_completion_on_the_last_line_of_a_fragment(self):
        self.open(raw(HEADER + "%p = OpTypePointer Priv\n"))
        self.assertEqual(self.ask("completion", "Priv", 4)["items"][0]["label"], "Private")

    def test_a_rewrite_is_quoted_as_the_host_needs(self):
        module = MODULE.replace("OpReturn", "%user = OpIMul %int %sum %unknown\nOpReturn")
        module = module.replace("%main =", "%unknown = OpUndef %int\n%main =")
        folded = self.open(module, "spvasm").edited(self.actions("%sum")["Fold all constants"])
        self.assertIn("OpConstant %int 7", folded)
        for language, wrap in [("cpp", raw), ("markdown", lambda m: hosts.markdown(m, "> "))]:
            document = self.open(wrap(module), language)
            self.assertEqual(
                document.edited(self.actions("%sum")["Fold all constants"]), wrap(folded)
            )
        document = self.open(quoted(module))
        strings = document.edited(self.actions("%sum")["Fold all constants"])
        self.assertEqual("".join(map(json.loads, strings.splitlines())), folded)

    def test_pseudo_code_and_slices(self):
        def views(document):
            position = document.position_of("%sum", 1)
            pseudo = document.request("spirv/pseudo", position=position)
            spans = document.request("spirv/slice", position=position, direction="backward")
            self.assertIn(document.position_of("%main =")["line"], pseudo["runs"][::3])
            return pseudo["text"], [document.text_at(span) for span in spans]

        module = MODULE.replace(
            "OpReturn", "%p = OpVariable %ptr Function\nOpStore %p %sum\nOpReturn"
        )
        expected = views(self.open(module, "spvasm"))
        self.assertIn("%three = OpConstant %int 3", expected[1])
        self.assertEqual(views(self.open(f"Run({raw(HEADER)});\nRun({quoted(module)});")), expected)

    def test_a_position_chooses_the_module_of_a_request_about_one(self):
        document = self.open(hosts.amber(options=" TARGET_ENV vulkan1.1") + hosts.amber(), "amber")
        facts = document.request("spirv/facts", position=document.position(len(document.text) - 40))
        last = document.position(document.text.rindex("%sum"))["line"] + 1
        self.assertEqual(facts["ids"]["%sum"]["line"], last)
        target = document.request("spirv/target", position=document.position_of("%sum"))
        self.assertEqual((target["name"], target["origin"]), ("vulkan1.1", "script"))


class Boundaries(EmbeddedTest):
    def test_nothing_is_answered_outside_a_region(self):
        document = self.open(hosts.cpp())
        for method in ["hover", "definition", "completion", "signatureHelp", "prepareRename"]:
            self.assertIsNone(self.ask(method, "header + body"), method)
        self.assertIsNone(self.ask("rename", "Outside", newName="x"))
        for method in ["formatting", "rangeFormatting", "documentSymbol", "foldingRange"]:
            self.assertIsNone(document.request(f"textDocument/{method}", range=document.range()))

    def test_a_file_without_assembly_shows_nothing(self):
        document = self.open('// OpNop\nauto a = R"(void main() {})", b = "OpLoad needs a type";')
        self.assertEqual(
            (hints(document), coloured(document), document.diagnostics()), ([], [], [])
        )

    def test_no_edit_writes_the_closing_delimiter(self):
        self.open(hosts.amber(), "amber")
        with self.assertRaisesRegex(RpcError, "would end the string or block"):
            self.rename("%sum", "%LEGEND")
        self.assertIn("%ending", self.rename("%sum", "%ending"))

    def test_no_edit_changes_a_string_that_another_module_uses(self):
        text = f"auto h = {raw(HEADER)};\nRun(h + {raw(BODY)});\nRun(h + {raw(BODY)});\n"
        document = self.open(text)
        with self.assertRaisesRegex(RpcError, "other modules in this file"):
            self.rename("%three %four", "%x")
        self.assertEqual(self.rename("%sum", "%x"), text.replace("%sum", "%x", 1))
        self.assertNotIn("Remove all dead instructions", self.actions("%sum"))
        self.assertEqual(hints(document), [("%four", "= 7")] * 2)
        document.replace("%int 4", "%int 5")
        self.assertEqual(hints(document), [("%four", "= 8")] * 2)

    def test_a_fragment_renames_only_what_the_rest_cannot_name(self):
        text = f"Run(Wrap({raw(HEADER)}), {raw(BODY)});"
        self.open(text)
        for needle in ["%three", "%main =", "%four\nOpReturn"]:
            with self.assertRaisesRegex(RpcError, "only part of a module"):
                self.rename(needle, "%x")
        self.assertEqual(self.rename("%sum", "%x"), text.replace("%sum", "%x"))
        self.assertEqual(self.actions("%sum"), {})


class Findings(EmbeddedTest):
    def test_they_are_notes_except_in_a_script(self):
        for document in self.each_form():
            document.replace("%three %four", "%three %fuor")
            (found,) = self.problems()
            self.assertEqual(found["range"], document.range_of("%fuor"))
            self.assertEqual(found["severity"], ERROR if "compute" in document.text else NOTE)
            fixed = document.edited(self.actions("%fuor")["Change to %four"])
            self.assertEqual(fixed, document.text.replace("%fuor", "%four"))

    def test_the_validator_sees_each_whole_module_and_no_fragment(self):
        wrong = MODULE.replace("%three =", "%again = OpTypeInt 32 1\n%three =")
        document = self.open("".join(f"Run({raw(m)});\n" for m in [wrong, BODY, MODULE, wrong]))
        found = document.diagnostics(lambda items: any(d["code"] == "validator" for d in items))
        places = [document.offset(d["range"]["start"]) for d in found if d["severity"] == NOTE]
        self.assertEqual(places, [match.start() for match in re.finditer("%again", document.text)])

    def test_a_mistake_in_a_shared_string_is_shown_once(self):
        header = HEADER.replace("%int 4", "%int four")
        self.open(f"auto h = {raw(header)};\n" + f"Run(h + {raw(BODY)});\n" * 3)
        self.assertEqual([found["code"] for found in self.problems()], ["bad-literal"])


class Incremental(unittest.TestCase):
    """After any edits, also those that open and close regions, all is as after a fresh open."""

    PIECES = (
        *('R"(', ')"', '"', "\\", "\\n", "/*", "*/", "//", " + x + ", " + h + ", ";", "{", "}"),
        *("```\n", "```spvasm\n", "> ", "END", "SHADER compute s SPIRV-ASM\n", "[test]\n"),
        *("\n", "\r\n", "", "", "é😀", "5", " ", "%four", "${x}", "OpFunctionEnd\n", "; CHECK: "),
    )

    def view(self, document):
        lenses = document.request("textDocument/codeLens") or []
        return (
            str(document.request("textDocument/inlayHint", range=document.range())).replace(
                document.uri, ""
            ),
            [lens["range"] for lens in lenses],
            document.diagnostics(),
        )

    def follow_tokens(self, document, last):
        method = "textDocument/semanticTokens/full/delta"
        answer = document.request(method, previousResultId=last["resultId"])
        data = answer.get("data", last["data"])
        for edit in answer.get("edits", []):
            data[edit["start"] : edit["start"] + edit["deleteCount"]] = edit["data"]
        return {"resultId": answer["resultId"], "data": data}

    def run_series(self, client, dice, language, text):
        # Half of the series mostly leave the regions as they are.
        pieces = dice.choice([self.PIECES, ["\n", " ", "5", ";", "%", "x", ""]])
        document = client.open(text, language=language)
        colours = document.request("textDocument/semanticTokens/full")
        for _ in range(8):
            for _ in range(dice.choice([1, 1, 3])):
                marks = [m.start() for m in re.finditer(r'R"|\)"|"|```|END|\bh\b', document.text)]
                at_mark = marks and dice.random() < 0.3
                start = dice.choice(marks) if at_mark else dice.randrange(len(document.text) + 1)
                end = min(start + dice.choice([0, 0, 0, 1, 2, 60]), len(document.text))
                if "\r" not in document.text[start - 1 : start] + document.text[end - 1 : end]:
                    document.edit(start, end, dice.choice(pieces))
                if dice.random() < 0.5:
                    hints(document)
            colours = self.follow_tokens(document, colours)
            fresh = client.open(document.text, language=language)
            expected = fresh.request("textDocument/semanticTokens/full")["data"]
            self.assertEqual(colours["data"], expected, document.text)
            self.assertEqual(self.view(document), self.view(fresh), document.text)
            fresh.close()
        document.close()

    def test_edits_agree_with_a_fresh_open(self):
        sharing = f"auto h = {raw(HEADER)};\nRun(h + {raw(BODY)});\nRun(h +\n{quoted(BODY)});\n"
        texts = [
            ("cpp", sharing + hosts.cpp()),
            ("cpp", f"Run({raw(corpus.tour())});\nRun({raw(HEADER)} + x + {raw(BODY)});\n"),
            ("amber", hosts.amber() + hosts.amber() + hosts.vkscript()),
            ("markdown", hosts.markdown() + hosts.markdown(margin="> ") + hosts.markdown()),
        ]
        with Client(CAPABILITIES, NO_VALIDATOR) as client:
            for seed in range(32 * SCALE):
                self.run_series(client, random.Random(seed), *texts[seed % len(texts)])
                client.inbox.clear()
