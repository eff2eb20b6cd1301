#include "analysis/run/instructions/instructions.h"

static const HandlerTable *const tables[] = {
    &access_handlers,  &address_handlers,     &atomic_handlers,        &composite_handlers,
    &control_handlers, &derivative_handlers,  &group_handlers,         &print_handlers,
    &texture_handlers, &two_results_handlers, &vector_memory_handlers,
};

void instructions_index(RunDecoder *decoder) {
    for (uint32_t table = 0; table < COUNT_OF(tables); table++)
        for (uint32_t row = 0; row < tables[table]->count; row++)
            map_put(&decoder->handlers, tables[table]->items[row].code,
                    (row + 1) * COUNT_OF(tables) + table);
}

static Handler handler_of(const RunDecoder *decoder, Code code) {
    const OpcodeInfo *info = opcode_info(code);
    uint32_t found = map_get(&decoder->handlers, code);
    found = found ? found : map_get(&decoder->handlers, ALL_OF(info->family));
    if (found)
        return tables[found % COUNT_OF(tables)]->items[found / COUNT_OF(tables) - 1];
    if (info->combines)
        return info->flags & OP_ATOMIC ? atomic_combination : group_reduction;
    return (Handler){code, fold_can_compute(code) ? compute_decode : NULL};
}

static void execute_each_lane(Run *run, const RunOp *op) {
    EACH_LANE (lane, run->subgroup->active)
        op->each_lane(run, op, lane);
}

RunOp instructions_decode(RunDecoder *decoder) {
    RunOp op = decoder_begin(decoder);
    Handler handler = handler_of(decoder, op.code);
    op.execute = handler.each_lane ? execute_each_lane : handler.execute;
    op.each_lane = handler.each_lane;
    op.variant = handler.variant;
    if (handler.decode && decoder_is_sound(decoder))
        handler.decode(decoder, &op);
    return op;
}
