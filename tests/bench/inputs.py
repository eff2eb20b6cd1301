"""Compiler output of any size, from seeded GLSL."""

import hashlib
import random
from pathlib import Path

from support import tools
from support.program import PROGRAM

from . import kernel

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
RUN_TIME_LOOPS = [
    "for (int i = 0; i < scene.count; i++) {{ a += data.numbers[i] * {m}; }}",
    "for (int i = {m}; i < scene.count; i += {n}) {{ a += data.numbers[i]; if (i > b) b++; }}",
]
MISTAKES = ["int u{i}; if (a > {n}) u{i} = b; data.numbers[{m}] = u{i};", "k = 0; a += b / k;"]
STATEMENTS_IN_FUNCTION = 12
LINES_IN_STATEMENT = 14
SHAPES = {"many": "many functions", "one": "one function", "loop": "one loop"}
OTHER_SHAPES = {
    "row": "loops in a row",
    "mixed": "such loops among other code",
    "kernel": "an OpenCL kernel",
    "optimised": "after `spirv-opt -O`",
    "debug": "full debug information",
    "deep": "deep calls",
    "warnings": "thousands of warnings",
}
TEMPLATES = {
    "row": RUN_TIME_LOOPS[:1],
    "mixed": STATEMENTS + RUN_TIME_LOOPS,
    "warnings": STATEMENTS + 3 * MISTAKES,
}


def statements(dice, count, templates=STATEMENTS):
    return "".join(
        dice.choice(templates).format(
            i=i, n=dice.randrange(2, 60), m=dice.randrange(2, 200), lamp=dice.randrange(8)
        )
        + "\n"
        for i in range(count)
    )


def glsl(shape, count, seed):
    dice = random.Random(seed)
    main = "void main() {\nint seed = int(gl_GlobalInvocationID.x);\n"
    if shape not in ("many", "debug", "deep"):
        body = statements(dice, count, TEMPLATES.get(shape, STATEMENTS))
        if shape == "loop":
            body = f"for (int round = 0; round < scene.count; round++) {{\n{body}}}\n"
        return f"{PREAMBLE}{main}{LOCALS}{body}data.numbers[0] = a + b + int(f + v.x);\n}}\n"
    names = [f"work{i}" for i in range(max(1, count // STATEMENTS_IN_FUNCTION))]
    # In deep calls, each function hands its result to the one before it.
    callees = ["", *names] if shape == "deep" else [""] * len(names)
    functions = "".join(
        f"int {name}(int seed) {{\n{LOCALS}{statements(dice, STATEMENTS_IN_FUNCTION)}"
        f"return {callee and callee + '('}a + b + int(f + v.x){callee and ')'};\n}}\n"
        for name, callee in zip(names, callees, strict=False)
    )
    calls = "".join(f"seed = {name}(seed);\n" for name in names[-1 if shape == "deep" else 0 :])
    return f"{PREAMBLE}{functions}{main}{calls}data.numbers[0] = seed;\n}}\n"


def assembly(shape, source):
    if shape == "kernel":
        return tools.disassemble(tools.assemble(source))
    binary = tools.compile_glsl(source, *(["-gVS"] if shape == "debug" else []))
    return tools.disassemble(tools.optimize(binary) if shape == "optimised" else binary)


def compiled(shape, source):
    """The path of the disassembly, which is kept beside the program."""
    digest = hashlib.sha256(source.encode()).hexdigest()[:16]
    path = Path(PROGRAM).parent / "bench" / f"{shape}-{digest}.spvasm"
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        path.write_text(assembly(shape, source))
    return path


def module(shape, lines, seed):
    """The path of a module of about that many lines."""
    if shape == "kernel":
        return compiled(shape, kernel.text(lines, seed))
    trial = lines // LINES_IN_STATEMENT
    trial_lines = compiled(shape, glsl(shape, trial, seed)).read_text().count("\n")
    return compiled(shape, glsl(shape, round(trial * lines / trial_lines), seed))


def small_binaries(count, seed):
    """A folder of that many binaries of a few hundred instructions, each there twenty times."""
    folder = Path(PROGRAM).parent / "bench" / f"small-{count}-{seed}"
    if not (folder / f"{count - 1}.spv").exists():
        folder.mkdir(parents=True, exist_ok=True)
        kinds = [tools.compile_glsl(glsl("one", 1 + i % 25, seed + i)) for i in range(count // 20)]
        for index in range(count):
            (folder / f"{index}.spv").write_bytes(kinds[index % len(kinds)])
    return folder
