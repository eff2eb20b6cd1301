"""The warnings about hazards between invocations, on real compiler output."""

import functools
import tempfile
import unittest
from pathlib import Path

from bench import shapes
from support import program, tools
from support.checking import check, marked
from support.hazard_shaders import FAULTS, IDIOMS, compute, fragment


@functools.cache
def compiled(shader, *, is_mended=True):
    source = shader.source(is_mended=is_mended)
    return tools.compile_glsl(source, "--target-env", "vulkan1.1", stage=shader.stage)


def hazards(module):
    _, found = check(module, "--no-validator")
    assert not [item for item in found if item["severity"] == "error"], found
    return [item for item in found if item["code"] in FAULTS]


def faulty_text(code, name):
    return tools.disassemble(compiled(FAULTS[code][name], is_mended=False))


class Pairs(unittest.TestCase):
    def expect(self, binary, codes):
        for form, module in [("as compiled", binary), ("optimised", tools.optimize(binary))]:
            found = hazards(module)
            self.assertEqual({item["code"] for item in found}, codes, (form, found))

    def test_a_fault_is_found_and_its_mended_twin_is_not(self):
        for code, shaders in FAULTS.items():
            for name, shader in shaders.items():
                with self.subTest(f"{code}: {name}"):
                    self.expect(compiled(shader, is_mended=False), {code})
                    self.expect(compiled(shader), set())

    def test_right_idioms_get_no_warning(self):
        for name, shader in IDIOMS.items():
            with self.subTest(name):
                self.expect(compiled(shader), set())


class Messages(unittest.TestCase):
    def explanation(self, code, name):
        text = faulty_text(code, name)
        (found,) = hazards(text)
        return [found["message"], *(related["message"] for related in found["related"])]

    def test_the_causes_lead_through_calls_to_the_built_in(self):
        self.assertEqual(
            self.explanation("divergent-barrier", "in a callee"),
            [
                "only some of the workgroup may reach this barrier: "
                "that depends on gl_LocalInvocationID.x",
                "only some invocations call wait()",
                "the branch on gl_LocalInvocationID.x < 3u diverges",
                "gl_LocalInvocationID.x differs between invocations",
            ],
        )

    def test_a_variable_that_a_branch_sets_is_named(self):
        self.assertIn(
            "found depends on the path taken",
            self.explanation("divergent-barrier", "behind a flag"),
        )

    def test_a_race_has_a_witness(self):
        self.assertEqual(
            self.explanation("shared-race", "a read of a neighbour"),
            [
                "invocation 31 reads tile[32], which invocation 32 writes, with no barrier between",
                "invocation 32 writes tile[32] here",
            ],
        )

    def test_the_operand_that_needs_the_decoration_is_marked(self):
        text = faulty_text("missing-nonuniform", "an image and a sampler")
        (found,) = hazards(text)
        operand = found["message"].split()[0]
        self.assertIn(f"OpImageSampleImplicitLod %v4float [{operand}]", marked(text, found))
        self.assertIn(f"{operand} = OpSampledImage", text)


class Doubts(unittest.TestCase):
    def test_a_part_of_what_cannot_be_read_may_vary(self):
        body = "%bad = OpCompositeConstruct %v4 %one %one ?\n"
        body += shapes.each(4, "%part{i} = OpCompositeExtract %int %bad {i}\n")
        ids = program.facts(shapes.module(body, "%v4 = OpTypeVector %int 4\n"))["ids"]
        self.assertEqual([ids[f"%part{i}"].get("uniformity") for i in range(4)], ["varying"] * 4)

    def test_an_error_in_a_decoration_makes_no_warning(self):
        shader = fragment("color = vec4(0); if (material > 0) color = texture(map, uv);")
        text = tools.disassemble(compiled(shader)).replace("%material Flat", "%material Flta")
        self.assertEqual([item["code"] for item in check(text)[1]], ["unknown-name"])

    def test_a_part_of_a_module_gets_none(self):
        text = faulty_text("divergent-barrier", "in a branch").replace('"', '\\"')
        lines = [f'"{line}\\n"' for line in text.splitlines()]
        for hole, expected in [("", True), ("+ modes +", False)]:
            pieces = [line + hole if "OpExecutionMode" in line else line for line in lines]
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "test.cpp")
                path.write_text("std::string text =\n" + "\n".join(pieces) + ";\n")
                said = program.output("check", "--no-validator", path)
            self.assertEqual("divergent-barrier" in said, expected)

    def test_a_run_that_never_ends_is_cut_short(self):
        shader = compute("tile[LID] = 1; while (data[0] != 1) tile[LID]++; data[GID] = tile[LID];")
        self.assertEqual(hazards(compiled(shader)), [])


class Facts(unittest.TestCase):
    def test_each_level(self):
        values = {
            "uniform": "count * 3",
            "workgroup": "gl_WorkGroupID.x + gl_GlobalInvocationID.y",
            "subgroup": "subgroupAdd(LID)",
            "varying": "LID + 1",
        }
        body = "".join(f"if ({value} > 9) data[0] = {value};" for value in values.values())
        text = tools.disassemble(compiled(compute(body)))
        facts = program.facts(text)
        stored = [line.split()[2] for line in text.splitlines() if "OpStore" in line]
        ids = [facts["ids"][name] for name in stored]
        blocks = facts["functions"]["%main"]["blocks"]
        self.assertEqual([item["uniformity"] for item in ids], list(values))
        self.assertEqual([blocks[item["block"]]["uniformity"] for item in ids], list(values))

    def test_what_follows_a_discard_may_diverge(self):
        text = tools.disassemble(compiled(IDIOMS["a sample after a discard"]))
        blocks = program.facts(text)["functions"]["%main"]["blocks"].values()
        self.assertEqual([block["uniformity"] for block in blocks], ["uniform", *["varying"] * 2])
        graph = program.output("graph", "-", stdin=text)
        self.assertEqual((graph.count("orange"), graph.count("lightyellow")), (1, 1))


if __name__ == "__main__":
    unittest.main()
