"""The `run` command: its inputs, what it executes, and what it prints."""

import json
import struct
import unittest

from support import corpus, running, tools
from support.running import assembly, report

LIT = """
struct Light { vec3 color; float power; };
layout(binding = 0) uniform Scene { layout(row_major) mat2x3 turn; Light lights[3]; } scene;
layout(push_constant) uniform Push { float gain; };
layout(constant_id = 4) const int count = 2;
layout(binding = 1) uniform sampler2D albedo;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 color;
void main() {
    vec3 sum = scene.turn * uv;
    for (int i = 0; i < count; i++) sum += scene.lights[i].color * scene.lights[i].power;
    color = vec4(sum * gain, 1) * texture(albedo, uv);
}"""
WORDS = "layout(binding = 0) buffer Data { uint words[]; };\n"


def words(source, *options, **keywords):
    found = report(assembly(WORDS + source), *options, **keywords)
    assert not found["findings"], found["findings"]
    return found["outputs"]["words"]


class Inputs(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.lit = assembly(LIT, "frag")

    def test_what_is_not_given_is_zero_and_named(self):
        done, _ = running.call(self.lit, "--assume", "gain=2")
        self.assertIn("color = (0.0, 0.0, 0.0, 0.0)\n", done.stdout)
        self.assertIn("Not given, so zero: scene, uv, albedo.", done.stdout)
        self.assertEqual(done.returncode, 0)

    def test_a_template_can_be_filled_in(self):
        template = json.loads(running.call(self.lit, "--template")[0].stdout)
        values = template["values"]
        self.assertEqual(set(values), {"scene", "gain", "count", "albedo", "uv"})
        self.assertEqual(report(self.lit, inputs=template)["zeroed"], [])
        values["scene"]["turn"] = [[1, 2, 3], [10, 20, 30]]
        values["scene"]["lights"][2] = {"color": [1, 0, 0], "power": 100}
        values["albedo"]["color"] = [1, 1, 0.5, 0.25]
        values |= {"gain": 2, "count": 3, "uv": [1, 0.5]}
        self.assertEqual(
            report(self.lit, inputs=template)["outputs"], {"color": [212, 24, 18, 0.25]}
        )

    def test_options_win_over_the_file_and_that_over_the_text(self):
        text = "; @assume gain=1\n; @assume scene.lights[0]=1,1,1,1\n" + self.lit
        for options, inputs, red in [
            ((), {}, 1),
            ((), {"gain": 2}, 2),
            (("--assume=gain=3",), {"gain": 2}, 3),
        ]:
            found = report(text, "--assume=albedo=1,1,1,1", *options, inputs=inputs)
            self.assertEqual(found["outputs"]["color"][0], red)

    def test_raw_bytes_follow_the_declared_layout(self):
        files = {
            "scene": struct.pack("24f", 1, 2, 0, 0, 3, 4, 0, 0, 5, 6, *[0] * 14),
            "push": struct.pack("f", 1),
        }
        buffers = ["--buffer=0.0=scene", "--buffer=push=push", "--buffer=7.7=push"]
        found = report(self.lit, *buffers, inputs={"uv": [1, 10], "albedo": "1,1,1,1"}, files=files)
        self.assertEqual(found["outputs"]["color"], [21, 43, 65, 1])

    def test_a_picture_is_filtered(self):
        shader = """layout(binding = 0) uniform sampler2D picture;
            layout(location = 0) out vec4 color[3];
            void main() {
                color[0] = texelFetch(picture, ivec2(1, 0), 0);
                color[1] = textureLod(picture, vec2(0.5, 0.25), 0);
                color[2] = textureLod(picture, vec2(0), 1) * vec4(textureSize(picture, 0), 1, 1);
            }"""
        red, green, blue = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 0)
        files = {"a.png": running.png([[red, green], [blue, blue]])}
        inputs = {"picture": {"texels": "a.png", "levels": 2}}
        found = report(assembly(shader, "frag"), inputs=inputs, files=files)
        self.assertEqual(
            found["outputs"]["color"], [[0, 1, 0, 1], [0.5, 0.5, 0, 1], [0.5, 0.5, 0.5, 0.5]]
        )

    def test_srgb_texels_are_made_linear(self):
        inputs = {
            "gain": 1,
            "scene.lights[0]": "1,1,1,1",
            "albedo": {"texels": [[0.5, 0, 1, 0.5]], "srgb": True},
        }
        color = report(self.lit, inputs=inputs)["outputs"]["color"]
        self.assertEqual([round(channel, 3) for channel in color], [0.214, 0, 1, 0.5])

    def test_the_length_of_a_runtime_array(self):
        source = "void main() { words[0] += words.length(); }"
        self.assertEqual(words(source)[0], 1024)
        self.assertEqual(words(source, inputs={"words": [10, 0]}), [12, 0])
        self.assertEqual(words(source, inputs={"words": {"length": 3, "first": [10]}}), [13, 0, 0])

    def test_bad_inputs_are_refused_by_name(self):
        files = {"bad.png": running.png([[(0, 0, 0, 0)]])[:-20]}
        for inputs, complaint in [
            ({"gian": 1}, "did you mean 'gain'"),
            ({"uv": [1, 2, 3]}, "uv takes 2 values, not 3"),
            ({"count": 1.5}, "count: '1.5' is no value of int"),
            ({"scene": {"lights": [{"colour": 1}]}}, "scene.lights[0] has no member 'colour'"),
            ({"scene.lights": [{}] * 4}, "has 3 parts, not 4"),
            ({"color": [0, 0, 0, 0]}, "color is no input"),
            ({"albedo": {"wrap": "tile"}}, "albedo: wrap is one of repeat, mirror"),
            ({"albedo": {"size": [2, 2], "texels": [1]}}, "must be a list of 4 texels"),
            ({"albedo": {"size": [99999, 99999]}}, "albedo is too large"),
            ({"albedo": "bad.png"}, "bad.png cannot be read: it is damaged"),
            ({"albedo": "none.png"}, "none.png cannot be read"),
            ({"invocations": {"1": {"gain": 1}}}, "gain is no Input variable"),
            ({"entry": "other"}, "no entry point is named 'other'; there is main"),
            ({"subgroupSize": 12}, "a power of two"),
            ({"invocation": 4}, "there is no invocation 4"),
            ({"groups": [0]}, "groups takes one to three positive numbers"),
            ([], "must be a JSON object"),
        ]:
            with self.subTest(complaint):
                done, _ = running.call(self.lit, inputs=inputs, files=files)
                self.assertIn(complaint, done.stderr)
                self.assertEqual((done.returncode, done.stdout), (2, ""))

    def test_a_module_with_errors_is_refused(self):
        done, _ = running.call(self.lit.replace("OpFAdd", "OpIAdd"))
        self.assertRegex(done.stderr, r"<stdin>:\d+: cannot run a module with errors")
        self.assertEqual(done.returncode, 1)


