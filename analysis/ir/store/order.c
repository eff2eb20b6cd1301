/* The order of instructions, as a gap buffer. A slot tells which of two comes first. */
#include "analysis/base/search.h"
#include "analysis/ir/store/store.h"

void order_move_gap(Ir *ir, uint32_t index) {
    struct IrOrder *order = &ir->order;
    while (order->gap_start > index) {
        InstRef ref = order->slots[--order->gap_start];
        order->slots[--order->gap_end] = ref;
        ir->insts.items[ref].slot = order->gap_end;
        ir->insts.items[ref].offset -= order->shift;
    }
    while (order->gap_start < index) {
        InstRef ref = order->slots[order->gap_end++];
        ir->insts.items[ref].offset += order->shift;
        order_append(ir, ref);
    }
}

void order_append(Ir *ir, InstRef inst) {
    struct IrOrder *order = &ir->order;
    if (order->gap_start == order->gap_end) {
        order->slots = array_widen_gap(order->slots, sizeof *order->slots, &order->gap_end,
                                       &order->capacity, 1);
        for (uint32_t slot = order->gap_end; slot < order->capacity; slot++)
            ir->insts.items[order->slots[slot]].slot = slot;
    }
    ir->insts.items[inst].slot = order->gap_start;
    order->slots[order->gap_start++] = inst;
}

InstRef order_peek(const Ir *ir) {
    return ir_at_index(ir, ir->order.gap_start);
}

InstRef ir_at_offset(const Ir *ir, uint32_t offset) {
    Search search = search_near(ir->order.gap_start, 0, ir_count(ir));
    while (search_goes_on(&search))
        search_narrow(&search, ir_span(ir, ir_at_index(ir, search.at)).start <= offset);
    return ir_at_index(ir, search.low - 1);
}

InstRef ir_last_of(const Ir *ir, InstRef first) {
    uint32_t second = ir_index(ir, first) + 1;
    Search search = search_near(second, second, ir_count(ir));
    while (search_goes_on(&search)) {
        const Inst *inst = ir_inst(ir, ir_at_index(ir, search.at));
        search_narrow(&search, inst->function == first || inst->block == first);
    }
    return ir_at_index(ir, search.low - 1);
}

void ir_sort(const Ir *ir, U32Array *insts) {
    ARRAY_EACH (inst, *insts)
        *inst = ir_index(ir, *inst);
    array_sort_unique(insts);
    ARRAY_EACH (inst, *insts)
        *inst = ir_at_index(ir, *inst);
}
