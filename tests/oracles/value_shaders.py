"""Random GLSL with locals, branches, loops and calls. All results are defined and all loops end."""

INPUTS = 3
HEADER = f"""\
#version 450
layout(binding = 0) buffer Data {{ uint inputs[{INPUTS}]; uint used; uvec2 events[]; }} data;
layout(constant_id = 0) const uint setting = 3u;
struct Record {{ uint first; uvec2 pair; uint list[2]; }};
uint fixed_global = 5u;
uint changing_global = 1u;
void trace(const in uint id, const in uint value) {{ data.events[data.used++] = uvec2(id, value); }}
uint bump(inout uint target, uint amount) {{ target += amount; return ++changing_global; }}
void main() {{
    uint a = data.inputs[0], b = data.inputs[1], c = data.inputs[2], d = 0u, e = 7u;
    uint list[4] = uint[](1u, a, 3u, 4u);
    uvec2 v = uvec2(b, 2u);
    Record record = Record(6u, v, uint[](0u, c)), other = record;
"""
VARIABLES = ["a", "b", "c", "d", "e"]
PARTS = ["v.x", "v.y", "list[0]", "list[1]", "list[3]", "record.first", "record.pair.y"]
PARTS += ["record.list[1]", "other.first", "other.pair.y", "changing_global"]
CONSTANTS = ["0u", "1u", "2u", "3u", "8u", "255u", "0x80000000u", "0xFFFFFFFFu"]
OPERATIONS = [f"({{0}} {sign} {{1}})" for sign in "++-*&|^"]
OPERATIONS += ["({0} << ({1} & 31u))", "({0} >> ({1} & 31u))", "({0} / ({1} | 1u))"]
OPERATIONS += ["({0} % ({1} | 2u))", "min({0}, {1})", "uint(max(int({0}), int({1})))", "(~{0})"]


class Writer:
    def __init__(self, chance):
        self.chance = chance
        self.counters = []  # of the loops around the statement in hand
        self.seen = []  # expressions to repeat

    def place(self):
        roll = self.chance.random()
        if roll < 0.08:
            index = self.chance.choice(VARIABLES + self.counters)
            return self.chance.choice(
                [f"list[{index} & 3u]", f"v[{index} & 1u]", f"record.list[{index} & 1u]"]
            )
        return self.chance.choice(VARIABLES if roll < 0.6 else PARTS)

    def expression(self, depth=2):
        roll = self.chance.random()
        if not depth or roll < 0.3:
            others = [*CONSTANTS, *self.counters * 3, "setting", "fixed_global", "data.inputs[0]"]
            return self.place() if self.chance.random() < 0.6 else self.chance.choice(others)
        if roll < 0.45 and self.seen:
            return self.chance.choice(self.seen)
        operands = self.expression(depth - 1), self.expression(depth - 1)
        if roll < 0.52:
            return f"({self.condition(0)} ? {operands[0]} : {operands[1]})"
        text = self.chance.choice(OPERATIONS).format(*operands)
        if "counter" not in text:
            self.seen.append(text)
        return text

    def condition(self, depth=1):
        if depth and self.chance.random() < 0.25:
            return f"({self.condition(0)} {self.chance.choice(['&&', '||'])} {self.condition(0)})"
        relation = self.chance.choice(["<", "<=", ">", "==", "!="])
        return f"({self.expression(depth)} {relation} {self.expression(0)})"

    def block(self, depth, most=2):
        return " ".join(self.statement(depth) for _ in range(self.chance.randint(1, most)))

    def loop(self, depth):
        counter = f"counter{len(self.counters)}"
        bound = self.chance.choice(["0u", "1u", "3u", "setting", f"({self.place()} & 3u)"])
        self.counters.append(counter)
        body = self.block(depth - 1, 3)
        self.counters.pop()
        if self.chance.random() < 0.7:
            return f"for (uint {counter} = 0u; {counter} < {bound}; {counter}++) {{ {body} }}"
        return f"{{ uint {counter} = 0u; do {{ {body} }} while (++{counter} < {bound}); }}"

    def statement(self, depth):
        roll = self.chance.random() * (1 if depth else 0.6)
        if roll < 0.38:
            return (
                f"{self.place()} {self.chance.choice(['=', '=', '+=', '^='])} {self.expression()};"
            )
        if roll < 0.46:
            whole = [
                "v = v.yx;",
                "other = record;",
                "record = other;",
                "record.pair = v;",
                "v += 1u;",
            ]
            return self.chance.choice([*whole, "data.inputs[0] = e;", "d = uaddCarry(a, e, b);"])
        if roll < 0.52:
            return f"d = bump({self.place()}, {self.expression(1)});"
        if roll < 0.6:
            exits = ["break", "continue"] * 3 * bool(self.counters) + ["return", "e++", "d = 1u"]
            return f"if {self.condition()} {self.chance.choice(exits)};"
        if roll < 0.78:
            otherwise = f" else {{ {self.block(depth - 1)} }}" * self.chance.getrandbits(1)
            return f"if {self.condition()} {{ {self.block(depth - 1)} }}{otherwise}"
        if roll < 0.85:
            a, b, c = (self.block(depth - 1, 1) for _ in range(3))
            cases = f"case 0u: {a} case 1u: {b} break; default: {c}"
            return f"switch ({self.expression(1)} & 3u) {{ {cases} }}"
        return self.loop(depth)


def random_shader(chance, statements):
    writer = Writer(chance)
    body = [writer.statement(2) for _ in range(statements)]
    body.append(f"a = {' ^ '.join(VARIABLES + PARTS)};")
    return HEADER + "".join(f"    {line}\n" for line in body) + "}\n"
