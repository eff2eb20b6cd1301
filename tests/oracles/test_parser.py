"""The parser against SPIRV-Tools' assembler, word for word, through reassemble.c."""

import random
import subprocess
import tempfile
import unittest
from pathlib import Path

from support import corpus, program

DECLARATIONS = """\
%glsl = OpExtInstImport "GLSL.std.450"
%cl = OpExtInstImport "OpenCL.std"
%own = OpExtInstImport "NonSemantic.Own"
%printf = OpExtInstImport "NonSemantic.DebugPrintf"
%debug = OpExtInstImport "NonSemantic.Shader.DebugInfo.100"
%bool = OpTypeBool
%i8 = OpTypeInt 8 1
%u8 = OpTypeInt 8 0
%i17 = OpTypeInt 17 1
%i32 = OpTypeInt 32 1
%u32 = OpTypeInt 32 0
%i64 = OpTypeInt 64 1
%u64 = OpTypeInt 64 0
%i128 = OpTypeInt 128 1
%f16 = OpTypeFloat 16
%f32 = OpTypeFloat 32
%f64 = OpTypeFloat 64
%byte = OpUndef %i8
%long = OpUndef %u64
%real = OpUndef %f32
"""


def constants(**spellings):
    return [
        f"%c = OpConstant %{t} {word}" for t, words in spellings.items() for word in words.split()
    ]


ACCEPTED = [
    "OpNop OpNop",
    "%a\n=\n; why\nOpUndef ; not\n%bool",
    "OpNop;comment",
    "OpNop ; a lone CR does not end this\r%a = OpWrong\nOpNop",
    "OpNop\r\nOpNop\r\n",
    "%9lives = OpUndef %bool %_ = OpUndef %010",
    "%s = OpTypeStruct %bool\n%half_typed",
    'OpName %a ""',
    'OpName %a "four"',
    'OpName %a "a;b %c = OpNop"',
    'OpName %a "two\r\nlines"',
    r'OpName %a "\n \" \\"',
    'OpName %a "a""b"',
    'OpName %a "é€😀"',
    'OpSource GLSL 450 %file "text"',
    "OpLine %file 010 0x1F",
    "OpLine %file +1 4294967295",
    "%t = OpTypeImage %f32 2D 0 0 0 1 Rgba8 ReadOnly",
    "%v = OpLoad %f32 %p None",
    "%v = OpLoad %f32 %p Volatile|None|Volatile",
    "%v = OpLoad %f32 %p MakePointerVisible|Aligned 4 %scope",
    "%v = OpLoad %f32 %p Aligned|Aligned 4",
    "OpCopyMemory %p %q Aligned 4 Aligned 8",
    "%v = OpImageSampleExplicitLod %f32 %i %c Offset|Grad %dx %dy %o",
    'OpDecorateStringGOOGLE %a HlslSemanticGOOGLE "x"',
    'OpDecorate %a LinkageAttributes "name" Export',
    "OpGroupMemberDecorate %g %a 0 %b 1",
    "%p = OpPhi %f32",
    "OpSwitch %later %default",
    "OpSwitch %byte %default -128 %a 0xff %b",
    "OpSwitch %long %default 1 %a 0x100000000 %b",
    "%c = OpSpecConstantOp %i32 IAdd %a %b",
    "%c = OpSpecConstantOp %i32 CompositeExtract %a 1 2",
    "%c = OpSpecConstantOp %i32 VectorShuffle %a %b 0 4294967295",
    "%v = OpExtInst %f32 %glsl FClamp %a %b %c",
    "%v = OpExtInst %f32 %cl vloadn %a %b 4",
    "%v = OpExtInst %f32 %cl vstore_half_r %a %b %c RTZ",
    "%v = OpExtInst %f32 %own 010 %a %b",
    "%v = OpExtInst %f32 %printf 1 %a",
    "%v = OpExtInst %f32 %debug DebugSource %a",
    "%v = OpExtInst %f32 %debug 35 %a",
    "OpCapability !1",
    'OpExecutionMode %main !17 1 0x2 "x" %a',
    "OpNop !0x00010000",
    *constants(
        i8="-128 127 0xff 0x80 -0x80 +5 0177 -0",
        u8="255 0XFF 0377",
        i17="-65536 0x1ffff",
        i32="-2147483648 0xffffffff 00",
        u32="4294967295 +0",
        i64="-9223372036854775808 0xffffffffffffffff -1",
        u64="18446744073709551615 1",
        f16="1.0009 65520 6e-8 0x1p16 0x1.8p16 -0x1.ffcp15 0x1p-24",
        f32="1 .5 5. +1.5 1E+3 010 -0 1e-60 1e-45 0x1p128 -0x1.8p128 0x1p200 0x1.000003p0 0x1p-149",
        f64="0.1 4.9e-324 1.7976931348623157e308 0x1p1024 0x1.0000000000001p-1",
    ),
]