class Execution(unittest.TestCase):
    def test_the_dispatch_gives_the_built_ins(self):
        source = """layout(local_size_x = 2, local_size_y_id = 0) in;
            void main() {
                uvec3 id = gl_GlobalInvocationID;
                words[id.y * 4 + id.x] = gl_WorkGroupID.x * 1000 + gl_LocalInvocationIndex * 100
                    + gl_SubgroupID * 10 + gl_SubgroupInvocationID;
            }"""
        found = words(source, "--groups=2", "--subgroup-size=2", "--assume=spec_id0=2")
        self.assertEqual(found[:9], [0, 101, 1000, 1101, 210, 311, 1210, 1311, 0])

    def test_lanes_meet_again_at_each_merge(self):
        source = """layout(local_size_x = 4) in;
            uint here() { return subgroupBallot(true).x; }
            uint leave(uint id) { if (id == 1) return here(); return here() << 4; }
            void main() {
                uint id = gl_LocalInvocationIndex, seen = 0;
                for (uint i = 0;; i++) if (i == id / 2) { seen = here(); break; }
                words[id] = seen;
                words[4 + id] = leave(id);
                switch (id) { case 0: case 3: seen = 0; case 1: seen = here(); break;
                    default: seen = here(); }
                words[8 + id] = seen;
                words[12 + id] = here();
            }"""
        self.assertEqual(
            words(source)[:16], [3, 3, 12, 12, 208, 2, 208, 208, 11, 11, 4, 11, *[15] * 4]
        )

    def test_clusters_and_scans_go_by_the_chosen_size(self):
        source = """layout(local_size_x = 8) in;
            void main() {
                uint id = gl_LocalInvocationIndex;
                words[id] = subgroupExclusiveAdd(id) * 100 + subgroupClusteredMax(id, 2);
            }"""
        self.assertEqual(
            words(source, "--subgroup-size=4")[:8], [1, 1, 103, 303, 5, 405, 907, 1507]
        )

    def test_a_subgroup_may_wait_for_a_later_one(self):
        source = """layout(local_size_x = 2) in;
            void main() {
                if (gl_LocalInvocationIndex == 1) {
                    words[1] = 7; memoryBarrier(); atomicExchange(words[0], 1);
                }
                else { while (atomicOr(words[0], 0) == 0); memoryBarrier(); words[2] = words[1]; }
            }"""
        self.assertEqual(words(source, "--subgroup-size=1")[:3], [1, 7, 7])

    def test_small_and_wide_scalars(self):
        source = """layout(local_size_x = 4) in;
            layout(binding = 1) buffer Mixed {
                uint8_t bytes[4]; float16_t h; int64_t wide; double d;
            } m;
            void main() {
                m.bytes[gl_LocalInvocationIndex] += uint8_t(gl_LocalInvocationIndex + 254);
                if (gl_LocalInvocationIndex == 0) { m.h *= 3.0hf; m.wide <<= 33; m.d = sqrt(m.d); }
            }"""
        found = report(assembly(source), inputs={"m": {"h": 0.5, "wide": -3, "d": 2}})
        self.assertEqual(found["findings"], [])
        self.assertEqual(
            found["buffers"]["0.1"], struct.pack("4Be2xqd", 254, 255, 0, 1, 1.5, -3 << 33, 2**0.5)
        )

    def test_physical_pointers_and_arrays_of_buffers(self):
        source = """layout(buffer_reference) buffer Link;
            layout(buffer_reference) buffer Link { Link next; uint value; };
            layout(push_constant) uniform Push { Link head; };
            layout(binding = 1) buffer Part { uint items[]; } parts[2];
            void main() {
                for (Link at = head; uint64_t(at) != 0; at = at.next) words[0] += at.value;
                words[1] = parts[words[0] & 1].items[1] * 10 + parts[0].items.length();
            }"""
        inputs = {"head": {"value": 4, "next": {"value": 5}}, "parts": [[[1]], [[2, 3]]]}
        self.assertEqual(words(source, inputs=inputs)[:2], [9, 31])

    def test_a_fragment_has_helpers(self):
        source = """layout(location = 0) in float x;
            layout(location = 0) out vec4 color;
            void main() {
                words[0]++;
                if (x > 4) demote;
                if (x < 0) discard;
                color = vec4(dFdx(x), dFdy(x), fwidth(gl_FragCoord.x * 3), gl_FragCoord.y);
            }"""
        text = assembly(WORDS + source, "frag")
        found = report(text, inputs={"x": 1, "invocations": {"1": {"x": 5}, "2": {"x": 0.5}}})
        self.assertEqual(
            (found["outputs"]["color"], found["outputs"]["words"][0]), ([4, -0.5, 3, 0.5], 1)
        )
        for x in (5, -1):
            found = report(text, inputs={"x": x})
            self.assertEqual((found["discarded"], list(found["outputs"])), (True, ["words"]))

    def test_vertices(self):
        text = assembly("void main() { gl_Position = vec4(gl_VertexIndex); }", "vert")
        self.assertEqual(
            report(text, "--groups=3", "--invocation=2")["outputs"], {"gl_Position": [2] * 4}
        )

    def test_prints(self):
        source = r"""layout(local_size_x = 2) in;
            void main() { debugPrintfEXT("%u: %.1v2f %d%% %n %5x",
                    gl_LocalInvocationIndex, vec2(1, 2.25), -3, 255); }"""
        done, _ = running.call(assembly(source))
        self.assertIn("[0] 0: 1.0, 2.2 -3% %n    ff\n[1] 1: 1.0", done.stdout)

    def test_a_kernel(self):
        kernel = corpus.read(running.KERNEL)
        self.assertIsNone(tools.validate(tools.assemble(kernel)))
        inputs = {"data": [0.75, 2, 3, 4], "factor": 2, "halves": {"length": 2}, "workgroupSize": 2}
        found = report(kernel, inputs=inputs)
        self.assertEqual(found["outputs"], {"data": [1.5, 4, 6, 8], "halves": [0.5, 0]})
        self.assertEqual([line["text"] for line in found["prints"]], ["3f", "40"])
        self.assertEqual(found["buffers"]["0.0"], struct.pack("4f", 1.5, 4, 6, 8))

    def test_the_fraction_of_a_kernel_stays_below_one(self):
        kernel = corpus.read(running.KERNEL).replace("%cl modf", "%cl fract")
        for number, fraction in [(-1e-10, "0.99999994"), ("-inf", "-0.0")]:
            shown = running.call(kernel, "--explain", inputs={"data": [number, 0], "factor": 1})
            self.assertIn(f"fract %first %local  ; ▸ {fraction}\n", shown[0].stdout)

    def test_what_cannot_be_executed_needs_an_assumption(self):
        source = (
            "#extension GL_EXT_shader_realtime_clock : require\n"
            + WORDS
            + "void main() { words[0] = clockRealtime2x32EXT().y; }"
        )
        text = assembly(source)
        found = report(text)
        (finding,) = found["findings"]
        self.assertEqual(
            (found["finished"], found["buffers"], finding["code"]), (False, {}, "unsupported")
        )
        self.assertRegex(finding["message"], "^OpReadClockKHR cannot be executed")
        clock = text.splitlines()[finding["line"] - 1].split()[0]
        self.assertEqual(report(text, f"--assume={clock}=1,2")["outputs"]["words"][0], 2)

    def test_explain_shows_one_invocation(self):
        text = corpus.tour().replace("\n", "\r\n")
        shown = running.call(text, "--explain", "--invocation=5")[0].stdout
        self.assertRegex(shown, r"%twice = .*; ▸ 10\r\n")
        self.assertRegex(shown, r"%i = .*; ▸ 0, 4, 8, 12, …, 64 \(17 times\)\r\n")
        self.assertEqual(tools.assemble(shown), tools.assemble(text))
        skipped = running.call(
            assembly(WORDS + "void main() { if (words[0] > 0) words[1] = 1; }"), "--explain"
        )
        self.assertEqual(skipped[0].stdout.count("OpLabel  ; ▸ not run"), 1)
