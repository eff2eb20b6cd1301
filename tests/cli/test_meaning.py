"""Modules on which a plausible hint or rewrite would be wrong. Each says what is right, and why."""

import re
import unittest

from support import corpus, program
from support.rewriting import FILE_REWRITES, peel, rewrite


def case(name):
    return corpus.read(program.ROOT / "tests" / "meaning" / f"{name}.spvasm")


def definition(text, name):
    """Its words after the equals sign; None if it is gone."""
    found = re.search(rf"^\s*{name} = (.*)$", text, re.MULTILINE)
    return found and found[1]


class Facts(unittest.TestCase):
    def test_a_chain_that_a_device_may_reorder_is_marked_with_its_branch(self):
        facts = program.facts(case("float-chain-opposite-branch"))
        self.assertEqual(facts["ids"]["%x"]["value"]["assumes"], [])
        self.assertEqual(facts["ids"]["%rounded"]["value"]["assumes"], ["rounding"])
        block = facts["functions"]["%main"]["blocks"]["%else"]
        self.assertEqual((block["executable"], block["assumes"]), (False, ["rounding"]))

    def test_a_count_that_rests_on_rounding_says_so(self):
        shown = program.output("explain", "-", stdin=case("float-trip-count"))
        self.assertIn("≈ runs 11 times (a device may differ)", shown)

    def test_a_clamp_with_an_unknown_bound_decides_no_branch(self):
        facts = program.facts(case("clamp-unknown-bound"))
        self.assertEqual(facts["ids"]["%empty"]["value"]["assumes"], ["device"])
        self.assertTrue(facts["functions"]["%main"]["blocks"]["%then"]["executable"])

    def test_an_undefined_value_is_not_equal_to_itself(self):
        facts = program.facts(case("undef-is-one-value"))
        for name in ("%b", "%same"):
            self.assertFalse({"value", "simplified", "valueNumber"} & facts["ids"][name].keys())
        self.assertTrue(facts["functions"]["%main"]["blocks"]["%else"]["executable"])


class Rewrites(unittest.TestCase):
    def test_what_must_stay_stays(self):
        for name, result in [
            ("clamp-unknown-bound", "%empty"),
            ("cse-fastmath-select", "%strict"),
            ("cse-image-load-crosses-block", "%second"),
            ("cse-variable-pointer", "%whole"),
            ("flush-to-zero-two-entry-points", "%y"),
            ("fold-copy-size-zero", "%rest"),
            ("simplify-16bit-storage-bitcast", "%back"),
            ("simplify-decorated-select", "%scaled"),
            ("undef-is-one-value", "%same"),
        ]:
            with self.subTest(name):
                text = case(name)
                kept = definition(rewrite(text, *FILE_REWRITES), result)
                self.assertEqual(kept, definition(text, result))
                self.assertIsNotNone(kept)

    def test_a_multiplication_still_keeps_two_sums_apart(self):
        result = rewrite(
            rewrite(case("simplify-drops-nocontraction"), *FILE_REWRITES), "--simplify"
        )
        self.assertIn("OpDecorate %kept NoContraction", result)
        self.assertRegex(definition(result, "%kept"), "^OpFMul ")
        self.assertEqual(definition(result, "%r"), "OpFSub %float %kept %magic")

    def test_a_rounded_result_folds_unless_a_loop_still_computes_it(self):
        chain = rewrite(case("float-chain-opposite-branch"), "--fold")
        self.assertIn("OpBranchConditional %true %join %else", chain)
        self.assertIn("OpStore %p0 %n\n", rewrite(case("float-trip-count"), "--fold"))

    def test_a_loop_that_prints_in_its_test_is_not_entered_again_once_it_has_ended(self):
        peeled = peel(case("peel-repeats-printf"), "%head", "--peel-first", 1).stdout
        self.assertIn("OpBranchConditional %head_goes_on %head %head_join", peeled)

    def test_a_result_with_its_own_rounding_is_made_again_after_a_peeled_loop(self):
        peeled = peel(case("peel-rounded-half"), "%head", "--peel-first", 1).stdout
        self.assertEqual(definition(peeled, "%narrow_joined"), "OpFConvert %half %less_joined")
        self.assertIn("OpDecorate %narrow_joined FPRoundingMode RTZ", peeled)
