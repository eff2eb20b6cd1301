/* Atomic instructions. Lanes take their turns in order. */
#include "analysis/run/instructions/instructions.h"
#include "analysis/run/machine/finding.h"
#include "analysis/run/machine/memory.h"
#include "analysis/run/machine/race.h"

enum { ARG_SEMANTICS = 2, ARG_VALUE = 3, ARG_NEW_VALUE = 4, ARG_COMPARATOR = 5 };

enum { COMBINES, LOADS, REPLACES, COMPARES };

/* False if memory stays as it is. */
static bool next_value(Run *run, const RunOp *op, const Footprint *scalar, uint32_t index,
                       uint64_t lane, Scalar *value) {
    Scalar old = *value;
    if (op->variant == COMPARES) {
        Scalar comparator = machine_get(run, op_arg(op, ARG_COMPARATOR), 0, lane);
        *value = machine_get(run, op_arg(op, ARG_NEW_VALUE), 0, lane);
        value->taint = taint_join(value->taint, taint_join(old.taint, comparator.taint));
        return old.bits == comparator.bits;
    }
    /* Counters and flags have no operand for their value. */
    *value = op->count > ARG_VALUE ? machine_get(run, op->args[ARG_VALUE], index, lane)
                                   : (Scalar){op->code != SpvOpAtomicFlagClear, 0};
    if (op->variant == COMBINES)
        *value = compute_scalar(run, opcode_info(op->code)->combines, scalar->type, scalar->type,
                                old, *value);
    return op->variant != LOADS;
}

/* Its data is the footprint of the memory: a scalar, or a vector of halves. */
static void access_atomically(Run *run, const RunOp *op, uint64_t lane) {
    const uint32_t releases = SpvMemorySemanticsReleaseMask | SpvMemorySemanticsAcquireReleaseMask |
                              SpvMemorySemanticsSequentiallyConsistentMask;
    const Footprint *footprint = op->data, *scalar = footprint_component(footprint);
    bool may_write = op->variant != LOADS;
    if (may_write && machine_get(run, op_arg(op, ARG_SEMANTICS), 0, lane).bits & releases)
        race_fence(run);
    race_atomic(run, may_write);
    Spot spot =
        memory_find(run, machine_get(run, op->args[0], 0, lane), footprint->size, lane, may_write);
    for (uint32_t i = 0; i < footprint_scalars(footprint); i++) {
        Scalar old = memory_read(run, spot, i * footprint->stride, scalar, ACCESS_IS_ATOMIC),
               value = old;
        if (next_value(run, op, scalar, i, lane, &value))
            memory_write(run, spot, i * footprint->stride, scalar, value, ACCESS_IS_ATOMIC);
        if (op->code == SpvOpAtomicFlagTestAndSet)
            old.bits = old.bits != 0;
        machine_set(run, op->result, i, lane, old);
    }
}

static void decode_atomic(RunDecoder *decoder, RunOp *op) {
    IdRef pointer = decoder_arg_id(decoder, op, 0);
    const Type *type = type_pointee(decoder->ir, type_of(decoder->ir, pointer));
    if (!type)
        type = (op->result.footprint->cells ? op->result : op_arg(op, ARG_VALUE)).footprint->type;
    const Footprint *footprint = decoder_pointee(decoder, pointer, type);
    decoder_expect(decoder,
                   footprint_is_scalar(footprint_component(footprint)) && footprint->count <= 4);
    op->data = footprint;
}

const Handler atomic_combination = {0, decode_atomic, access_atomically, .variant = COMBINES};

static const Handler rows[] = {
    {SpvOpAtomicLoad, decode_atomic, access_atomically, .variant = LOADS},
    {SpvOpAtomicStore, decode_atomic, access_atomically, .variant = REPLACES},
    {SpvOpAtomicExchange, decode_atomic, access_atomically, .variant = REPLACES},
    {SpvOpAtomicFlagTestAndSet, decode_atomic, access_atomically, .variant = REPLACES},
    {SpvOpAtomicFlagClear, decode_atomic, access_atomically, .variant = REPLACES},
    {SpvOpAtomicCompareExchange, decode_atomic, access_atomically, .variant = COMPARES},
    {SpvOpAtomicCompareExchangeWeak, decode_atomic, access_atomically, .variant = COMPARES},
};

const HandlerTable atomic_handlers = {rows, COUNT_OF(rows)};
