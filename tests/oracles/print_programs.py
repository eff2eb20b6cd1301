"""Seeded programs for the printer: straight-line assembly over many types, and GLSL with any
structured control flow. Floats stay small whole numbers, so that no device rounds them."""

INPUTS, OUTPUTS = 8, 256
BUFFER = f"layout(binding = 0) buffer Data {{ int given[{INPUTS}]; int found[{OUTPUTS}]; }};\n"
LARGEST_FLOAT = 1 << 20

TYPES = {
    "bool": "OpTypeBool",
    "int": "OpTypeInt 32 1",
    "uint": "OpTypeInt 32 0",
    "float": "OpTypeFloat 32",
}
VECTORS = {"bool": "bvec3", "int": "ivec3", "uint": "uvec3", "float": "vec3"}
SCALARS = {vector: scalar for scalar, vector in VECTORS.items()}
TYPES |= {vector: f"OpTypeVector %{scalar} 3" for vector, scalar in SCALARS.items()}
TYPES["mat3"] = "OpTypeMatrix %vec3 3"
VARIABLES = {
    f"{kind}_{letter}": kind
    for kind in ("int", "uint", "float", "vec3", "ivec3")
    for letter in "ab"
}
SMALL = [0, 1, 2, 3, 7, 31]
SHIFTS = ["ShiftLeftLogical", "ShiftRightLogical", "ShiftRightArithmetic"]
ORDERS = ["LessThan", "LessThanEqual", "GreaterThan", "GreaterThanEqual"]


def constants():
    for kind in ("int", "uint", "float"):
        for number in (
            SMALL
            + [-2, -(2**31)] * (kind == "int")
            + [2**32 - 3] * (kind == "uint")
            + [-2] * (kind == "float")
        ):
            name = f"{kind}_{number}".replace("-", "n")
            yield name, kind, f"OpConstant %{kind} {number}", abs(number)
            yield (
                f"v{name}",
                VECTORS[kind],
                f"OpConstantComposite %{VECTORS[kind]}{f' %{name}' * 3}",
                abs(number),
            )


