"""The server's text stays in step with the editor's, and its facts with its text."""

import json
import random
import re
import unittest

from support import corpus, program
from support.lsp import NO_VALIDATOR, Client, RpcError, frame, label_of

ENCODINGS = [{}, {"general": {"positionEncodings": ["utf-16", "utf-8"]}}]


def lines_of(document):
    return {name: facts["line"] for name, facts in document.request("spirv/facts")["ids"].items()}


def on_line(line, start, end):
    return {"start": {"line": line, "character": start}, "end": {"line": line, "character": end}}


class Positions(unittest.TestCase):
    def test_utf8_is_used_only_where_it_is_offered(self):
        for capabilities, encoding in zip(ENCODINGS, ["utf-16", "utf-8"], strict=True):
            with Client(capabilities) as client:
                self.assertEqual(client.capabilities["positionEncoding"], encoding)

    def test_both_ways_in_each_encoding_and_line_end(self):
        lines = ['%s = OpString "é€😀" %old = OpTypeVoid', "", 'OpName %s "😀" OpName %old ""']
        for capabilities in ENCODINGS:
            for end in ["\n", "\r\n", "\r"]:
                with (
                    self.subTest((capabilities, end)),
                    Client(capabilities, NO_VALIDATOR) as client,
                ):
                    document = client.open(end.join(lines))
                    document.replace("%old", "%new")
                    document.replace("%old", "%new")
                    place = document.position_of('%new ""', 1)
                    found = document.request("textDocument/documentHighlight", position=place)
                    self.assertEqual([document.text_at(f["range"]) for f in found], ["%new"] * 2)
                    self.assertEqual([f["range"]["start"]["line"] for f in found], [0, 2])

    def test_places_out_of_range_stand_for_the_nearest_end(self):
        with Client(settings=NO_VALIDATOR) as client:
            document = client.open("%a = OpTypeVoid\r\n%b = OpTypeBool")
            document.change({"range": on_line(0, 99, 2**40), "text": " %c = OpTypeSampler"})
            document.change({"range": on_line(2**31, 0, 0), "text": "\n%d = OpTypeEvent"})
            document.change({"range": on_line(-1, 2, -3), "text": "%e"})
            self.assertEqual(lines_of(document), {"%e": 1, "%c": 1, "%b": 2, "%d": 3})
            far = {"line": 2**31, "character": 2**31}
            self.assertIn("OpTypeEvent", str(document.request("textDocument/hover", position=far)))


class StrayCharacters(unittest.TestCase):
    def test_an_edit_after_them_lands_where_the_editor_made_it(self):
        # The JSON of a stray character, and its length in UTF-16 and in UTF-8.
        for raw, lengths in [
            (b"\\ud800", (1, 3)),
            (b"\\udc00\\ud800\\u0041", (3, 7)),
            (b"\\ud83d\\ude00", (2, 4)),
            (b"\xed\xa0\x80", (1, 3)),
            (b"\xe9\xff\x80", (3, 3)),
            (b"\xf0\x9f", (2, 2)),
            (b"\\u0000", (1, 1)),
            (b"\t\x7f", (2, 2)),
        ]:
            for capabilities, length in zip(ENCODINGS, lengths, strict=True):
                with (
                    self.subTest((raw, capabilities)),
                    Client(capabilities, NO_VALIDATOR) as client,
                ):
                    document = client.open('OpName %a "" %old = OpTypeVoid')
                    change = {"range": on_line(0, 11, 11), "text": "@"}
                    params = {"textDocument": {"uri": document.uri}, "contentChanges": [change]}
                    body = json.dumps({"method": "textDocument/didChange", "params": params})
                    client.write(frame(body.encode().replace(b"@", raw)))
                    document.change(
                        {"range": on_line(0, 14 + length, 17 + length), "text": "new"},
                        {"range": on_line(0, 11, 11 + length), "text": ""},
                    )
                    self.assertEqual(lines_of(document), {"%new": 1})

    def test_an_edit_may_split_a_surrogate_pair(self):
        with Client(settings=NO_VALIDATOR) as client:
            document = client.open('OpName %a "😀😀" %old = OpTypeVoid')
            document.change({"range": on_line(0, 12, 14), "text": "x"})
            document.change({"range": on_line(0, 17, 20), "text": "new"})
            self.assertEqual(lines_of(document), {"%new": 1})


