"""The interpreter's speed, with its checks on, on shaders as glslang writes them."""

import json
import resource
import subprocess
import tempfile
from pathlib import Path

from support import program, tools

from .timing import figure, sample, table

BODIES = {
    "integer hash": """
        uint h = id;
        for (uint i = 0u; i < rounds; i++) {
            h = (h ^ (h >> 16)) * 0x45d9f3bu + i;
            h ^= h << 5;
        }
        result = float(h);""",
    "scalar floats": """
        float x = float(id) * 0.001, v = 0.5;
        for (uint i = 0u; i < rounds; i++) {
            v = v * 0.999 - x * 0.01;
            x = min(x + v * 0.01, 4.0) / 1.0001;
        }
        result = x;""",
    "doubles": """
        double x = double(id) * 0.001, v = 0.5;
        for (uint i = 0u; i < rounds; i++) {
            v = v * 0.999 - x * 0.01;
            x = min(x + v * 0.01, 4.0) / 1.0001;
        }
        result = float(x);""",
    "vectors and matrices": """
        vec3 p = vec3(float(id), 1, 2), light = vec3(0.6, 0, 0.8), sum = vec3(0);
        mat3 turn = mat3(0.8, 0.6, 0, -0.6, 0.8, 0, 0, 0, 1);
        for (uint i = 0u; i < rounds; i++) {
            p = normalize(turn * p + light);
            sum = mix(sum, p * max(dot(p, light), 0.0), 0.25);
        }
        result = sum.x;""",
    "divergent branches": """
        uint h = id * 2654435761u + 1u;
        for (uint i = 0u; i < rounds; i++) {
            if ((h & 256u) != 0u) h = h * 1664525u + 1013904223u;
            else h = (h ^ (h >> 7)) * 22695477u + 1u;
        }
        result = float(h);""",
    "buffer and shared memory": """
        tile[id] = 0u;
        for (uint i = 0u; i < rounds; i++) {
            uint at = (i & 3u) * 256u + id;
            data[at] += tile[id];
            tile[id] = data[at] + i;
        }
        result = float(tile[id]);""",
}
COMPUTE = """#version 450
layout(local_size_x = {size}) in;
layout(binding = 0) buffer Data {{ uint data[1024]; float results[]; }};
shared uint tile[256];
void main() {{
    const uint rounds = {rounds}u;
    uint id = gl_LocalInvocationIndex;
    float result;
    {body}
    results[id] = result;
}}"""
FRAGMENT = """#version 450
layout(location = 0) out float result;
void main() {{
    const uint rounds = {rounds}u;
    uint id = 1u;
    {body}
}}"""
ROUNDS = 1 << 20


def cpu_seconds(*command):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def seconds(*command):
    return min(sample(lambda: cpu_seconds(*command), 5, 2))


def rates(path, body, size, peer):
    """Millions of instructions a second: ours, and the peer's on the same ones."""
    alone = size == 1 and "tile" not in body
    source = (FRAGMENT if alone else COMPUTE).format(
        size=size, rounds=ROUNDS * (1 if size == 1 else 4) // size, body=body
    )
    path.write_bytes(tools.compile_glsl(source, stage="frag" if alone else "comp"))
    millions = json.loads(program.output("run", path, "--format", "json"))["steps"] / 1e6
    theirs = millions / seconds(peer, path) if peer and alone else None
    return millions / seconds(program.PROGRAM, "run", path), theirs


def report(peer):
    """`peer` is a program that runs one fragment of the binary that it is given."""

    def rows(path):
        for name, body in BODIES.items():
            (one, theirs), (many, _) = rates(path, body, 1, peer), rates(path, body, 256, None)
            compared = (
                [figure(theirs), f"{figure(one / theirs)}x", f"{figure(many / theirs)}x"]
                if theirs
                else [""] * 3
            )
            yield name, figure(one), figure(many), *compared

    header = ["", "One invocation", "Workgroup of 256", "Peer", "One / peer", "256 / peer"]
    with tempfile.TemporaryDirectory() as folder:
        table(
            "Running (millions of instructions a second of CPU time)",
            header,
            rows(Path(folder, "shader.spv")),
        )
