/* Subgroup and quad operations, among the lanes that are active. Their ops have no
 * arguments for the scope and the group operation; the variant is the SpvGroupOperation. */
#include "analysis/run/instructions/instructions.h"
#include "analysis/run/machine/finding.h"

#include <math.h>

static Taint undefined(Run *run, const char *reason) {
    return finding_taint(run, TAINT_UNDEFINED, run->op->inst, reason);
}

/* The lanes of the cluster of that size that holds `lane`. */
static LaneMask cluster_of(uint64_t lane, uint64_t size) {
    if (!size || size >= MAX_SUBGROUP_SIZE)
        return UINT64_MAX;
    return number_mask((unsigned)size) << lane / size * size;
}

static uint64_t source_lane(const Run *run, const RunOp *op, uint64_t lane, uint64_t choice) {
    switch (op->code) {
    case SpvOpGroupNonUniformBroadcastFirst:
    case SpvOpSubgroupFirstInvocationKHR:
        return lane_first(run->subgroup->active);
    case SpvOpGroupNonUniformShuffleXor:
        return lane ^ choice;
    case SpvOpGroupNonUniformShuffleUp:
        return lane - choice;
    case SpvOpGroupNonUniformShuffleDown:
        return lane + choice;
    case SpvOpGroupNonUniformQuadBroadcast:
        return choice < 4 ? (lane & ~UINT64_C(3)) + choice : UINT64_MAX;
    case SpvOpGroupNonUniformQuadSwap:
        return lane ^ (choice + 1);
    case SpvOpGroupNonUniformRotateKHR: {
        uint64_t size = machine_get(run, op_arg(op, 2), 0, lane).bits;
        size = size ? size : run->dispatch.subgroup_size;
        return lane / size * size + (lane + choice) % size;
    }
    default:
        return choice;
    }
}

static void shuffle(Run *run, const RunOp *op, uint64_t lane) {
    Scalar choice = machine_get(run, op_arg(op, 1), 0, lane);
    uint64_t source = source_lane(run, op, lane, choice.bits);
    if (source < MAX_SUBGROUP_SIZE && run->subgroup->active & lane_bit(source))
        machine_copy(run, op->result, lane, op_arg(op, 0), source, choice.taint);
    else
        machine_fill(run, op->result, lane,
                     cell_of(0, undefined(run, "it reads an invocation that is not active")));
}

static uint64_t identity(Code combines, NumberFormat format) {
    uint64_t all = number_mask(format.width);
    switch (combines) {
    case SpvOpIMul:
        return 1;
    case SpvOpFMul:
        return number_from_double(format, 1, ROUND_NEAREST_EVEN);
    case CODE_GLSL(GLSLstd450NMin):
        return number_from_double(format, INFINITY, ROUND_NEAREST_EVEN);
    case CODE_GLSL(GLSLstd450NMax):
        return number_from_double(format, -INFINITY, ROUND_NEAREST_EVEN);
    case CODE_GLSL(GLSLstd450SMin):
        return all >> 1;
    case CODE_GLSL(GLSLstd450SMax):
        return all ^ all >> 1;
    case CODE_GLSL(GLSLstd450UMin):
    case SpvOpBitwiseAnd:
    case SpvOpLogicalAnd:
        return all;
    default:
        return 0;
    }
}

/* One component, in the order of the lanes. */
static void combine(Run *run, const RunOp *op, uint32_t index, LaneMask lanes) {
    const Footprint *component = footprint_component(op->result.footprint);
    Code combines = opcode_info(op->code)->combines;
    Scalar total = {0};
    EACH_LANE (lane, lanes) {
        bool is_first = lane == lane_first(lanes);
        Scalar before = is_first ? (Scalar){identity(combines, component->format), 0} : total;
        Scalar own = machine_get(run, op_arg(op, 0), index, lane);
        total = is_first
                    ? own
                    : compute_scalar(run, combines, component->type, component->type, total, own);
        machine_set(run, op->result, index, lane,
                    op->variant == SpvGroupOperationExclusiveScan ? before : total);
    }
    if (op->variant != SpvGroupOperationInclusiveScan &&
        op->variant != SpvGroupOperationExclusiveScan)
        EACH_LANE (lane, lanes)
            machine_set(run, op->result, index, lane, total);
}

