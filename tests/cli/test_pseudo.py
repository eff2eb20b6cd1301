"""The pseudo command. That it keeps the meaning is tested on a device, in tests/oracles."""

import difflib
import random
import re
import textwrap
import unittest

from support import corpus, program, tools

PREAMBLE = """#version 460
#extension GL_EXT_debug_printf : enable
#extension GL_EXT_nonuniform_qualifier : enable
#extension GL_KHR_shader_subgroup_arithmetic : enable
layout(binding = 0) buffer Data { int n; uint u; float f; vec4 v; int data[]; };
layout(binding = 1) uniform sampler2D maps[];
layout(binding = 2) uniform sampler2DShadow shadow;
layout(binding = 3, r32ui) uniform uimage2D counts;
"""

TYPES = """\
OpCapability Shader
OpMemoryModel Logical GLSL450
%void = OpTypeVoid
%bool = OpTypeBool
%int = OpTypeInt 32 1
%ptr = OpTypePointer Private %int
%out = OpVariable %ptr Private
%c0 = OpConstant %int 0
%c1 = OpConstant %int 1
%fn = OpTypeFunction %void %int %bool
%f = OpFunction %void None %fn
%x = OpFunctionParameter %int
%c = OpFunctionParameter %bool
%entry = OpLabel
"""


def pseudo(module, *options):
    return program.output("pseudo", "-", *options, stdin=module)


def last_body(module):
    lines = pseudo(module).rstrip().split("\n\n")[-1].splitlines()
    return textwrap.dedent("\n".join(lines[1:-1]))


def compiled(body, functions=""):
    return tools.compile_glsl(
        f"{PREAMBLE}{functions}void main() {{\n{body}\n}}", "--target-env", "vulkan1.1"
    )


def renumbered(text, seed):
    ids = sorted(set(re.findall(r"%\d+", text)))
    new = dict(zip(ids, random.Random(seed).sample(ids, len(ids)), strict=True))
    return re.sub(r"%\d+", lambda found: new[found[0]], text)


