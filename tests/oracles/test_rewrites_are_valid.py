"""Every rewrite of a valid module must be valid too, by spirv-val."""

import collections
import functools
import re
import sys
import unittest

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

SHAPES = [(p.name, corpus.read(p)) for p in sorted((program.ROOT / "tests" / "loops").iterdir())]
VULKAN = {0: "vulkan1.0", 3: "vulkan1.1", 4: "vulkan1.1spv1.4", 5: "vulkan1.2", 6: "vulkan1.3"}
ACTIONS_PER_MODULE = 12 * program.SCALE


def complaint(text, environment):
    binary = tools.assemble(text, "--target-env", environment)
    if binary is None:
        return "it does not assemble"
    return tools.validate(binary, "--target-env", environment)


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
    modules = corpus.modules() + corpus.shaders("-gVS") + SHAPES
    judged = [(name, text, strictest_environment(text)) for name, text in modules]
    return [module for module in judged if module[2]]


def report(line):
    print(f"\n{line}", file=sys.stderr)


class Validity(unittest.TestCase):
    def test_whole_files(self):
        changed, unsettled = collections.Counter(), collections.Counter()
        for name, text, environment in valid_modules():
            for options in (*((option,) for option in FILE_REWRITES), FILE_REWRITES):
                with self.subTest(name, options=options):
                    result = rewrite(text, *options)
                    if result != text:
                        changed[" ".join(options)] += 1
                        self.assertIsNone(complaint(result, environment))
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
                            self.assertIsNone(complaint(done.stdout, environment))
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
                        self.assertIsNone(complaint(result, environment))
                        count += 1
                document.close()
        report(f"{count} single actions")
        self.assertGreater(count, 0)
