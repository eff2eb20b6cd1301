/* The order of instructions, as a gap buffer. A slot tells which of two comes first. */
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
    uint32_t low = 0, high = ir_count(ir);
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (ir_span(ir, ir_at_index(ir, middle)).start <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return ir_at_index(ir, low - 1);
}

InstRef ir_last_of(const Ir *ir, InstRef first) {
    uint32_t low = ir_index(ir, first), high = ir_count(ir);
    while (high - low > 1) {
        uint32_t middle = low + (high - low) / 2;
        const Inst *inst = ir_inst(ir, ir_at_index(ir, middle));
        if (inst->function == first || inst->block == first)
            low = middle;
        else
            high = middle;
    }
    return ir_at_index(ir, low);
}

void ir_sort(const Ir *ir, U32Array *insts) {
    ARRAY_EACH (inst, *insts)
        *inst = ir_index(ir, *inst);
    array_sort_unique(insts);
    ARRAY_EACH (inst, *insts)
        *inst = ir_at_index(ir, *inst);
}
