/* Instructions that only move cells between registers. Unlike the folder's values, these may hold
 * pointers, images, and arrays of any length. */
#include "analysis/run/instructions/instructions.h"
#include "analysis/run/machine/finding.h"

typedef ARRAY(Move) MoveList;

typedef struct Moves {
    const Move *items;
    uint32_t count;
} Moves;

static void execute_moves(Run *run, const RunOp *op) {
    const Moves *moves = op->data;
    ARRAY_EACH (move, *moves)
        machine_move(run, *move);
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
    Arena *arena = &decoder->run->arena;
    if (moves->count > 1) {
        op->data =
            arena_copy(arena, &(Moves){ARENA_ITEMS(arena, *moves), moves->count}, 1, sizeof(Moves));
        op->execute = execute_moves;
    } else {
        decoder_as_move(op, moves->count ? moves->items[0] : (Move){0});
    }
    array_free(moves);
}

static void decode_copy(RunDecoder *decoder, RunOp *op, Register from) {
    decoder_expect(decoder, from.footprint->cells == op->result.footprint->cells);
    decoder_as_move(op, (Move){op->result.slot, from.slot, from.footprint->cells});
}

/* The arguments, one after another, `times` times over. */
static void decode_concatenation(RunDecoder *decoder, RunOp *op, uint32_t times) {
    uint64_t cells = 0;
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
        EACH_LANE(lane, run->subgroup->active) {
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
    if (decoder_expect(decoder, op->count == 3 &&
                                    footprint_component(op->args[0].footprint)->kind == RUN_BOOL &&
                                    op->args[1].footprint->cells == cells &&
                                    op->args[2].footprint->cells == cells))
        op->execute = execute_select;
}

/* Its last argument chooses a component. Out of bounds, all of the result is undefined. */
static void execute_dynamic(Run *run, const RunOp *op) {
    Register vector = op_arg(op, 0), chooser = op_arg(op, op->count - 1);
    EACH_LANE(lane, run->subgroup->active) {
        Scalar index = machine_get(run, chooser, 0, lane);
        Taint taint = taint_if_undefined(index.taint);
        if (index.bits >= vector.footprint->count) {
            if (!taint)
                finding_report(run, RUN_OUT_OF_BOUNDS, lane,
                               "index %lld in a vector of %u components",
                               (long long)machine_signed(chooser, index), vector.footprint->count);
            machine_fill(run, op->result, lane, cell_of(0, taint));
        } else if (op->code == SpvOpVectorExtractDynamic) {
            machine_copy(run, op->result, lane, machine_part(vector, index.bits), lane, taint);
        } else {
            machine_copy(run, op->result, lane, vector, lane, taint);
            machine_copy(run, machine_part(op->result, index.bits), lane, op_arg(op, 1), lane,
                         taint);
        }
    }
}

static bool has_whole_cells(const Footprint *footprint) {
    return footprint->format.width == 32 || footprint->format.width == 64;
}

void composite_decode(RunDecoder *decoder, RunOp *op) {
    switch (op->code) {
    case SpvOpBitcast:
        if (has_whole_cells(op->result.footprint) && has_whole_cells(op_arg(op, 0).footprint) &&
            (!decoder->run->has_narrow_pointers ||
             (op->result.footprint->kind == RUN_POINTER) ==
                 (op_arg(op, 0).footprint->kind == RUN_POINTER)))
            decode_copy(decoder, op, op_arg(op, 0));
        break;
    case SpvOpCopyObject:
    case SpvOpCopyLogical:
    case SpvOpPtrCastToGeneric:
    case SpvOpGenericCastToPtr:
    case SpvOpExpectKHR:
        decode_copy(decoder, op, op_arg(op, 0));
        break;
    case SpvOpUndef:
        decode_copy(decoder, op,
                    undefined_register(decoder, op->result.footprint, "it is an OpUndef"));
        break;
    case SpvOpCompositeExtract:
        decode_copy(decoder, op, part_at(op, op_arg(op, 0), 1));
        break;
    case SpvOpImage:
        decoder_expect(decoder, op_arg(op, 0).footprint->cells && op->result.footprint->cells);
        decoder_as_move(op, (Move){op->result.slot, op_arg(op, 0).slot, 1});
        break;
    case SpvOpCompositeConstruct:
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
    case SpvOpSampledImage:
        decode_concatenation(decoder, op, 1);
        break;
    case SpvOpCompositeConstructReplicateEXT:
    case SpvOpConstantCompositeReplicateEXT:
    case SpvOpSpecConstantCompositeReplicateEXT:
        decode_concatenation(decoder, op, op->result.footprint->count);
        break;
    case SpvOpCompositeInsert:
        decode_insert(decoder, op);
        break;
    case SpvOpVectorShuffle:
        decode_shuffle(decoder, op);
        break;
    case SpvOpSelect:
        decode_select(decoder, op);
        break;
    case SpvOpVectorExtractDynamic:
    case SpvOpVectorInsertDynamic:
        op->execute = execute_dynamic;
        break;
    default:
        break;
    }
}
