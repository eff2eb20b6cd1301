"""Runs seeded random loops, and holds the facts against what happened."""

import ast
import collections
import functools
import math
import operator
import random
import re
import unittest

import loop_programs

from support import program, tools

MAX_STEPS = 3000


def signed(bits, width):
    return (bits + 2 ** (width - 1)) % 2**width - 2 ** (width - 1)


def operations(width):
    """What each opcode computes, before wrapping. The signed ones are named with an S."""
    plain = {
        "IAdd": operator.add,
        "ISub": operator.sub,
        "IMul": operator.mul,
        "IEqual": operator.eq,
        "INotEqual": operator.ne,
        "Not": operator.invert,
        "BitwiseAnd": operator.and_,
        "BitwiseOr": operator.or_,
        "BitwiseXor": operator.xor,
        "LogicalAnd": operator.and_,
        "LogicalOr": operator.or_,
        "LogicalNot": operator.not_,
        "ShiftLeftLogical": operator.lshift,
        "ShiftRightLogical": operator.rshift,
        "ShiftRightArithmetic": lambda a, b: signed(a, width) >> b,
        "Select": lambda choice, a, b: a if choice else b,
        "UMod": operator.mod,
        "SRem": lambda a, b: int(math.fmod(signed(a, width), b)),
    }
    for name, compute in {
        "LessThan": operator.lt,
        "LessThanEqual": operator.le,
        "GreaterThan": operator.gt,
        "GreaterThanEqual": operator.ge,
        "Min": min,
        "Max": max,
        "Div": lambda a, b: abs(a) // b * (-1 if a < 0 else 1),
        "Convert": lambda a: a,
    }.items():
        plain[f"U{name}"] = compute
        plain[f"S{name}"] = lambda *bits, f=compute: f(*(signed(b, width) for b in bits))
    return plain


@functools.cache
def parse_formula(text):
    text = re.sub(r"\}<(%\w+)>", r"], '\1')", text.replace(",+,", ",")).replace("{", "rec([")
    return ast.parse(re.sub(r"(?<!')(%\w+)", r"'\1'", text), mode="eval").body