class Source(unittest.TestCase):
    """Source that is written as pseudo-code would be comes back as it was."""

    def comes_back(self, body, functions=""):
        body = textwrap.dedent(body).strip()
        self.assertEqual(last_body(compiled(body, functions)), body)

    def test_control_flow(self):
        self.comes_back("""
            for (int i = 0; i < n && data[i] != 0; i++) {
                if (data[i] == 7) continue;
                if (data[i] < 0) break;
                data[i] += i;
            }
            while (u > 1u) {
                u >>= 1;
            }
            do {
                n--;
            } while (n > 3);
            switch (n) {
            case 1: case 2:
                f = 1.0;
            case 3:
                f *= 2.0;
                break;
            default:
                return;
            }
            if (n == 0) {
                f = 0.0;
            } else if (n == 1 || data[n] > 2) {
                f = n > 5 ? v.x : v.y;
            } else {
                v.xz = v.yw * f;
            }""")

    def test_parentheses_and_casts(self):
        self.comes_back("""
            n = (n + 1) * (n - (data[0] - 2)) << 2 | n & 0xFF;
            u = uint(n >> 3) + (u >> n);
            f = -(-f) / (f * f) - (f + 1.0);
            v = mix(v, v.wzyx, f) * clamp(v, 0.0, 1.0);
            v = vec4(v.xyz * f, 1.0);
            n = floatBitsToInt(f) % findMSB(u);""")

    def test_calls_take_values_and_references(self):
        functions = "int twice(int a) { a *= 2; return a; }\nvoid bump(inout int a) { a++; }\n"
        body = "int k = n + twice(twice(n + 1)) * twice(2);\nbump(k);\nbump(data[1]);\nn = k;"
        module = compiled(body, functions)
        self.assertEqual(last_body(module), body)
        text = pseudo(module)
        self.assertIn("int twice(int a) {", text)
        self.assertIn("void bump(inout int a) {", text)

    def test_images_atomics_and_groups(self):
        self.comes_back("""
            v = textureLod(maps[nonuniformEXT(n)], v.xy, 2.0);
            v = texelFetchOffset(maps[0], ivec2(n, 1), 0, ivec2(1, 2));
            v = textureGather(maps[1], v.xy, 2);
            u = imageAtomicAdd(counts, ivec2(n), 1u);
            n = atomicCompSwap(data[1], 2, 3);
            barrier();
            f = subgroupInclusiveAdd(f);
            n = subgroupMin(n);
            u = subgroupMax(u);
            n = atomicMax(data[0], 2);
            u = atomicMin(u, 2u);
            n = data.length();
            debugPrintfEXT("%d \\"%f\\"\\n", n, f);""")

    def test_optimised_code_gets_its_variables_back(self):
        loop = "for (int i = 0; i < n; i++) if (data[i] > 0) s += data[i];"
        module = tools.optimize(compiled(f"int s = 0; {loop} data[0] = s;"), "-O")
        self.assertEqual(
            " ".join(re.sub(r"_[a-z]\d", "", last_body(module)).split()),
            "int val = 0; for (int i = 0; i < n; i++) { if (data[i] > 0) { val += data[i]; } } "
            "data[0] = val;",
        )

    def test_an_expression_in_the_facts_repeats_no_effect(self):
        facts = program.facts(tools.disassemble(compiled("int k = atomicAdd(n, 1) + 2; n = k;")))
        found = {entry["opcode"]: entry for entry in facts["ids"].values()}
        self.assertEqual(found["OpAtomicIAdd"]["expression"], "atomicAdd(n, 1)")
        self.assertRegex(found["OpIAdd"]["expression"], r"^%\d+ \+ 2$")
        self.assertEqual(facts["ids"]["%k"]["name"], "k")

    def test_a_count_that_is_a_length_reads_as_its_path(self):
        module = compiled("for (uint i = 0; i < data.length(); i++) data[i] = 1;")
        self.assertIn("runs data.length() times", program.output("explain", "-", stdin=module))

    def test_precision_is_not_lost(self):
        text = last_body(compiled("precise float p = f * f + 1.0; v.x = p; v.y = f * f + 1.0;"))
        self.assertRegex(text, r"^precise float \w+ = f \* f \+ 1\.0;")
        self.assertTrue(text.endswith("\nv.y = f * f + 1.0;"))

    def test_debug_instructions_are_left_out(self):
        source = (program.ROOT / "tests/shaders/lighting.frag").read_text()
        plain, lined = (tools.compile_glsl(source, *o, stage="frag") for o in ([], ["-g"]))
        self.assertEqual(pseudo(lined), pseudo(plain))
        self.assertNotIn("Debug", pseudo(tools.compile_glsl(source, "-gVS", stage="frag")))


