/* Atomic instructions. Lanes take their turns in order. */
#include "analysis/run/instructions/instructions.h"
#include "analysis/run/machine/finding.h"
#include "analysis/run/machine/memory.h"
#include "analysis/run/machine/race.h"

enum { ARG_SEMANTICS = 2, ARG_VALUE = 3, ARG_NEW_VALUE = 4, ARG_COMPARATOR = 5 };

/* False if memory stays as it is. */
static bool next_value(Run *run, const RunOp *op, const Footprint *scalar, uint32_t index,
                       uint64_t lane, Scalar *value) {
    Scalar old = *value, operand = machine_get(run, op_arg(op, ARG_VALUE), index, lane);
    switch (op->code) {
    case SpvOpAtomicLoad:
        return false;
    case SpvOpAtomicStore:
    case SpvOpAtomicExchange:
        *value = operand;
        return true;
    case SpvOpAtomicFlagTestAndSet:
    case SpvOpAtomicFlagClear:
        *value = (Scalar){op->code == SpvOpAtomicFlagTestAndSet, 0};
        return true;
    case SpvOpAtomicCompareExchange:
    case SpvOpAtomicCompareExchangeWeak:
        operand = machine_get(run, op_arg(op, ARG_COMPARATOR), 0, lane);
        *value = machine_get(run, op_arg(op, ARG_NEW_VALUE), 0, lane);
        value->taint = taint_join(value->taint, taint_join(old.taint, operand.taint));
        return old.bits == operand.bits;
    case SpvOpAtomicIIncrement:
    case SpvOpAtomicIDecrement:
        operand = (Scalar){1, 0};
        break;
    default:
        break;
    }
    *value = compute_pair(run, opcode_info(op->code)->combines, scalar->type, scalar->type, old,
                          operand);
    return true;
}

/* Its data is the footprint of the memory: a scalar, or a vector of halves. */
static void execute_atomic(Run *run, const RunOp *op) {
    const uint32_t releases = SpvMemorySemanticsReleaseMask | SpvMemorySemanticsAcquireReleaseMask |
                              SpvMemorySemanticsSequentiallyConsistentMask;
    const Footprint *footprint = op->data, *scalar = footprint_component(footprint);
    bool may_write = op->code != SpvOpAtomicLoad;
    EACH_LANE(lane, run->subgroup->active) {
        if (may_write && machine_get(run, op_arg(op, ARG_SEMANTICS), 0, lane).bits & releases)
            race_fence(run);
        race_atomic(run, may_write);
        Spot spot = memory_find(run, machine_get(run, op->args[0], 0, lane), footprint->size, lane,
                                may_write);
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
}

void atomic_decode(RunDecoder *decoder, RunOp *op) {
    if (!opcode_has(op->code, OP_ATOMIC) || opcode_has(op->code, OP_UNKNOWN))
        return;
    IdRef pointer = decoder_arg_id(decoder, op, 0);
    const Type *type = type_pointee(decoder->ir, type_of(decoder->ir, pointer));
    if (!type)
        type = (op->result.footprint->cells ? op->result : op_arg(op, ARG_VALUE)).footprint->type;
    const Footprint *footprint = decoder_pointee(decoder, pointer, type);
    if (decoder_expect(decoder, footprint_is_scalar(footprint_component(footprint)) &&
                                    footprint->count <= 4)) {
        op->data = footprint;
        op->execute = execute_atomic;
    }
}
