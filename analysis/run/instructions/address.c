/* Instructions that compute with pointers, and touch no memory. */
#include "analysis/run/instructions/instructions.h"
#include "analysis/run/machine/finding.h"
#include "analysis/run/machine/memory.h"

/* An index that is not known to be a constant within bounds. */
typedef struct ChainStep {
    Register index;
    uint64_t before; /* the constant offset since the step before */
    uint64_t stride;
    const Footprint *within; /* null if only the object bounds it */
} ChainStep;

typedef struct AccessChain {
    Register base;
    const ChainStep *steps;
    uint32_t count;
    uint64_t after;
} AccessChain;

/* The bytes from the address to the end of its object. */
static uint64_t bytes_from(const Run *run, uint64_t address) {
    uint64_t index = address >> 32;
    uint32_t size = index < run->objects.count ? run->objects.items[index].size : 0;
    return size > (uint32_t)address ? size - (uint32_t)address : 0;
}

static Taint taint_outside(Run *run, const ChainStep *step, int64_t index, uint64_t address) {
    const Footprint *within = step->within;
    Builder reason = {0};
    builder_format(&reason, "index %lld", (long long)index);
    if (within)
        builder_format(&reason, " where there are %u",
                       within->count ? within->count
                                     : footprint_length_within(within, bytes_from(run, address)));
    Taint taint = finding_taint(run, TAINT_OUT_OF_BOUNDS, run->op->inst, reason.data);
    builder_free(&reason);
    return taint;
}

static inline bool is_within(const Run *run, const ChainStep *step, int64_t index,
                             uint64_t address) {
    const Footprint *within = step->within;
    if (within && within->count)
        return (uint64_t)index < within->count;
    int64_t distance;
    if (__builtin_mul_overflow(index, (int64_t)step->stride, &distance) ||
        distance >= TOO_MANY_BYTES || distance < -(int64_t)TOO_MANY_BYTES)
        return false;
    /* An address of no object is left for the access to report. */
    return !within || !(address >> 32) ||
           (index >= 0 && (uint64_t)distance + within->element->size <= bytes_from(run, address));
}

static void execute_chain(Run *run, const RunOp *op) {
    const AccessChain *chain = op->data;
    size_t width = run->width;
    const Cell *base = machine_cell(run, chain->base.slot, 0);
    Cell *result = machine_cell(run, op->result.slot, 0);
    EACH_LANE (lane, run->subgroup->active) {
        uint64_t address = (uint32_t)base[lane] | base[width + lane] << 32;
        Taint taint = taint_if_undefined(cell_taint(base[lane]));
        for (const ChainStep *step = chain->steps; step < chain->steps + chain->count; step++) {
            Cell low = *machine_cell(run, step->index.slot, lane);
            int64_t index =
                step->index.footprint->format.width == 32
                    ? (int32_t)(uint32_t)low
                    : machine_signed(step->index, machine_get(run, step->index, 0, lane));
            address += step->before;
            taint = taint ? taint : taint_if_undefined(cell_taint(low));
            if (!is_within(run, step, index, address)) {
                taint = taint ? taint : taint_outside(run, step, index, address);
                /* It must not stray into another object. */
                bool is_near = index > -INT32_MAX && index < INT32_MAX &&
                               step->stride < TOO_MANY_BYTES &&
                               (address + (uint64_t)index * step->stride) >> 32 == address >> 32;
                if (!is_near || taint_kind(taint) != TAINT_OUT_OF_BOUNDS)
                    address = 0, index = 0;
            }
            address += (uint64_t)index * step->stride;
        }
        address += chain->after;
        result[lane] = cell_of(address, taint);
        result[width + lane] = cell_of(address >> 32, taint);
    }
}

