"""Random kernels with any control flow, on 8-bit integers, and an interpreter to run them."""

import operator

HEADER = """\
OpCapability Kernel
OpCapability Linkage
OpCapability Int8
OpMemoryModel Logical OpenCL
OpName %main "main"
%void = OpTypeVoid
%bool = OpTypeBool
%byte = OpTypeInt 8 0
%ptr = OpTypePointer Function %byte
{constants}
%setting = OpSpecConstant %byte 3
%row = OpTypeArray %byte %c2
%ptr_row = OpTypePointer Function %row
%zeros = OpConstantNull %row
%ptr_out = OpTypePointer CrossWorkgroup %byte
%out = OpVariable %ptr_out CrossWorkgroup
%signature = OpTypeFunction %void %byte %byte %ptr %ptr
%main = OpFunction %void None %signature
%a = OpFunctionParameter %byte
%b = OpFunctionParameter %byte
%p = OpFunctionParameter %ptr
%q = OpFunctionParameter %ptr
%entry = OpLabel
%i = OpVariable %ptr Function %c0
%j = OpVariable %ptr Function %c1
%k = OpVariable %ptr Function %c7
%list = OpVariable %ptr_row Function %zeros
OpBranch %block0
"""
CONSTANTS = [0, 1, 2, 3, 4, 7, 100, 127, 128, 254, 255]
COUNTERS = ["%i", "%j", "%k"]
MAX_STEPS = 4000


def signed(byte):
    return byte - 256 * (byte >> 7)


ORDERS = {
    "LessThan": operator.lt,
    "LessThanEqual": operator.le,
    "GreaterThan": operator.gt,
    "GreaterThanEqual": operator.ge,
}
COMPARISONS = {"OpIEqual": operator.eq, "OpINotEqual": operator.ne}
for name, holds in ORDERS.items():
    COMPARISONS[f"OpU{name}"] = holds
    COMPARISONS[f"OpS{name}"] = lambda a, b, holds=holds: holds(signed(a), signed(b))
ARITHMETIC = {
    "OpIAdd": operator.add,
    "OpISub": operator.sub,
    "OpIMul": operator.mul,
    "OpBitwiseAnd": operator.and_,
    "OpBitwiseOr": operator.or_,
    "OpBitwiseXor": operator.xor,
}
BY_SMALL_CONSTANT = {
    "OpUDiv": operator.floordiv,
    "OpUMod": operator.mod,
    "OpShiftLeftLogical": operator.lshift,
    "OpShiftRightLogical": operator.rshift,
    "OpShiftRightArithmetic": lambda a, b: signed(a) >> b,
}
PURE = COMPARISONS | ARITHMETIC | BY_SMALL_CONSTANT
PURE |= {
    "OpSelect": lambda choice, a, b: a if choice else b,
    "OpLogicalAnd": operator.and_,
    "OpLogicalOr": operator.or_,
    "OpLogicalEqual": operator.eq,
    "OpLogicalNotEqual": operator.ne,
    "OpLogicalNot": operator.not_,
    "OpSNegate": operator.neg,
    "OpNot": operator.invert,
    "OpCopyObject": lambda a: a,
}


class Writer:
    def __init__(self, chance):
        self.chance = chance
        self.lines = []

    def make(self, *words):
        name = f"%t{len(self.lines)}"
        self.lines.append(f"{name} = {' '.join(words)}")
        return name

    def constant(self, most=255):
        return f"%c{self.chance.choice([c for c in CONSTANTS if 0 < c <= most] + [0] * (most > 7))}"

    def place(self):
        if self.chance.random() < 0.85:
            return self.chance.choice(COUNTERS * 4 + ["%p", "%q"])
        index = self.make("OpBitwiseAnd %byte", self.number(0), "%c1")
        return self.make("OpAccessChain %ptr %list", index)

    def number(self, depth):
        roll = self.chance.random()
        if depth and roll < 0.3:
            opcode = self.chance.choice([*ARITHMETIC, "OpIAdd", "OpISub"])
            return self.make(opcode, "%byte", self.number(depth - 1), self.number(0))
        if depth and roll < 0.4:
            opcode = self.chance.choice(list(BY_SMALL_CONSTANT))
            return self.make(opcode, "%byte", self.number(depth - 1), self.constant(7))
        if depth and roll < 0.45:
            return self.make("OpSelect %byte", self.test(), self.number(0), self.number(0))
        if self.chance.random() < 0.5:
            return self.make("OpLoad %byte", self.place())
        return self.chance.choice(["%a", "%b", "%setting", self.constant(), self.constant()])

    def test(self, counter=None):
        left = self.make("OpLoad %byte", counter or self.chance.choice(COUNTERS))
        if self.chance.random() < 0.25:
            left = self.number(1)
        test = self.make(self.chance.choice(list(COMPARISONS)), "%bool", left, self.number(0))
        if self.chance.random() < 0.15:
            opcode = self.chance.choice(["OpLogicalAnd", "OpLogicalOr"])
            return self.make(opcode, "%bool", test, self.test())
        return test

    def step(self, counter):
        old = self.make("OpLoad %byte", counter)
        amount = self.chance.choice(["%c1", "%c1", "%c255", self.constant(), self.number(0)])
        self.lines.append(f"OpStore {counter} {self.make('OpIAdd %byte', old, amount)}")

    def statement(self):
        roll = self.chance.random()
        if roll < 0.15:
            self.step(self.chance.choice(COUNTERS))
        elif roll < 0.4:
            self.lines.append(f"OpStore {self.place()} {self.number(2)}")
        elif roll < 0.45:
            self.lines.append(f"OpCopyMemory {self.place()} {self.place()}")
        elif roll < 0.7:
            self.lines.append(f"OpStore %out {self.make('OpSelect %byte', self.test(), '%a %b')}")
        else:
            self.lines.append(f"OpStore %out {self.number(2)}")

    def block(self, at, count):
        self.lines.append(f"%block{at} = OpLabel")
        for _ in range(self.chance.randint(0, 2)):
            self.statement()
        roll, counter = self.chance.random(), self.chance.choice(COUNTERS)
        targets = [at + 1, self.chance.randint(at + 1, min(at + 3, count))]
        if roll < 0.35:
            self.step(counter)
            targets[1] = self.chance.randint(max(at - 2, 0), at)
        self.chance.shuffle(targets)
        first, second = (f"%block{target}" for target in targets)
        if roll < 0.08 and at > 1:
            self.lines.append(f"OpBranch %block{min(targets)}")
        elif roll < 0.8:
            self.lines.append(f"OpBranchConditional {self.test(counter)} {first} {second}")
        elif roll < 0.87:
            self.lines.append(f"OpSwitch {self.number(1)} {first} 1 {second} 255 %block{count}")
        else:
            self.lines.append(f"OpBranch %block{at + 1}")


