"""`check` against spirv-as and spirv-val: an error exactly where they reject the same target."""

import collections
import json
import random
import re
import tempfile
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from support import corpus, program, tools

TOOL_CODES = {"assembler", "validator", "validator-unfinished"}
ID = re.compile(r"%\w+")
OPCODE = re.compile(r"\bOp[A-Z]\w*")


def version_of(text):
    header = re.match(r"(?:\s*;.*\n)*?\s*; Version: (1\.[0-6])", text)
    return header and "spv" + header[1]


def rejected(text, target):
    binary = tools.assemble(text, "--target-env", target)
    return binary is None or tools.validate(binary, "--target-env", target) is not None


def rejected_as_saved(text):
    """Without a header, a module is valid if it is so in any version."""
    version = version_of(text)
    return all(
        rejected(text, target)
        for target in ([version] if version else ["spv1.6", "spv1.5", "spv1.3"])
    )


def check_all(texts, *options):
    """For each text, its diagnostics."""
    found = [[] for _ in texts]
    with tempfile.TemporaryDirectory() as folder:
        for index, text in enumerate(texts):
            Path(folder, f"{index}.spvasm").write_bytes(text.encode(errors="surrogateescape"))
        for item in json.loads(program.run("check", folder, "--format", "json", *options).stdout):
            found[int(Path(item["file"]).stem)].append(item)
    return found


def errors_in(diagnostics):
    return [
        item for item in diagnostics if item["severity"] == "error" or item["code"] in TOOL_CODES
    ]


def replace_one(chooser, pattern, line, replacement):
    found = list(pattern.finditer(line))
    if not found:
        return line
    match = chooser.choice(found)
    return line[: match.start()] + replacement(match[0]) + line[match.end() :]


def slip(chooser, text):
    """The text after one slip of the hand on one line, and what the slip was."""
    lines = text.split("\n")
    at = chooser.choice([index for index, line in enumerate(lines) if OPCODE.search(line)])
    line, word = lines[at], re.compile(r"\S+")
    near = "\n".join(lines[max(at - 12, 0) : at + 4])
    cut = chooser.randrange(len(line) - len(line.lstrip()), len(line))
    slips = {
        "lose the line": lambda: "",
        "double the line": lambda: f"{line}\n{line}",
        "stop typing": lambda: line[:cut],
        "lose a letter": lambda: line[:cut] + line[cut + 1 :],
        "add a letter": lambda: line[:cut] + chooser.choice('x1%" ;=.-') + line[cut:],
        "lose a word": lambda: replace_one(chooser, word, line, lambda _: ""),
        "double a word": lambda: replace_one(chooser, word, line, lambda old: f"{old} {old}"),
        "a nearby id": lambda: replace_one(
            chooser, ID, line, lambda old: chooser.choice([old, *ID.findall(near)])
        ),
        "any id": lambda: replace_one(
            chooser, ID, line, lambda _: chooser.choice(ID.findall(text))
        ),
        "another opcode": lambda: replace_one(
            chooser, OPCODE, line, lambda _: chooser.choice(OPCODE.findall(text))
        ),
        "another number": lambda: replace_one(
            chooser,
            re.compile(r"(?<= )\d+\b"),
            line,
            lambda _: chooser.choice(["0", "3", "16", "64", "-1"]),
        ),
        "move the line": lambda: "",
    }
    name = chooser.choice(sorted(slips))
    lines[at] = slips[name]()
    if name == "move the line":
        lines.insert(max(at + chooser.randint(-9, 9), 0), line)
    return "\n".join(lines), f"{name} on line {at + 1}: {line.strip()!r} -> {lines[at].strip()!r}"


class Agreement(unittest.TestCase):
    def agree(self, modules, is_rejected, *options):
        """Returns each module's errors."""
        texts = [text for _, text in modules]
        errors = [errors_in(found) for found in check_all(texts, *options)]
        with ThreadPoolExecutor(2) as pool:
            verdicts = list(pool.map(is_rejected, texts))
        wrong = [
            (name, found[0]["message"] if found else "no error")
            for (name, _), found, verdict in zip(modules, errors, verdicts, strict=True)
            if bool(found) != verdict
        ]
        self.assertEqual(wrong, [])
        return errors

    def test_real_modules(self):
        errors = self.agree(corpus.modules(), rejected_as_saved)
        print(f"{len(errors)} modules, {sum(map(bool, errors))} invalid")

    def test_real_modules_for_vulkan(self):
        modules = corpus.modules()[:: 1 if program.SCALE > 1 else 4]
        self.agree(modules, lambda text: rejected(text, "vulkan1.1"), "--target-env", "vulkan1.1")

    def test_compiler_output_with_debug_information(self):
        modules = (
            corpus.shaders("-g")
            + corpus.shaders("-gVS")
            + corpus.shaders("-gVS", "--target-env", "vulkan1.3")
        )
        self.agree(modules, rejected_as_saved)

    def test_compiler_output_has_no_warnings(self):
        modules = corpus.shaders() + corpus.shaders(optimized=True) + corpus.shaders("-gVS")
        found = check_all([text for _, text in modules], "--no-validator")
        self.assertEqual([item for items in found for item in items], [])

    def test_slips(self):
        chooser = random.Random(5)
        modules = corpus.modules() + corpus.shaders(optimized=True) + corpus.shaders("-gVS")
        modules = [(name, text) for name, text in modules if version_of(text) and len(text) < 30000]
        found = check_all([text for _, text in modules], "--no-validator")
        modules = [
            module for module, items in zip(modules, found, strict=True) if not errors_in(items)
        ]
        slipped = []
        for _ in range(300 * program.SCALE):
            name, text = chooser.choice(modules)
            text, what = slip(chooser, text)
            slipped.append((f"{name}: {what}", text))
        errors = [found for found in self.agree(slipped, rejected_as_saved) if found]
        counts = collections.Counter(len(found) for found in errors)
        own = sum(found[0]["code"] not in TOOL_CODES for found in errors)
        print(
            f"{len(slipped)} slips, {len(errors)} invalid, "
            f"{own} found by our own checks, {counts[1]} with one error"
        )
        self.assertGreater(own, 0.8 * len(errors))
        self.assertGreater(counts[1], 0.8 * len(errors))

    def test_three_undefined_ids_give_three_errors(self):
        chooser = random.Random(3)
        texts = []
        for _, text in (corpus.shaders() + corpus.shaders(optimized=True)) * 10:
            uses = [use for use in ID.finditer(text) if not text.startswith(" =", use.end())]
            broken = text
            for index, use in enumerate(
                sorted(chooser.sample(uses, 3), key=lambda use: -use.start())
            ):
                broken = f"{broken[: use.start()]}%missing{index}{broken[use.end() :]}"
            texts.append(broken)
        for found in check_all(texts):
            self.assertEqual(
                [item["message"] for item in errors_in(found)],
                [f"%missing{index} is not defined" for index in (2, 1, 0)],
            )
