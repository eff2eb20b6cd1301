#include "analysis/ide/navigation/slice.h"

#include "analysis/flow/facts.h"
#include "analysis/ir/opcode.h"
#include "analysis/ir/pointer.h"

enum { MAX_STEPS = 10 * 1000 * 1000 };

typedef struct Slicer {
    Module *module;
    const Ir *ir;
    bool is_forward;
    U32Array found;   /* and still to be followed, from some index on */
    U32Array entered; /* by InstRef: for a label, the last walk that entered its block */
    Map members;
    U32Array blocks; /* that the walk at hand has yet to read */
    uint32_t walk, steps;
} Slicer;

static void add(Slicer *slicer, InstRef inst) {
    if (inst && !map_get(&slicer->members, inst)) {
        map_put(&slicer->members, inst, 1);
        array_push(&slicer->found, inst);
    }
}

/* Memory */

static bool is_pointer(const Ir *ir, IdRef id) {
    return type_is(type_of(ir, id), TYPE_POINTER) &&
           ir_inst(ir, ir_definition(ir, id))->opcode != SpvOpFunction;
}

/* Whether the argument is a pointer that the instruction may write, or read, through. */
static bool accesses(const Ir *ir, InstRef inst, uint32_t arg, bool writes) {
    if (!(ir_flags(ir, inst) & (writes ? OP_WRITES : OP_READS)) ||
        !is_pointer(ir, ir_arg_id(ir, inst, arg)))
        return false;
    return !pointer_writes_first_arg(ir_inst(ir, inst)->opcode) || writes == (arg == 0);
}

static bool touches(const Ir *ir, InstRef inst, InstRef root, bool writes) {
    if (!(ir_flags(ir, inst) & (writes ? OP_WRITES : OP_READS)))
        return false;
    for (uint32_t i = 0; i < ir_arg_count(ir, inst); i++)
        if (accesses(ir, inst, i, writes) && pointer_root(ir, ir_arg_id(ir, inst, i)) == root)
            return true;
    return false;
}

/* Reads on from `inst` to the end of its block. False if the whole variable is overwritten there.
 */
static bool read_block(Slicer *slicer, InstRef inst, InstRef block, InstRef root) {
    const Ir *ir = slicer->ir;
    for (; inst && ir_inst(ir, inst)->block == block;
         inst = slicer->is_forward ? ir_next(ir, inst) : ir_previous(ir, inst)) {
        if (++slicer->steps > MAX_STEPS || !pace_tick(ir->pace))
            return false;
        if (touches(ir, inst, root, !slicer->is_forward))
            add(slicer, inst);
        if (pointer_writes_first_arg(ir_inst(ir, inst)->opcode) &&
            ir_definition(ir, ir_arg_id(ir, inst, 0)) == root)
            return false;
    }
    return true;
}

/* Adds the writes that can reach a read, or the reads that a write can reach. */
static void follow_memory(Slicer *slicer, InstRef from, InstRef root) {
    const Ir *ir = slicer->ir;
    const Cfg *cfg = facts_cfg(slicer->module, ir_inst(ir, from)->function);
    InstRef start = slicer->is_forward ? ir_next(ir, from) : ir_previous(ir, from);
    BlockRef block = cfg_block_of(cfg, ir, from);
    slicer->walk++;
    slicer->blocks.count = 0;
    for (;;) {
        const Block *own = &cfg->blocks[block];
        BlockList next = slicer->is_forward ? own->successors : own->predecessors;
        if (!read_block(slicer, start, own->label, root))
            next.count = 0;
        ARRAY_EACH (other, next) {
            uint32_t *entered = &slicer->entered.items[cfg->blocks[*other].label];
            if (*entered != slicer->walk)
                array_push(&slicer->blocks, *other);
            *entered = slicer->walk;
        }
        if (!slicer->blocks.count)
            return;
        block = slicer->blocks.items[--slicer->blocks.count];
        start = slicer->is_forward ? cfg->blocks[block].label
                                   : ir_last_of(ir, cfg->blocks[block].label);
    }
}

/* Operands */

static bool is_value(const Ir *ir, InstRef inst) {
    const Inst *at = ir_inst(ir, inst);
    return at->type && at->opcode != SpvOpFunction && !(at->flags & INST_DEBUG);
}

static void follow(Slicer *slicer, InstRef inst) {
    const Ir *ir = slicer->ir;
    for (uint32_t i = 0; i < ir_arg_count(ir, inst); i++) {
        IdRef id = ir_arg_id(ir, inst, i);
        if (!slicer->is_forward && is_value(ir, ir_definition(ir, id)))
            add(slicer, ir_definition(ir, id));
        if (ir_inst(ir, inst)->block && accesses(ir, inst, i, slicer->is_forward) &&
            pointer_root(ir, id))
            follow_memory(slicer, inst, pointer_root(ir, id));
    }
    IR_EACH_USE (use, ir, slicer->is_forward ? ir_inst(ir, inst)->result : 0) {
        if (!ir_only_describes(ir, use->inst) &&
            (ir_inst(ir, use->inst)->block || is_value(ir, use->inst)))
            add(slicer, use->inst);
    }
}

Slice slice_at(Arena *arena, Module *module, uint32_t offset, SliceDirection direction) {
    const Ir *ir = module_ir(module);
    Slicer slicer = {.module = module, .ir = ir, .is_forward = direction == SLICE_FORWARD};
    const Operand *operand = ir_operand_at(ir, offset);
    InstRef named = operand && operand->form == FORM_ID ? ir_definition(ir, operand->value) : 0;
    InstRef start = is_value(ir, named) ? named : ir_at_offset(ir, offset);
    array_extend_to(&slicer.entered, ir->insts.count);
    if (is_value(ir, start) || (ir_inst(ir, start)->block && ir_inst(ir, start)->block != start))
        add(&slicer, start);
    for (uint32_t i = 0; i < slicer.found.count && slicer.steps <= MAX_STEPS && pace_tick(ir->pace);
         i++)
        follow(&slicer, slicer.found.items[i]);
    ir_sort(ir, &slicer.found);
    array_free(&slicer.entered);
    array_free(&slicer.blocks);
    map_free(&slicer.members);
    return (Slice){{(const InstRef *)ARENA_TAKE(arena, slicer.found), slicer.found.count},
                   slicer.steps > MAX_STEPS};
}
