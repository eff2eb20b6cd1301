"""Faulty shaders with their mended twins, and idioms that only look faulty.

In a pair, `«a¦b»` is `a` in the faulty shader and `b` in its twin.
"""

import re

HEADS = {
    "frag": "layout(location = 0) in vec2 uv; layout(location = 0) out vec4 o;\n"
    "layout(binding = 0) uniform U { int n; int mode; vec4 tint; };\n",
    "vert": "layout(location = 0) in vec4 p; layout(location = 0) out vec2 uv;\n",
    "comp": "layout(local_size_x = 64) in;\n"
    "layout(binding = 0) buffer B { float w[8]; uint n; float v[]; };\n"
    "#define ID gl_LocalInvocationID.x\n",
    "geom": "layout(points) in; layout(points, max_vertices = 1) out;\n"
    "layout(location = 0) out vec2 uv;\n",
    "tesc": "layout(vertices = 3) out; layout(location = 0) out vec2 uv[];\n",
    "rgen": "#extension GL_EXT_ray_tracing : require\n"
    "layout(binding = 0) uniform accelerationStructureEXT scene;\n",
}


def source(stage, text, side=0):
    """`text` is the body of main, after any declarations and a `@`."""
    text = re.sub(r"«(.*?)¦(.*?)»", lambda found: found[1 + side], text)
    declarations, _, body = text.rpartition("@")
    return f"#version 460\n{HEADS[stage]}{declarations}\nvoid main() {{ {body} }}\n"


LOCAL, OUTPUT, BOUNDS = "unset-local", "unset-output", "out-of-bounds"

# The code, the stage, the shader, and words of the message before it is optimised.
PAIRS = [
    (LOCAL, "frag", "float k«¦ = 2.0»; o = vec4(k * uv.x);", "k is read before"),
    (
        LOCAL,
        "frag",
        "float sum«¦ = 0.0»; for (int i = 0; i < n; i++) sum += uv.x; o = vec4(sum);",
        "sum is read before",
    ),
    (
        LOCAL,
        "frag",
        "float last«¦ = 0.0»; o = tint;"
        "for (int i = 0; i < n; i++) { if (uv.x < last) discard; last = uv.y * i; }",
        "in the first iteration",
    ),
    (LOCAL, "frag", "float k«¦ = 0.0»; if (uv.x > 0.5) k = uv.y; o = vec4(k);", "on one path"),
    (LOCAL, "frag", "vec4 c; c.xy = uv; c.z = 0.0; «¦c.w = 1.0;» o = c;", "c.w is read"),
    (
        LOCAL,
        "frag",
        "struct S { float a; vec2 b; }; @ S s; s.a = uv.x; s.b.«x = uv.y¦xy = uv»;"
        "o = vec4(s.a + length(s.b));",
        "s.b.y is read",
    ),
    (
        LOCAL,
        "frag",
        "void get(float x, out float k) { «¦k = 0.0;» if (x > 0.5) k = x; }"
        "@ float shade; get(uv.x, shade); o = vec4(shade);",
        "shade is read before anything is stored in it, on one path",
    ),
    (
        LOCAL,
        "frag",
        "void add(inout float total) { total += uv.x; }"
        "@ float sum«¦ = 0.0»; add(sum); o = vec4(sum);",
        "sum is read before",
    ),
    (
        LOCAL,
        "frag",
        "vec3 normal() { vec3 r; r.xy = uv; «¦r.z = 1.0;» return r; }"
        "@ o = vec4(dot(normal(), tint.xyz));",
        "r.z is read",
    ),
    (
        LOCAL,
        "frag",
        "float seed; float next() { seed = seed * 3.0 + uv.x; return seed; }"
        "@ «¦seed = uv.y;» o = vec4(next());",
        "seed is read before",
    ),
    (LOCAL, "comp", "float k«¦ = 0.0»; if (n > ID) k = w[1]; v[ID] = k + 1.0;", "on one path"),
    (OUTPUT, "vert", "gl_Position = p; «¦uv = p.xy;»", "uv is never written"),
    (OUTPUT, "vert", "gl_Position = p; uv.x = p.x; «¦uv.y = p.y;»", "uv.y is never written"),
    (OUTPUT, "vert", "gl_Position = p; «if (p.x > 0.0)¦» uv = p.xy;", "not written on one path"),
    (OUTPUT, "vert", "uv = p.xy; gl_Position.xyz = p.xyz; «¦gl_Position.w = 1.0;»", "Position.w"),
    (OUTPUT, "frag", "if (uv.x > 0.5) «return¦discard»; o = tint;", "o is not written on one"),
    (OUTPUT, "frag", "o = tint; «if (uv.x > 0.5)¦» gl_FragDepth = uv.y;", "gl_FragDepth"),
    (OUTPUT, "frag", "void paint() { «if (uv.x > 0.5)¦» o = tint; } @ paint();", "on one path"),
    (OUTPUT, "geom", "gl_Position = vec4(1); «¦uv = vec2(0);» EmitVertex();", "uv is never"),
    (
        BOUNDS,
        "comp",
        "shared float s[«32¦64»]; @ s[ID] = v[ID]; barrier(); v[ID] = s[0];",
        "is 32 in invocation (32, 0, 0)",
    ),
    (BOUNDS, "comp", "if (ID «<=¦<» 8) v[ID] = w[ID];", "is 8 in invocation (8, 0, 0)"),
    (BOUNDS, "comp", "if (ID > 7«¦ || ID == 0») return; v[ID] = w[ID - 1];", "is -1 in"),
    (BOUNDS, "comp", "v[ID] = w[gl_LocalInvocationIndex % «9¦8»];", "is 8 in"),
    (BOUNDS, "comp", "v[ID] = w[(n & 3) + «8¦4»];", "is at least 8"),
    (
        BOUNDS,
        "comp",
        "layout(constant_id = 0) const int N = «16¦8»;"
        "@ float a = 0.0; for (int i = 0; i < N; i++) a += w[i]; v[ID] = a;",
        "reaches 15, but",
    ),
    (
        BOUNDS,
        "comp",
        "layout(constant_id = 0) const int N = «32¦64»; shared float s[N];"
        "@ s[ID] = v[ID]; barrier(); v[ID] = s[0];",
        "with the defaults of the specialization constants",
    ),
    (
        "endless-loop",
        "comp",
        "float square(float x) { return x * x; }"
        "@ for («uint¦int» i = 10; i >= 0; i--) v[ID] = square(v[ID]);",
        "never ends",
    ),
]

