"""Shaders with a hazard between invocations, their mended twins, and idioms that are right."""

from typing import NamedTuple

COMPUTE = """#version 450
#extension GL_KHR_shader_subgroup_arithmetic : enable
#extension GL_KHR_shader_subgroup_ballot : enable
#extension GL_KHR_shader_subgroup_vote : enable
#extension GL_EXT_nonuniform_qualifier : enable
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint data[]; };
layout(binding = 1) buffer Bin { uint total; } bins[4];
layout(binding = 2, r32ui) uniform uimage2D layers[4];
layout(push_constant) uniform Push { uint count; uint mode; };
shared uint tile[64];
shared uint common_value;
#define LID gl_LocalInvocationID.x
#define GID gl_GlobalInvocationID.x
"""

FRAGMENT = """#version 450
#extension GL_KHR_shader_subgroup_ballot : enable
#extension GL_KHR_shader_subgroup_vote : enable
#extension GL_EXT_nonuniform_qualifier : enable
layout(location = 0) in vec2 uv;
layout(location = 1) flat in int material;
layout(location = 0) out vec4 color;
layout(binding = 0) uniform sampler2D map;
layout(binding = 1) uniform sampler2D maps[8];
layout(binding = 2) uniform texture2D images[8];
layout(binding = 3) uniform sampler smooth_sampler;
layout(binding = 4) uniform Tint { vec4 tint; } tints[8];
layout(push_constant) uniform Push { int count; int mode; };
"""


class Shader(NamedTuple):
    """`«a¦b»` reads `a` in the faulty shader and `b` in its mended twin."""

    stage: str
    body: str
    functions: str = ""

    def source(self, *, is_mended=True):
        head = COMPUTE if self.stage == "comp" else FRAGMENT
        first, *rest = f"{head}{self.functions}\nvoid main() {{ {self.body} }}\n".split("«")
        for piece in rest:
            choices, after = piece.split("»")
            first += choices.split("¦")[is_mended] + after
        return first


def compute(body, functions=""):
    return Shader("comp", body, functions)


def fragment(body, functions=""):
    return Shader("frag", body, functions)


