"""Straight-line compute shaders whose inputs and results lie in a buffer, 64 bits to a scalar."""

import copy
import re
import struct

import value_types as types

PREAMBLE = """\
OpCapability Shader
OpCapability Int8
OpCapability Int16
OpCapability Int64
OpCapability Float16
OpCapability Float64
OpCapability DotProduct
OpCapability DotProductInputAll
OpCapability DotProductInput4x8Bit
OpCapability DotProductInput4x8BitPacked
OpCapability SignedZeroInfNanPreserve
%glsl = OpExtInstImport "GLSL.std.450"
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %buffer
OpExecutionMode %main LocalSize 1 1 1
OpExecutionMode %main SignedZeroInfNanPreserve 16
OpExecutionMode %main SignedZeroInfNanPreserve 32
OpExecutionMode %main SignedZeroInfNanPreserve 64
OpDecorate %slots ArrayStride 8
OpDecorate %block Block
OpMemberDecorate %block 0 Offset 0
OpDecorate %buffer DescriptorSet 0
OpDecorate %buffer Binding 0"""
BUFFER = """\
%void = OpTypeVoid
%fn = OpTypeFunction %void
%slots = OpTypeRuntimeArray %u64
%block = OpTypeStruct %slots
%block_pointer = OpTypePointer StorageBuffer %block
%slot_pointer = OpTypePointer StorageBuffer %u64
%buffer = OpVariable %block_pointer StorageBuffer
%main = OpFunction %void None %fn
%entry = OpLabel"""


class Program:
    def __init__(self, is_chain=False):
        self.is_chain = is_chain  # instructions take each other's results
        self.globals = {}  # declarations by id, in order
        self.body = []
        self.type_of = {}
        self.inputs = []  # the id of each scalar that is read, by slot
        self.results = {}  # the form and the operands of each instruction under test
        self.first_slot = {}
        self.slot_count = 0

    def _type(self, name):
        for member in types.members(name):
            self._type(member)
        self.globals.setdefault(f"%{name}", types.declaration(name))
        return f"%{name}"

    def _emit(self, name, opcode, *operands):
        result = f"%v{len(self.body)}"
        self.body.append(f"{result} = {opcode} {self._type(name)} {' '.join(map(str, operands))}")
        self.type_of[result] = name
        return result

    def constant(self, name, bits):
        """`bits` has one number for each scalar."""
        result = f"%{name}_{'_'.join(map(hex, bits))}"
        if parts := types.members(name):
            size = len(bits) // len(parts)
            ids = [self.constant(p, bits[at * size :][:size]) for at, p in enumerate(parts)]
            text = f"OpConstantComposite {self._type(name)} {' '.join(ids)}"
        elif name == "b":
            text = f"OpConstant{bool(bits[0])} {self._type(name)}"
        else:
            text = f"OpConstant {self._type(name)} {types.literal(name, bits[0])}"
        self.globals.setdefault(result, text)
        self.type_of[result] = name
        return result

    def _next_slot(self):
        self._type("u64")
        indices = self.constant("u32", [0]), self.constant("u32", [self.slot_count])
        self.body.append(
            f"%s{self.slot_count} = OpAccessChain %slot_pointer %buffer {' '.join(indices)}"
        )
        self.slot_count += 1
        return f"%s{self.slot_count - 1}"

    def input(self, name):
        """Inputs take the first slots."""
        if parts := types.members(name):
            return self._emit(name, "OpCompositeConstruct", *map(self.input, parts))
        value = self._emit("u64", "OpLoad", self._next_slot())
        if name == "b":
            value = self._emit("b", "OpINotEqual", value, self.constant("u64", [0]))
        elif types.width(name) < 64:
            value = self._emit(f"u{name[1:]}", "OpUConvert", value)
        if name[0] in "if":
            value = self._emit(name, "OpBitcast", value)
        self.inputs.append(value)
        return value

    def apply(self, form, operands):
        words = (
            [form.name]
            if form.name.startswith("Op") and form.name[2].isupper()
            else ["OpExtInst", "%glsl", form.name]
        )
        result = self._emit(form.result, *words, *operands, form.literals)
        self.results[result] = (form, operands)
        return result

    def _avoid_trap(self, result):
        """Divides by 1 where the lowest integer would be divided by -1, which ends lavapipe."""
        form, (dividend, divisor) = self.results[result]
        lanes = types.scalars(form.result)
        size = types.width(lanes[0][0])
        numbers = (2 ** (size - 1), 2**size - 1, 1)
        lowest, minus_one, one = (self.constant(form.result, [n] * len(lanes)) for n in numbers)
        name, truth = f"%{form.result}", self._type(re.sub(r"^.\d+", "b", form.result))
        at = next(at for at, line in enumerate(self.body) if line.startswith(f"{result} "))
        self.body[at] = f"""\
{result}_lowest = OpIEqual {truth} {dividend} {lowest}
{result}_minus = OpIEqual {truth} {divisor} {minus_one}
{result}_traps = OpLogicalAnd {truth} {result}_lowest {result}_minus
{result}_divisor = OpSelect {name} {result}_traps {one} {divisor}
{result} = {form.name} {name} {dividend} {result}_divisor"""

    def for_device(self):
        """A copy that writes each result to the buffer."""
        reporter = copy.deepcopy(self)
        for result, (form, _) in self.results.items():
            if form.name in ("OpSDiv", "OpSRem", "OpSMod"):
                reporter._avoid_trap(result)
            reporter._write(result)
        return reporter

    def _write(self, value):
        self.first_slot[value] = self.slot_count
        for name, path in types.scalars(self.type_of[value]):
            bits = self._emit(name, "OpCompositeExtract", value, *path) if path else value
            if name == "b":
                choices = (self.constant("u64", [truth]) for truth in (1, 0))
                bits = self._emit("u64", "OpSelect", bits, *choices)
            elif name[0] != "u":
                bits = self._emit(f"u{name[1:]}", "OpBitcast", bits)
            if self.type_of[bits] != "u64":
                bits = self._emit("u64", "OpUConvert", bits)
            self.body.append(f"OpStore {self._next_slot()} {bits}")

    def text(self):
        # Each instruction is judged on its own, so the driver may not merge it with others.
        exact = [f"OpDecorate {result} NoContraction" for result in self.results]
        declared = [f"{name} = {text}" for name, text in self.globals.items()]
        return "\n".join(
            [PREAMBLE, *exact, *declared, BUFFER, *self.body, "OpReturn", "OpFunctionEnd\n"]
        )

    def with_constants(self, bits):
        """A copy in which each input is a constant."""
        filled, lines = copy.copy(self), {}
        filled.globals = dict(self.globals)
        for value, number in zip(self.inputs, bits, strict=True):
            name = self.type_of[value]
            lines[value] = f"{value} = OpCopyObject %{name} {filled.constant(name, [number])}"
        filled.body = [lines.get(line.partition(" ")[0], line) for line in self.body]
        return filled

    def pins(self, bits):
        """The options that assume each input."""
        pairs = zip(self.inputs, bits, strict=True)
        return [
            w for n, b in pairs for w in ("--assume", f"{n}={types.literal(self.type_of[n], b)}")
        ]

    def buffer(self, bits):
        return struct.pack(f"={len(bits)}Q", *bits).ljust(8 * self.slot_count, b"\0")

    def read(self, buffer, value):
        count = len(types.scalars(self.type_of[value]))
        return list(struct.unpack_from(f"={count}Q", buffer, 8 * self.first_slot[value]))