REJECTED = [
    "%a=OpUndef %bool",
    "%a =OpUndef %bool",
    "%a= OpUndef %bool",
    "%a = ",
    "%a",
    "OpNop\fOpNop",
    "// comment",
    "opNop",
    "OpNoSuchThing",
    "% = OpUndef %bool",
    "%a.b = OpUndef %bool",
    "%a = OpUndef %é",
    "%a = OpNop",
    "OpUndef %bool",
    "%a = OpUndef",
    "%a = OpUndef %bool %bool",
    "%a = OpUndef 1",
    "%a = !1",
    "OpName %a name",
    'OpName %a "open',
    'OpName %a "a"b',
    f'OpName %a "{"x" * 262132}"',
    "OpLine %file -0 1",
    "OpLine %file 08 1",
    "OpLine %file 1.0 1",
    "OpLine %file 4294967296 1",
    "OpCapability shader",
    "OpCapability 1",
    "OpCapability !x",
    "OpExecutionMode %main !17 LocalSize",
    "%v = OpLoad %f32 %p Volatile | Aligned 4",
    "%v = OpLoad %f32 %p Volatile|",
    "%v = OpLoad %f32 %p Aligned",
    "%v = OpLoad %f32 %p Aligned|Aligned 4 4",
    "OpSwitch %later %default 1 %a",
    "OpSwitch %real %default 1 %a",
    "OpSwitch %byte %default 128 %a",
    "OpSwitch %long %default -1 %a",
    "%c = OpSpecConstantOp %i32 OpIAdd %a %b",
    "%c = OpSpecConstantOp %i32 128 %a %b",
    "%c = OpSpecConstantOp %i32 IAdd %a",
    "%v = OpExtInst %f32 %glsl 43 %a %b %c",
    "%v = OpExtInst %f32 %glsl FClamp %a %b",
    "%v = OpExtInst %f32 %glsl fclamp %a %b %c",
    "%v = OpExtInst %f32 %later Sin %a",
    "%v = OpExtInst %f32 %own Name",
    "%v = OpExtInst %f32 %own 1 2",
    "%v = OpExtInst %f32 %printf DebugPrintf %a",
    '%set = OpExtInstImport "No.Such.Set"',
    *constants(
        later="1",
        bool="1",
        i8="128 -129 0x100 -0x81 0200",
        u8="256 -0 -1",
        i17="65536",
        i32="2147483648 1u 0b1 1e3 1.0 0x --1",
        i64="9223372036854775808",
        u64="18446744073709551616",
        i128="1",
        f16="65536",
        f32="inf nan 1f 1e39 0x10 0x1.8 0x1P1 0x1p . 1e",
        f64="1e309",
    ),
]

# Older assemblers reject these.
NEWER = [
    "OpUnknown(0, 1)",
    "OpUnknown( 17 , 2 ) 1",
    *constants(f32="+0x1p1"),
    "%t = OpTypeFloat 16 BFloat16KHR %c = OpConstant %t 3.14159",
    "%t = OpTypeFloat 8 Float8E4M3EXT %c = OpConstant %t 448",
    "%t = OpTypeFloat 8 Float8E5M2EXT %c = OpConstant %t -0.3",
]

ASSEMBLER_REJECTS = ("rejected", "only the assembler rejects it")


def verdicts(texts):
    """One line from reassemble for each text."""
    with tempfile.TemporaryDirectory() as folder:
        for index, text in enumerate(texts):
            Path(folder, str(index)).write_bytes(text.encode(errors="surrogateescape"))
        helper = program.BUILD / "tests" / "reassemble"
        command = [helper, *map(str, range(len(texts)))]
        return subprocess.check_output(command, cwd=folder, text=True).splitlines()


class ParserAgainstAssembler(unittest.TestCase):
    def expect(self, named_texts, allowed):
        """Returns how many of the texts both accept."""
        found = verdicts([text for _, text in named_texts])
        pairs = zip(named_texts, found, strict=True)
        wrong = [
            f"{name[:90]!r}: {verdict}" for (name, _), verdict in pairs if verdict not in allowed
        ]
        if wrong:
            self.fail("\n" + "\n".join(wrong))
        return found.count("accepted")

    def expect_spellings(self, spellings, allowed):
        return self.expect([(text, DECLARATIONS + text) for text in spellings], allowed)

    def test_corpus(self):
        modules = corpus.modules()
        accepted = self.expect(modules, ("accepted", *ASSEMBLER_REJECTS))
        self.assertGreater(accepted, 0.9 * len(modules))

    def test_shaders_with_debug_information(self):
        self.expect(corpus.shaders("-g"), ("accepted",))

    def test_odd_spellings_that_assemble(self):
        self.expect_spellings(ACCEPTED, ("accepted",))

    def test_spellings_that_do_not_assemble(self):
        self.expect_spellings(REJECTED, ("rejected",))

    def test_half_a_pair_is_an_error_although_it_assembles(self):
        self.expect_spellings(
            ["%p = OpPhi %f32 %a"], ("only the parser rejects line 21", "rejected")
        )

    def test_spellings_of_newer_assemblers(self):
        self.expect_spellings(NEWER, ("accepted", *ASSEMBLER_REJECTS))

    def test_whatever_assembles_after_a_slip_is_read_alike(self):
        chance = random.Random(1)
        words = [word for text in ACCEPTED for word in text.split() if '"' not in word]
        originals = [text for text in ACCEPTED if "OpPhi" not in text]
        slips = []
        for _ in range(2000 * program.SCALE):
            slip = chance.choice(originals).split(" ")
            at = chance.randint(1, len(slip))
            slip[at : at + chance.randrange(2)] = chance.choices(words, k=chance.randrange(2))
            slips.append(" ".join(slip) + "\n")
        accepted = self.expect_spellings(slips, ("accepted", *ASSEMBLER_REJECTS))
        self.assertGreater(accepted, len(slips) / 10)
