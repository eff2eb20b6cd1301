/* Local variables, loads, stores and copies. */
#include "analysis/run/decode/variables.h"
#include "analysis/run/instructions/instructions.h"
#include "analysis/run/machine/finding.h"
#include "analysis/run/machine/memory.h"
#include "analysis/run/machine/race.h"

/* One side of an access: memory of a footprint, and the slots that hold its value. */
typedef struct Transfer {
    Register pointer;
    const Footprint *footprint;
    uint32_t slot;
} Transfer;

/* The object, if the pointer is sound and whole cells lie there. */
static inline RunObject *plain_object(const Run *run, const Footprint *footprint, Cell low,
                                      Cell high) {
    if (high >= run->objects.count || low % CELL_BYTES || !footprint->is_plain)
        return NULL;
    RunObject *object = &run->objects.items[high];
    return low + footprint->size <= object->size && (object->cells || object->slot) ? object : NULL;
}

/* Sound cells that lie as they do in a register are copied as they are. */
static inline __attribute__((always_inline)) void move_memory(Run *run, const Transfer *side,
                                                              bool stores) {
    const Footprint *footprint = side->footprint;
    size_t width = run->width, cells = footprint->cells;
    const Cell *pointer = machine_cell(run, side->pointer.slot, 0);
    LaneMask helpers = stores ? run->subgroup->helpers : 0;
    EACH_LANE (lane, run->subgroup->active) {
        Cell low = pointer[lane], seen = 0, *value = machine_cell(run, side->slot, lane);
        RunObject *object = plain_object(run, footprint, low, pointer[width + lane]);
        for (size_t i = 0; stores && i < cells; i++)
            seen |= value[i * width];
        if (!object || cell_taint(seen) || helpers & lane_bit(lane)) {
            memory_transfer(run, machine_get(run, side->pointer, 0, lane), footprint, side->slot,
                            lane, stores);
            continue;
        }
        if (object->is_watched)
            race_access(run, object, (uint32_t)low, footprint->size, lane,
                        stores ? ACCESS_WRITES : 0);
        object->is_written |= stores;
        size_t step = object->slot ? width : 1;
        Cell *memory = object->slot ? machine_cell(run, object->slot, lane) : object->cells;
        for (size_t i = 0; i < cells; i++) {
            Cell *kept = &memory[(low / CELL_BYTES + i) * step], *held = &value[i * width];
            *(stores ? kept : held) = *(stores ? held : kept);
        }
    }
    machine_labour(run, cells);
}

static void execute_load(Run *run, const RunOp *op) {
    move_memory(run, op->data, false);
}

static void execute_store(Run *run, const RunOp *op) {
    move_memory(run, op->data, true);
}

/* Its data is what it stores to, then what it loads. */
static void execute_copy(Run *run, const RunOp *op) {
    const Transfer *sides = op->data;
    move_memory(run, &sides[1], false);
    move_memory(run, &sides[0], true);
}

static Transfer transfer_of(RunDecoder *decoder, IdRef pointer, Register value) {
    const Footprint *footprint = decoder_pointee(decoder, pointer, value.footprint->type);
    decoder_expect(decoder,
                   footprint->cells == value.footprint->cells && footprint->size < TOO_MANY_BYTES);
    return (Transfer){pointer ? decoder_value(decoder, pointer) : value, footprint,
                      value.footprint->cells ? value.slot : 0};
}

/* The slot at which the memory starts, if that is private and known now; else 0. */
static uint32_t fixed_slot(RunDecoder *decoder, IdRef pointer, const Footprint *footprint,
                           bool stores) {
    uint64_t address = 0;
    if (!decoder_constant(decoder, pointer, &address))
        return 0;
    const RunObject *object =
        plain_object(decoder->run, footprint, (uint32_t)address, address >> 32);
    if (!object || !object->slot || (stores && object->storage == SpvStorageClassOutput))
        return 0;
    return object->slot + (uint32_t)address / CELL_BYTES;
}

static void decode_transfer(RunDecoder *decoder, RunOp *op, IdRef pointer, Register value,
                            bool stores) {
    Transfer transfer = transfer_of(decoder, pointer, value);
    uint32_t slot = fixed_slot(decoder, pointer, transfer.footprint, stores),
             cells = value.footprint->cells;
    if (slot) {
        decoder_as_move(op,
                        stores ? (Move){slot, value.slot, cells} : (Move){value.slot, slot, cells});
    } else {
        op->data = DECODER_KEEP(decoder, transfer);
        op->execute = stores ? execute_store : execute_load;
    }
}