class Run:
    """One call of one function. Facts that assume something count only if `as_assumed`."""

    def __init__(self, machine, function, arguments, as_assumed=True):
        self.as_assumed = as_assumed
        self.machine = machine
        self.test = machine.test
        self.width = machine.width
        self.facts = machine.facts["functions"][function]
        self.loops = self.facts.get("loops", {})
        parameters, self.blocks = machine.functions[function]
        self.values = machine.constants | dict(zip(parameters, arguments, strict=True))
        self.rounds = {}
        self.bodies = collections.Counter()
        self.ended = {}
        self.last_values = collections.defaultdict(dict)
        self.open = []

    def evaluate(self, node):
        """A formula of the program's. KeyError if it names an id that has not run yet."""
        if isinstance(node, ast.Constant):
            return self.values[node.value] if isinstance(node.value, str) else node.value
        if isinstance(node, ast.UnaryOp):
            return -self.evaluate(node.operand)
        if isinstance(node, ast.BinOp):
            name = {ast.Add: "IAdd", ast.Sub: "ISub", ast.Mult: "IMul"}.get(type(node.op))
            if name:
                return self.machine.operations[name](*map(self.evaluate, (node.left, node.right)))
            return self.call(
                "UDiv" if isinstance(node.op, ast.Div) else "UMod", node.left, node.right
            )
        if node.func.id == "rec":
            rounds = self.rounds[node.args[1].value]
            parts = enumerate(node.args[0].elts)
            return sum(self.evaluate(part) * math.comb(rounds, order) for order, part in parts)
        if node.func.id == "ceil":
            parts = node.args[0].left, node.args[0].right
            return self.call("UDiv", *parts) + (self.call("UMod", *parts) != 0)
        names = {"sext": "SConvert", "zext": "UConvert", "min": "SMin", "max": "SMax"}
        return self.call((names | {"umin": "UMin", "umax": "UMax"})[node.func.id], *node.args)

    def call(self, name, *nodes):
        return self.machine.operations[name](*(self.evaluate(n) % 2**self.width for n in nodes))

    def check_formula(self, kind, text, holds):
        try:
            value = self.evaluate(parse_formula(text))
        except KeyError:
            return
        self.machine.checked[kind] += 1
        self.test.assertTrue(holds(value), f"{text} gave {value} with {self.values}")

    def applies(self, fact):
        return self.as_assumed or not fact.get("assumes")

    def numbers_of(self, header):
        return self.loops[header] if self.applies(self.loops[header]) else {}

    def check_result(self, result, modulus):
        facts, value = self.machine.facts["ids"][result], self.values[result]
        if "value" in facts and self.applies(facts["value"]):
            self.test.assertEqual(int(facts["value"]["bits"][0], 16), value, result)
        text = facts.get("evolution", {}).get("text", "?")
        if "?" not in text:
            self.check_formula("evolutions", text, lambda found: found % modulus == value)
        if result in self.machine.hints and "evolution" in facts:
            self.check_hint(result, facts["evolution"]["loop"], modulus)

    def check_hint(self, result, header, modulus):
        is_partial, listed, last = self.machine.hints[result]
        value, rounds = self.values[result], self.rounds[header]

        def matches(found):
            return found % modulus == value

        if last is None and all(re.fullmatch(r"-?\d+", item) for item in listed):
            self.test.assertTrue(any(matches(int(item)) for item in listed), result)
        if not is_partial and rounds < len(listed):
            self.check_formula("hints", listed[rounds], matches)
        if not is_partial and last and (rounds or "%" not in last):
            self.last_values[header][result] = rounds, last, matches

    def check_count(self, header):
        for rounds, last, matches in self.last_values.pop(header, {}).values():
            # An inner loop may skip its body in the last round.
            if rounds >= self.rounds[header] - 1 and header not in self.machine.outer_loops:
                self.check_formula("last values", last, matches)
        loop, bodies = self.numbers_of(header), self.bodies[header]
        self.ended[header] = self.rounds[header]
        self.test.assertEqual(
            loop.get("backedgeCount", self.rounds[header]), self.rounds[header], header
        )
        text = "" if loop.get("assumes") else loop.get("tripCountText", "")
        self.test.assertNotEqual(text, "never ends", header)
        if text == "never ends if it repeats":
            self.test.assertEqual(self.rounds[header], 0, header)
        elif text and "overflow" not in text:
            formula = text.removeprefix("at most ")
            compare = operator.eq if formula == text else operator.ge
            modulus = 2**self.width if "%" in text or "{" in text else 2**65
            self.check_formula("counts", formula, lambda found: compare(found % modulus, bodies))

    def enter(self, block):
        self.test.assertTrue(
            self.facts["blocks"][block]["executable"] or not self.as_assumed, block
        )
        while self.open and block not in self.loops[self.open[-1]]["blocks"]:
            self.check_count(self.open.pop())
        if self.open and block == self.open[-1]:
            self.rounds[block] += 1
            most = self.numbers_of(block).get("maxBackedgeCount", math.inf)
            self.test.assertLessEqual(self.rounds[block], most, block)
        elif block in self.loops:
            self.open.append(block)
            self.rounds[block] = self.bodies[block] = 0
            for inside in self.loops[block]["blocks"]:
                for result, *_ in self.blocks[inside]:
                    self.values.pop(result, None)
        elif block.startswith("%body"):
            self.bodies[f"%header{int(block[5:]) - 2}"] += 1

    def execute(self):
        values = self.values
        block, previous = next(iter(self.blocks)), None
        steps = 0
        while block and steps < MAX_STEPS:
            instructions = self.blocks[block]
            steps += len(instructions)
            phis = {
                result: values[words[words.index(previous) - 1]]
                for result, opcode, _, words in instructions
                if opcode == "Phi"
            }
            self.enter(block)
            values.update(phis)
            previous, block = block, None
            for result, opcode, modulus, words in instructions:
                if opcode == "Store":
                    values[words[0]] = values[words[1]]
                elif opcode == "Load":
                    values[result] = values[words[0]]
                elif opcode == "Branch":
                    block = words[0]
                elif opcode == "BranchConditional":
                    block = words[1 if values[words[0]] else 2]
                elif opcode != "Phi":
                    compute = self.machine.operations[opcode]
                    values[result] = compute(*(values[word] for word in words)) % modulus
                if result:
                    self.check_result(result, modulus)
        return self


def sequence_hints(text):
    """For each id: whether it says "some of", the first values, and what follows "…"."""
    pattern = r"(%\w+) = Op(?!Label).*?; (some of )?([^=≈;\n]+)$"
    for result, some, values in re.findall(
        pattern, program.output("explain", "-", stdin=text), re.M
    ):
        if "(" not in values and "@" not in values:
            listed, dots, last = values.partition(", …")
            yield result, (bool(some), listed.split(", "), last.strip() if dots else None)