static void execute_reduction(Run *run, const RunOp *op) {
    uint64_t size =
        opcode_is(op->code, FAMILY_QUAD) ? 4 : machine_get(run, op_arg(op, 1), 0, 0).bits;
    for (LaneMask rest = run->subgroup->active; rest;) {
        LaneMask lanes = rest & cluster_of(lane_first(rest), size);
        for (uint32_t i = 0; i < footprint_scalars(op->result.footprint); i++)
            combine(run, op, i, lanes);
        rest &= ~lanes;
    }
}

static void execute_all_equal(Run *run, const RunOp *op) {
    Register value = op_arg(op, 0);
    const Footprint *component = footprint_component(value.footprint);
    Code equals = component->kind == RUN_FLOAT ? SpvOpFOrdEqual
                  : component->kind == RUN_INT ? SpvOpIEqual
                                               : SpvOpLogicalEqual;
    LaneMask active = run->subgroup->active;
    Scalar all = {1, 0};
    EACH_LANE (lane, active & (active - 1)) {
        for (uint32_t i = 0; i < footprint_scalars(value.footprint); i++) {
            Scalar same = compute_scalar(run, equals, op->result.footprint->type, component->type,
                                         machine_get(run, value, i, lane_first(active)),
                                         machine_get(run, value, i, lane));
            all = (Scalar){all.bits & same.bits, taint_join(all.taint, same.taint)};
        }
    }
    EACH_LANE (lane, active)
        machine_set(run, op->result, 0, lane, all);
}

static void execute_ballot(Run *run, const RunOp *op) {
    Scalar ballot = {0};
    EACH_LANE (lane, run->subgroup->active) {
        Scalar vote = machine_get(run, op_arg(op, 0), 0, lane);
        ballot =
            (Scalar){ballot.bits | (vote.bits & 1) << lane, taint_join(ballot.taint, vote.taint)};
    }
    EACH_LANE (lane, run->subgroup->active) {
        machine_fill(run, op->result, lane, 0);
        machine_set(run, op->result, 0, lane, ballot);
        machine_set(run, op->result, 1, lane, (Scalar){ballot.bits >> 32, ballot.taint});
    }
}

static Scalar query_ballot(Run *run, const RunOp *op, uint64_t lane) {
    Scalar low = machine_get(run, op_arg(op, 0), 0, lane),
           high = machine_get(run, op_arg(op, 0), 1, lane);
    Scalar index = machine_get(run, op_arg(op, 1), 0, lane);
    uint64_t bits = (low.bits | high.bits << 32) & number_mask(run->dispatch.subgroup_size);
    Taint taint = taint_join(taint_join(low.taint, high.taint), index.taint);
    switch (op->code) {
    case SpvOpGroupNonUniformElect:
        return (Scalar){lane == lane_first(run->subgroup->active), 0};
    case SpvOpGroupNonUniformInverseBallot:
        return (Scalar){bits >> lane & 1, taint};
    case SpvOpGroupNonUniformBallotBitExtract:
        if (index.bits >= run->dispatch.subgroup_size)
            return (Scalar){0, undefined(run, "the index is past the size of the subgroup")};
        return (Scalar){bits >> index.bits & 1, taint};
    case SpvOpGroupNonUniformBallotBitCount:
        if (op->variant != SpvGroupOperationReduce)
            bits &= number_mask((unsigned)lane + (op->variant == SpvGroupOperationInclusiveScan));
        return (Scalar){(uint64_t)__builtin_popcountll(bits), taint};
    default:
        if (!bits)
            return (Scalar){0, undefined(run, "the ballot has no bit set")};
        return (Scalar){op->code == SpvOpGroupNonUniformBallotFindLSB
                            ? lane_first(bits)
                            : 63 - (uint64_t)__builtin_clzll(bits),
                        taint};
    }
}