static void decode_copy(RunDecoder *decoder, RunOp *op) {
    IdRef to = decoder_arg_id(decoder, op, 0), from = decoder_arg_id(decoder, op, 1);
    const Type *type = type_pointee(decoder->ir, type_of(decoder->ir, from));
    type = type ? type : type_pointee(decoder->ir, type_of(decoder->ir, to));
    Register value = decoder_register(decoder, decoder_footprint(decoder, type));
    Transfer sides[] = {transfer_of(decoder, to, value), transfer_of(decoder, from, value)};
    op->data = DECODER_KEEP(decoder, sides);
}

static void copy_bytes(Run *run, const RunOp *op, uint64_t lane) {
    static const Footprint byte = {.kind = RUN_INT, .size = 1},
                           word = {.kind = RUN_INT, .size = CELL_BYTES};
    Scalar size = machine_get(run, op_arg(op, 2), 0, lane);
    finding_use(run, size.taint, lane, "the size of a copy");
    uint32_t bytes = size.bits < TOO_MANY_BYTES ? (uint32_t)size.bits : TOO_MANY_BYTES;
    Spot to = memory_find(run, machine_get(run, op_arg(op, 0), 0, lane), bytes, lane, true);
    Spot from = memory_find(run, machine_get(run, op_arg(op, 1), 0, lane), bytes, lane, false);
    if (!to.object || !from.object)
        return;
    const Footprint *unit = (to.offset | from.offset | bytes) % CELL_BYTES ? &byte : &word;
    for (uint32_t done = 0; done < bytes; done += unit->size) {
        /* Padding may be copied to an output without ever having been set. */
        Scalar value = memory_read(run, from, done, unit, 0);
        value.taint = to.object->slot ? value.taint : 0;
        memory_write(run, to, done, unit, value, 0);
    }
    machine_labour(run, bytes);
}

/* Each time that a function is entered, a variable without an initializer is unset again. */
static void decode_variable(RunDecoder *decoder, RunOp *op) {
    IdRef id = ir_inst(decoder->ir, op->inst)->result;
    uint32_t index = variables_add_local(decoder, id);
    IdRef initializer = variables_initializer(decoder->ir, op->inst);
    if (initializer) {
        decode_transfer(decoder, op, id, decoder_value(decoder, initializer), true);
        return;
    }
    Run *run = decoder->run;
    RunObject object = run->objects.items[index];
    uint32_t cells = cells_for(object.size), blank = decoder_slots(decoder, cells);
    if (decoder_is_sound(decoder))
        memcpy(&run->start.items[blank], &run->start.items[object.slot], cells * sizeof(Cell));
    decoder_as_move(op, (Move){object.slot, blank, cells});
}

static void decode_load(RunDecoder *decoder, RunOp *op) {
    decode_transfer(decoder, op, decoder_arg_id(decoder, op, 0), op->result, false);
}

static void decode_store(RunDecoder *decoder, RunOp *op) {
    decode_transfer(decoder, op, decoder_arg_id(decoder, op, 0), op_arg(op, 1), true);
}

/* Unless the quad is given several, an input has one value all over the fragment. */
static void decode_interpolation(RunDecoder *decoder, RunOp *op) {
    if (!decoder->run->given.count)
        decode_load(decoder, op);
}

static const Handler rows[] = {
    {ALL_OF(FAMILY_VARIABLE), decode_variable},
    {SpvOpLoad, decode_load},
    {SpvOpStore, decode_store},
    {SpvOpCopyMemory, decode_copy, .execute = execute_copy},
    {SpvOpCopyMemorySized, .each_lane = copy_bytes},
    {CODE_GLSL(GLSLstd450InterpolateAtCentroid), decode_load},
    {CODE_GLSL(GLSLstd450InterpolateAtSample), decode_interpolation},
    {CODE_GLSL(GLSLstd450InterpolateAtOffset), decode_interpolation},
    {SpvOpNop, decoder_as_nothing},
    {SpvOpLifetimeStart, decoder_as_nothing},
    {SpvOpLifetimeStop, decoder_as_nothing},
    {SpvOpAssumeTrueKHR, decoder_as_nothing},
    {CODE_OPENCL(OpenCLstd_Prefetch), decoder_as_nothing},
    /* One fragment needs no interlock. */
    {SpvOpBeginInvocationInterlockEXT, decoder_as_nothing},
    {SpvOpEndInvocationInterlockEXT, decoder_as_nothing},
    /* These change only a query, and every instruction that reads one needs an assumed result. */
    {SpvOpRayQueryInitializeKHR, decoder_as_nothing},
    {SpvOpRayQueryTerminateKHR, decoder_as_nothing},
    {SpvOpRayQueryConfirmIntersectionKHR, decoder_as_nothing},
    {SpvOpRayQueryGenerateIntersectionKHR, decoder_as_nothing},
};

const HandlerTable access_handlers = {rows, COUNT_OF(rows)};
