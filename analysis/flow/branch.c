#include "analysis/flow/branch.h"

BlockRef branch_taken(const Cfg *cfg, const Ir *ir, InstRef terminator, const Value *choice) {
    bool is_switch = ir_inst(ir, terminator)->opcode == SpvOpSwitch;
    /* A program may test for the very case that leaves an instruction undefined. */
    if (!value_is_scalar(choice) || choice->assumes & ASSUMES_DEFINED ||
        choice->type->kind != (is_switch ? TYPE_INT : TYPE_BOOL))
        return 0;
    uint32_t arg = is_switch || choice->bits ? 1 : 2;
    for (uint32_t i = 2; is_switch && arg == 1 && i < ir_arg_count(ir, terminator); i += 2)
        if (ir_arg_literal(ir, terminator, i) == choice->bits)
            arg = i + 1;
    return cfg_block_named(cfg, ir, ir_arg_id(ir, terminator, arg));
}
