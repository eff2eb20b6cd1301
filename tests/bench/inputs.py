"""Compiler output of any size, from seeded GLSL."""

import hashlib
import random
from pathlib import Path

from support import tools
from support.program import PROGRAM

PREAMBLE = """#version 450
layout(local_size_x = 64) in;
struct Lamp { vec3 position; float reach; vec4 tint; };
layout(binding = 0) uniform Scene { mat4 view; Lamp lamps[8]; int count; } scene;
layout(binding = 1) buffer Data { int numbers[256]; vec4 colors[]; } data;
"""
LOCALS = "int a = seed, b = scene.count, k = 1; float f = float(a); vec4 v = scene.lamps[0].tint;\n"
STATEMENTS = [
    "k = {n}; k = k * {m} + {n}; a += k;",
    "int t{i} = {n}; b ^= (t{i} << 2) + {m};",
    "a = (a * {n} + b) ^ data.numbers[{m}];",
    "b = (b + {n}) + {m} - (a & 255);",
    "f = f * {n}.5 + sin(float(b)) / {m}.0;",
    "v = scene.view * v + scene.lamps[{lamp}].tint * f;",
    "vec3 d{i} = normalize(scene.lamps[{lamp}].position - v.xyz); f += max(dot(d{i}, v.zyx), 0.0);",
    "if (a > b + {n}) {{ a -= b; v.x += f; }} else {{ b += {m}; }}",
    "for (int i = 0; i < {n}; i++) {{ a += data.numbers[i] * {m}; }}",
    "data.colors[a & {m}] = clamp(v, 0.0, 1.0);",
]
STATEMENTS_IN_FUNCTION = 12
LINES_IN_STATEMENT = 14
SHAPES = {"many": "many functions", "one": "one function", "loop": "one loop"}


def statements(dice, count):
    return "".join(
        dice.choice(STATEMENTS).format(
            i=i, n=dice.randrange(2, 60), m=dice.randrange(2, 200), lamp=dice.randrange(8)
        )
        + "\n"
        for i in range(count)
    )


def glsl(shape, count, seed):
    dice = random.Random(seed)
    main = "void main() {\nint seed = int(gl_GlobalInvocationID.x);\n"
    if shape != "many":
        body = statements(dice, count)
        if shape == "loop":
            body = f"for (int round = 0; round < scene.count; round++) {{\n{body}}}\n"
        return f"{PREAMBLE}{main}{LOCALS}{body}data.numbers[0] = a + b + int(f + v.x);\n}}\n"
    names = [f"work{i}" for i in range(max(1, count // STATEMENTS_IN_FUNCTION))]
    functions = "".join(
        f"int {name}(int seed) {{\n{LOCALS}{statements(dice, STATEMENTS_IN_FUNCTION)}"
        "return a + b + int(f + v.x);\n}\n"
        for name in names
    )
    calls = "".join(f"seed = {name}(seed);\n" for name in names)
    return f"{PREAMBLE}{functions}{main}{calls}data.numbers[0] = seed;\n}}\n"


def compiled(source):
    """The path of the disassembly, which is kept beside the program."""
    digest = hashlib.sha256(source.encode()).hexdigest()[:16]
    path = Path(PROGRAM).parent / "bench" / f"{digest}.spvasm"
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        path.write_text(tools.disassemble(tools.compile_glsl(source)))
    return path


def module(shape, lines, seed):
    """The path of a module of about that many lines."""
    trial = lines // LINES_IN_STATEMENT
    trial_lines = compiled(glsl(shape, trial, seed)).read_text().count("\n")
    return compiled(glsl(shape, round(trial * lines / trial_lines), seed))


def small_binaries(count, seed):
    """A folder of that many binaries of a few hundred instructions, each there twenty times."""
    folder = Path(PROGRAM).parent / "bench" / f"small-{count}-{seed}"
    if not (folder / f"{count - 1}.spv").exists():
        folder.mkdir(parents=True, exist_ok=True)
        kinds = [tools.compile_glsl(glsl("one", 1 + i % 25, seed + i)) for i in range(count // 20)]
        for index in range(count):
            (folder / f"{index}.spv").write_bytes(kinds[index % len(kinds)])
    return folder
