"""The target of `check`, the validator's options, and where its messages go."""

import re
import unittest

from support import corpus, program, tools
from support.checking import check, marked

OLD = corpus.case("version-header")  # valid only up to SPIR-V 1.3
UNBOUND = corpus.case("no-binding")
PACKED = corpus.case("layout-array-tail")
FLOW = corpus.case("shared-merge")


def codes(text, *options):
    status, found = check(text, *options)
    return status, [item["code"] for item in found]


class Ceiling(unittest.TestCase):
    def test_a_header_at_or_below_it_wins(self):
        for environment in ("vulkan1.0", "vulkan1.1", "vulkan1.3"):
            self.assertEqual(check(OLD, "--target-env", environment), (0, []))

    def test_real_shaders_of_an_older_version(self):
        for name, text in corpus.shaders()[:3]:
            self.assertEqual(codes(text, "--target-env", "vulkan1.3"), codes(text), name)

    def test_a_header_above_it_is_named(self):
        text = OLD.replace("Version: 1.0", "Version: 1.5")
        self.assertEqual(codes(text, "--target-env", "vulkan1.1"), (0, ["version-header"]))

    def test_the_fix_is_a_header_that_fits_under_it(self):
        text = OLD.replace("; Version: 1.0", "")
        said = program.run("check", "-", "--target-env", "vulkan1.3", stdin=text).stdout
        self.assertIn("Add a version header for 1.3", said)
        said = program.run("check", "-", "--target-env", "spv1.6", stdin=text).stdout
        self.assertNotIn("header for", said)


class VulkanRules(unittest.TestCase):
    def test_what_no_device_takes_is_a_warning(self):
        bound = "OpDecorate %ubo DescriptorSet 0\nOpDecorate %ubo Binding 0\n%void ="
        for text, line in [
            (UNBOUND.replace("%void =", bound), "OpMemberDecorate %Block 1 Offset [2]"),
            (UNBOUND.replace("Offset 2", "Offset 4"), "[%ubo] = OpVariable %ptr Uniform"),
            (
                UNBOUND.replace("Offset 2", "Offset 0").replace("%void =", bound),
                "OpMemberDecorate %Block 1 Offset [0]",
            ),
        ]:
            with self.subTest(line):
                status, (found,) = check(text)
                self.assertEqual((status, found["code"]), (0, "vulkan-rule"))
                self.assertEqual(marked(text, found), line)

    def test_what_some_device_takes_is_not(self):
        self.assertEqual(check(PACKED), (0, []))

    def test_other_modules_and_named_targets_get_none(self):
        self.assertEqual(check(UNBOUND.replace("UpperLeft", "LowerLeft")), (0, []))
        self.assertEqual(check(UNBOUND.replace("Shader", "Shader OpCapability Linkage")), (0, []))
        self.assertEqual(check(UNBOUND, "--target-env", "spv1.0"), (0, []))
        self.assertEqual(codes(UNBOUND, "--target-env", "vulkan1.3"), (1, ["validator"]))

    def test_an_invalid_module_gets_only_its_error(self):
        text = UNBOUND.replace("%fn =", "%again = OpTypeVoid\n%fn =")
        self.assertEqual(codes(text), (1, ["validator"]))