class Machine:
    """A module of loop_programs, with its facts."""

    def __init__(self, test, text, width, checked):
        self.test, self.width, self.checked = test, width, checked
        self.facts = program.facts(text)
        self.operations = operations(width)
        self.constants, self.functions = {}, {}
        self.hints = dict(sequence_hints(text))
        self.outer_loops = {
            header
            for function in self.facts["functions"].values()
            for header, loop in function.get("loops", {}).items()
            if any(function["blocks"][block]["loop"] != header for block in loop["blocks"])
        }
        moduli = {}
        for line in re.sub(";.*", "", text).splitlines():
            result, _, rest = line.rpartition("=") if " = " in line else ("", "", line)
            result, (opcode, *words) = result.strip(), rest.split() or [""]
            opcode = opcode.removeprefix("Op")
            if opcode in ("TypeInt", "TypeBool"):
                moduli[result] = 2 ** int(words[0]) if words else 2
            elif opcode in ("Constant", "Undef"):
                self.constants[result] = int(words[-1]) if opcode == "Constant" else 0
            elif opcode == "Function":
                parameters, blocks = self.functions[result] = [], {}
            elif opcode == "FunctionParameter":
                parameters.append(result)
            elif opcode == "Label":
                block = blocks[result] = []
            elif opcode == "ExtInst":
                block.append((result, words[2], moduli[words[0]], words[3:]))
            elif opcode in ("Store", "Branch", "BranchConditional"):
                block.append((None, opcode, None, words))
            elif opcode in ("Load", "Phi") or opcode in self.operations:
                block.append((result, opcode, moduli[words[0]], words[1:]))


def both_forms(module):
    """With the locals in variables, and in phis."""
    text = module.text()
    yield "variables", text
    binary = tools.optimize(tools.assemble(text), "--ssa-rewrite")
    yield "phis", tools.disassemble(binary)


def random_module(seed, functions):
    module = loop_programs.Module(random.Random(seed), 8)
    for _ in range(functions):
        module.add_function(module.statements)
    return module


def random_arguments(module):
    return [module.number() % 2**module.width for _ in range(loop_programs.PARAMETERS)]


class Loops(unittest.TestCase):
    def test_loops_of_constants_get_their_count_and_their_final_value(self):
        for width in (8, 16, 32, 64):
            module = loop_programs.Module(random.Random(width), width)
            for comparison in loop_programs.COMPARISONS * 4 * program.SCALE:
                for at_top in (True, False):
                    module.add_function(functools.partial(module.counted_loop, comparison, at_top))
            for form, text in both_forms(module):
                machine = Machine(self, text, width, collections.Counter())
                for function in machine.functions:
                    with self.subTest(width=width, form=form, function=function):
                        self.check_counted(Run(machine, function, (0, 0, 0)).execute())

    def check_counted(self, run):
        ((header, loop),) = run.loops.items()
        if header in run.ended:
            self.assertEqual(loop.get("backedgeCount"), run.ended[header])
            ((final, *_),) = (i for i in list(run.blocks.values())[-1] if i[1] == "Not")
            self.assertIn("value", run.machine.facts["ids"][final])
        elif run.rounds[header] >= 2**run.width:
            self.assertEqual(loop.get("tripCountText"), "never ends")
        elif loop["tripCountText"] != "never ends":
            self.assertGreaterEqual(int(loop["tripCountText"]), run.rounds[header])

    def test_facts_hold_in_random_programs(self):
        checked = collections.Counter()
        for seed in range(program.SCALE):
            module = random_module(seed, 120)
            for form, text in both_forms(module):
                machine = Machine(self, text, 8, checked)
                for function in machine.functions:
                    with self.subTest(seed=seed, form=form, function=function):
                        for _ in range(4):
                            Run(machine, function, random_arguments(module)).execute()
        self.assertGreater(min(checked["counts"], checked["hints"], checked["last values"]), 300)
        self.assertGreater(checked["evolutions"], 10000)

    def test_facts_that_rest_on_an_assumed_parameter_say_so(self):
        for seed in range(program.SCALE):
            module = random_module(f"assumed {seed}", 100)
            pins = random_arguments(module)[:2]
            text = re.sub(
                r"_p([01]) = OpFunctionParameter.*",
                lambda match, pins=pins: f"{match[0]} ; @assume {pins[int(match[1])]}",
                module.text(),
            )
            machine = Machine(self, text, 8, collections.Counter())
            for function in machine.functions:
                with self.subTest(seed=seed, function=function):
                    arguments = random_arguments(module)
                    Run(machine, function, pins + arguments[2:]).execute()
                    Run(machine, function, arguments, as_assumed=False).execute()
            functions = machine.facts["functions"].values()
            loops = [loop for facts in functions for loop in facts.get("loops", {}).values()]
            self.assertGreater(sum("pinned" in loop.get("assumes", ()) for loop in loops), 10)
