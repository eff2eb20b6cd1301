/* How the result of each instruction in a block rests on its operands. */
#include "analysis/flow/uniformity/tracer.h"
#include "analysis/ir/entry_point.h"

enum { MAX_LANEWISE_OPERANDS = 4 };

static const Type *result_type(const Ir *ir, InstRef inst) {
    return type_declared(ir, ir_inst(ir, inst)->type);
}

/* Whether each scalar of the result rests on all of this operand, and not on just some lanes. */
static bool reads_all_lanes(const Ir *ir, InstRef inst, IdRef operand) {
    const OpcodeInfo *info = ir_info(ir, inst);
    if (info->flags & (OP_SAMPLES | OP_READS))
        return true;
    if ((info->operands[0] | info->operands[1]) & SHAPE_MATRIX && info->result & SHAPE_VECTOR)
        return type_is(type_of(ir, operand), TYPE_VECTOR);
    return type_is_scalar(result_type(ir, inst)) &&
           !fold_obeys(ir_inst(ir, inst)->opcode, LAW_MOVES);
}

/* Gives all lanes of the result one cause. */
static CauseRef from_all_operands(Tracer *tracer, InstRef inst, CauseKind kind, Variance passes) {
    const Ir *ir = tracer->ir;
    CauseRef cause = tracer_cause(tracer, kind, inst);
    uint32_t loop = 0;
    for (uint32_t arg = 0; arg < ir_arg_count(ir, inst); arg++) {
        IdRef id = ir_arg_id(ir, inst, arg);
        if (!id)
            continue;
        Strands operand;
        tracer_operand(tracer, id, &operand);
        bool is_whole = operand.count == 1 || reads_all_lanes(ir, inst, id);
        tracer_link_all(tracer, &operand, cause,
                        is_whole ? passes : passes & strands_passed_by_any(tracer, &operand));
        loop = strands_loop(tracer, &operand, loop);
    }
    OpcodeFlags flags = globals_flags(tracer->globals, inst);
    if (flags & OP_PURE && !(flags & (OP_READS | OP_CONVERGENT | OP_VARYING_RESULT)))
        cause_at(&tracer->causes, cause)->loop = loop;
    tracer_define_as(tracer, inst, cause);
    return cause;
}

/* Composites. Each is false if its operands are not followed scalar by scalar. */

static bool locate_part(const Ir *ir, InstRef inst, uint32_t whole_arg, SlotRange *part) {
    const Type *type = type_of(ir, ir_arg_id(ir, inst, whole_arg));
    *part = (SlotRange){0};
    for (uint32_t arg = whole_arg + 1; strands_are_scalars(type) && arg < ir_arg_count(ir, inst);
         arg++) {
        uint64_t index = ir_arg_literal(ir, inst, arg);
        if (!type_member(type, index))
            return false;
        part->first += type_first_scalar(type, (uint32_t)index);
        type = type_member(type, index);
    }
    part->count = strands_count(type);
    return strands_are_scalars(type);
}

static bool extract(Tracer *tracer, InstRef inst, Strands *out) {
    SlotRange part;
    if (!locate_part(tracer->ir, inst, 0, &part))
        return false;
    tracer_operand(tracer, ir_arg_id(tracer->ir, inst, 0), out);
    memmove(out->items, out->items + part.first, part.count * sizeof(Strand));
    out->count = part.count;
    return true;
}

static bool insert(Tracer *tracer, InstRef inst, Strands *out) {
    SlotRange part;
    Strands value;
    tracer_operand(tracer, ir_arg_id(tracer->ir, inst, 0), &value);
    if (!locate_part(tracer->ir, inst, 1, &part) || value.count != part.count)
        return false;
    tracer_operand(tracer, ir_arg_id(tracer->ir, inst, 1), out);
    memcpy(out->items + part.first, value.items, part.count * sizeof(Strand));
    return true;
}

static bool concatenate(Tracer *tracer, InstRef inst, uint32_t args, Strands *out) {
    out->count = 0;
    for (uint32_t arg = 0; arg < args; arg++) {
        Strands part;
        IdRef id = ir_arg_id(tracer->ir, inst, arg);
        tracer_operand(tracer, id, &part);
        if (!strands_are_scalars(type_of(tracer->ir, id)) || out->count + part.count > MAX_STRANDS)
            return false;
        memcpy(out->items + out->count, part.items, part.count * sizeof(Strand));
        out->count += part.count;
    }
    return true;
}

static bool shuffle(Tracer *tracer, InstRef inst, Strands *out) {
    Strands both;
    out->count = ir_arg_count(tracer->ir, inst) - 2;
    if (out->count > MAX_STRANDS || !concatenate(tracer, inst, 2, &both))
        return false;
    for (uint32_t i = 0; i < out->count; i++) {
        uint64_t lane = ir_arg_literal(tracer->ir, inst, i + 2);
        out->items[i] = lane < both.count ? both.items[lane] : strand_of(UNSET_CAUSE, 0);
    }
    return true;
}