static void query(Run *run, const RunOp *op, uint64_t lane) {
    machine_set(run, op->result, 0, lane, query_ballot(run, op, lane));
}

/* A workgroup's operation is a subgroup's if the workgroup is no larger. */
static bool is_within_subgroup(RunDecoder *decoder, const RunOp *op, int scope_at) {
    const RunDispatch *dispatch = &decoder->run->dispatch;
    uint64_t scope = SpvScopeSubgroup;
    if (scope_at >= 0 &&
        !decoder_constant(decoder, decoder_arg_id(decoder, op, (uint32_t)scope_at), &scope))
        return false;
    return scope == SpvScopeSubgroup || (dispatch->workgroup_size[0] <= dispatch->subgroup_size &&
                                         dispatch->count == dispatch->workgroup_size[0]);
}

static void decode_group(RunDecoder *decoder, RunOp *op) {
    const OpcodeInfo *info = opcode_info(op->code);
    uint32_t first =
        (uint32_t)(info->group_operation >= 0 ? info->group_operation : info->execution_scope) + 1;
    op->variant = op_arg(op, (uint32_t)info->group_operation).slot;
    if (first > op->count || op->variant > SpvGroupOperationClusteredReduce ||
        !is_within_subgroup(decoder, op, info->execution_scope)) {
        op->execute = NULL;
        return;
    }
    op->args += first;
    op->count -= first;
    bool combines_floats = opcode_info(info->combines)->result & SHAPE_FLOAT;
    decoder_expect(decoder, !combines_floats || number_is_float(op->result.footprint->format));
}

const Handler group_reduction = {0, decode_group, .execute = execute_reduction};

static const Handler rows[] = {
    {SpvOpGroupBroadcast, decode_group, shuffle},
    {SpvOpGroupNonUniformBroadcast, decode_group, shuffle},
    {SpvOpGroupNonUniformBroadcastFirst, decode_group, shuffle},
    {SpvOpGroupNonUniformShuffle, decode_group, shuffle},
    {SpvOpGroupNonUniformShuffleXor, decode_group, shuffle},
    {SpvOpGroupNonUniformShuffleUp, decode_group, shuffle},
    {SpvOpGroupNonUniformShuffleDown, decode_group, shuffle},
    {SpvOpGroupNonUniformRotateKHR, decode_group, shuffle},
    {SpvOpGroupNonUniformQuadBroadcast, decode_group, shuffle},
    {SpvOpGroupNonUniformQuadSwap, decode_group, shuffle},
    {SpvOpSubgroupFirstInvocationKHR, decode_group, shuffle},
    {SpvOpSubgroupReadInvocationKHR, decode_group, shuffle},
    {SpvOpGroupNonUniformAllEqual, decode_group, .execute = execute_all_equal},
    {SpvOpSubgroupAllEqualKHR, decode_group, .execute = execute_all_equal},
    {SpvOpGroupNonUniformBallot, decode_group, .execute = execute_ballot},
    {SpvOpSubgroupBallotKHR, decode_group, .execute = execute_ballot},
    {SpvOpGroupNonUniformElect, decode_group, query},
    {SpvOpGroupNonUniformInverseBallot, decode_group, query},
    {SpvOpGroupNonUniformBallotBitExtract, decode_group, query},
    {SpvOpGroupNonUniformBallotBitCount, decode_group, query},
    {SpvOpGroupNonUniformBallotFindLSB, decode_group, query},
    {SpvOpGroupNonUniformBallotFindMSB, decode_group, query},
};

const HandlerTable group_handlers = {rows, COUNT_OF(rows)};
