"""Formatting, renaming and completion on real modules, judged by spirv-as and spirv-dis."""

import functools
import itertools
import random
import re
import unittest

from support import corpus, program, tools
from support.lsp import NO_VALIDATOR, Client

WORD = re.compile(r'"(?:[^"\\]|\\.)*"|;[^\n]*\n|[^\s;"]+', re.DOTALL)
RESULT = re.compile(r"(%\w+) = Op")


@functools.cache
def assembled():
    """(name, text, binary) for each module that spirv-as accepts and LSP can carry."""
    texts = {text: name for name, text in corpus.modules() if text.isascii() and "\r" not in text}
    found = [(name, text, tools.assemble(text)) for text, name in texts.items()]
    found = [module for module in found if module[2]]
    assert found, "no module assembles"
    return found


def sample(count, seed):
    return random.Random(seed).sample(assembled(), min(count * program.SCALE, len(assembled())))


def is_valid(text):
    """An older spirv-as does not read the version in the header, so it is told."""
    version = re.search(r"^; Version: (1\.[0-6])$", text, re.MULTILINE)
    binary = tools.assemble(text, *(["--target-env", f"spv{version[1]}"] if version else []))
    return binary and not tools.validate(binary, "--skip-block-layout")


def applied(text, edits):
    """Linear time, for ASCII text with LF."""
    starts = [0, *itertools.accumulate(len(line) + 1 for line in text.split("\n"))]
    pieces, done = [], 0
    for edit in edits:
        start, end = (starts[p["line"]] + p["character"] for p in edit["range"].values())
        assert done <= start <= end
        pieces += [text[done:start], edit["newText"]]
        done = end
    return "".join(pieces) + text[done:]


class Editing(unittest.TestCase):
    def setUp(self):
        self.client = self.enterContext(Client(settings=NO_VALIDATOR))

    def formatted(self, text):
        document = self.client.open(text)
        edits = document.request("textDocument/formatting")
        document.close()
        return applied(text, edits)

    def test_formatting_is_a_fixed_point_that_keeps_the_binary(self):
        for name, text, binary in assembled():
            once = self.formatted(text)
            self.assertEqual(self.formatted(once), once, name)
            self.assertEqual(once.split(), text.split(), name)
            if once != text:
                self.assertEqual(tools.assemble(once), binary, name)

    def test_formatting_restores_the_layout_of_spirv_dis(self):
        chance, compared = random.Random(1), 0
        for name, _, binary in sample(40, 1):
            listing = tools.disassemble(binary, "--no-header")
            words = WORD.findall(listing)
            gaps = chance.choices([" ", "   ", "\t", " \n  "], k=len(words))
            scrambled = "".join(gap + word for gap, word in zip(["", *gaps], words, strict=False))
            undefined = {word for word in words if word[0] == "%"} - set(RESULT.findall(listing))
            if not undefined:
                self.assertEqual(self.formatted(scrambled), listing, name)
                compared += 1
        self.assertGreater(compared, 0)

    def test_renaming_every_id_keeps_the_binary(self):
        for name, text, binary in sample(25, 2):
            document = self.client.open(text)
            last = {w[0]: w.start() for w in WORD.finditer(text) if w[0].startswith("%")}
            edits = []
            for number, offset in enumerate(last.values()):
                line = text.count("\n", 0, offset)
                position = {"line": line, "character": offset - text.rfind("\n", 0, offset)}
                edit = document.request(
                    "textDocument/rename", position=position, newName=f"q_{number}"
                )
                edits += edit["changes"][document.uri]
            document.close()
            edits.sort(key=lambda edit: tuple(edit["range"]["start"].values()))
            renamed = applied(text, edits)
            self.assertFalse(last.keys() & set(WORD.findall(renamed)), name)
            self.assertEqual(tools.assemble(renamed), binary, name)

    def test_naming_numeric_ids_keeps_the_binary(self):
        for name, _, binary in sample(25, 4):
            text = tools.disassemble(binary, "--raw-id")
            document = self.client.open(text)
            context = {"diagnostics": [], "only": ["refactor.rewrite"], "triggerKind": 1}
            actions = document.request(
                "textDocument/codeAction", range=document.range(), context=context
            )
            document.close()
            (edit,) = (a["edit"] for a in actions if a["title"] == "Name all numeric ids")
            named = applied(text, edit["changes"][document.uri])
            self.assertNotRegex(named, r"%\d+ = Op(Type|Constant)", name)
            self.assertEqual(self.formatted(named), named, name)
            self.assertEqual(tools.assemble(named), binary, name)

    def test_completion_offers_what_valid_modules_hold(self):
        chance = random.Random(3)
        valid = [each for each in sample(25, 3) if is_valid(each[1])]
        self.assertTrue(valid)
        for name, text, _ in valid:
            words = [w for w in WORD.finditer(text) if re.match(r"[%A-Z]", w[0])]
            words = [w for w in words if not text[w.end() :].lstrip(" \t").startswith("=")]
            document = self.client.open(text)
            for word in chance.sample(words, min(len(words), 60 * program.SCALE)):
                line = text.count("\n", 0, word.end())
                position = {
                    "line": line,
                    "character": word.end() - text.rfind("\n", 0, word.end()) - 1,
                }
                # A finished word is offered nothing, so its last letter is typed in the other case.
                last = word[0].split("|")[-1]
                letter = re.search(r"[a-zA-Z](?=[^a-zA-Z]*$)", last)
                if not letter:
                    listed = document.request("textDocument/completion", position=position)
                    labels = [item["label"] for item in listed["items"]]
                    self.assertEqual(labels[:1], [last] if labels else [], f"{name}:{line + 1}")
                    continue
                at = word.end() - len(last) + letter.start()
                document.edit(at, at + 1, letter[0].swapcase())
                items = document.request("textDocument/completion", position=position)["items"]
                document.edit(at, at + 1, letter[0])
                with self.subTest(f"{name}:{line + 1}"):
                    self.assertIn(last, [item["label"] for item in items])
            document.close()
