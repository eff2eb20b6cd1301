/* Instructions that only move cells between registers. Unlike the folder's values, these may hold
 * pointers, images, and arrays of any length. */
#include "analysis/run/instructions/instructions.h"
#include "analysis/run/machine/finding.h"

typedef ARRAY(Move) MoveList;

static void execute_moves(Run *run, const RunOp *op) {
    const MoveList *moves = op->data;
    ARRAY_EACH (move, *moves)
        machine_move(run, *move, run->subgroup->active);
    machine_labour(run, moves->count);
}

static void add_move(MoveList *moves, uint32_t to, Register from) {
    Move *last = moves->count ? &moves->items[moves->count - 1] : NULL;
    if (last && last->to + last->cells == to && last->from + last->cells == from.slot)
        last->cells += from.footprint->cells;
    else if (from.footprint->cells)
        array_push(moves, (Move){to, from.slot, from.footprint->cells});
}

static void finish_moves(RunDecoder *decoder, RunOp *op, MoveList *moves) {
    if (moves->count > 1) {
        MoveList kept = {ARENA_ITEMS(&decoder->run->arena, *moves), moves->count};
        op->data = DECODER_KEEP(decoder, kept);
        op->execute = execute_moves;
    } else {
        decoder_as_move(op, moves->count ? moves->items[0] : (Move){0});
    }
    array_free(moves);
}

/* A pointer's type does not say how the matrices behind it are laid out. */
static void decode_copy(RunDecoder *decoder, RunOp *op) {
    RunId *ids = decoder->run->ids;
    if (op->code == SpvOpCopyObject)
        ids[ir_inst(decoder->ir, op->inst)->result].pointee =
            ids[decoder_arg_id(decoder, op, 0)].pointee;
    decoder_as_copy(decoder, op, op_arg(op, 0));
}

/* A sampled image starts with the handle of its image. */
static void decode_image(RunDecoder *decoder, RunOp *op) {
    decoder_expect(decoder, op_arg(op, 0).footprint->cells && op->result.footprint->cells);
    decoder_as_move(op, (Move){op->result.slot, op_arg(op, 0).slot, 1});
}

/* The arguments, one after another; or one argument, over and over. */
static void decode_concatenation(RunDecoder *decoder, RunOp *op) {
    uint64_t cells = 0,
             times = opcode_is(op->code, FAMILY_REPLICATE) ? op->result.footprint->count : 1;
    for (uint32_t i = 0; i < op->count; i++)
        cells += op->args[i].footprint->cells;
    if (!decoder_expect(decoder, cells * times == op->result.footprint->cells))
        return;
    MoveList moves = {0};
    for (uint32_t to = 0, i = 0; to < op->result.footprint->cells; i = (i + 1) % op->count) {
        add_move(&moves, op->result.slot + to, op->args[i]);
        to += op->args[i].footprint->cells;
    }
    finish_moves(decoder, op, &moves);
}

static Register part_at(const RunOp *op, Register whole, uint32_t first_index) {
    for (uint32_t i = first_index; i < op->count; i++)
        whole = machine_part(whole, op->args[i].slot);
    return whole;
}

static void decode_extract(RunDecoder *decoder, RunOp *op) {
    decoder_as_copy(decoder, op, part_at(op, op_arg(op, 0), 1));
}

static void decode_insert(RunDecoder *decoder, RunOp *op) {
    Register part = part_at(op, op->result, 2);
    if (!decoder_expect(decoder, part.footprint->cells == op_arg(op, 0).footprint->cells &&
                                     op->result.footprint->cells == op_arg(op, 1).footprint->cells))
        return;
    MoveList moves = {0};
    add_move(&moves, op->result.slot, op_arg(op, 1));
    add_move(&moves, part.slot, op_arg(op, 0));
    finish_moves(decoder, op, &moves);
}

static Register undefined_register(RunDecoder *decoder, const Footprint *footprint,
                                   const char *reason) {
    Register value = decoder_register(decoder, footprint);
    Taint taint = finding_taint(decoder->run, TAINT_UNDEFINED, decoder->inst, reason);
    machine_fill(decoder->run, value, 0, cell_of(0, taint));
    return value;
}

static void decode_undefined(RunDecoder *decoder, RunOp *op) {
    decoder_as_copy(decoder, op,
                    undefined_register(decoder, op->result.footprint, "it is an OpUndef"));
}

