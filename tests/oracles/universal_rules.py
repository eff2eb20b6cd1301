"""The rules of the SPIR-V specification that a rewrite could break and spirv-val lets pass.

They are from section 2.16, and from the entries of single decorations. Releases of spirv-val differ
in what they check, so some are here although the newest does. The input is spirv-dis's output.
"""

import collections
import re
from typing import NamedTuple

LINE = re.compile(r"^\s*(?:(%\w+) = )?(Op\w+)(.*)$", re.MULTILINE)
HANDLES = {"OpTypeImage", "OpTypeSampler", "OpTypeSampledImage"}
CHAINS = {"OpAccessChain", "OpInBoundsAccessChain"}
VARIABLE_POINTERS = {"OpPhi", "OpSelect", "OpLoad", "OpFunctionCall", "OpPtrAccessChain"}
NARROW = {
    ("OpTypeInt", "8"): "Int8",
    ("OpTypeInt", "16"): "Int16",
    ("OpTypeFloat", "16"): "Float16",
}
FOR_STORAGE = {"OpLoad", "OpStore", "OpCopyObject", "OpFConvert", "OpSConvert", "OpUConvert"}
ARITHMETIC = re.compile(r"Op([FISU](Add|Sub|Mul|Div|Rem|Mod|Negate).*|.*Times.*|Dot|OuterProduct)")


class Instruction(NamedTuple):
    result: str
    opcode: str
    words: list
    block: str


class Module:
    def __init__(self, text):
        self.instructions, block = [], None
        for result, opcode, rest in LINE.findall(text):
            block = result if opcode == "OpLabel" else None if opcode == "OpFunctionEnd" else block
            self.instructions.append(Instruction(result, opcode, rest.split(";")[0].split(), block))
        self.defined = {each.result: each for each in self.instructions if each.result}
        self.capabilities = {i.words[0] for i in self.instructions if i.opcode == "OpCapability"}

    def type_of(self, name):
        """The declaration of a value's scalars' type; None for any other id."""
        words = (
            self.defined[name].words if not self.defined[name].opcode.startswith("OpType") else []
        )
        found = self.defined.get(words[0]) if words else None
        while found and found.opcode in ("OpTypeVector", "OpTypeMatrix"):
            found = self.defined[found.words[0]]
        return found if found and found.opcode.startswith("OpType") else None

    def uses(self):
        """Pairs of an instruction in a block, and the definition of a value that it takes."""
        for user in self.instructions:
            is_debug = user.opcode == "OpExtInst" and "NonSemantic" in str(
                self.defined[user.words[1]]
            )
            for word in user.words if user.block and not is_debug else ():
                if word in self.defined and self.type_of(word):
                    yield user, self.defined[word]

    def decorated(self, kind):
        found = (i for i in self.instructions if i.opcode == "OpDecorate" and i.words[1] == kind)
        return {each.words[0] for each in found}

    def is_variable_pointer(self, pointer):
        while pointer.opcode in (*CHAINS, "OpCopyObject"):
            pointer = self.defined[pointer.words[1]]
        is_physical = "PhysicalStorageBuffer" in self.type_of(pointer.result).words
        return pointer.opcode in VARIABLE_POINTERS and not is_physical


def _broken_by_use(module, user, value, rounded):
    kind = module.type_of(value.result)
    if kind.opcode in HANDLES:
        if value.opcode in ("OpLoad", "OpSampledImage") and value.block != user.block:
            yield "an image or a sampler is used outside the block that loads it"
        if user.opcode in ("OpPhi", "OpSelect"):
            yield "an image or a sampler goes through a phi or a select"
    if user.opcode in CHAINS and value.opcode == "OpConstant" and value.words[1].startswith("-"):
        yield "a constant index is negative"
    if user.opcode == "OpArrayLength" and module.is_variable_pointer(value):
        yield "OpArrayLength takes a variable pointer"
    if value.result in rounded and user.opcode != "OpStore":
        yield "a result with FPRoundingMode is not only stored"
    needed = NARROW.get((kind.opcode, *kind.words[:1]))
    if needed and needed not in module.capabilities and user.opcode not in FOR_STORAGE:
        yield "a type that is only for storage is computed on"


def violations(text):
    """How often each rule is broken."""
    module, found = Module(text), collections.Counter()
    rounded = module.decorated("FPRoundingMode") if "Shader" in module.capabilities else set()
    for user, value in module.uses():
        found.update(_broken_by_use(module, user, value, rounded))
    for name in module.decorated("NoContraction"):
        opcode = module.defined[name].opcode
        if opcode != "OpExtInst" and not ARITHMETIC.fullmatch(opcode):
            found["NoContraction is not on an arithmetic instruction"] += 1
    return found
