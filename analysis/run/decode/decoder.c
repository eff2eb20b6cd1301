#include "analysis/run/decode/decoder.h"

#include "analysis/run/decode/gifts.h"

#include <stdarg.h>

/* 64 MiB for each invocation. */
enum { MAX_SLOTS = 1 << 24 };

static void fail(RunDecoder *decoder, RunState state, InstRef inst, const char *format,
                 va_list arguments) {
    Run *run = decoder->run;
    if (!decoder_is_sound(decoder))
        return;
    Builder message = {0};
    builder_format_list(&message, format, arguments);
    run->problem = (RunProblem){builder_finish(&message, &run->arena), inst};
    run->state = state;
}

void decoder_fail(RunDecoder *decoder, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fail(decoder, RUN_BAD_MODULE, decoder->inst, format, arguments);
    va_end(arguments);
}

void decoder_refuse_inputs(RunDecoder *decoder, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fail(decoder, RUN_BAD_INPUTS, 0, format, arguments);
    va_end(arguments);
}

bool decoder_expect(RunDecoder *decoder, bool operands_fit) {
    if (!operands_fit)
        decoder_fail(decoder, "the operands do not fit the instruction");
    return operands_fit;
}

uint32_t decoder_slots(RunDecoder *decoder, uint64_t cells) {
    Run *run = decoder->run;
    uint32_t slot = run->start.count;
    uint32_t most = run->max_bytes / sizeof(Cell) < MAX_SLOTS
                        ? (uint32_t)(run->max_bytes / sizeof(Cell))
                        : MAX_SLOTS;
    if (slot + cells > most) {
        decoder_fail(decoder, "an invocation needs more than %u MiB for its values and variables",
                     most * CELL_BYTES >> 20);
        return 0;
    }
    array_extend_to(&run->start, slot + (uint32_t)cells);
    run->registers = run->start.items;
    return slot;
}

Register decoder_register(RunDecoder *decoder, const Footprint *footprint) {
    uint32_t slot = decoder_slots(decoder, footprint->cells);
    return (Register){slot ? footprint : &footprint_nothing, slot};
}

const Footprint *decoder_footprint(RunDecoder *decoder, const Type *type) {
    return footprint_of(decoder->run, type, PACKING_CELLS);
}

Register decoder_value(RunDecoder *decoder, IdRef id) {
    const Ir *ir = decoder->ir;
    RunId *known = &decoder->run->ids[id];
    if (known->value.footprint)
        return known->value;
    const Inst *definition = ir_inst(ir, ir_sound_definition(ir, id));
    const Type *type = type_declared(ir, definition->type);
    if (!definition->result || (definition->type && !type)) {
        decoder_fail(decoder, "%.*s has no sound definition", STR_ARG(ir_id_name(ir, id)));
        return (Register){&footprint_nothing, 0};
    }
    if (!type || definition->opcode == SpvOpFunction)
        return known->value = (Register){&footprint_nothing, id};
    known->value = decoder_register(decoder, decoder_footprint(decoder, type));
    known->is_constant = gifts_give_result(decoder, id, known->value);
    return known->value;
}

IdRef decoder_arg_id(const RunDecoder *decoder, const RunOp *op, uint32_t index) {
    return ir_arg_id(decoder->ir, op->inst,
                     ir_arg_count(decoder->ir, op->inst) - op->count + index);
}

bool decoder_constant(RunDecoder *decoder, IdRef id, uint64_t *bits) {
    const RunId *known = &decoder->run->ids[id];
    if (!known->is_constant || !footprint_is_scalar(known->value.footprint))
        return false;
    Scalar value = machine_get(decoder->run, known->value, 0, 0);
    *bits = value.bits;
    return !value.taint;
}

Packing decoder_packing(const RunDecoder *decoder, uint32_t storage) {
    bool is_declared = decoder->run->is_kernel || layout_is_explicit(storage) ||
                       (storage == SpvStorageClassWorkgroup && decoder->has_workgroup_layout);
    return is_declared ? PACKING_DECLARED : PACKING_CELLS;
}

const Footprint *decoder_pointee(RunDecoder *decoder, IdRef pointer, const Type *type) {
    const Type *pointer_type = type_of(decoder->ir, pointer);
    if (!decoder_expect(decoder, type_is(pointer_type, TYPE_POINTER)))
        return &footprint_nothing;
    type = type ? type : type_pointee(decoder->ir, pointer_type);
    const Footprint *known = decoder->run->ids[pointer].pointee;
    if (known && known->type == type)
        return known;
    return footprint_of(decoder->run, type, decoder_packing(decoder, pointer_type->storage));
}

RunOp decoder_begin(RunDecoder *decoder) {
    const Ir *ir = decoder->ir;
    InstRef inst = decoder->inst;
    IdRef result = ir_inst(ir, inst)->result;
    RunOp op = {.inst = inst, .result = {&footprint_nothing, 0}};
    if (ir_inst(ir, inst)->flags & INST_OPAQUE) {
        decoder_fail(decoder, "this instruction cannot be read");
        return op;
    }
    uint32_t first = 0;
    op.code = ir_code(ir, inst, &first);
    op.count = ir_arg_count(ir, inst) > first ? ir_arg_count(ir, inst) - first : 0;
    Register *args = ARENA_NEW(&decoder->run->arena, Register, op.count);
    for (uint32_t i = 0; i < op.count; i++) {
        IdRef id = ir_arg_id(ir, inst, first + i);
        args[i] = id ? decoder_value(decoder, id)
                     : (Register){&footprint_nothing, ir_arg(ir, inst, first + i)->value};
    }
    op.args = args;
    if (result && ir_inst(ir, inst)->type)
        op.result = decoder_value(decoder, result);
    /* The instruction still has its effects, but its own result goes nowhere. */
    if (decoder->run->ids[result].is_constant)
        op.result = decoder_register(decoder, op.result.footprint);
    return op;
}

static void execute_move(Run *run, const RunOp *op) {
    machine_move(run, op->move, run->subgroup->active);
}

void decoder_as_move(RunOp *op, Move move) {
    op->quick = move.cells && move.cells <= MAX_QUICK_CELLS ? QUICK_MOVE : QUICK_NEVER;
    op->execute = execute_move;
    op->move = move.cells ? move : (Move){0};
}

void decoder_as_copy(RunDecoder *decoder, RunOp *op, Register from) {
    decoder_expect(decoder, from.footprint->cells == op->result.footprint->cells);
    decoder_as_move(op, (Move){op->result.slot, from.slot, from.footprint->cells});
}

void decoder_as_nothing(RunDecoder *decoder, RunOp *op) {
    (void)decoder;
    decoder_as_move(op, (Move){0});
    op->quick = QUICK_NOTHING;
}

void decoder_evaluate(RunDecoder *decoder, const RunOp *op) {
    Run *run = decoder->run;
    const RunOp *outer = run->op;
    run->op = op;
    if (decoder_is_sound(decoder))
        op->execute(run, op);
    run->op = outer;
    run->ids[ir_inst(decoder->ir, op->inst)->result].is_constant = true;
}

RunEdge *decoder_edge(RunDecoder *decoder, InstRef from, InstRef to) {
    uint32_t index = map_get(&decoder->edge_index, map_pair(from, to));
    if (index)
        return decoder->edges.items[index - 1];
    RunEdge *edge = ARENA_NEW(&decoder->run->arena, RunEdge, 1);
    edge->target = to;
    array_push(&decoder->edges, edge);
    map_put(&decoder->edge_index, map_pair(from, to), decoder->edges.count);
    return edge;
}