FAULTS = {
    "divergent-barrier": {
        "in a branch": compute("if («LID¦count» < 32) barrier(); data[GID] = 1;"),
        "after an early return": compute(
            "«if (GID >= count) return;¦» barrier(); if (GID < count) data[GID] = 1;"
        ),
        "in a loop with a varying bound": compute(
            "for (uint i = 0; i < «data[GID]¦count»; i++) { data[i] = GID; barrier(); }"
        ),
        "in a loop whose last iteration is partial": compute(
            "for (uint i = LID; i < «200¦256»; i += 64) { data[i] = 1; barrier(); }"
        ),
        "after a continue": compute(
            "for (uint i = 0; i < count; i++) { if («LID¦mode» < i) continue; barrier(); }"
        ),
        "behind a change on one path": compute(
            "uint n = count; if (LID < 3) n = n * «2¦1» + 0; if (n > 2) barrier(); data[GID] = 1;"
        ),
        "in a loop whose bound one path changes": compute(
            "uint n = count; if (LID < 3) { n++; n -= «2¦1»; }"
            "for (uint i = 0; i < n; i++) { data[i] = 1; barrier(); }"
        ),
        "behind a counter that was left at different times": compute(
            "uint i = 0; while (i < «LID¦count») i++; if (i > 2) barrier(); data[GID] = 1;"
        ),
        "in a callee": compute("if («LID¦mode» < 3) wait();", "void wait() { barrier(); }"),
        "behind a callee's result": compute(
            "data[half_of(GID)] = 1; if (half_of(«LID¦count») > 3) barrier();",
            "uint half_of(uint x) { return x / 2; }",
        ),
        "behind an out parameter": compute(
            "uint n; find(n); if (n > 3) barrier();",
            "void find(out uint n) { n = «LID¦gl_WorkGroupID.x»; }",
        ),
        "behind a global": compute(
            "note(); if (seen > 3) barrier();", "uint seen; void note() { seen = «GID¦count»; }"
        ),
        "behind a flag": compute(
            "bool found = false; if («data[GID]¦mode» > 7) found = true; if (found) barrier();"
        ),
        "behind a counter that leaves its loop": compute(
            "uint i = 0; while (i < «LID¦count») i++; if (i > 5) barrier();"
        ),
        "behind one component": compute(
            "uvec3 id = gl_GlobalInvocationID; if (id.«x¦y» >= count) return; barrier();"
        ),
        "behind one lane of a sum with carries": compute(
            "uvec2 carry; uvec2 sum = uaddCarry(uvec2(GID, count), uvec2(mode), carry);"
            "if (sum.«x¦y» > 3 || carry.y > 0) barrier();"
        ),
        "behind one lane of a wide product": compute(
            "uvec2 high, low; umulExtended(uvec2(GID, count), uvec2(mode), high, low);"
            "if (high.«x¦y» > 3 || low.y > 3) barrier();"
        ),
        "behind one lane of a selection": compute(
            "uvec2 v = mix(uvec2(GID, count), uvec2(7), bvec2(mode > 1, mode > 2));"
            "if (v.«x¦y» > 3) barrier();"
        ),
        "behind one lane of a subgroup's maximum": compute(
            "if (subgroupMax(uvec2(GID, «GID¦count»)).y > 3) barrier();"
        ),
        "behind one element of a transposed matrix": compute(
            "if (transpose(mat2(GID, «GID, GID, GID¦count, mode, 1»))[0].y > 3) barrier();"
        ),
        "behind one column of a product": compute(
            "if ((vec2(«GID¦count», 1) * mat2(«2¦GID», count, mode, 1)).y > 3) barrier();"
        ),
        "behind a dynamic index": compute(
            "uvec3 v = uvec3(GID, «GID + 1, LID¦count, mode»); if (v[1 + mode % 2] > 3) barrier();"
        ),
        "behind a dynamic index into a value": compute(
            "if (uvec3(GID, «GID + 1, LID¦count, mode»)[1 + mode % 2] > 3) barrier();"
        ),
        "behind a dynamic axis": compute(
            "if (gl_GlobalInvocationID[«0¦1 + mode % 2»] > count) barrier();"
        ),
        "behind a value that a branch stores again": compute(
            "uint n = count * 3; if (LID < 3) n = «mode¦count» * 3; if (n > 3) barrier();"
        ),
        "behind a value that two branches store again": compute(
            "uint n = count; if (LID < 3) { n = count; data[0] = 1; }"
            "if (LID > 9) { n = «mode¦count»; data[1] = 1; } if (n > 3) barrier();"
        ),
        "behind a value that both sides store": compute(
            "uint n; if (LID < 3) n = count + 1; else n = count + «2¦1»; if (n > 3) barrier();"
        ),
        "behind a value that a loop stores again": compute(
            "uint n = count; for (uint i = 0; i < data[GID]; i++) n = «mode¦count»;"
            "if (n > 3) barrier();"
        ),
        "behind a value that each iteration loads": compute(
            "uint n, i = 0; do n = count + «i¦1»; while (i++ < data[GID]); if (n > 3) barrier();"
        ),
        "behind a value that a callee stores again": compute(
            "uint n = count; reset(n); if («LID + ¦»n > 3) barrier();",
            "void reset(inout uint n) { if (LID < 3) n = count; }",
        ),
        "behind a vote of the subgroup": compute(
            "if (subgroupAny(«data[GID]¦mode» > 7)) barrier();"
        ),
        "past a bound within a workgroup": compute("if (GID >= «1000¦1024») return; barrier();"),
        "below a bound within a workgroup": compute("if («1000¦1024» > GID) barrier();"),
        "past a computed bound": compute("if (GID >= count * «48¦64») return; barrier();"),
        "behind an id that is put together": compute(
            "uint i = gl_WorkGroupID.x * 64 + LID; if (i / «32¦64» >= count) return; barrier();"
        ),
        "behind a vector of such ids": compute(
            "uvec3 id = gl_WorkGroupID * «3¦gl_WorkGroupSize» + gl_LocalInvocationID;"
            "if (id.x < 1024) barrier();"
        ),
        "behind an id that is rounded down": compute(
            "if (GID - GID % «16¦64» >= count) return; barrier();"
        ),
        "behind the start of the workgroup": compute(
            "if (GID - «mode¦gl_LocalInvocationIndex» >= count) return; barrier();"
        ),
        "behind a callee that divides": compute(
            "if (group_of(GID) < count) barrier();", "uint group_of(uint i) { return i >> «5¦6»; }"
        ),
        "behind the index in a flat workgroup": compute(
            "uint i = gl_WorkGroupID.x * 64 + gl_LocalInvocationIndex;"
            "if (i / «8¦64» < count) barrier();"
        ),
        "in a loop over a range of its own": compute(
            "uint first = LID * count;"
            "for (uint i = first; i < first + «data[GID]¦count»; i++) barrier();"
        ),
        "in a loop over its own few": compute(
            "for (uint i = GID * 4; i < GID * «5¦4» + 4; i++) { data[i] = 1; barrier(); }"
        ),
        "in a loop that strides over the grid": compute(
            "for (uint i = GID; i < 4096; i += gl_NumWorkGroups.x * «48¦64») barrier();"
        ),
    },
    "divergent-derivative": {
        "a sample in a branch": fragment(
            "color = vec4(0); if (uv.x > 0.5) color = «texture(map, uv)¦textureLod(map, uv, 0)»;"
        ),
        "a derivative in a branch": fragment(
            "color = vec4(0); if («uv.x¦material» > 0.5) color.x = dFdx(uv.y);"
        ),
        "after an early return": fragment(
            "vec4 c = «vec4(1)¦texture(map, uv)»; color = vec4(0); if (uv.x < 0) return;"
            "color = c «* texture(map, uv)¦»;"
        ),
        "in a callee": fragment(
            "color = vec4(0); if («gl_FragCoord.x¦mode» > 9) color = look(uv);",
            "vec4 look(vec2 at) { return texture(map, at); }",
        ),
        "in a loop that ends on a texel": fragment(
            "color = vec4(0); for (int i = 0; i < count; i++) {"
            "color += texture(map, uv * i); if («color.a¦mode» > i) break; }"
        ),
        "in a loop over the lights of a tile": fragment(
            "color = vec4(0); ivec2 tile = ivec2(gl_FragCoord.xy) «%¦/» 16;"
            "for (int i = 0; i < texelFetch(map, tile, 0).x; i++) color += texture(map, uv * i);"
        ),
        "behind a tile that is found in floats": fragment(
            "color = vec4(0); uvec2 tile = uvec2(gl_FragCoord.«zw¦xy» * (1.0 / count));"
            "if (tile.x == mode) color = texture(map, uv);"
        ),
        "in a loop over the neighbourhood": fragment(
            "color = vec4(0);"
            "for (float x = uv.x - 0.1; x < uv.«y¦x» + 0.1; x += 0.03)"
            "color += texture(map, uv * x);"
        ),
        "on the right of &&": fragment(
            "color = vec4(«uv.x > 0¦gl_FrontFacing» && texture(map, uv).a > 0.5);"
        ),
    },
    "missing-nonuniform": {
        "a sampled image": fragment(
            "color = texture(maps[«material¦nonuniformEXT(material)»], uv);"
        ),
        "an image and a sampler": fragment(
            "color = texture(«¦nonuniformEXT»(sampler2D(images[nonuniformEXT(material)],"
            "smooth_sampler)), uv);"
        ),
        "a fetch": fragment(
            "color = texelFetch(maps[«material¦nonuniformEXT(material)»], ivec2(uv), 0);"
        ),
        "a uniform buffer": fragment("color = tints[«material¦nonuniformEXT(material)»].tint;"),
        "a storage buffer": compute("atomicAdd(bins[«LID % 4¦gl_WorkGroupID.x % 4»].total, 1);"),
        "a storage image": compute(
            "imageStore(layers[«LID % 4¦nonuniformEXT(LID % 4)»], ivec2(GID), uvec4(1));"
        ),
        "an atomic on a texel": compute(
            "imageAtomicAdd(layers[«LID % 4¦nonuniformEXT(LID % 4)»], ivec2(0), 1);"
        ),
        "through a parameter": fragment(
            "color = look(«material¦mode»);", "vec4 look(int i) { return texture(maps[i], uv); }"
        ),
    },
    "shared-race": {
        "stores of each subgroup's sum": compute(
            "tile[gl_SubgroupID] = «data[GID]¦subgroupAdd(data[GID])»; barrier();"
            "data[GID] = tile[0];"
        ),
        "stores of what their place does not decide": compute(
            "uint i = min(LID, 35); uint v = data[«LID¦i» + mode]; tile[i] = v * 2; barrier();"
            "data[GID] = tile[LID % 8];"
        ),
        "stores of the invocation's own number": compute(
            "tile[LID / 8] = «LID¦LID / 8»; barrier(); data[GID] = tile[LID % 8];"
        ),
        "a read of a neighbour": compute(
            "tile[LID] = data[GID]; «¦barrier();» data[GID] = tile[63 - LID];"
        ),
        "a fence is no barrier": compute(
            "tile[LID] = GID; memoryBarrierShared(); «¦barrier();» data[GID] = tile[LID ^ 1];"
        ),
        "a tile that is loaded again too soon": compute(
            "uint sum = 0; for (uint i = 0; i < count; i++) { tile[LID] = data[i + LID]; barrier();"
            "sum += tile[(LID + 1) % 64]; «¦barrier();» } data[GID] = sum;"
        ),
        "a sum without an atomic": compute(
            "if (LID == 0) common_value = 0; barrier();"
            "if (GID < count) «common_value += data[GID]¦atomicAdd(common_value, data[GID])»;"
            "barrier(); data[GID] = common_value;"
        ),
        "a counter that is cleared late": compute(
            "if (LID == 0) common_value = 0; «¦barrier();» data[GID] = atomicAdd(common_value, 1);"
        ),
        "the sums of subgroups": compute(
            "uint sum = subgroupAdd(data[GID]); if (subgroupElect()) tile[gl_SubgroupID] = sum;"
            "«¦barrier();» data[GID] = tile[0];"
        ),
    },
}

