"""Random GLSL with helpers, parameters of every kind, and globals. All results are defined."""

import re

from value_shaders import CONSTANTS, INPUTS, OPERATIONS

INVOCATIONS = 4
# One invocation reports, which the last input chooses.
HEADER = f"""\
#version 450
layout(local_size_x = {INVOCATIONS}) in;
layout(binding = 0) buffer Data {{ uint inputs[{INPUTS}]; uint used; uvec2 events[]; }} data;
layout(constant_id = 0) const uint setting = 3u;
struct Pair {{ uint low; uvec2 high; }};
uint first = 1u, second = 6u, table[3] = uint[](2u, 4u, 8u);
Pair pair = Pair(3u, uvec2(5u, 7u));
void trace(const in uint id, const in uint value) {{
    if (gl_LocalInvocationIndex == data.inputs[{INPUTS - 1}] % {INVOCATIONS}u)
        data.events[data.used++] = uvec2(id, value);
}}
"""
GLOBALS = ["first", "second", "table[1]", "pair.low", "pair.high.y"]
LOCALS = ["a", "b", "c", "v.x", "v.y"]
KINDS = ["uint", "uint", "const in uint", "inout uint", "inout uint", "out uint"]


class Writer:
    def __init__(self, chance, sources):
        self.chance = chance
        self.sources = sources  # what may be read beside the variables
        self.helpers = []  # the kinds of each one's parameters
        self.places, self.values, self.loops, self.leave = [], [], 0, ""

    def place(self):
        if self.chance.random() < 0.08:
            return f"table[{self.chance.choice(self.places + self.values)} % 3u]"
        return self.chance.choice(self.places)

    def expression(self, depth=2):
        if depth and self.chance.random() < 0.65:
            operands = self.expression(depth - 1), self.expression(depth - 1)
            return self.chance.choice(OPERATIONS).format(*operands)
        if self.chance.random() < 0.55:
            return self.place()
        return self.chance.choice(CONSTANTS + self.values * 3 + self.sources)

    def condition(self):
        if self.chance.random() < 0.4:
            sign = self.chance.choice(["==", "!=", "<"])
            tested = self.chance.choice(self.places + self.values)
            return f"({tested} {sign} {self.chance.randrange(4)}u)"
        return (
            f"({self.expression(1)} {self.chance.choice(['<', '>=', '!='])} {self.expression(1)})"
        )

    def call(self, helper=None):
        helper = self.chance.randrange(len(self.helpers)) if helper is None else helper
        arguments = [
            self.chance.choice(self.places) if "out" in kind else self.expression(1)
            for kind in self.helpers[helper]
        ]
        call = f"helper{helper}({', '.join(arguments)})"
        targets = self.chance.choices(LOCALS, k=self.chance.choice([1, 1, 2]))
        return " ".join(f"{target} ^= {call};" for target in targets)

    def loop(self, depth):
        counter = f"counter{self.loops}"
        bound = self.chance.choice(["2u", "3u", "setting", f"({self.place()} & 3u)"])
        self.loops += 1
        self.values.append(counter)
        body = self.block(depth - 1)
        self.values.pop()
        self.loops -= 1
        if self.chance.random() < 0.7:
            return f"for (uint {counter} = 0u; {counter} < {bound}; {counter}++) {{ {body} }}"
        return f"{{ uint {counter} = 0u; do {{ {body} }} while (++{counter} < {bound}); }}"

    def block(self, depth):
        return " ".join(self.statement(depth) for _ in range(self.chance.randint(1, 2)))

    def statement(self, depth):
        roll = self.chance.random() * (1 if depth else 0.65)
        if roll < 0.2 and self.helpers:
            return self.call()
        if roll < 0.5:
            return f"{self.place()} {self.chance.choice(['=', '+=', '^='])} {self.expression()};"
        if roll < 0.57:
            return f"v = v.yx + {self.expression(0)};"
        if roll < 0.65:
            exits = ["break", "continue"] * self.loops + [self.leave]
            return f"if {self.condition()} {self.chance.choice(exits)};"
        if roll < 0.8:
            otherwise = f" else {{ {self.block(depth - 1)} }}" * self.chance.getrandbits(1)
            return f"if {self.condition()} {{ {self.block(depth - 1)} }}{otherwise}"
        if roll < 0.86:
            a, b, c = (self.statement(0) for _ in range(3))
            cases = f"case 0u: {a} case 1u: {b} break; case 3u: {c} break;"
            return f"switch ({self.place()} & 3u) {{ {cases} }}"
        return self.loop(depth)

    def helper(self):
        is_pure = self.chance.random() < 0.3
        kinds = self.chance.choices(KINDS[:3] if is_pure else KINDS, k=self.chance.randint(0, 3))
        named = [(kind, f"p{at}") for at, kind in enumerate(kinds)]
        self.places = LOCALS + GLOBALS * (not is_pure)
        self.places += [name for kind, name in named if "const" not in kind] * 2
        self.values = [name for kind, name in named if "const" in kind]
        self.leave = "return a + b"
        lines = [f"{name} = 9u;" for kind, name in named if kind.startswith("out")]
        start = named[0][1] if named else "4u"
        lines.append(f"uint a = {start}, b = 2u, c = 0u; uvec2 v = uvec2(a, 1u);")
        lines += [self.statement(2) for _ in range(self.chance.randint(1, 3))]
        head = f"uint helper{len(self.helpers)}({', '.join(map(' '.join, named))})"
        self.helpers.append(kinds)
        return f"{head} {{\n{lines_of(lines)}    return {self.expression()};\n}}\n"


def lines_of(statements):
    return "".join(f"    {statement}\n" for statement in statements)


def random_shader(chance, has_inputs):
    """Its variable `result` ends as a digest of all the others."""
    writer = Writer(chance, ["setting"] + ["gl_LocalInvocationID.x"] * has_inputs)
    helpers = "".join(writer.helper() for _ in range(3))
    writer.places, writer.values, writer.leave = LOCALS + GLOBALS, [], "b++"
    a, b, c = (f"data.inputs[{at}]" if has_inputs else f"{at + 2}u" for at in range(INPUTS))
    lines = [f"uint a = {a}, b = {b}, c = {c}; uvec2 v = uvec2(1u, 2u);"]
    lines += [writer.statement(2), writer.call(2), writer.statement(2), writer.call(1)]
    lines.append(f"uint result = {' + 31u * '.join(LOCALS + GLOBALS)};")
    return f"{HEADER}{helpers}void main() {{\n{lines_of(lines)}}}\n"


def with_aliases(chance, text):
    """Has some calls pass one variable twice, which glslang never does."""
    pointers = re.findall(r"(%\w+) = OpFunctionParameter %_ptr", text)
    stored = set(re.findall(r"OpStore (%param\w*) ", text))

    def alias(call):
        words = call[0].split()
        places = [at for at, word in enumerate(words) if word in stored]
        if len(places) > 1 and chance.random() < 0.6:
            words[places[1]] = words[places[0]]
        return " ".join(words)

    text = re.sub(r"OpFunctionCall .*", alias, text)
    decorations = "".join(f"OpDecorate {pointer} Aliased\n" for pointer in pointers)
    return text.replace("OpDecorate ", f"{decorations}OpDecorate ", 1)