class Assembly(unittest.TestCase):
    def check(self, body, expected):
        self.assertEqual(
            last_body(TYPES + body + "\nOpFunctionEnd\n"), textwrap.dedent(expected).strip("\n")
        )

    def test_a_load_is_named_before_its_variable_changes(self):
        self.check(
            "%old = OpLoad %int %out\nOpStore %out %x\n%new = OpIAdd %int %old %c1\n"
            "OpStore %out %new\nOpReturn",
            "int old = out;\nout = x;\nout = old + 1;",
        )

    def test_phis_that_swap_go_through_a_third_variable(self):
        text = last_body(
            TYPES + "OpBranch %head\n%head = OpLabel\n"
            "%a = OpPhi %int %c0 %entry %b %head\n%b = OpPhi %int %c1 %entry %a %head\n"
            "OpStore %out %a\nOpBranch %head\nOpFunctionEnd"
        )
        self.assertRegex(text, r"int (next_\w+) = (\w);\n    \2 = (\w);\n    \3 = \1;")

    def test_goto_only_where_there_is_no_structure(self):
        diamond = (
            "OpBranchConditional %c %a %b\n%a = OpLabel\nOpStore %out %c0\n{}\n"
            "%b = OpLabel\nOpStore %out %c1\n{}\n%end = OpLabel\nOpStore %out %x\nOpReturn"
        )
        self.check(
            diamond.format("OpBranch %end", "OpBranch %end"),
            "if (c) {\n    out = 0;\n} else {\n    out = 1;\n}\nout = x;",
        )
        tangle = diamond.format("OpBranch %b", "OpBranchConditional %c %a %end")
        text = pseudo(f"{TYPES}{tangle}\nOpFunctionEnd")
        for label in re.findall(r"goto (\w+);", text) or [None]:
            self.assertIn(f"\n{label}:\n", text)

    def test_broken_text_reads_as_calls(self):
        self.check(
            "%a = OpIAdd %int %x\n%b = OpFrobnicate %int %a 3\n"
            "OpStore %out %missing\nOpBranch %gone",
            "int a = IAdd(x);\n? b = OpFrobnicate(int, a, 3);\nout = %missing;\ngoto %gone;",
        )

    def test_an_id_that_is_defined_twice(self):
        twice = "%a = OpNot %int %c1\n%a = OpSNegate %int %a\nOpReturn\nOpFunctionEnd\n"
        text = pseudo(f"{TYPES}{twice}%g = OpFunction %void None %fn\n%start = OpLabel\n{twice}")
        self.assertIn("    int a = ~1;\n    a = -a;\n", text)
        self.assertEqual(text.count("= ~1;"), 2)

    def test_names_and_strings_stay_text(self):
        text = pseudo('OpName %out "a\x1b[2J\nb"\n' + TYPES + 'OpFoo "\x1b\udcff"\nOpReturn')
        self.assertIn("int a_2J_b;", text)
        self.assertIn('OpFoo("\\033\\377");', text)

    def test_one_function(self):
        text = dict(corpus.shaders())["lighting.frag"]
        self.assertTrue(pseudo(text).endswith("\n\n" + pseudo(text, "--function", "main")))
        done = program.run("pseudo", "-", "--function", "%void", stdin=text)
        self.assertEqual((done.returncode, done.stdout), (2, ""))

    def test_deep_nesting_and_long_chains_stay_in_proportion(self):
        count = 3000
        nest = "".join(
            f"OpSelectionMerge %m{i} None\nOpBranchConditional %c %t{i} %m{i}\n%t{i} = OpLabel\n"
            for i in range(count)
        ) + "".join(
            f"OpStore %out %x\nOpBranch %m{i}\n%m{i} = OpLabel\n" for i in range(count)[::-1]
        )
        chain = "%0 = OpLoad %int %out\n" + "".join(
            f"%{i + 1} = OpSRem %int %{i} %{i}\n" for i in range(count)
        )
        for body in (nest, chain):
            text = pseudo(TYPES + body + "OpReturn\nOpFunctionEnd")
            self.assertLess(len(text), 8 * len(body))
        self.assertEqual(pseudo(TYPES + nest + "OpReturn").count("out = x;"), count)


class Diffs(unittest.TestCase):
    def test_renumbering_changes_no_byte(self):
        for name, text in corpus.shaders() + corpus.shaders(optimized=True):
            binary = tools.assemble(text)
            for module in (binary, tools.optimize(binary, "--strip-debug", "--skip-validation")):
                with self.subTest(name):
                    raw = tools.disassemble(module, "--raw-id")
                    self.assertEqual(pseudo(renumbered(raw, 1)), pseudo(tools.disassemble(module)))

    def test_a_new_statement_changes_a_handful_of_lines(self):
        lines = (program.ROOT / "tests/shaders/lighting.frag").read_text().splitlines()
        start = next(i for i, line in enumerate(lines) if line.startswith("void main"))
        added = [
            *lines[: start + 1],
            "if (gl_FragCoord.x < 3.0) discard;",
            *lines[start + 1 :],
        ]
        binaries = [
            tools.compile_glsl("\n".join(source), stage="frag") for source in (lines, added)
        ]
        for options in ([], ["-O"], ["-O", "--strip-debug"]):
            old, new = (pseudo(tools.optimize(b, *options) if options else b) for b in binaries)
            changed = [
                line
                for line in difflib.ndiff(old.splitlines(), new.splitlines())
                if line[0] in "+-"
            ]
            self.assertEqual(changed, ["+     if (gl_FragCoord.x < 3.0) discard;"])
