/* The table of opcodes, asked about an instruction of a buffer. */
#pragma once
#include "analysis/ir/ir.h"

/* The Code of an instruction, and the index of its first operand among its arguments. OpExtInst
 * and OpSpecConstantOp give those of what they wrap. Any other set's stays SpvOpExtInst. */
Code ir_code(const Ir *ir, InstRef inst, uint32_t *first_arg);
/* The same, and the operands themselves, in two arrays that it empties first. */
Code ir_decode(const Ir *ir, InstRef inst, U32Array *ids, U32Array *literals);
/* The row of the instruction or, for an extended one of any set, of the one that it names. */
const OpcodeInfo *ir_info(const Ir *ir, InstRef inst);
/* Its flags, as far as its execution scope, its group operation and the module's capabilities
 * settle them. An instruction that cannot be read may do anything. */
OpcodeFlags ir_flags(const Ir *ir, InstRef ref);
/* Whether it lies in a block, is pure, and takes and gives only values that are no pointers. An
 * undefined id counts as such a value. It may have been removed by the last edit. */
bool ir_computes_from_values(const Ir *ir, InstRef ref);

/* Whether it is debug information. DebugPrintf is not, since it has an effect. */
static inline bool ir_only_describes(const Ir *ir, InstRef inst) {
    return ir_inst(ir, inst)->flags & INST_DEBUG && !(ir_flags(ir, inst) & OP_PRINTS);
}