class Straight:
    """One block of random instructions. `steps` has each as (id, type, name, replay), where
    `replay` is the GLSL of a store, which has no expression in the facts."""

    def __init__(self, dice, count):
        self.dice, self.lines, self.steps, self.names, self.outputs = dice, [], [], [], 0
        self.values = {kind: [] for kind in TYPES}
        self.sizes = {}
        for name, _, _, size in constants():
            self.sizes[f"%{name}"] = size
        for index in range(INPUTS):
            place = self.emit(None, f"OpAccessChain %ptr_data %data %int_0 %index_{index}")
            given = self.emit("int", f"OpLoad %int {place}")
            self.emit("uint", f"OpBitcast %uint {given}")
            small = self.emit("int", f"OpBitFieldSExtract %int {given} %int_0 %uint_3")
            self.emit("float", f"OpConvertSToF %float {small}", 4)
            self.emit("bool", f"OpSLessThan %bool {given} %int_0")
        for vector in SCALARS:
            self.construct(vector)
        self.construct("mat3")
        for variable in VARIABLES:
            self.store(variable)
        moves = [self.integer] * 4 + [self.real] * 3 + [self.test, self.lanes, self.memory] * 2
        for _ in range(count):
            dice.choice(moves)()
            if dice.random() < 0.3:
                self.observe()

    def emit(self, kind, text, size=0):
        name = f"%{len(self.lines) + 1}"
        self.lines.append(f"{name} = {text}")
        self.sizes[name] = size
        if kind:
            # Values share their names, as those of an optimised variable do.
            called = f"{kind}_value" if self.dice.random() < 0.08 else None
            self.names += [f'OpName {name} "{called}"'] if called else []
            self.steps.append((name, kind, called, None))
            self.values[kind].append(name)
        return name

    def pick(self, kind):
        literals = [f"%{name}" for name, own, _, _ in constants() if own == kind]
        if literals and self.dice.random() < 0.15:
            return self.dice.choice(literals)
        return self.dice.choice(self.values[kind][-self.dice.choice([1, 1, 2, 4, 20]) :])

    def apply(self, kind, opcode, *operands, size=max):
        """A float that might grow too large for whole numbers is not made."""
        size = size([self.sizes.get(operand, 0) for operand in operands])
        opcode = opcode.replace(" ", f" %{kind} %glsl ") if " " in opcode else f"{opcode} %{kind}"
        if size < LARGEST_FLOAT or kind not in ("float", "vec3", "mat3"):
            return self.emit(kind, f"Op{opcode} {' '.join(map(str, operands))}", size)
        return None

    def construct(self, kind):
        part = SCALARS.get(kind, "vec3")
        parts = [self.pick(part) for _ in range(3)]
        self.apply(kind, "CompositeConstruct", *self.dice.choice([parts, parts[:1] * 3]))

    def integer(self):
        dice = self.dice
        kinds, prefix = dice.choice([(["int", "uint"], ""), (["ivec3", "uvec3"], "v")])
        kind, (a, b, c) = dice.choice(kinds), (self.pick(dice.choice(kinds)) for _ in range(3))
        small = f"%{prefix}{dice.choice(['int', 'uint'])}_{dice.choice(SMALL[1:])}"
        # GLSL leaves % of a negative number undefined.
        masked = dice.random() < 0.2
        natural = self.apply(kind, "BitwiseAnd", a, f"%{prefix}int_31") if masked else small
        unsigned, same = self.pick(kinds[1]), [self.pick(kind) for _ in range(2)]
        kind, opcode, *operands = dice.choice(
            [
                (kind, name, a, b)
                for name in ["IAdd", "ISub", "IMul", "BitwiseAnd", "BitwiseOr", "BitwiseXor"]
            ]
            * 2
            + [(kind, name, a) for name in ["SNegate", "Not", "BitCount"]]
            + [
                (kind, f"ExtInst {name}", a)
                for name in ["SAbs", "SSign", "FindILsb", "FindSMsb", "FindUMsb"]
            ]
            + [(kind, f"ExtInst {name}", a, c) for name in ["SMin", "UMin", "SMax", "UMax"]]
            + [(kind, name, a, small) for name in [*SHIFTS, "SDiv", "SRem"]]
            + [(kind, "SMod", natural, small)]
            + [(kinds[1], name, unsigned, f"%{prefix}uint_7") for name in ("UDiv", "UMod")]
            + [(kind, f"BitField{sign}Extract", same[0], "%uint_3", "%int_7") for sign in "SU"]
            + [(kind, "BitFieldInsert", *same, "%int_2", "%uint_7")]
            + [(kind, "Select", self.pick("bvec3" if prefix else "bool"), *same)]
            + [(kind, "ConvertFToS", self.pick("vec3" if prefix else "float"))]
        )
        self.apply(kind, opcode, *operands)

    def real(self):
        dice, kind = self.dice, self.dice.choice(["float", "vec3"])
        a, b, v, w, s, m, n = map(self.pick, [kind, kind, "vec3", "vec3", "float", "mat3", "mat3"])

        def product(sizes):
            return 3 * sizes[0] * sizes[1]

        size, kind, opcode, *operands = dice.choice(
            [(sum, kind, name, a, b) for name in ["FAdd", "FSub", "ExtInst FMin", "ExtInst FMax"]]
            * 2
            + [
                (product, kind, "FMul", a, b),
                (max, kind, "FNegate", a),
                (max, kind, "ExtInst FAbs", a),
            ]
            * 2
            + [(product, "float", "Dot", v, w), (product, "vec3", "VectorTimesScalar", v, s)]
            + [
                (product, "vec3", "MatrixTimesVector", m, v),
                (product, "vec3", "VectorTimesMatrix", v, m),
            ]
            + [
                (product, "mat3", "MatrixTimesMatrix", m, n),
                (product, "mat3", "OuterProduct", v, w),
            ]
            + [(product, "mat3", "MatrixTimesScalar", m, s), (max, "mat3", "Transpose", m)]
        )
        if not self.apply(kind, opcode, *operands, size=size):
            byte = self.apply("int", "BitwiseAnd", self.pick("uint"), "%int_7")
            self.apply("float", dice.choice(["ConvertSToF", "ConvertUToF"]), byte, size=lambda _: 7)

    def test(self):
        dice, is_vector = self.dice, self.dice.random() < 0.3
        truth, signed, unsigned, real = (VECTORS[kind] if is_vector else kind for kind in VECTORS)
        numbers = [self.pick(dice.choice([signed, unsigned])) for _ in range(2)]
        reals, truths = ([self.pick(kind) for _ in range(2)] for kind in (real, truth))
        self.apply(
            *dice.choice(
                [(truth, dice.choice("SU") + dice.choice(ORDERS), *numbers)] * 3
                + [(truth, dice.choice(["IEqual", "INotEqual"]), *numbers)]
                + [
                    (
                        truth,
                        dice.choice(["FOrd", "FUnord"])
                        + dice.choice([*ORDERS, "Equal", "NotEqual"]),
                        *reals,
                    )
                ]
                * 3
                + [
                    (truth, f"Logical{name}", *truths)
                    for name in ("And", "Or", "Equal", "NotEqual")
                ]
                + [(truth, "LogicalNot", truths[0])] * 2
                + [("bool", dice.choice(["Any", "All"]), self.pick("bvec3"))]
            )
        )

    def lanes(self):
        dice, vector = self.dice, self.dice.choice(list(SCALARS))
        scalar, a, b, lane = (
            SCALARS[vector],
            self.pick(vector),
            self.pick(vector),
            dice.randrange(3),
        )
        self.construct(dice.choice([vector, "mat3"]))
        if dice.random() < 0.3:
            parts = [self.apply(scalar, "CompositeExtract", a, dice.randrange(3)) for _ in range(2)]
            del self.values[scalar][-2:]
            self.apply(vector, "CompositeConstruct", *parts, self.pick(scalar))
        self.apply(
            *dice.choice(
                [
                    (scalar, "CompositeExtract", a, lane),
                    (vector, "CompositeInsert", self.pick(scalar), a, lane),
                ]
                + [(vector, "VectorShuffle", a, b, *(dice.randrange(6) for _ in range(3)))] * 2
                + [("float", "CompositeExtract", self.pick("mat3"), lane, dice.randrange(3))]
                + [(vector, "CopyObject", a)]
            )
        )

    def store(self, variable, lane=None):
        kind = VARIABLES[variable]
        place, target = f"%{variable}", variable
        if lane is not None:
            kind, target = SCALARS[kind], f"{variable}[{lane}]"
            place = self.emit(None, f"OpAccessChain %ptr_{kind} {place} %int_{lane}")
        value = self.dice.choice(self.values[kind][-3:])
        self.sizes[variable] = max(
            self.sizes[value], self.sizes.get(variable, 0) * (lane is not None)
        )
        self.lines.append(f"OpStore {place} {value}")
        self.steps.append((None, None, None, f"{target} = {value};"))

    def memory(self):
        variable = self.dice.choice(list(VARIABLES))
        kind = VARIABLES[variable]
        self.emit(kind, f"OpLoad %{kind} %{variable}", self.sizes[variable])
        if self.dice.random() < 0.7:
            self.store(variable, self.dice.choice([None, 0, 2]) if kind in SCALARS else None)

    def observe(self):
        value, kind = next(step[:2] for step in reversed(self.steps) if step[0])
        if kind not in VECTORS:
            scalar = SCALARS.get(kind, "float")
            indices = [self.dice.randrange(3) for _ in range(1 + (kind == "mat3"))]
            value, kind = self.apply(scalar, "CompositeExtract", value, *indices), scalar
        opcode, *rest = {
            "bool": ["Select", "%int_1", "%int_0"],
            "float": ["ConvertFToS"],
            "uint": ["Bitcast"],
            "int": ["CopyObject"],
        }[kind]
        value = self.apply("int", opcode, value, *rest)
        place = self.emit(None, f"OpAccessChain %ptr_data %data %int_1 %index_{self.outputs}")
        self.lines.append(f"OpStore {place} {value}")
        self.steps.append((None, None, None, f"found[{self.outputs}] = {value};"))
        self.outputs = (self.outputs + 1) % OUTPUTS

    def text(self):
        return "\n".join(
            [
                'OpCapability Shader\n%glsl = OpExtInstImport "GLSL.std.450"',
                'OpMemoryModel Logical GLSL450\nOpEntryPoint GLCompute %main "main"',
                'OpExecutionMode %main LocalSize 1 1 1\nOpName %data ""',
                'OpMemberName %Data 0 "given"\nOpMemberName %Data 1 "found"',
                *(f'OpName %{name} "{name}"' for name in VARIABLES),
                *self.names,
                "OpDecorate %Data BufferBlock\nOpMemberDecorate %Data 0 Offset 0",
                f"OpMemberDecorate %Data 1 Offset {4 * INPUTS}",
                "OpDecorate %Given ArrayStride 4\nOpDecorate %Found ArrayStride 4",
                "OpDecorate %data DescriptorSet 0\nOpDecorate %data Binding 0",
                *(f"%{name} = {text}" for name, text in TYPES.items()),
                *(f"%ptr_{name} = OpTypePointer Function %{name}" for name in TYPES),
                *(f"%{name} = {text}" for name, _, text, _ in constants()),
                *(f"%index_{i} = OpConstant %uint {i}" for i in range(OUTPUTS + 1)),
                f"%Given = OpTypeArray %int %index_{INPUTS}",
                f"%Found = OpTypeArray %int %index_{OUTPUTS}",
                "%Data = OpTypeStruct %Given %Found\n%ptr_Data = OpTypePointer Uniform %Data",
                "%ptr_data = OpTypePointer Uniform %int\n%data = OpVariable %ptr_Data Uniform",
                "%void = OpTypeVoid\n%fn = OpTypeFunction %void",
                "%main = OpFunction %void None %fn\n%entry = OpLabel",
                *(f"%{name} = OpVariable %ptr_{kind} Function" for name, kind in VARIABLES.items()),
                *self.lines,
                "OpReturn\nOpFunctionEnd\n",
            ]
        )