/* From one object to the next, for a pointer into an array of them. */
static uint64_t element_stride(RunDecoder *decoder, IdRef pointer, const Footprint *pointee) {
    const Type *type = type_of(decoder->ir, pointer);
    if (!type_is(type, TYPE_POINTER) || decoder_packing(decoder, type->storage) == PACKING_CELLS ||
        (type->storage == SpvStorageClassWorkgroup && !decoder->workgroup_block))
        return pointee->room;
    Decoration stride =
        annotation_find(decoder->ir, type->id, ANNOTATION_NO_MEMBER, SpvDecorationArrayStride);
    return stride.inst ? (uint32_t)annotation_parameter(decoder->ir, stride) : pointee->room;
}

enum { UNTYPED = 1, HAS_ELEMENT = 2 };

static void decode_chain(RunDecoder *decoder, RunOp *op) {
    bool is_untyped = op->variant & UNTYPED, has_element = op->variant & HAS_ELEMENT;
    Run *run = decoder->run;
    IdRef base = decoder_arg_id(decoder, op, is_untyped);
    const Type *type =
        is_untyped ? type_declared(decoder->ir, decoder_arg_id(decoder, op, 0)) : NULL;
    const Footprint *footprint = decoder_pointee(decoder, base, type);
    /* A heap of descriptors is memory whose contents only the application knows. */
    if (is_untyped && run->ids[base].pointee == &footprint_nothing &&
        annotation_has(decoder->ir, base, SpvDecorationBuiltIn))
        return;
    AccessChain *chain = ARENA_NEW(&run->arena, AccessChain, 1);
    ChainStep *steps = ARENA_NEW(&run->arena, ChainStep, op->count + 1);
    *chain = (AccessChain){.base = op_arg(op, is_untyped), .steps = steps};
    for (uint32_t i = is_untyped + 1; i < op->count; i++) {
        uint64_t index = 0;
        bool is_constant = decoder_constant(decoder, decoder_arg_id(decoder, op, i), &index);
        bool is_element = has_element && i == is_untyped + 1U;
        bool is_fixed = !is_element && is_constant && index < footprint->count;
        if (!decoder_expect(decoder, op->args[i].footprint->kind == RUN_INT &&
                                         (is_element || is_fixed || footprint->element)))
            return;
        if (is_fixed) {
            chain->after += footprint->spans_objects ? memory_address((uint32_t)index, 0)
                                                     : footprint_offset(footprint, index);
        } else if (is_element) {
            steps[chain->count++] =
                (ChainStep){op->args[i], 0, element_stride(decoder, base, footprint), NULL};
        } else {
            /* As in C, a kernel may step from one row of an array into the next. */
            steps[chain->count++] =
                (ChainStep){op->args[i], chain->after,
                            footprint->spans_objects ? memory_address(1, 0) : footprint->stride,
                            run->is_kernel ? NULL : footprint};
            chain->after = 0;
        }
        footprint = is_element ? footprint : footprint_part(footprint, index);
    }
    if (!decoder_expect(decoder, op->result.footprint->kind == RUN_POINTER &&
                                     chain->base.footprint->kind == RUN_POINTER))
        return;
    run->ids[ir_inst(decoder->ir, op->inst)->result].pointee = footprint;
    op->data = chain;
    op->execute = execute_chain;
    if (run->ids[base].is_constant && !chain->count)
        decoder_evaluate(decoder, op);
}

/* Its data is the struct that ends in the array. */
static void give_length(Run *run, const RunOp *op, uint64_t lane) {
    uint32_t offset = 0;
    const Footprint *array = footprint_open_end(op->data, &offset);
    Scalar pointer = machine_get(run, op_arg(op, op->count - 2), 0, lane);
    uint64_t bytes = bytes_from(run, pointer.bits);
    pointer.bits = array && bytes > offset ? footprint_length_within(array, bytes - offset) : 0;
    machine_set(run, op->result, 0, lane, pointer);
}

/* A pointer that is out of bounds is still a good number. */
static Scalar address_in(const Run *run, Register pointer, uint64_t lane) {
    Scalar address = machine_get(run, pointer, 0, lane);
    if (taint_kind(address.taint) == TAINT_OUT_OF_BOUNDS)
        address.taint = 0;
    return address;
}