def random_kernel(chance):
    writer = Writer(chance)
    count = chance.randint(2, 8)
    for at in range(count):
        writer.block(at, count)
    writer.lines.append(f"%block{count} = OpLabel")
    for place in [*COUNTERS, "%p"]:
        writer.lines.append(f"OpStore %out {writer.make('OpLoad %byte', place)}")
    constants = "\n".join(f"%c{number} = OpConstant %byte {number}" for number in CONSTANTS)
    body = "\n".join(writer.lines)
    return f"{HEADER.format(constants=constants)}{body}\nOpReturn\nOpFunctionEnd\n"


class Run:
    """One call. Iterating gives (id, value) for each block entered and each result, in order."""

    def __init__(self, text, a, b, setting, parameters_overlap):
        lines = [line.partition(";")[0].split() for line in text.splitlines()]
        self.code = [w[:1] + w[2:] if w[1:2] == ["="] else [None, *w] for w in lines if w]
        self.labels = {w[0]: at for at, w in enumerate(self.code) if w[1] == "OpLabel"}
        self.setting = setting
        self.memory = {"p": b, "q": a}
        self.arguments = iter([a, b, "p", "p" if parameters_overlap else "q"])
        self.values, self.output, self.has_ended = {}, [], False

    def result(self, name, opcode, words):
        values = self.values
        if opcode in PURE:
            return PURE[opcode](*(values[word] for word in words)) & 255
        match opcode:
            case "OpConstant":
                return int(words[0])
            case "OpConstantTrue" | "OpConstantFalse" | "OpConstantNull" | "OpUndef":
                return int(opcode == "OpConstantTrue")
            case "OpSpecConstant":
                return self.setting
            case "OpFunctionParameter":
                return next(self.arguments)
            case "OpVariable":
                self.memory[name] = values[words[1]] if words[1:] else 0
                return name if words[0] == "Function" else "out"
            case "OpAccessChain":
                return values[words[0]], values[words[1]]
            case "OpLoad":
                return self.memory.get(values[words[0]], 0)
        assert opcode.startswith(("OpType", "OpFunction")), opcode
        return None

    def target(self, opcode, words):
        if opcode == "OpBranch":
            return words[0]
        choice = self.values[words[0]]
        if opcode == "OpSwitch":
            return dict(zip(words[2::2], words[3::2], strict=True)).get(str(choice), words[1])
        return words[1] if choice else words[2]

    def __iter__(self):
        at, block, previous, on_entry = 0, None, None, {}
        for _ in range(MAX_STEPS):
            name, opcode, *words = self.code[at]
            at += 1
            if opcode == "OpReturn":
                self.has_ended = True
                return
            if opcode == "OpLabel":
                previous, block, on_entry = block, name, {}
                yield name, None
            elif opcode == "OpPhi":
                on_entry = on_entry or dict(self.values)
                self.values[name] = on_entry[words[words.index(previous) - 1]]
                yield name, self.values[name]
            elif name:
                self.values[name] = self.result(name, opcode, words[1:])
                yield name, self.values[name]
            elif opcode in ("OpStore", "OpCopyMemory"):
                place, value = (self.values[word] for word in words)
                self.memory[place] = value if opcode == "OpStore" else self.memory.get(value, 0)
                self.output += [value] * (place == "out")
            elif opcode in ("OpBranch", "OpBranchConditional", "OpSwitch"):
                at = self.labels[self.target(opcode, words)]
