"""Random GLSL whose invocations work together or sample images, and whose results are defined."""

import struct

INVOCATIONS, WORDS = 64, 3
COOPERATIVE = f"""layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 0) buffer Data {{ uvec{WORDS - 1} pairs[{INVOCATIONS}]; uint rest[]; }};
layout(binding = 2, rgba8) coherent uniform image2D canvas;
shared uint tile[{INVOCATIONS}], total;
uint turn(uint x, inout uint y) {{
    if ((x & 2u) == 0u) return subgroupMax(y);
    y += 3u;
    return subgroupAdd(x);
}}
void main() {{
uint id = gl_LocalInvocationIndex, a = pairs[id].x, b = pairs[id].y, c = rest[id];
"""
VALUES = [
    *(f"({{x}} {sign} {{y}})" for sign in "+-*^"),
    *[
        "({x} >> ({y} & 15u))",
        "({x} % ({y} | 1u))",
        "uint(bitCount({x}))",
        "uint(float({x} & 255u) * 0.75)",
    ],
    *(
        f"subgroup{scan}{name}({{x}})"
        for scan in ["", "Inclusive", "Exclusive"]
        for name in ["Add", "Min", "Xor"]
    ),
    *[
        "uint(subgroupMax(int({x})))",
        "subgroupOr({x})",
        "subgroupInclusiveMul({x})",
        "subgroupBroadcastFirst({x})",
    ],
    *[
        "uint(subgroupElect())",
        "uint(subgroupAny({x} < {y} / 4u))",
        "uint(subgroupAll({x} > {y} / 8u))",
    ],
    *["uint(subgroupAllEqual({x} >> 31))", "subgroupBallot({x} < {y}).x"],
    "subgroupBallotExclusiveBitCount(subgroupBallot({x} < {y}))",
    "subgroupBallotFindMSB(subgroupBallot(true))",
]
# These need every invocation.
TOGETHER = [
    "tile[id] = {x}; barrier(); {z} += tile[{y} & 63u]; barrier();",
    """if (id == 0u) total = {y}; barrier();
    atomic{atomic}(total, {x}); barrier(); {z} ^= total; barrier();""",
    "{z} += subgroupShuffle({x}, {y} % gl_SubgroupSize) + subgroupShuffleXor({y}, 1u);",
    "{z} += subgroupQuadSwapDiagonal({x}) - subgroupQuadBroadcast({y}, 2u);",
    """imageStore(canvas, ivec2(gl_LocalInvocationID), unpackUnorm4x8({x}) * vec4(1, 1, 2, -1));
    memoryBarrierImage(); barrier();
    {z} += packUnorm4x8(imageLoad(canvas, ivec2({y} & 7u, {x} >> 29))); barrier();""",
]


def names(chance):
    return dict(zip("xyz", chance.sample("abc", 3), strict=True))


def statement(chance, depth):
    """Subgroup operations stay out of the paths on which devices differ in who is active."""
    fill = names(chance)
    roll = chance.random() if depth < 2 else 0
    if roll < 0.5:
        return f"{fill['z']} += {chance.choice(VALUES).format(**fill)};"
    if roll < 0.6:
        return "{z} ^= turn({x}, {y});".format(**fill)
    first, second = (" ".join(statement(chance, depth + 1) for _ in range(2)) for _ in range(2))
    if roll < 0.8:
        return f"if ({fill['x']} < {fill['y']}) {{ {first} }} else {{ {second} }}"
    i = f"i{depth}"
    body = f"{first} if (({fill['y']} & 7u) == 0u) break; {second}"
    return f"for (uint {i} = {fill['x']} & 3u; {i} > 0u; {i}--) {{ {body} }}"


def cooperative_shader(chance):
    lines = []
    for together in chance.sample(TOGETHER, 3):
        atomic = chance.choice(["Add", "Min", "Max", "Xor", "And", "Or"])
        lines += [
            statement(chance, 0),
            statement(chance, 0),
            together.format(atomic=atomic, **names(chance)),
        ]
    return COOPERATIVE + "\n".join(lines) + "\npairs[id] = uvec2(a, b); rest[id] = c; }"


SAMPLED = ["2D", "2DArray", "3D", "Cube", "2DShadow"]
VIEWS = {"2D": 1, "2DShadow": 1, "3D": 2, "Cube": 3, "2DArray": 5}
FILTERS, WRAPS = ["nearest", "linear"], ["repeat", "mirror", "clamp", "border", "mirror-once"]
COMPARISONS = {1: "less", 4: "greater"}
# Vulkan asks for 4 bits of a level's fraction, and 4 of a texel's. Lavapipe has 8 of the second.
OF_TEXEL, OF_LEVEL = 2**-7, 2**-4


