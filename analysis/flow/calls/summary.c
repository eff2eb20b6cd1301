#include "analysis/flow/calls/summary.h"

#include "analysis/ir/pointer.h"

Callee *summary_find(const Summaries *summaries, InstRef function) {
    uint32_t place = map_get(&summaries->index, function);
    return place ? summaries->callees.items[place - 1] : NULL;
}

/* With logical addressing, sound code has nowhere to keep a pointer to a variable. */
Summary summary_worst(const Globals *globals, SummaryKind kind) {
    bool may_keep = globals->has_addresses || kind == SUMMARY_BROKEN;
    return (Summary){.reads = globals->all_followed,
                     .writes = globals->all_followed,
                     .flags = OP_ANYTHING,
                     .other_parameters = may_keep ? USAGE_ANYTHING : USAGE_READS | USAGE_WRITES,
                     .kind = (uint8_t)kind};
}

const Summary *summary_of_call(const Summaries *summaries, InstRef call) {
    const Ir *ir = summaries->globals->ir;
    const Inst *inst = ir_inst(ir, call);
    InstRef function = ir_sound_definition(ir, ir_arg_id(ir, call, 0));
    const Callee *callee = summary_find(summaries, function);
    if (!callee || ir_inst(ir, function)->opcode != SpvOpFunction || inst->flags & INST_OPAQUE ||
        inst->type != ir_inst(ir, function)->type)
        return &summaries->broken;
    const Summary *summary = &callee->summary;
    bool fits = summary->kind == SUMMARY_KNOWN
                    ? summary->parameter_count == ir_arg_count(ir, call) - 1
                    : !type_is(type_declared(ir, inst->type), TYPE_POINTER);
    return fits ? summary : &summaries->broken;
}

Usage summary_usage(const Ir *ir, const Summary *callee, const Operand *operand) {
    if (callee) {
        uint32_t parameter = (uint32_t)ir_arg_index(ir, operand) - 1;
        return parameter < callee->parameter_count ? callee->parameters[parameter]
                                                   : callee->other_parameters;
    }
    unsigned opcode = ir_inst(ir, operand->inst)->opcode;
    switch (pointer_use(ir, operand)) {
    case POINTER_READ:
        return USAGE_READS;
    case POINTER_WRITTEN:
        return opcode == SpvOpStore || opcode == SpvOpCopyMemory
                   ? USAGE_WRITES | USAGE_ALWAYS_WRITES
                   : USAGE_WRITES;
    case POINTER_ESCAPES:
        return USAGE_ANYTHING;
    default:
        return 0;
    }
}
