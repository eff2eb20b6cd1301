"""Each navigation request, over real pipes and in both position encodings."""

import random

from support import program
from support.corpus import case
from support.feature import FeatureTest
from support.lsp import Client, RpcError

# Characters of two and four bytes come before ids on the same line.
TEXT = """\
OpEntryPoint GLCompute %main "é😀" %17
OpName %17 "tint😀" OpName %help "help"
%file = OpString "a😀

b" %void = OpTypeVoid
%fn = OpTypeFunction %void
%int = OpTypeInt 32 1
%one = OpConstant %int 1
%ptr = OpTypePointer Private %int
%17 = OpVariable %ptr Private
%main = OpFunction %void None %fn
%entry = OpLabel
OpStore %17 %one ; 😀
%call = OpFunctionCall %void %help
OpBranch %exit
%exit = OpLabel
OpReturn
OpFunctionEnd
%help = OpFunction %void None %fn
%body = OpLabel
OpReturn
OpFunctionEnd
"""


class Utf16(FeatureTest):
    text = TEXT

    def ask(self, method, needle, **params):
        position = self.document.position_of(needle, 1)
        return self.document.request(f"textDocument/{method}", position=position, **params)

    def places(self, items):
        return [(i["range"]["start"]["line"] + 1, self.document.text_at(i["range"])) for i in items]

    def test_definition_references_and_highlights(self):
        self.open()
        self.assertEqual(self.places(self.ask("definition", "%17")), [(10, "%17")])
        self.assertEqual(self.places(self.ask("definition", "%void None")), [(5, "%void")])
        self.assertEqual(self.ask("definition", "OpStore"), [])
        self.assertEqual(self.places(self.ask("typeDefinition", "%17")), [(9, "%ptr"), (7, "%int")])
        for declaration, lines in (True, [1, 2, 10, 13]), (False, [1, 2, 13]):
            found = self.ask("references", "%17", context={"includeDeclaration": declaration})
            self.assertEqual(self.places(found), [(line, "%17") for line in lines])
        self.assertEqual([h["kind"] for h in self.ask("documentHighlight", "%17")], [2, 2, 3, 3])

    def test_cases(self):
        self.open(case("phi-valid"))
        found = self.ask("references", "%x", context={"includeDeclaration": True})
        self.assertEqual(self.places(found), [(20, "%x"), (26, "%x")])
        self.document = self.client.open(case("undefined-id"))
        self.assertEqual(self.ask("definition", "%sevn"), [])
        self.document = self.client.open(case("source-line"))
        self.assertEqual(self.ask("definition", "%one"), [])
        found = self.ask("references", "%one =", context={"includeDeclaration": True})
        self.assertEqual(self.places(found), [(18, "%one"), (22, "%one"), (22, "%one")])

    def test_outline_nests_only_where_supported(self):
        flat = self.open().request("textDocument/documentSymbol")
        exit_block = next(symbol for symbol in flat if symbol["name"] == "%exit")
        self.assertEqual((exit_block["containerName"], exit_block["kind"]), ("%main", 8))
        support = {"hierarchicalDocumentSymbolSupport": True, "symbolKind": {"valueSet": [20]}}
        tree = self.open(documentSymbol=support).request("textDocument/documentSymbol")
        self.assertEqual([symbol["name"] for symbol in tree[-2:]], ["%main", "%help"])
        self.assertEqual([block["kind"] for block in tree[-2]["children"]], [20, 20])
        self.assertEqual(self.document.text_at(tree[2]["children"][0]["selectionRange"]), "%void")
        self.assertIn("tint😀", tree[2]["children"][-1]["detail"])

    def test_past_the_clients_limit_the_outline_leaves_out_what_functions_hold(self):
        def names(limit):
            with Client({"experimental": {"symbolLimit": limit}}) as client:
                return [s["name"] for s in client.open(TEXT).request("textDocument/documentSymbol")]

        everything = names(0)
        self.assertEqual(names(len(everything)), everything)
        declarations = everything[: everything.index("%main")]
        self.assertEqual(names(len(everything) - 1), [*declarations, "%main", "%help"])

    def test_symbols_come_from_every_open_file(self):
        first = self.open()
        second = self.client.open("%tin = OpTypeBool\n")
        found = self.client.request("workspace/symbol", {"query": "tin"})
        self.assertEqual(
            [(symbol["name"], symbol["location"]["uri"]) for symbol in found],
            [("%tin", second.uri), ("%17 tint😀", first.uri)],
        )

    def test_folding_and_selection(self):
        folds = self.open().request("textDocument/foldingRange")
        self.assertIn({"startLine": 10, "endLine": 17}, folds)
        self.assertIn({"startLine": 2, "endLine": 4}, folds)
        limited = self.open(foldingRange={"rangeLimit": 2}).request("textDocument/foldingRange")
        self.assertEqual(len(limited), 2)
        positions = [self.document.position_of("%help"), self.document.position_of("%exit")]
        name, branch = self.document.request("textDocument/selectionRange", positions=positions)
        self.assertEqual(self.document.text_at(name["parent"]["range"]), 'OpName %help "help"')
        self.assertEqual(self.document.text_at(branch["range"]), "%exit")
        with self.assertRaises(RpcError):
            self.document.request("textDocument/selectionRange", positions=[1])

    def test_call_hierarchy_outlasts_edits(self):
        self.open()
        (item,) = self.ask("prepareCallHierarchy", "%help")
        self.document.edit(0, 0, "\n")
        (call,) = self.client.request("callHierarchy/incomingCalls", {"item": item})
        self.assertEqual(call["from"]["name"], "%main")
        self.assertEqual(self.places({"range": r} for r in call["fromRanges"]), [(15, "%help")])
        (call,) = self.client.request("callHierarchy/outgoingCalls", {"item": call["from"]})
        self.assertEqual(self.document.text_at(call["to"]["selectionRange"]), "%help")
        self.document.close()
        self.assertIsNone(self.client.request("callHierarchy/incomingCalls", {"item": item}))

    def decode(self, data):
        legend = self.client.capabilities["semanticTokensProvider"]["legend"]
        line = column = 0
        for at in range(0, len(data), 5):
            down, across, length, kind, _ = data[at : at + 5]
            line, column = line + down, across + (0 if down else column)
            ends = [{"line": line, "character": column + step} for step in (0, length)]
            text = self.document.text_at({"start": ends[0], "end": ends[1]})
            yield text, legend["tokenTypes"][kind]

    def test_semantic_tokens(self):
        document = self.open()
        full = document.request("textDocument/semanticTokens/full")
        kinds = dict(self.decode(full["data"]))
        self.assertEqual(
            [kinds[word] for word in ("%void", "%one", "%17", "%exit", "%help", "; 😀")],
            ["type", "enumMember", "variable", "label", "function", "comment"],
        )
        self.assertEqual((kinds['"a😀'], kinds['b"']), ("string", "string"))
        part = document.request(
            "textDocument/semanticTokens/range", range=document.range_of('b" %v')
        )
        self.assertEqual(list(self.decode(part["data"])), [('b"', "string"), ("%void", "type")])

        method = "textDocument/semanticTokens/full/delta"
        document.replace("OpStore", "OpNop\nOpStore")
        delta = document.request(method, previousResultId=full["resultId"])
        (edit,) = delta["edits"]
        self.assertEqual(len(edit["data"]) - edit["deleteCount"], 5)
        full["data"][edit["start"] : edit["start"] + edit["deleteCount"]] = edit["data"]
        self.assertEqual(document.request(method, previousResultId=delta["resultId"])["edits"], [])
        stale = document.request(method, previousResultId=full["resultId"])
        self.assertEqual(stale["data"], full["data"])

    def test_deltas_add_up_to_the_full_tokens(self):
        pieces = ["", "", " ", "\n", "\r", "\r\n", ";", '"', "😀", "%int", " = ", "OpFunctionEnd\n"]
        pieces += ["%one = OpLabel\n", "%new = OpTypeBool\n", " %new ", "OpConstant "]
        self.open()
        for seed in range(30 * program.SCALE):
            chance = random.Random(seed)
            document = self.client.open(TEXT)
            answer = document.request("textDocument/semanticTokens/full")
            data = answer["data"]
            for _ in range(10):
                for _ in range(chance.choice([1, 1, 3])):
                    start = chance.randrange(len(document.text) + 1)
                    end = min(start + chance.choice([0, 0, 1, 30]), len(document.text))
                    if "\r" not in (document.text[start - 1 : start], document.text[end - 1 : end]):
                        document.edit(start, end, chance.choice(pieces))
                answer = document.request(
                    "textDocument/semanticTokens/full/delta", previousResultId=answer["resultId"]
                )
                for edit in answer["edits"]:
                    data[edit["start"] : edit["start"] + edit["deleteCount"]] = edit["data"]
                everything = document.request(
                    "textDocument/semanticTokens/range", range=document.range()
                )
                self.assertEqual(data, everything["data"], f"seed {seed}")
            document.close()

    def test_tokens_use_only_the_types_that_the_client_knows(self):
        known = {"tokenTypes": ["namespace", "variable"], "tokenModifiers": ["readonly"]}
        data = self.open(semanticTokens=known).request("textDocument/semanticTokens/full")["data"]
        kinds = dict(self.decode(data))
        self.assertEqual(set(kinds.values()), {"namespace", "variable"})
        self.assertEqual((kinds["%exit"], set(data[4::5])), ("namespace", {0, 1}))

    def test_graph(self):
        document = self.open()

        def graph(needle, kind):
            return document.request("spirv/graph", position=document.position_of(needle), kind=kind)

        cfg = graph("OpStore", "cfg")
        self.assertEqual(cfg["function"], "%main")
        self.assertEqual(self.places(cfg["nodes"]), [(12, "%entry"), (16, "%exit")])
        self.assertEqual(cfg["edges"], [{"from": "%entry", "to": "%exit", "kind": "branch"}])
        self.assertEqual(graph("OpStore", "postdom")["edges"][0]["from"], "%exit")
        self.assertIsNone(graph("%one", "dom"))
        calls = graph("%one", "calls")["edges"]
        self.assertEqual(calls, [{"from": "%main", "to": "%help", "kind": "call"}])
        with self.assertRaises(RpcError):
            graph("OpStore", "other")


class Utf8(Utf16):
    encoding = "utf-8"