static void decode_shuffle(RunDecoder *decoder, RunOp *op) {
    if (!decoder_expect(decoder, op->count == op->result.footprint->count + 2))
        return;
    MoveList moves = {0};
    uint32_t first_count = op->args[0].footprint->count;
    for (uint32_t i = 2; i < op->count; i++) {
        uint32_t index = op->args[i].slot;
        Register to = machine_part(op->result, i - 2);
        Register from =
            index == UINT32_MAX
                ? undefined_register(decoder, to.footprint, "the shuffle leaves a component out")
            : index < first_count ? machine_part(op->args[0], index)
                                  : machine_part(op->args[1], index - first_count);
        decoder_expect(decoder, from.footprint->cells == to.footprint->cells);
        add_move(&moves, to.slot, from);
    }
    finish_moves(decoder, op, &moves);
}

static void execute_select(Run *run, const RunOp *op) {
    bool by_component = op->args[0].footprint->kind == RUN_VECTOR;
    uint32_t parts = by_component ? op->args[0].footprint->count : 1;
    uint32_t cells = op->result.footprint->cells / parts;
    for (uint32_t part = 0; part < parts; part++) {
        EACH_LANE (lane, run->subgroup->active) {
            Cell condition = *machine_cell(run, op->args[0].slot + part, lane);
            uint32_t from = op->args[(uint32_t)condition ? 1 : 2].slot;
            for (uint32_t i = part * cells; i < (part + 1) * cells; i++) {
                Cell cell = *machine_cell(run, from + i, lane);
                /* A choice between equal values does not depend on its condition. */
                if (taint_is_undefined(cell_taint(condition)) &&
                    *machine_cell(run, op->args[1].slot + i, lane) !=
                        *machine_cell(run, op->args[2].slot + i, lane))
                    cell = cell_of(cell, cell_taint(condition));
                *machine_cell(run, op->result.slot + i, lane) = cell;
            }
        }
    }
    machine_labour(run, op->result.footprint->cells);
}

static void decode_select(RunDecoder *decoder, RunOp *op) {
    uint32_t cells = op->result.footprint->cells;
    decoder_expect(decoder, op->count == 3 &&
                                footprint_component(op->args[0].footprint)->kind == RUN_BOOL &&
                                op->args[1].footprint->cells == cells &&
                                op->args[2].footprint->cells == cells);
}

/* Its last argument chooses a component. Out of bounds, all of the result is undefined. */
static void index_dynamically(Run *run, const RunOp *op, uint64_t lane) {
    Register vector = op_arg(op, 0), chooser = op_arg(op, op->count - 1);
    Scalar index = machine_get(run, chooser, 0, lane);
    Taint taint = taint_if_undefined(index.taint);
    if (index.bits >= vector.footprint->count) {
        RunFinding *finding = taint ? NULL : finding_add(run, RUN_OUT_OF_BOUNDS, op->inst, lane);
        if (finding)
            finding->message =
                str_format(&run->arena, "index %lld in a vector of %u components",
                           (long long)machine_signed(chooser, index), vector.footprint->count);
        machine_fill(run, op->result, lane, cell_of(0, taint));
    } else if (op->code == SpvOpVectorExtractDynamic) {
        machine_copy(run, op->result, lane, machine_part(vector, index.bits), lane, taint);
    } else {
        machine_copy(run, op->result, lane, vector, lane, taint);
        machine_copy(run, machine_part(op->result, index.bits), lane, op_arg(op, 1), lane, taint);
    }
}

static const Handler rows[] = {
    {ALL_OF(FAMILY_COPY), decode_copy},
    {SpvOpPtrCastToGeneric, decode_copy},
    {SpvOpGenericCastToPtr, decode_copy},
    {SpvOpExpectKHR, decode_copy},
    {SpvOpImage, decode_image},
    {SpvOpUndef, decode_undefined},
    {ALL_OF(FAMILY_CONSTRUCT), decode_concatenation},
    {ALL_OF(FAMILY_REPLICATE), decode_concatenation},
    {SpvOpSampledImage, decode_concatenation},
    {SpvOpCompositeExtract, decode_extract},
    {SpvOpCompositeInsert, decode_insert},
    {SpvOpVectorShuffle, decode_shuffle},
    {SpvOpSelect, decode_select, .execute = execute_select},
    {SpvOpVectorExtractDynamic, .each_lane = index_dynamically},
    {SpvOpVectorInsertDynamic, .each_lane = index_dynamically},
};

const HandlerTable composite_handlers = {rows, COUNT_OF(rows)};
