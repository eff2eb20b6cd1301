"""Every rewrite of a valid module must be valid too, by spirv-val and the rules that it skips."""

import collections
import functools
import re
import sys
import unittest

import universal_rules

from support import corpus, program, tools
from support.lsp import NO_VALIDATOR, Client
from support.rewriting import (
    FILE_REWRITES,
    LAZY_CLIENT,
    PEELINGS,
    actions,
    applied,
    loop_headers,
    peel,
    rewrite,
)

SHAPES, TRAPS = (
    [(path.name, corpus.read(path)) for path in sorted((program.ROOT / "tests" / folder).iterdir())]
    for folder in ("loops", "meaning")
)
VULKAN = {0: "vulkan1.0", 3: "vulkan1.1", 4: "vulkan1.1spv1.4", 5: "vulkan1.2", 6: "vulkan1.3"}
ACTIONS_PER_MODULE = 12 * program.SCALE


@functools.lru_cache(maxsize=2)
def assembled(text, environment):
    return tools.assemble(text, "--target-env", environment)


def complaint(text, environment):
    binary = assembled(text, environment)
    if binary is None:
        return "it does not assemble"
    return tools.validate(binary, "--target-env", environment)


def broken_rules(text, environment):
    return universal_rules.violations(tools.disassemble(assembled(text, environment))).keys()


def fault(result, text, environment):
    """Why the rewrite of a text is not valid, or None. Compilers break some rules by themselves."""
    found = complaint(result, environment)
    if not found and (broken := broken_rules(result, environment)):
        found = ", ".join(broken - broken_rules(text, environment))
    return found or None


def strictest_environment(text):
    """None if the module is valid in none."""
    header = re.search(r"; Version: 1\.([0-6])", text)
    versions = [int(header[1])] if header else []
    for minor in [*versions, 6, 3]:
        for environment in filter(None, (VULKAN.get(minor), f"spv1.{minor}")):
            if not complaint(text, environment):
                return environment
    return None


@functools.cache
def valid_modules():
    modules = corpus.modules() + corpus.shaders("-gVS") + SHAPES + TRAPS
    judged = [(name, text, strictest_environment(text)) for name, text in modules]
    return [module for module in judged if module[2]]


def report(line):
    print(f"\n{line}", file=sys.stderr)


class Validity(unittest.TestCase):
    def test_the_skipped_rules_are_checked(self):
        """On the edits that a careless rewrite would make."""
        for name, old, new, rule in [
            ("cse-image-load-crosses-block", "%vec4 %second", "%vec4 %first", "outside the block"),
            ("cse-variable-pointer", "%uint %whole", "%uint %either", "variable pointer"),
            (
                "simplify-16bit-storage-bitcast",
                "SConvert %short %wide",
                "Bitcast %short %narrow",
                "storage",
            ),
            (
                "simplify-decorated-select",
                "FMul %float %pick",
                "Select %float %small %two",
                "NoContraction",
            ),
            ("peel-rounded-half", "OpStore %to", "%again = OpCopyObject %half", "FPRoundingMode"),
        ]:
            with self.subTest(name):
                text = dict(TRAPS)[f"{name}.spvasm"]
                self.assertFalse(broken_rules(text, "spv1.6"))
                self.assertIn(rule, "".join(broken_rules(text.replace(old, new), "spv1.6")))

    def test_whole_files(self):
        changed, unsettled = collections.Counter(), collections.Counter()
        for name, text, environment in valid_modules():
            for options in (*((option,) for option in FILE_REWRITES), FILE_REWRITES):
                with self.subTest(name, options=options):
                    result = rewrite(text, *options)
                    if result != text:
                        changed[" ".join(options)] += 1
                        self.assertIsNone(fault(result, text, environment))
                        unsettled[" ".join(options)] += rewrite(result, *options) != result
        report(f"of {len(valid_modules())} modules, changed: {dict(changed)}")
        report(f"changed again by a second run: {dict(unsettled)}")
        self.assertGreater(min(changed[option] for option in FILE_REWRITES), 0)
        self.assertEqual(unsettled["--dce"], 0)

    def test_peeling(self):
        loops, peeled, reasons = 0, collections.Counter(), collections.Counter()
        for name, text, environment in valid_modules():
            for header in loop_headers(text):
                loops += 1
                for end in PEELINGS:
                    with self.subTest(name, header=header, end=end):
                        done = peel(text, header, end, 2)
                        if done.returncode:
                            self.assertNotIn(name, dict(SHAPES), done.stderr)
                            reason = done.stderr.partition(f"{header}: ")[2].strip()
                            reasons[f"{end}: {re.sub(r'line [0-9]+', 'line N', reason)}"] += 1
                        else:
                            self.assertIsNone(fault(done.stdout, text, environment))
                            peeled[end] += 1
        report(f"of {loops} loops, peeled: {dict(peeled)}")
        report("\n".join(f"{count} {reason}" for reason, count in reasons.most_common()))
        self.assertGreater(min(peeled[end] for end in PEELINGS), 0)
        self.assertLessEqual({name for name, _ in SHAPES}, {m[0] for m in valid_modules()})

    def test_single_actions(self):
        """Up to ACTIONS_PER_MODULE of them, spread over each module."""
        count = 0
        with Client(LAZY_CLIENT, NO_VALIDATOR) as client:
            for name, text, environment in valid_modules():
                document = client.open(text)
                offered = []
                for line in range(text.count("\n")):
                    start = {"line": line, "character": 0}
                    listed = actions(document, {"start": start, "end": start}, only=["refactor"])
                    offered += [a for a in listed if not a["title"].startswith(("Peel", "Name"))]
                for action in offered[:: len(offered) // ACTIONS_PER_MODULE + 1]:
                    with self.subTest(name, title=action["title"]):
                        result = applied(document, action)
                        self.assertNotEqual(result, text)
                        self.assertIsNone(fault(result, text, environment))
                        count += 1
                document.close()
        report(f"{count} single actions")
        self.assertGreater(count, 0)
