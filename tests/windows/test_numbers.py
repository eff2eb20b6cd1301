"""Floats are read, folded and written exactly, whatever the C library of Windows would do."""

import math
import random
import struct
import unittest
from fractions import Fraction

from support import program, tools

HEAD = """OpCapability Addresses
OpCapability Kernel
OpCapability Linkage
OpCapability Float64
%std = OpExtInstImport "OpenCL.std"
OpMemoryModel Physical64 OpenCL
%void = OpTypeVoid
%fn = OpTypeFunction %void
%float = OpTypeFloat 32
%double = OpTypeFloat 64
"""


def folded(calls):
    """The doubles that OpenCL.std's functions give, for pairs of a name and arguments."""
    constants, body = "", ""
    for i, (name, arguments) in enumerate(calls):
        ids = [f"%c{i}_{k}" for k in range(len(arguments))]
        for id, value in zip(ids, arguments, strict=True):
            constants += f"{id} = OpConstant %double {value.hex()}\n"
        body += f"%r{i} = OpExtInst %double %std {name} {' '.join(ids)}\n"
    start = "%f = OpFunction %void None %fn\n%entry = OpLabel\n"
    ids = program.facts(f"{HEAD}{constants}{start}{body}OpReturn\nOpFunctionEnd\n")["ids"]
    return [float(ids[f"%r{i}"]["value"]["text"]) for i in range(len(calls))]


class Numbers(unittest.TestCase):
    def setUp(self):
        self.random = random.Random(1)

    def test_decimals_are_read_as_the_assembler_reads_them(self):
        text = HEAD
        for i in range(2000):
            kind, form, fraction, top = self.random.choice(
                [("float", "<If", 23, 254), ("double", "<Qd", 52, 2046)]
            )
            bits = self.random.randrange(1, top << fraction)
            low, high = (
                Fraction(struct.unpack(form[::2], struct.pack(form[:2], each))[0])
                for each in (bits, bits + 1)
            )
            # At a tie, or a hair to one side of it.
            digits = str(int((low + high) / 2 * 10**1100) + self.random.choice([-1, 0, 1]))
            digits, exponent = digits[: self.random.choice([9, 17, 40, 2000])], len(digits) - 1100
            text += f"%c{i} = OpConstant %{kind} 0.{digits}e{exponent}\n"
        expected = tools.assemble(text)
        ours = program.output("assemble", "-", "-o", "-", stdin=text, binary=True)
        self.assertTrue(ours[20:] == expected[20:])

    def test_doubles_are_written_as_their_shortest_decimals(self):
        values = [
            math.ldexp(self.random.random(), self.random.randint(-1000, 1000)) for _ in range(500)
        ]
        self.assertEqual(folded([("fabs", [value]) for value in values]), values)

    def test_a_fused_product_is_rounded_once(self):
        cases = []
        for _ in range(1000):
            a, b = self.random.uniform(-2, 2), self.random.uniform(-2, 2)
            cases += [(a, b, self.random.choice([-a * b, self.random.random()]))]
        # Ties that an addend far below the last bit must break.
        cases += [(1 + 2.0**-26, 1 + 2.0**-27, tiny) for tiny in (2.0**-200, -(2.0**-200), 0.0)]
        expected = [float(Fraction(a) * Fraction(b) + Fraction(c)) for a, b, c in cases]
        self.assertEqual(folded([("fma", case) for case in cases]), expected)

    def test_a_square_root_is_rounded_once(self):
        values = [1 + (2 * k + 1) * 2.0**-52 for k in range(50)]
        self.assertEqual(folded([("sqrt", [x]) for x in values]), [*map(math.sqrt, values)])