/* Arithmetic */

/* Lanes whose operands have the same causes share one. A result changes only in the innermost loop
 * in which an operand does. */
static bool compute_lanes(Tracer *tracer, InstRef inst, Strands *out) {
    const Ir *ir = tracer->ir;
    uint32_t first = 0;
    Code code = ir_code(ir, inst, &first);
    uint32_t count = ir_arg_count(ir, inst) - first;
    if (code == SpvOpVectorTimesScalar || code == SpvOpMatrixTimesScalar)
        code = SpvOpFMul;
    bool selects = code == SpvOpSelect && count == 3;
    if ((!fold_is_lanewise(code) && !selects) || !count || count > MAX_LANEWISE_OPERANDS)
        return false;
    Strands operands[MAX_LANEWISE_OPERANDS];
    for (uint32_t arg = 0; arg < count; arg++) {
        tracer_operand(tracer, ir_arg_id(ir, inst, first + arg), &operands[arg]);
        /* A scalar serves all lanes, and a vector both halves of a pair such as OpIAddCarry's. */
        if (out->count % operands[arg].count)
            return false;
        for (uint32_t i = operands[arg].count; i < out->count; i++)
            operands[arg].items[i] = operands[arg].items[i - operands[arg].count];
    }
    CauseRef cause = 0;
    LaneEffect effect = {0};
    for (uint32_t i = 0; i < out->count; i++) {
        LaneEffect last = effect;
        effect = alignment_of_result(tracer, code, operands[0].items[i],
                                     count == 2 ? operands[1].items[i] : 0);
        bool is_new = !i || selects || memcmp(&effect, &last, sizeof last) != 0;
        uint32_t loop = 0;
        for (uint32_t arg = 0; arg < count; arg++) {
            CauseRef from = strand_cause(operands[arg].items[i]);
            is_new = is_new || from != strand_cause(operands[arg].items[i - 1]);
            if (cause_at(&tracer->causes, from)->loop > loop)
                loop = cause_at(&tracer->causes, from)->loop;
        }
        if (is_new) {
            Cause lane = {inst, .loop = loop, .kind = CAUSE_VALUE, .alignment = effect.result};
            cause = causes_add(&tracer->causes, lane);
            bool has_twins =
                selects && twins_suspected(tracer, operands[1].items[i], operands[2].items[i]);
            if (has_twins)
                tracer_link(tracer, operands[0].items[i], cause, VARIANCE_UNSURE);
            for (uint32_t arg = has_twins; arg < count; arg++)
                alignment_link(tracer, operands[arg].items[i], cause, effect.drops);
        }
        out->items[i] = strand_of(cause, i);
    }
    return true;
}

/* Instructions that involve other invocations, or memory */

static void share(Tracer *tracer, InstRef inst, OpcodeFlags flags) {
    Variance group = flags & OP_NEEDS_WORKGROUP ? VARIANCE_OF_WORKGROUPS : VARIANCE_OF_SUBGROUPS;
    uint32_t opcode = ir_inst(tracer->ir, inst)->opcode;
    CauseRef cause = from_all_operands(tracer, inst, CAUSE_GROUP, group);
    /* A sum or a ballot also tells how many take part. */
    if (opcode != SpvOpGroupNonUniformBroadcastFirst && opcode != SpvOpSubgroupFirstInvocationKHR)
        causes_raise(&tracer->causes, cause, group & VARIANCE_UNSURE & ~VARIES_WITH_DATA, 0);
}

/* Shuffles often end with the same value everywhere, and most atomics may. What hands out a number
 * to each invocation, or picks one of them, is meant to differ. */
static void scatter(Tracer *tracer, InstRef inst, OpcodeFlags flags) {
    const Ir *ir = tracer->ir;
    const OpcodeInfo *info = ir_info(ir, inst);
    uint64_t operation = ir_arg_literal(ir, inst, (uint32_t)info->group_operation);
    bool is_meant = ir_inst(ir, inst)->opcode == SpvOpGroupNonUniformElect ||
                    (flags & OP_ATOMIC && info->combines == SpvOpIAdd) ||
                    operation == SpvGroupOperationInclusiveScan ||
                    operation == SpvGroupOperationExclusiveScan;
    bool is_data = !(flags & OP_CONVERGENT) || flags & OP_READS;
    Variance own = is_meant ? VARIANCE_ALL : VARIANCE_UNSURE;
    CauseRef cause = from_all_operands(tracer, inst, CAUSE_VALUE, VARIANCE_UNSURE);
    causes_raise(&tracer->causes, cause, is_data ? own : own & ~VARIES_WITH_DATA, 0);
}

static bool reads_attachment(const Ir *ir, InstRef inst) {
    const Type *image = type_of(ir, ir_arg_id(ir, inst, 0));
    return entry_point_opaque_kind(ir, image) == RESOURCE_INPUT_ATTACHMENT;
}