class Documents(unittest.TestCase):
    def test_many_are_kept_apart(self):
        with Client(settings=NO_VALIDATOR) as client:
            documents = [client.open(f"%t{i} = OpTypeVoid") for i in range(50)]
            for document in documents[::2]:
                document.close()
            for i in range(1, 50, 2):
                self.assertEqual(lines_of(documents[i]), {f"%t{i}": 1})
            self.assertRaises(RpcError, lines_of, documents[0])

    def test_opening_again_replaces_the_text(self):
        with Client(settings=NO_VALIDATOR) as client:
            first = client.open("%a = OpTypeVoid")
            self.assertEqual(lines_of(client.open("%b = OpTypeVoid", first.uri)), {"%b": 1})
            first.close()
            self.assertRaises(RpcError, lines_of, first)

    def test_a_change_that_cannot_be_applied_is_not_silent(self):
        for change in [{"text": 7}, {"range": {"start": 0}, "text": ""}]:
            with Client(settings=NO_VALIDATOR) as client:
                document = client.open("%a = OpTypeVoid")
                document.change(change)
                self.assertIn(document.uri, client.expect("window/showMessage")["message"])
                self.assertRaises(RpcError, lines_of, document)

    def test_diagnostics_follow_the_version_and_go_with_the_document(self):
        example = corpus.tour()
        with Client(settings=NO_VALIDATOR) as client:
            document = client.open(example)
            self.assertEqual(document.diagnostics(), [])
            document.replace("%size %size", "%size %sise")
            [found] = document.diagnostics()
            self.assertEqual(document.text_at(found["range"]), "%sise")
            self.assertEqual((found["source"], found["severity"]), ("spirv-analyzer", 1))
            document.close()
            self.assertEqual(document.diagnostics(), [])

    def test_tags_and_related_places_go_only_to_clients_that_take_them(self):
        example = corpus.tour()
        unused = example.replace("%id = ", "%spare = OpIAdd %uint %size %size\n%id = ")
        doubled = example.replace("%id = ", "%size = OpUndef %uint\n%id = ")
        support = {"relatedInformation": True, "tagSupport": {"valueSet": [1]}}
        for offered in [support, {}]:
            with Client({"textDocument": {"publishDiagnostics": offered}}, NO_VALIDATOR) as client:
                for text, key in [(unused, "tags"), (doubled, "relatedInformation")]:
                    found = client.open(text).diagnostics()
                    self.assertEqual(any(key in each for each in found), bool(offered), key)


def random_edit(dice, text):
    """(start, end, replacement), of the kinds that typing, deleting and pasting make."""
    words = list(re.finditer(r"\S+", text))
    lines = list(re.finditer(r".*\n", text))
    word, line, at = dice.choice(words), dice.choice(lines), dice.randrange(len(text))
    alike = [other[0] for other in words if other[0][:2] == word[0][:2]]
    return dice.choice(
        [
            (*word.span(), dice.choice(alike)),
            (*word.span(), dice.choice(alike)),
            (*word.span(), dice.choice(words)[0]),
            (*line.span(), ""),
            (line.start(), line.start(), dice.choice(lines)[0]),
            (line.end() - 1, line.end() - 1, " ; @assume 3"),
            (at, at, dice.choice('"%;= \n\\!7é😀')),
            (at, min(len(text), at + dice.choice([1, 1, 30, 300])), ""),
        ]
    )


class EditedEqualsFresh(unittest.TestCase):
    def answers(self, document):
        hints = document.request("textDocument/inlayHint", range=document.range())
        labels = [(hint["position"], label_of(hint)) for hint in hints or []]
        return document.request("spirv/facts"), labels

    def edit_and_compare(self, client, dice, text):
        document = client.open(text)
        undo = []
        for _ in range(25):
            if undo and dice.random() < 0.45:
                start, end, new = undo.pop()
            else:
                start, end, new = random_edit(dice, document.text)
                undo.append((start, start + len(new), document.text[start:end]))
            if dice.random() < 0.2:
                document.text = document.text[:start] + new + document.text[end:]
                document.change({"text": document.text})
            else:
                document.edit(start, end, new)
            if dice.random() < 0.5:
                at = dice.randrange(len(document.text))
                document.request("textDocument/hover", position=document.position(at))
                continue
            fresh = client.open(document.text)
            self.assertTrue(self.answers(document) == self.answers(fresh), document.text)
            fresh.close()
        document.close()

    def test_after_random_edits(self):
        shaders = corpus.shaders() + corpus.shaders(optimized=True)
        for seed in range(2 * len(shaders) * program.SCALE):
            name, text = shaders[seed % len(shaders)]
            capabilities = ENCODINGS[seed // len(shaders) % 2]
            with self.subTest((seed, name)), Client(capabilities, NO_VALIDATOR) as client:
                self.edit_and_compare(client, random.Random(seed), text)

    def test_the_request_and_the_command_agree(self):
        with Client(settings=NO_VALIDATOR) as client:
            for _, text in corpus.shaders():
                self.assertEqual(client.open(text).request("spirv/facts"), program.facts(text))


class LongLine(unittest.TestCase):
    def test_places_far_apart_on_it_have_their_columns(self):
        strings = "".join(f'%s{i} = OpString "é😀{"€" * (i % 97)}" ' for i in range(300))
        with Client() as client:
            document = client.open(strings + "OpLine %s7 1 1 OpLine %s250 1 1")
            for _ in range(2):
                for name in ("%s250", "%s7", "%s250"):
                    use = document.position_of(f"{name} 1", 1)
                    found = document.request("textDocument/definition", position=use)
                    found = found[0] if isinstance(found, list) else found
                    self.assertEqual(found["range"]["start"], document.position_of(f"{name} ="))
                document.replace('%s3 = OpString "', '%s3 = OpString "😀€')