IDIOMS = {
    "a tree reduction": compute(
        "tile[LID] = GID < count ? data[GID] : 0; barrier();"
        "for (uint s = 32; s > 0; s >>= 1) { if (LID < s) tile[LID] += tile[LID + s]; barrier(); }"
        "if (LID == 0) data[gl_WorkGroupID.x] = tile[0];"
    ),
    "a prefix sum": compute(
        "tile[LID] = data[GID]; barrier(); for (uint s = 1; s < 64; s *= 2) {"
        "uint left = LID >= s ? tile[LID - s] : 0; barrier(); tile[LID] += left; barrier(); }"
        "data[GID] = tile[LID];"
    ),
    "a barrier after a loop that diverges": compute(
        "uint sum = 0; for (uint i = LID; i < count; i += 64) sum += data[i]; tile[LID] = sum;"
        "barrier(); data[GID] = tile[0];"
    ),
    "a bound from workgroup memory": compute(
        "if (LID == 0) common_value = atomicAdd(data[0], 1); barrier();"
        "for (uint i = 0; i < common_value; i++) barrier();"
    ),
    "a guard that all pass": compute("if (LID < 64) barrier();"),
    "the workgroup's first invocation": compute(
        "if (GID - LID >= count || GID / 64 == mode) return; barrier();"
    ),
    "a struct with a uniform member": compute(
        "Job job = Job(LID, count); job.first += 2; for (uint i = 0; i < job.steps; i++) barrier();"
        "data[job.first] = 1;",
        "struct Job { uint first; uint steps; };",
    ),
    "a scatter that the data keep apart": compute(
        "tile[data[GID]] = GID; barrier(); data[GID] = tile[LID];"
    ),
    "all store one value": compute(
        "common_value = 0; barrier(); if (data[GID] > 7) common_value = 1; barrier();"
        "data[GID] = common_value;"
    ),
    "a barrier of the subgroup in a branch": compute("if (LID < 7) subgroupBarrier();"),
    "a loop with a uniform bound": fragment(
        "color = vec4(0); for (int i = 0; i < count; i++) color += texture(maps[i], uv + i);"
    ),
    "a sample after a discard": fragment(
        "if (texture(map, uv).a < 0.5) discard; color = texture(map, uv * 2);"
    ),
    "a sample after a branch": fragment(
        "vec2 at = uv; if (uv.x > 0.5) at = -uv; color = texture(map, at);"
    ),
    "a waterfall loop": fragment(
        "for (;;) { int first = subgroupBroadcastFirst(material);"
        "if (first == material) { color = textureLod(maps[first], uv, 0); break; } }"
    ),
    "a waterfall loop that uses its own index": fragment(
        "for (;;) if (subgroupBroadcastFirst(material) == material) {"
        "color = textureLod(maps[material], uv, 0); break; }"
    ),
    "a loop over all the resources": fragment(
        "color = vec4(0); for (int i = 0; i < count; i++)"
        "if (i == material) color = textureLod(maps[material], uv, 0);"
    ),
    "a vote that all agree": fragment(
        "color = vec4(0); if (subgroupAllEqual(material)) color = tints[material].tint;"
    ),
    "a varying place in a uniform buffer": compute("bins[mode].total = data[GID];"),
}
