"""Random functions of integer loops and branches, with their locals in variables."""

COMPARISONS = ["IEqual", "INotEqual"] + [
    f"{sign}{way}Than{equal}"
    for sign in "SU"
    for way in ("Less", "Greater")
    for equal in ("", "Equal")
]
PARAMETERS = 3
VARIABLES = 5


class Module:
    """Collects functions of PARAMETERS integers of one width. Every loop has a block whose name
    starts with `body`, and every label keeps its name through the optimizer."""

    def __init__(self, random, width):
        self.random = random
        self.width = width
        self.constants = {}
        self.labels = []
        self.lines = []
        self.count = 0
        self.block = self.function = None

    def text(self):
        return "\n".join(
            [
                *(f"OpCapability {c}" for c in ("Shader", "Linkage", "Int8", "Int16", "Int64")),
                '%glsl = OpExtInstImport "GLSL.std.450"',
                "OpMemoryModel Logical GLSL450",
                *(f'OpName {label} "{label[1:]}"' for label in self.labels),
                "%void = OpTypeVoid\n%bool = OpTypeBool",
                f"%t = OpTypeInt {self.width} 0",
                f"%wide = OpTypeInt {16 if self.width == 64 else 2 * self.width} 0",
                "%local = OpTypePointer Function %t\n%private = OpTypePointer Private %t",
                "%fn = OpTypeFunction %void" + " %t" * PARAMETERS,
                "%sink = OpVariable %private Private",
                *(f"{name} = OpConstant %t {bits}" for bits, name in self.constants.items()),
                *self.lines,
                "",
            ]
        )

    def fresh(self, stem):
        self.count += 1
        return f"%{stem}{self.count}"

    def label(self, stem):
        self.labels.append(self.fresh(stem))
        return self.labels[-1]

    def constant(self, number):
        bits = number % 2**self.width
        return self.constants.setdefault(bits, f"%c{bits}")

    def emit(self, opcode, *operands, result_type="%t"):
        result = self.fresh("v")
        self.lines.append(f"{result} = Op{opcode} {result_type} {' '.join(operands)}")
        return result

    def start(self, label):
        self.lines.append(f"{label} = OpLabel")
        self.block = label

    def jump(self, target, then=None):
        self.lines.append(f"OpBranch {target}")
        self.start(then or target)

    def variable(self, index):
        return f"{self.function}_x{index}"

    def load(self, index):
        return self.emit("Load", self.variable(index))

    def store(self, index, value):
        self.lines.append(f"OpStore {self.variable(index)} {value}")

    def parameter(self):
        return f"{self.function}_p{self.random.randrange(PARAMETERS)}"

    def add_function(self, write_body):
        self.function = self.fresh("f")
        self.lines.append(f"{self.function} = OpFunction %void None %fn")
        self.lines += [f"{self.function}_p{i} = OpFunctionParameter %t" for i in range(PARAMETERS)]
        self.start(self.label("entry"))
        self.lines += [f"{self.variable(i)} = OpVariable %local Function" for i in range(VARIABLES)]
        for index in range(VARIABLES):
            self.store(index, self.leaf(variables=False))
        write_body()
        self.lines.append("OpReturn\nOpFunctionEnd")

    def loop(self, condition, body, step, at_top):
        """`condition` gives an id, and `body` takes the labels that break and continue go to."""
        header, test, first, latch, merge = map(
            self.label, ("header", "test", "body", "latch", "merge")
        )
        is_negated = self.random.random() < 0.25

        def branch(stay):
            value = condition()
            if is_negated:
                value = self.emit("LogicalNot", value, result_type="%bool")
            targets = (merge, stay) if is_negated else (stay, merge)
            self.lines.append(f"OpBranchConditional {value} {' '.join(targets)}")

        self.jump(header)
        self.lines.append(f"OpLoopMerge {merge} {latch} None")
        self.jump(test)
        if at_top:
            branch(first)
            self.start(first)
        else:
            self.jump(first)
        self.lines.append(f"OpStore %sink {self.constant(0)}")
        body((merge, latch))
        self.jump(latch)
        step()
        if at_top:
            self.jump(header, merge)
        else:
            branch(header)
            self.start(merge)

    def number(self):
        """Near zero, or near a limit of either signedness."""
        centre = self.random.choice([0, 0, 0, 8, 2 ** (self.width - 1)])
        return centre + self.random.randint(-9, 9)

    def counted_loop(self, comparison, at_top):
        """One loop of constants alone."""
        start = self.number()
        step = self.random.choice([1, -1, self.random.randint(-9, 9), self.random.getrandbits(64)])
        bound = self.random.choice([self.number(), start + step * self.random.randint(0, 20)])
        order = self.random.choice([1, -1])
        subtracts = self.random.random() < 0.3

        def condition():
            operands = [self.load(0), self.constant(bound)][::order]
            return self.emit(comparison, *operands, result_type="%bool")

        def advance():
            opcode, amount = ("ISub", -step) if subtracts else ("IAdd", step)
            self.store(0, self.emit(opcode, self.load(0), self.constant(amount)))

        self.store(0, self.constant(start))
        self.loop(condition, lambda _: None, advance, at_top)
        self.lines.append(f"OpStore %sink {self.emit('Not', self.load(0))}")

    def leaf(self, variables=True):
        kind = self.random.randrange(5 if variables else 3)
        if kind < 2:
            return self.constant(self.number())
        return self.parameter() if kind == 2 else self.load(self.random.randrange(VARIABLES))

    def expression(self, depth=2):
        if self.random.randint(0, depth + 1) <= 1:
            return self.leaf()
        left = self.expression(depth - 1)
        kind = self.random.randrange(10)
        if kind < 5:
            opcode = self.random.choice(["IAdd", "IAdd", "ISub", "IMul"])
            return self.emit(opcode, left, self.expression(depth - 1))
        if kind == 5:
            name = self.random.choice(["SMin", "SMax", "UMin", "UMax"])
            return self.emit("ExtInst", "%glsl", name, left, self.leaf())
        if kind == 6:
            return self.emit("Select", self.comparison(), left, self.leaf())
        opcode = self.random.choice(
            ["UDiv", "UMod", "SDiv", "SRem", "BitwiseAnd", "BitwiseOr", "BitwiseXor"]
            + ["ShiftLeftLogical", "ShiftRightLogical", "ShiftRightArithmetic"]
        )
        return self.emit(opcode, left, self.constant(self.random.choice([1, 2, 3, 4, 7])))

    def comparison(self, left=None):
        operands = [left or self.expression(1), self.expression(1)]
        self.random.shuffle(operands)
        return self.emit(self.random.choice(COMPARISONS), *operands, result_type="%bool")

    def condition(self, first, may_branch=True):
        kind = self.random.randrange(12)
        if kind == 0:
            opcode = self.random.choice(["LogicalAnd", "LogicalOr"])
            return self.emit(opcode, first, self.comparison(), result_type="%bool")
        if kind > 1 or not may_branch:
            return first
        skipped, second, merge = self.block, self.label("second"), self.label("joined")
        needs_second = self.random.choice(
            [first, self.emit("LogicalNot", first, result_type="%bool")]
        )
        self.lines.append(f"OpSelectionMerge {merge} None")
        self.lines.append(f"OpBranchConditional {needs_second} {second} {merge}")
        self.start(second)
        value = self.comparison()
        self.jump(merge)
        return self.emit("Phi", first, skipped, value, second, result_type="%bool")

    def random_loop(self, depth):
        counter = depth if self.random.random() < 0.8 else self.random.randrange(VARIABLES)
        if self.random.random() < 0.9:
            self.store(counter, self.expression())
        size = self.random.choice([1, 1, 1, 2, 3, 4])
        rises = self.random.random() < 0.6
        at_top = self.random.random() < 0.7

        def condition():
            if self.random.random() < 0.2:
                return self.condition(self.comparison(self.load(counter)), at_top)
            way = "Less" if rises else "Greater"
            opcode = self.random.choice([c for c in COMPARISONS if way in c or "Not" in c])
            first = self.emit(opcode, self.load(counter), self.expression(), result_type="%bool")
            return self.condition(first, at_top)

        def advance():
            opcode = "IAdd" if rises else "ISub"
            if self.random.random() < 0.1:
                opcode = "ShiftLeftLogical" if rises else "ShiftRightLogical"
            is_symbolic = "Shift" not in opcode and self.random.random() < 0.15
            amount = self.leaf() if is_symbolic else self.constant(size)
            self.store(counter, self.emit(opcode, self.load(counter), amount))

        self.loop(condition, lambda exits: self.statements(depth + 1, exits), advance, at_top)

    def branch(self, depth, exits):
        then, otherwise, merge = map(self.label, ("then", "else", "joined"))
        condition = self.condition(self.comparison())
        self.lines.append(f"OpSelectionMerge {merge} None")
        self.lines.append(f"OpBranchConditional {condition} {then} {otherwise}")
        self.start(then)
        self.statements(depth + 1, exits)
        leaves = exits and self.random.random() < 0.5
        self.jump(self.random.choice(exits) if leaves else merge, otherwise)
        self.comparison()
        self.jump(merge)

    def statements(self, depth=0, exits=()):
        for _ in range(self.random.randint(0, 3) if depth else 4):
            kind = self.random.randrange(9)
            index = self.random.randrange(min(depth, VARIABLES - 1), VARIABLES)
            if kind < 3 - depth:
                self.random_loop(depth)
            elif kind == 3 and depth < 4:
                self.branch(depth, exits)
            elif kind == 4:
                self.store(index, self.emit("IAdd", self.load(index), self.expression(1)))
            elif kind == 5:
                self.store(index, self.expression())
            elif kind == 6 and self.width < 64:
                opcode = self.random.choice(["SConvert", "UConvert"])
                self.emit(opcode, self.expression(), result_type="%wide")
            else:
                self.comparison(self.load(self.random.randrange(min(depth + 1, VARIABLES))))
