"""Runs modules with `run`, and reads its report."""

import json
import struct
import tempfile
import zlib
from pathlib import Path

from . import program, tools

KERNEL = program.ROOT / "tests" / "kernels" / "scale.spvasm"
EXTENSIONS = [
    *(f"GL_KHR_shader_subgroup_{name}" for name in ["basic", "vote", "arithmetic", "ballot"]),
    *(
        f"GL_KHR_shader_subgroup_{name}"
        for name in ["shuffle", "shuffle_relative", "clustered", "quad"]
    ),
    *["GL_KHR_memory_scope_semantics", "GL_EXT_shader_explicit_arithmetic_types"],
    *["GL_EXT_debug_printf", "GL_EXT_buffer_reference", "GL_EXT_nonuniform_qualifier"],
    "GL_EXT_demote_to_helper_invocation",
]


def compiled(source, stage="comp"):
    """The binary of GLSL that lacks its #version, and may use any of the EXTENSIONS."""
    header = "#version 460\n" + "".join(f"#extension {name} : enable\n" for name in EXTENSIONS)
    return tools.compile_glsl(header + source, "--target-env", "vulkan1.1", stage=stage)


def assembly(source, stage="comp"):
    return tools.disassemble(compiled(source, stage))


def samples():
    """Small modules that between them use every family of instructions."""
    compute = """layout(local_size_x = 6) in;
        layout(buffer_reference) buffer Link { uint value; };
        layout(binding = 0) buffer Data {
            layout(row_major) mat2x3 m; Link link; uint8_t bytes[];
        } d[2];
        layout(binding = 1, r32ui) uniform uimage2DArray image;
        shared uint tile[6];
        void main() {
            uint id = gl_LocalInvocationIndex;
            tile[id] = subgroupExclusiveMin(id) + subgroupShuffleXor(id, 1);
            tile[id] += subgroupBallot(id > 1).x;
            barrier();
            switch (atomicAdd(tile[0], 1)) { case 1: d[id].bytes[id] = uint8_t(d[0].link.value); }
            uint old = imageAtomicOr(image, ivec3(0), d[1].bytes.length());
            imageStore(image, ivec3(id), uvec4(old));
            debugPrintfEXT("%v3f %u", d[0].m[id], id);
        }"""
    fragment = """layout(binding = 0) uniform samplerCube cube;
        layout(binding = 1) uniform sampler2DShadow shadows[2];
        layout(location = 0) in vec3 at;
        layout(location = 0) out vec4 color;
        void main() {
            if (at.x > 1) discard;
            color = texture(cube, at, 1) + textureGatherOffset(shadows[1], at.xy, at.z, ivec2(1));
            color.x = modf(fwidth(at.y), color.y) + textureSize(cube, 1).x;
        }"""
    return [assembly(compute), assembly(fragment, "frag"), KERNEL.read_text()]


def call(module, *options, inputs=None, files=None):
    """The CompletedProcess, and the saved buffers by binding. `files` lie beside the inputs."""
    with tempfile.TemporaryDirectory() as folder:
        for name, data in (files or {}).items():
            Path(folder, name).write_bytes(data)
        if inputs is not None:
            Path(folder, "inputs.json").write_text(json.dumps(inputs))
            options += ("--inputs", Path(folder, "inputs.json"))
        done = program.run("run", "-", "--save", "saved", *options, stdin=module, cwd=folder)
        return done, {path.stem: path.read_bytes() for path in Path(folder).glob("saved/*.bin")}


def report(module, *options, **keywords):
    """The JSON, with the saved buffers under "buffers"."""
    done, buffers = call(module, "--format", "json", *options, **keywords)
    assert done.stdout, done.stderr
    found = json.loads(done.stdout)
    assert done.returncode == bool(found["findings"]), done.returncode
    return found | {"buffers": buffers}


def png(rows):
    """A file of these rows of (red, green, blue, alpha)."""

    def chunk(kind, data):
        return (
            struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
        )

    header = struct.pack(">IIBBBBB", len(rows[0]), len(rows), 8, 6, 0, 0, 0)
    pixels = b"".join(b"\0" + b"".join(map(bytes, row)) for row in rows)
    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", header)
        + chunk(b"IDAT", zlib.compress(pixels))
        + chunk(b"IEND", b"")
    )