IDIOMS = [
    ("frag", "float k; if (uv.x > 0.5) k = uv.y; o = tint; if (uv.x > 0.5) o *= k;"),
    ("frag", "float k; bool c = uv.x > 0.5; if (c) k = uv.y; o = vec4(c ? k : 0.0);"),
    ("frag", "float k; bool c = uv.x > 0.5; if (c) k = uv.y; o = vec4(c && k > 0.0);"),
    ("frag", "float k; if (uv.x > 0.5) k = uv.y; if (uv.x <= 0.5) k = 1.0; o = vec4(k);"),
    ("frag", "float k; if (mode == 0) k = uv.x; else if (mode == 1) k = uv.y; o = vec4(k);"),
    ("frag", "float k; switch (mode) { case 0: k = uv.x; break; case 1: k = uv.y; } o = vec4(k);"),
    ("frag", "float k; for (int i = 0; i < n; i++) k = uv.x * i; o = vec4(k);"),
    ("frag", "float k; if (uv.x > 0.5) k = uv.y; else discard; o = vec4(k);"),
    ("frag", "float k; if ((n & 3) < 4) k = uv.y; o = vec4(k);"),
    ("frag", "vec4 c; c.xyz = tint.xyz; c *= uv.x; o = vec4(c.xyz, 1.0);"),
    ("frag", "vec4 c; c.xyz = tint.xyz; o = c; o.w = 1.0;"),
    ("frag", "o.rgb = tint.rgb;"),
    ("frag", "float a[4]; for (int i = 0; i < 4; i++) a[i] = uv.x * i; o = vec4(a[n]);"),
    (
        "frag",
        "float k; o = tint; for (int i = 0; i < n; i++) { if (i > 0) o += k; k = uv.x * i; }",
    ),
    (
        "frag",
        "float a, b = 0.0; for (int i = 0; i < n; i++) { a = b; b = uv.x * i; } o = vec4(a);",
    ),
    (
        "frag",
        "float k; bool found = false;"
        "for (int i = 0; i < n; i++) if (uv.x < i) { k = uv.y * i; found = true; break; }"
        "o = found ? vec4(k) : tint;",
    ),
    (
        "frag",
        "bool hit(float x, out float t) { if (x < 0.5) return false; t = x; return true; }"
        "@ float t; o = tint; if (hit(uv.x, t)) o *= t;",
    ),
    (
        "frag",
        "void get(int how, out float k) { if (how > 0) k = uv.x; }"
        "@ float a, b; get(1, a); get(2, b); o = vec4(a + b);",
    ),
    (
        "frag",
        "void put(bool has, float k) { if (has) o += k; }"
        "@ float none; o = tint; put(false, none); put(true, uv.x);",
    ),
    ("frag", "float whole, part = modf(uv.x, whole); o = vec4(whole + part);"),
    (
        "frag",
        "layout(constant_id = 0) const bool ON = true; @ float k; if (ON) k = uv.x; o = vec4(k);",
    ),
    ("vert", "if (p.w < 0.0) { gl_Position = vec4(2); return; } gl_Position = p; uv = p.xy;"),
    (
        "vert",
        "layout(location = 1) out vec4 normal;"
        "@ vec4 padded; padded.xyz = p.xyz; normal = padded; gl_Position = p; uv = p.xy;",
    ),
    ("geom", ""),
    ("tesc", "uv[gl_InvocationID] = vec2(0); if (gl_InvocationID == 0) gl_TessLevelInner[0] = 1;"),
    (
        "rgen",
        "struct Hit { float t; vec3 colour; }; layout(location = 0) rayPayloadEXT Hit payload;"
        "@ Hit hit; hit.t = 1.0; payload = hit;"
        "traceRayEXT(scene, 0, 255, 0, 0, 0, vec3(0), 0.0, vec3(1), 1.0, 0);",
    ),
    ("comp", "if (ID < n) v[ID] = w[ID];"),
    ("comp", "v[ID] = w[n & 255];"),
    ("comp", "v[ID] = w[min(ID, 7)];"),
    (
        "comp",
        "shared float s[64]; @ s[ID] = v[ID]; barrier();"
        "for (uint d = 32; d > 0; d /= 2) { if (ID < d) s[ID] += s[ID + d]; barrier(); }"
        "v[ID] = s[0];",
    ),
]