/* For a difference, the variant is the stride. */
static void relate(Run *run, const RunOp *op, uint64_t lane) {
    Scalar a = address_in(run, op_arg(op, 0), lane), b = address_in(run, op_arg(op, 1), lane);
    Scalar result = {(a.bits == b.bits) == (op->code == SpvOpPtrEqual),
                     taint_join(a.taint, b.taint)};
    if (op->code == SpvOpPtrDiff)
        result.bits = (uint64_t)((int64_t)(a.bits - b.bits) / (op->variant ? op->variant : 1));
    machine_set(run, op->result, 0, lane, result);
}

static void convert(Run *run, const RunOp *op, uint64_t lane) {
    Scalar value = address_in(run, op_arg(op, 0), lane);
    bool to_pointer = op->result.footprint->kind == RUN_POINTER;
    value.bits = to_pointer ? memory_widened(run, value.bits) : memory_narrowed(run, value.bits);
    machine_set(run, op->result, 0, lane, value);
}

static void cast_if_in_class(Run *run, const RunOp *op, uint64_t lane) {
    Scalar pointer = machine_get(run, op_arg(op, 0), 0, lane);
    uint64_t index = pointer.bits >> 32;
    if (index >= run->objects.count || run->objects.items[index].storage != op_arg(op, 1).slot)
        pointer.bits = 0;
    machine_set(run, op->result, 0, lane, pointer);
}

static void decode_length(RunDecoder *decoder, RunOp *op) {
    const Type *type =
        op->variant ? type_declared(decoder->ir, decoder_arg_id(decoder, op, 0)) : NULL;
    op->data = decoder_pointee(decoder, decoder_arg_id(decoder, op, op->variant), type);
}

static void decode_difference(RunDecoder *decoder, RunOp *op) {
    IdRef first = decoder_arg_id(decoder, op, 0);
    op->variant = (uint32_t)element_stride(decoder, first, decoder_pointee(decoder, first, NULL));
}

static void decode_bitcast(RunDecoder *decoder, RunOp *op) {
    const Footprint *to = op->result.footprint, *from = op_arg(op, 0).footprint;
    unsigned pointers = (to->kind == RUN_POINTER) + (from->kind == RUN_POINTER);
    bool has_whole_cells = to->format.width >= 32 && from->format.width >= 32 &&
                           !((to->format.width | from->format.width) % 32);
    if (has_whole_cells && (pointers != 1 || !decoder->run->has_narrow_pointers))
        decoder_as_copy(decoder, op, op_arg(op, 0));
    else if (!pointers)
        compute_decode(decoder, op);
}

static const Handler rows[] = {
    {ALL_OF(FAMILY_CHAIN), decode_chain},
    {ALL_OF(FAMILY_POINTER_CHAIN), decode_chain, .variant = HAS_ELEMENT},
    {ALL_OF(FAMILY_UNTYPED_CHAIN), decode_chain, .variant = UNTYPED},
    {ALL_OF(FAMILY_UNTYPED_POINTER_CHAIN), decode_chain, .variant = UNTYPED | HAS_ELEMENT},
    {SpvOpArrayLength, decode_length, give_length},
    {SpvOpUntypedArrayLengthKHR, decode_length, give_length, .variant = UNTYPED},
    {SpvOpPtrDiff, decode_difference, relate},
    {SpvOpPtrEqual, .each_lane = relate},
    {SpvOpPtrNotEqual, .each_lane = relate},
    {SpvOpBitcast, decode_bitcast, convert},
    {SpvOpConvertPtrToU, .each_lane = convert},
    {SpvOpConvertUToPtr, .each_lane = convert},
    {SpvOpGenericCastToPtrExplicit, .each_lane = cast_if_in_class},
};

const HandlerTable address_handlers = {rows, COUNT_OF(rows)};
