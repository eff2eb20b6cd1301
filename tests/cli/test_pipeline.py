"""`check --pipeline`, and the entry points in `facts`."""

import json
import tempfile
import unittest
from pathlib import Path

from support import program, tools
from support.checking import check, marked

MISMATCHED = (program.ROOT / "tests/cases/stage-mismatch.spvasm").read_text()


def compiled(stage, declarations, body):
    text = f"#version 450\n{declarations}\nvoid main() {{ {body} }}\n"
    return tools.compile_glsl(text, stage=stage)


def vertex(declarations, body):
    return compiled("vert", declarations, "gl_Position = vec4(0);" + body)


def fragment(declarations, value):
    return compiled(
        "frag", "layout(location = 0) out vec4 o;" + declarations, f"o = vec4({value});"
    )


def run_pipeline(*binaries):
    with tempfile.TemporaryDirectory() as folder:
        names = [f"{index}.spv" for index in range(len(binaries))]
        for name, binary in zip(names, binaries, strict=True):
            Path(folder, name).write_bytes(binary)
        options = ("--pipeline", "--no-validator", "--format", "json")
        return program.run("check", *options, *names, cwd=folder)


def mismatches(*binaries):
    found = json.loads(run_pipeline(*binaries).stdout)
    return [each["message"] for each in found if each["code"] == "interface-mismatch"]


class Pipeline(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.vertex = vertex(
            "layout(location = 0) out vec3 normal;"
            "layout(location = 1) flat out float shade;"
            "layout(location = 1, component = 2) flat out vec2 uv;"
            "layout(location = 2) out Block { mat2 turn; int id; } block;"
            "layout(binding = 1) uniform sampler2D heights;",
            "normal = texture(heights, vec2(0)).xyz; shade = 0; uv = vec2(0);"
            "block.turn = mat2(1); block.id = 1;",
        )

    def test_stages_that_fit(self):
        declarations = (
            "layout(location = 0) flat in vec2 shorter;"
            "layout(location = 1) flat in float shade;"
            "layout(location = 4) flat in int id;"
            "layout(location = 9) in float unread;"
            "layout(binding = 1) uniform texture2D image; layout(binding = 1) uniform sampler how;"
        )
        value = "shorter.x + shade + id + texture(sampler2D(image, how), shorter).x"
        self.assertEqual(mismatches(self.vertex, fragment(declarations, value)), [])

    def test_a_double_shares_the_second_location_of_a_dvec3(self):
        both = (
            "layout(location = 1, component = 2) flat {0} double last;"
            "layout(location = 0) flat {0} dvec3 first;"
        )
        producer = vertex(both.format("out"), "last = 1; first = dvec3(0);")
        self.assertEqual(mismatches(producer, fragment(both.format("in"), "last + first.x")), [])

    def test_each_mismatch_names_the_other_file(self):
        declarations = (
            "layout(location = 0) in vec4 longer;"
            "layout(location = 1) in float smoothed;"
            "layout(location = 1, component = 1) in float gap;"
            "layout(location = 4) flat in uint id;"
            "layout(binding = 1) uniform Light { float power; } light;"
        )
        shader = fragment(declarations, "longer.x + smoothed + gap + id + light.power")
        expected = [
            "longer at location 0 is vec4, but the Vertex stage's normal is vec3",
            "smoothed at location 1 is smooth, but the Vertex stage's shade is flat",
            "gap reads location 1, component 1, where the Vertex stage has no output",
            "id at location 4 is uint, but the Vertex stage's block.id is int",
            "set 0, binding 1 is the uniform buffer light, "
            "but the Vertex stage's combined image sampler heights",
        ]
        for message, words in zip(mismatches(self.vertex, shader), expected, strict=True):
            self.assertRegex(message, rf"^{words} \(0\.spv:\d+\)$")

    def test_a_stage_meets_the_one_before_it_vertex_by_vertex(self):
        geometry = compiled(
            "geom",
            "layout(points) in; layout(points, max_vertices = 1) out;"
            "layout(location = 0) in vec3 normal[]; layout(location = 0) out int side;",
            "side = int(normal[0].x); EmitVertex();",
        )
        shader = fragment("layout(location = 0) flat in int side;", "side")
        self.assertEqual(mismatches(shader, self.vertex, geometry), [])
        self.assertEqual(len(mismatches(shader, self.vertex)), 1)

    def test_two_of_one_stage_are_refused(self):
        done = run_pipeline(self.vertex, self.vertex)
        self.assertEqual(done.returncode, 2)
        self.assertRegex(done.stderr, r"both the Vertex stage at 0\.spv:\d+ and the Vertex stage")

    def test_stages_of_one_module(self):
        self.assertEqual(check(MISMATCHED), (0, []))
        status, (typed, unfed) = check(MISMATCHED, "--pipeline")
        self.assertEqual(status, 0)
        self.assertIn("is vec3, but the Vertex stage's shade is vec3[1]", typed["message"])
        self.assertIn("%shade = OpVariable", marked(MISMATCHED, typed["related"][0]))
        self.assertIn("%depth = OpVariable", marked(MISMATCHED, unfed))
        self.assertEqual(check(MISMATCHED, "--pipeline", "--warnings-as-errors")[0], 1)
        self.assertEqual(check(MISMATCHED, "--pipeline", "--ignore", typed["code"]), (0, []))


def without_ids(items):
    return [{key: item[key] for key in item if key != "id"} for item in items]


class EntryPoints(unittest.TestCase):
    def test_inputs_and_outputs(self):
        first, second = program.facts(MISMATCHED)["entryPoints"]
        self.assertEqual((first["stage"], first["function"]), ("Vertex", "%main"))
        self.assertEqual(
            without_ids(first["outputs"][:2]),
            [
                {"name": "shade", "type": "vec3[1]", "location": 0, "component": 0},
                {"name": "gl_Position", "member": 0, "type": "vec4", "builtIn": "Position"},
            ],
        )
        self.assertEqual([each["location"] for each in second["inputs"]], [0, 3])
        self.assertNotIn("workgroupSize", second)

    def test_resources_and_constants(self):
        (entry,) = program.facts(
            compiled(
                "comp",
                "layout(local_size_x_id = 3, local_size_y = 4) in;"
                "layout(set = 2, binding = 5) buffer Data { uint count; vec4 items[2]; } data;"
                "layout(binding = 0) uniform sampler2D unused;"
                "void clear() { data.count = gl_WorkGroupSize.x; }",
                "clear();",
            )
        )["entryPoints"]
        self.assertEqual((entry["name"], entry["workgroupSize"]), ("main", [1, 4, 1]))
        members = [
            {"name": "count", "type": "uint", "offset": 0},
            {"name": "items", "type": "vec4[2]", "offset": 16},
        ]
        buffer = {"name": "data", "type": "Data", "set": 2, "binding": 5, "kind": "storage buffer"}
        self.assertEqual(without_ids(entry["resources"]), [{**buffer, "members": members}])
        constant = {"type": "uint", "specId": 3, "value": "1"}
        self.assertEqual(without_ids(entry["specConstants"])[0], constant)


if __name__ == "__main__":
    unittest.main()