class Picture:
    def __init__(self, chance, kind):
        self.kind, self.levels = kind, 3
        self.size = (
            [4, 4, 1]
            if kind == "Cube"
            else [8, 4, 4]
            if kind == "3D"
            else [chance.choice([6, 8]), 4, 1]
        )
        self.layers = {"Cube": 6, "2DArray": 3}.get(kind, 1)
        self.filter, self.mipmap = chance.randrange(2), chance.randrange(2)
        self.wrap = chance.randrange(len(WRAPS))
        self.compare = chance.choice(list(COMPARISONS)) if kind == "2DShadow" else 0
        width, height, depth = self.size
        count = sum((width >> n) * (height >> n) * max(depth >> n, 1) for n in range(self.levels))
        channels = range(1 if self.compare else 4)
        self.texels = [
            [chance.randrange(256) / 256 for _ in channels] for _ in range(count * self.layers)
        ]

    def __str__(self):
        return str(self.properties() | {"texels": self.kind})

    def record(self):
        head = (
            *self.size,
            self.layers,
            self.levels,
            VIEWS[self.kind],
            self.filter,
            self.mipmap,
            self.wrap,
            self.compare,
        )
        numbers = [channel for texel in self.texels for channel in texel]
        return struct.pack(f"=10I{len(numbers)}f", *head, *numbers)

    def properties(self):
        return {
            "size": self.size[: 3 if self.kind == "3D" else 2],
            **({"layers": self.layers} if self.kind == "2DArray" else {}),
            "levels": self.levels,
            "texels": self.texels,
            "filter": FILTERS[self.filter],
            "mipmap": FILTERS[self.mipmap],
            "wrap": WRAPS[self.wrap],
            "compare": COMPARISONS.get(self.compare, "never"),
        }


def vector(numbers, prefix=""):
    return f"{prefix}vec{len(numbers)}({', '.join(map(str, numbers))})"


def sampling_calls(chance, picture, stage):
    """Each with the error allowed. No point is near a texel's edge, nor a level near a half."""
    kind = picture.kind
    axes = 3 if kind in ("3D", "Cube") else 2
    point = [(chance.randrange(-48, 72) + 0.4) / 48 for _ in range(axes)]
    if kind == "Cube":
        point = [(chance.randrange(-8, 8) + 0.4) / 8 for _ in range(3)]
        point[chance.randrange(3)] = chance.choice([-1, 1])
    last = {"2DArray": [chance.choice([-1, 0.3, 0.7, 2, 5])], "2DShadow": [chance.random()]}.get(
        kind, []
    )
    at, level = vector(point + last), chance.choice([-1, 0, 0.25, 0.75, 1, 1.25, 4])
    offset = vector([chance.randrange(-3, 4) for _ in range(axes)], "i")
    yield f"textureLod(picture, {at}, {level:.2f})", OF_TEXEL
    if kind != "Cube":
        yield f"textureLodOffset(picture, {at}, {level:.2f}, {offset})", OF_TEXEL
        step = [2 ** chance.choice([-1, 0.2, 1, 1.8]) / picture.size[0]] + [0] * (axes - 1)
        yield f"textureGrad(picture, {at}, {vector(step)}, vec{axes}(0))", 2 * OF_LEVEL
        if stage == "frag":
            moving = f"{at} + (gl_FragCoord.x - 0.5) * {vector(step + [0] * len(last))}"
            yield f"texture(picture, {moving})", 2 * OF_LEVEL
            yield f"texture(picture, {moving}, 1.0)", 2 * OF_LEVEL
    if kind == "2D":
        yield f"textureProjLod(picture, {vector([2 * x for x in point] + [2])}, 1.0)", OF_TEXEL
        yield f"textureGatherOffset(picture, {at}, {offset}, {chance.randrange(4)})", 0
    if kind == "2DShadow":
        yield f"textureGather(picture, {vector(point)}, {last[0]})", 0
    elif kind != "Cube":
        texel = vector([chance.randrange(2) for _ in range(axes + len(last))], "i")
        yield f"texelFetch(picture, {texel}, 1)", 0
    yield "textureSize(picture, 1).xy, textureQueryLevels(picture), 0", 0
    if stage == "frag":
        wave = f"sin(gl_FragCoord.x * {point[0]}) * exp(gl_FragCoord.y * {point[1]})"
        yield f"dFdxFine({wave}), dFdyFine({wave}), fwidthFine({wave}), {wave}", 2**-7


def sampling_shader(chance, picture, stage):
    calls = [call for _ in range(3) for call in sampling_calls(chance, picture, stage)]
    lines = [f"colors[{index}] = vec4({call});" for index, (call, _) in enumerate(calls)]
    source = f"""layout(binding = 0) buffer Data {{ vec4 colors[{len(calls)}]; }};
        layout(binding = 1) uniform sampler{picture.kind} picture;
        void main() {{ {" ".join(lines)} }}"""
    return source, calls