class Options(unittest.TestCase):
    def test_it_has_every_option_of_the_validator(self):
        theirs = set(re.findall(r"^  (--\S+)", tools.call("spirv-val", "-h").stdout.decode(), re.M))
        ours = set(re.findall(r"^  (--\S+)", program.output("check", "-h"), re.M))
        self.assertGreater(len(theirs), 15)
        self.assertEqual(theirs - ours, {"--version"})

    def test_limits(self):
        self.assertEqual(check(PACKED, "--max-struct-members", 3), (0, []))
        for option, value in [("struct-members", 2), ("global-variables", 0), ("id-bound", 5)]:
            self.assertEqual(codes(PACKED, f"--max-{option}", value), (1, ["validator"]))
        self.assertEqual(program.run("check", "-", "--max-id-bound", "x").returncode, 2)

    def test_a_feature_of_newer_devices(self):
        text = FLOW[: FLOW.index("OpSelectionMerge")].replace("Shader", "Shader OpCapability Int16")
        text = text.replace("%bool =", "%short = OpTypeInt 16 0\n%x = OpUndef %short\n%bool =")
        text += "%n = OpBitCount %short %x\nOpReturn\nOpFunctionEnd\n"
        option = "--allow-vulkan-32-bit-bitwise"
        is_offered = option.encode() in tools.call("spirv-val", "-h").stdout
        self.assertEqual(check(text, "--target-env", "vulkan1.3")[0], 1)
        self.assertEqual(check(text, "--target-env", "vulkan1.3", option)[0], not is_offered)
        self.assertEqual(check(text.replace("%short =", "%s = OpTypeSampler %short =")), (0, []))

    def test_every_warning_is_on_its_line_even_beside_an_error(self):
        names = ["SPV_KHR_first_typo", "SPV_KHR_variable_pointers", "SPV_KHR_second_typo"]
        extensions = "".join(f'OpExtension "{name}"\n' for name in names)
        text = (
            f"OpCapability Shader\nOpCapability Linkage\n{extensions}OpMemoryModel Logical Simple"
        )
        for more, errors in [("", []), ("\n%a = OpTypeVoid\n%b = OpTypeVoid", [8])]:
            found = check(text + more)[1]
            self.assertEqual([item["line"] for item in found], [3, 5, *errors])
            self.assertIn(names[0], found[0]["message"])
            self.assertIn(names[2], found[1]["message"])

    def test_an_unknown_extension_hides_no_other_warning(self):
        head = 'OpCapability GroupNonUniformRotateKHR OpExtension "SPV_KHR_subgroup_rotate"\n'
        text = FLOW[: FLOW.index("OpSelectionMerge")]
        text = text.replace("OpMemoryModel", head + 'OpExtension "SPV_typo"\nOpMemoryModel')
        text = text.replace("%bool =", "%uint = OpTypeInt 32 0 %3 = OpConstant %uint 3 %bool =")
        text += "%r = OpGroupNonUniformRotateKHR %uint %3 %3 %3 %3\nOpReturn\nOpFunctionEnd\n"
        extension, cluster = check(text)[1]
        self.assertIn("SPV_typo", extension["message"])
        self.assertIn("ClusterSize", cluster["message"])
        self.assertIn("RotateKHR %uint", marked(text, cluster))


class Blame(unittest.TestCase):
    def expect(self, text, line, *words):
        with self.subTest(line):
            said = check(text, "--target-env", "vulkan1.1")[1]
            (found,) = [item for item in said if item["severity"] == "error"]
            self.assertEqual(marked(text, found), line, found["message"])
            for word in words:
                self.assertIn(word, found["message"])

    def test_layout(self):
        good = PACKED.replace("Offset 72", "Offset 80")
        self.assertEqual(check(good, "--target-env", "vulkan1.1"), (0, []))
        gain = "OpMemberDecorate %Params 2 Offset"
        self.expect(PACKED, f"{gain} [72]", "(gain)", "(taps)", "start at 80")
        self.expect(good.replace("Offset 80", "Offset 82"), f"{gain} [82]", "start at 84")
        self.expect(good.replace("Stride 16", "Stride 8"), "OpDecorate %Taps ArrayStride [8]")
        struct = "%Params = OpTypeStruct %uint"
        self.expect(good.replace(f"{gain} 80", ""), f"{struct} %Taps [%float]", "(gain)")
        self.expect(good.replace("OpDecorate %Taps", ";"), f"{struct} [%Taps] %float", "(taps)")

    def test_a_jump_over_a_merge_block(self):
        status, (found,) = check(FLOW)
        self.assertEqual((status, FLOW.split("\n")[found["line"] - 2]), (1, "%early = OpLabel"))
        self.assertIn(
            "leaves the selection of %entry for %leave without passing its merge block %second",
            found["message"],
        )

    def test_structure(self):
        head = FLOW[: FLOW.index("OpSelectionMerge")]
        choice = "OpSelectionMerge %m None; OpBranchConditional %hit %a %m; %a:"
        loop = "OpBranch %h; %h: OpLoopMerge %m %c None; OpBranchConditional %hit %a %m; %a:"
        for body, line in [
            ("OpBranch %a; %a: OpBranch %b; %b: OpBranch %a; %m:", "OpBranch [%a]"),
            ("OpBranch %a; %a: OpBranch %entry; %m:", "OpBranch [%entry]"),
            (
                f"{choice} OpSelectionMerge %m Flatten; OpBranchConditional %far %b %m;"
                "%b: OpBranch %m; %m:",
                "OpSelectionMerge [%m] Flatten",
            ),
            (
                f"{choice} OpSelectionMerge %n None; OpBranchConditional %far %b %n;"
                "%b: OpBranch %m; %n: OpBranch %m; %m:",
                "[OpBranch %m]",
            ),
            (f"{loop} OpBranchConditional %far %h %c; %c: OpBranch %h; %m:", "OpBranch [%h]"),
        ]:
            text = head + body.replace(":", " = OpLabel\n").replace(";", "\n")
            self.expect(text + "OpReturn\nOpFunctionEnd\n", line)
