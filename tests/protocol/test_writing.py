"""Completion, signature help, rename and formatting, in both position encodings."""

from support.corpus import case
from support.feature import FeatureTest
from support.lsp import RpcError

TEXT = """\
OpEntryPoint GLCompute %main  "é😀"   %shade
%int = OpTypeInt 32 1
%ptr = OpTypePointer Input %int
%shade = OpVariable %ptr Input
OpDecor
"""


class Utf16(FeatureTest):
    text = TEXT

    def ask(self, method, needle, **params):
        position = self.document.position_of(needle, len(needle))
        return self.document.request(f"textDocument/{method}", position=position, **params)

    def test_completion_replaces_the_word(self):
        self.open(TEXT.replace("%shade\n", "%shx\n"))
        (item,) = self.ask("completion", "%sh")["items"]
        self.assertEqual(self.document.edited([item["textEdit"]]), TEXT)
        self.document = self.client.open(case("undefined-id"))
        self.assertEqual([i["label"] for i in self.ask("completion", "%sevn")["items"]], ["%seven"])

    def test_snippets_and_markdown_only_where_supported(self):
        self.open()
        items = self.ask("completion", "OpDecor")["items"]
        self.assertEqual(items, sorted(items, key=lambda item: item["sortText"]))
        self.assertEqual(items[0]["textEdit"]["newText"], "OpDecorate")
        self.assertNotIn("insertTextFormat", items[0])
        resolved = self.client.request("completionItem/resolve", items[0])
        self.assertIn("Decoration", resolved["documentation"])

        support = {"snippetSupport": True, "documentationFormat": ["markdown"]}
        self.open(completion={"completionItem": support})
        item = self.ask("completion", "OpDecor")["items"][0]
        self.assertEqual(item["textEdit"]["newText"], "OpDecorate ${1:%Target} ${2:Decoration}")
        self.assertEqual(item["insertTextFormat"], 2)
        resolved = self.client.request("completionItem/resolve", item)
        self.assertEqual(resolved["documentation"]["kind"], "markdown")
        odd = {"label": "x", "data": [9999, -1, 0]}
        self.assertEqual(self.client.request("completionItem/resolve", odd), odd)

    def test_signature_help(self):
        self.open()
        answer = self.ask("signatureHelp", '😀" ')
        (signature,) = answer["signatures"]
        self.assertEqual(signature["parameters"][answer["activeParameter"]]["label"], "<Interface>")
        self.assertIsNone(self.ask("signatureHelp", "32 1\n"))
        support = {"signatureInformation": {"parameterInformation": {"labelOffsetSupport": True}}}
        self.open(signatureHelp=support)
        (signature,) = self.ask("signatureHelp", "OpTypeInt ")["signatures"]
        self.assertEqual(signature["label"][slice(*signature["parameters"][0]["label"])], "<Width>")

    def test_rename(self):
        self.open()
        self.assertIs(self.client.capabilities["renameProvider"], True)
        edit = self.ask("rename", "%sha", newName="tint")
        self.assertEqual(list(edit), ["changes"])
        self.assertEqual(self.document.edited(edit), TEXT.replace("%shade", "%tint"))
        for needle, name in ("%sha", "%int"), ("%sha", "a b"), ("%sha", 1), ("OpEnt", "x"):
            with self.assertRaises(RpcError):
                self.ask("rename", needle, newName=name)

        self.open(
            rename={"prepareSupport": True}, workspace={"workspaceEdit": {"documentChanges": True}}
        )
        self.assertEqual(self.client.capabilities["renameProvider"], {"prepareProvider": True})
        self.assertEqual(self.document.text_at(self.ask("prepareRename", "%sh")["range"]), "%shade")
        self.assertIsNone(self.ask("prepareRename", "OpEnt"))
        self.document = self.client.open(text := case("phi-valid"))
        edit = self.ask("rename", "%x", newName="%sum")
        self.assertEqual(edit["documentChanges"][0]["textDocument"]["version"], 1)
        self.assertEqual(self.document.edited(edit), text.replace("%x", "%sum"))

    def test_formatting(self):
        document = self.open()
        options = {"tabSize": 4, "insertSpaces": True}
        first = '               OpEntryPoint GLCompute %main "é😀" %shade\n'
        line = document.range(0, TEXT.index("%int"))
        edits = document.request("textDocument/rangeFormatting", range=line, options=options)
        self.assertEqual(document.edited(edits), first + TEXT.split("\n", 1)[1])
        edits = document.request("textDocument/formatting", options=options)
        text = document.edited(edits)
        self.assertTrue(text.startswith(first + "        %int = "))
        self.assertTrue(text.endswith("Input\nOpDecor\n"))
        self.assertEqual(self.client.open(text).request("textDocument/formatting"), [])


class Utf8(Utf16):
    encoding = "utf-8"