HELPERS = """int tally = 0;
int twice(int x) { x *= 2; return x + tally; }
int count(int x) { tally += x & 7; return tally; }
int bump(inout int x, int by) { x += by; return x ^ 5; }
"""


class Branching:
    """Functions of nested statements. Each loop counts its own iterations, and so ends."""

    def __init__(self, dice):
        self.dice, self.loops = dice, 0

    def place(self):
        return self.dice.choice(
            ["a", "b", "c", "a", "b", "v.x", "v.z", "list[a & 3]", "list[1]", "tally"]
        )

    def value(self, depth=2):
        dice = self.dice
        if depth == 0 or dice.random() < 0.25:
            return dice.choice(
                [
                    self.place(),
                    self.place(),
                    str(dice.randrange(9)),
                    f"given[{dice.choice('abc')} & 7]",
                ]
            )
        x, y = self.value(depth - 1), self.value(depth - 1)
        return dice.choice(
            [f"({x} {op} {y})" for op in "+-*^+-"]
            + [f"({self.test(depth - 1)} ? {x} : {y})", f"twice({x})", f"count({x})"]
            + [
                f"bump({self.place()}, {x})",
                f"({dice.choice('abc')}++)",
                f"int(uint({x}) >> 3)",
            ]
        )

    def test(self, depth=1):
        order = self.dice.choice(["<", "==", ">=", "!="])
        first = f"({self.value(depth)} & 7) {order} {self.dice.randrange(7)}"
        if depth and self.dice.random() < 0.4:
            return f"({first} {self.dice.choice(['&&', '||'])} {self.test(depth - 1)})"
        return first

    def block(self, depth, jumps):
        body = " ".join(self.statement(depth, jumps) for _ in range(self.dice.randint(1, 3)))
        return f"{{ {body} {self.dice.choice(jumps) if self.dice.random() < 0.25 else ''} }}"

    def loop(self, depth, jumps):
        self.loops += 1
        i, inner = f"i{self.loops}", [jumps[0], "break;", "continue;", "continue;"]
        jump = f"if ({self.test(0)}) {self.dice.choice(inner)}"
        body = f"{{ c += {i}; {jump} {self.block(depth, inner)} }}"
        return self.dice.choice(
            [
                f"for (int {i} = 0; {i} < 4; {i}++) {body}",
                f"for (int {i} = 0; {i} < 5 && {self.test(0)}; {i}++, b = {self.value()}) {body}",
                f"{{ int {i} = 0; while ({i}++ < 3) {body} }}",
                f"{{ int {i} = 0; do {body} while (++{i} < 4 && {self.test(0)}); }}",
                f"{{ int {i} = 0; do {body} while (++{i} < 3); a += {i}; }}",
            ]
        )

    def switch(self, depth, jumps):
        labels = ["case 0:", "case 1: case 3:", "case 2:", "default:"]
        ends = ["", "break;", "break;"]
        chosen = self.dice.sample(labels, self.dice.randint(1, 4))
        cases = (
            f"{label} {self.block(depth, [*jumps, 'break;'])} {self.dice.choice(ends)}"
            for label in chosen
        )
        return f"switch ({self.value(1)} & 3) {{ {' '.join(cases)} }}"

    def statement(self, depth, jumps):
        dice, kind = self.dice, self.dice.randrange(12 if depth else 6)
        if kind < 4:
            return f"{self.place()} {dice.choice(['=', '+=', '^='])} {self.value()};"
        if kind < 6:
            return dice.choice(
                [
                    "{ int t = a; a = b; b = c; c = t; }",
                    "v.xy = v.yz + a;",
                    "v = v.zxy;",
                    "v = ivec3((v * count(b)).zx, c);",
                ]
            )
        if kind < 9:
            other = f" else {self.block(depth - 1, jumps)}" if dice.random() < 0.5 else ""
            return f"if ({self.test()}) {self.block(depth - 1, jumps)}{other}"
        return self.loop(depth - 1, jumps) if kind < 11 else self.switch(depth - 1, jumps)

    def text(self, count):
        result = "return a + b * 3 + c * 5 + v.x * 7 + v.y + v.z * 11 + list[1] + list[2] * 13;"
        start = "ivec3 v = ivec3(a, b, 3); int list[4] = int[4](1, 2, 3, 4); int c = 1;"
        functions = (
            f"int f{i}(int a, int b) {{ {start} {self.statement(3, [result])} "
            f"{self.loop(2, [result])} {result} }}\n"
            for i in range(count)
        )
        calls = (f"found[{i}] = f{i}(given[{i % 7}], given[7]) + tally;" for i in range(count))
        main = f"void main() {{ {' '.join(calls)} }}"
        return f"#version 450\n{BUFFER}{HELPERS}{''.join(functions)}{main}"
