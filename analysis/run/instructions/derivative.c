/* Derivatives. A quad is four lanes: top left, top right, bottom left and bottom right. */
#include "analysis/run/instructions/instructions.h"
#include "analysis/run/machine/finding.h"

enum { ALONG_X, ALONG_Y, WIDTH, COARSE = 4 };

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
    if (!derivative_lanes(run, op->variant & COARSE ? lane & ~UINT64_C(3) : lane, axis, pair))
        return (Scalar){0, derivative_taint(run)};
    return compute_scalar(run, SpvOpFSub, type, type,
                          machine_get(run, op_arg(op, 0), index, pair[1]),
                          machine_get(run, op_arg(op, 0), index, pair[0]));
}

static void derive(Run *run, const RunOp *op, uint64_t lane) {
    const Footprint *component = footprint_component(op->result.footprint);
    for (uint32_t i = 0; i < footprint_scalars(op->result.footprint); i++) {
        Scalar result = difference(run, op, i, lane, op->variant & ALONG_Y);
        if (op->variant & WIDTH) {
            Scalar down = difference(run, op, i, lane, ALONG_Y);
            result.bits &= number_mask(component->format.width) >> 1;
            down.bits &= number_mask(component->format.width) >> 1;
            result = compute_scalar(run, SpvOpFAdd, component->type, component->type, result, down);
        }
        machine_set(run, op->result, i, lane, result);
    }
}

static const Handler rows[] = {
    {SpvOpDPdx, .each_lane = derive, .variant = ALONG_X},
    {SpvOpDPdy, .each_lane = derive, .variant = ALONG_Y},
    {SpvOpFwidth, .each_lane = derive, .variant = WIDTH},
    {SpvOpDPdxFine, .each_lane = derive, .variant = ALONG_X},
    {SpvOpDPdyFine, .each_lane = derive, .variant = ALONG_Y},
    {SpvOpFwidthFine, .each_lane = derive, .variant = WIDTH},
    {SpvOpDPdxCoarse, .each_lane = derive, .variant = ALONG_X | COARSE},
    {SpvOpDPdyCoarse, .each_lane = derive, .variant = ALONG_Y | COARSE},
    {SpvOpFwidthCoarse, .each_lane = derive, .variant = WIDTH | COARSE},
};

const HandlerTable derivative_handlers = {rows, COUNT_OF(rows)};