static void compute_whole(Tracer *tracer, InstRef inst) {
    const Ir *ir = tracer->ir;
    OpcodeFlags flags = globals_flags(tracer->globals, inst);
    if (flags & OP_UNIFORM_RESULT) {
        share(tracer, inst, flags);
        return;
    }
    if (flags & OP_VARYING_RESULT) {
        scatter(tracer, inst, flags);
        return;
    }
    /* A derivative is often taken once for the quad. */
    bool is_derivative = flags & OP_NEEDS_QUAD && !(flags & OP_SAMPLES);
    CauseRef cause = from_all_operands(
        tracer, inst, CAUSE_VALUE, is_derivative ? VARIANCE_ALL & ~VARIES_IN_QUAD : VARIANCE_ALL);
    if (flags & OP_READS)
        causes_raise(&tracer->causes, cause,
                     reads_attachment(ir, inst) ? VARIANCE_ALL : VARIANCE_UNSURE, 0);
}

static void note_buffer(Tracer *tracer, InstRef chain) {
    const Ir *ir = tracer->ir;
    const Type *base = type_of(ir, ir_arg_id(ir, chain, 0)), *array = type_pointee(ir, base);
    if (!type_is_array(array) ||
        (base->storage != SpvStorageClassUniform &&
         base->storage != SpvStorageClassStorageBuffer) ||
        ir_arg_count(ir, chain) < 2 || !layout_block_kind(&tracer->layouts, array->element))
        return;
    Strands index;
    tracer_operand(tracer, ir_arg_id(ir, chain, 1), &index);
    map_put(&tracer->buffers, chain, strand_cause(index.items[0]));
}

/* True if it has given the result's strands, of which `out` has the count. */
static bool trace_strands(Tracer *tracer, InstRef inst, Strands *out) {
    const Ir *ir = tracer->ir;
    IdRef first = ir_arg_id(ir, inst, 0);
    uint32_t count = out->count;
    switch (ir_inst(ir, inst)->opcode) {
    case SpvOpLoad:
        slots_load(tracer, inst, first, out);
        return true;
    case SpvOpUndef:
        strands_fill(out, UNSET_CAUSE, count);
        return true;
    case SpvOpCopyObject:
    case SpvOpCopyLogical:
    case SpvOpBitcast:
        tracer_operand(tracer, first, out);
        return out->count == count;
    case SpvOpCompositeExtract:
        return extract(tracer, inst, out);
    case SpvOpCompositeInsert:
        return insert(tracer, inst, out);
    case SpvOpCompositeConstruct:
        return concatenate(tracer, inst, ir_arg_count(ir, inst), out) && out->count == count;
    case SpvOpVectorShuffle:
        return shuffle(tracer, inst, out);
    default:
        return compute_lanes(tracer, inst, out);
    }
}

static void trace_result(Tracer *tracer, InstRef inst) {
    uint32_t opcode = ir_inst(tracer->ir, inst)->opcode;
    Strands strands;
    strands.count = strands_count(result_type(tracer->ir, inst));
    if (trace_strands(tracer, inst, &strands))
        tracer_define(tracer, inst, &strands);
    /* That one part of a large value differs says nothing of the part that is taken out later. */
    else if (opcode == SpvOpCompositeInsert || opcode == SpvOpCompositeConstruct ||
             opcode == SpvOpVectorInsertDynamic)
        from_all_operands(tracer, inst, CAUSE_VALUE, VARIANCE_UNSURE);
    else
        compute_whole(tracer, inst);
    if (opcode_is(opcode, FAMILY_CHAIN))
        note_buffer(tracer, inst);
}

void instructions_trace(Tracer *tracer, InstRef inst) {
    const Ir *ir = tracer->ir;
    const Inst *record = ir_inst(ir, inst);
    Strands value;
    if (record->flags & INST_DEBUG || record->opcode == SpvOpLabel || record->is_declaration)
        return;
    if (record->opcode == SpvOpFunctionCall) {
        routine_call(tracer, inst);
    } else if (record->flags & INST_OPAQUE) {
        if (record->result)
            tracer_define_as(tracer, inst, UNKNOWN_CAUSE);
    } else if (record->opcode == SpvOpPhi) {
        control_phi(tracer, inst);
    } else if (record->opcode == SpvOpStore) {
        tracer_operand(tracer, ir_arg_id(ir, inst, 1), &value);
        slots_store(tracer, ir_arg_id(ir, inst, 0), &value);
    } else if (record->opcode == SpvOpCopyMemory) {
        slots_load(tracer, inst, ir_arg_id(ir, inst, 1), &value);
        slots_store(tracer, ir_arg_id(ir, inst, 0), &value);
    } else if (record->opcode == SpvOpVariable) {
        tracer_define_as(tracer, inst, tracer_cause(tracer, CAUSE_FIXED, 0));
        if (ir_arg_id(ir, inst, 1)) {
            tracer_operand(tracer, ir_arg_id(ir, inst, 1), &value);
            slots_store(tracer, record->result, &value);
        }
    } else if (record->type) {
        trace_result(tracer, inst);
    }
}
