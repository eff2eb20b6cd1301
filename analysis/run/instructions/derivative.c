/* Derivatives. A quad is four lanes: top left, top right, bottom left and bottom right. */
#include "analysis/run/instructions/instructions.h"
#include "analysis/run/machine/finding.h"

bool derivative_lanes(const Run *run, uint64_t lane, unsigned axis, uint64_t pair[2]) {
    pair[0] = lane & ~(UINT64_C(1) << axis);
    pair[1] = lane | UINT64_C(1) << axis;
    return run->subgroup->active >> pair[0] & run->subgroup->active >> pair[1] & 1;
}

Taint derivative_taint(Run *run) {
    return finding_taint(run, TAINT_UNDEFINED, run->op->inst,
                         "it takes a derivative, and not all of the quad executes it");
}

static Scalar difference(Run *run, const RunOp *op, uint32_t index, uint64_t lane, unsigned axis) {
    const Type *type = footprint_component(op->result.footprint)->type;
    uint64_t pair[2];
    if (!derivative_lanes(run, op->code >= SpvOpDPdxCoarse ? lane & ~UINT64_C(3) : lane, axis,
                          pair))
        return (Scalar){0, derivative_taint(run)};
    return compute_pair(run, SpvOpFSub, type, type, machine_get(run, op->args[0], index, pair[1]),
                        machine_get(run, op->args[0], index, pair[0]));
}

/* The opcodes come in threes: x, y and the width; plain, fine and coarse. */
static void execute_derivative(Run *run, const RunOp *op) {
    const Footprint *component = footprint_component(op->result.footprint);
    unsigned kind = (op->code - SpvOpDPdx) % 3;
    EACH_LANE(lane, run->subgroup->active) {
        for (uint32_t i = 0; i < footprint_scalars(op->result.footprint); i++) {
            Scalar result = difference(run, op, i, lane, kind == 1);
            if (kind == 2) {
                Scalar down = difference(run, op, i, lane, 1);
                result.bits &= number_mask(component->format.width) >> 1;
                down.bits &= number_mask(component->format.width) >> 1;
                result =
                    compute_pair(run, SpvOpFAdd, component->type, component->type, result, down);
            }
            machine_set(run, op->result, i, lane, result);
        }
    }
}

void derivative_decode(RunDecoder *decoder, RunOp *op) {
    if (op->code >= SpvOpDPdx && op->code <= SpvOpFwidthCoarse &&
        decoder_expect(decoder,
                       op->count && footprint_component(op->result.footprint)->kind == RUN_FLOAT))
        op->execute = execute_derivative;
}
