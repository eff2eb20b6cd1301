/* Arithmetic that rounds away an invocation's place in its group, as `id / 64` and `id < 1024` do
 * in a workgroup that is 64 wide, and as the tile `ivec2(gl_FragCoord) / 16` does in a quad.
 *
 * Such a result still may differ, but is no longer known to. So a wrong guess here can lose a
 * warning, and never calls a value uniform. */
#include "analysis/flow/uniformity/tracer.h"

typedef struct AlignedTerm {
    Alignment alignment;
    uint8_t before_multiple; /* as Alignment.multiple, of this number plus one */
    bool is_parameter, is_zero;
} AlignedTerm;

/* A bit for each axis along which the workgroup's size divides the number. */
static uint8_t axes_dividing(const Tracer *tracer, uint64_t number) {
    const uint32_t *size = tracer->globals->workgroup.size;
    uint64_t all = workgroup_invocations(&tracer->globals->workgroup);
    uint8_t axes = all && number % all == 0 ? ALONG_INDEX : 0;
    for (unsigned axis = 0; axis < WORKGROUP_DIMENSIONS; axis++)
        axes |= (size[axis] && number % size[axis] == 0) << axis;
    return axes;
}

/* A shift's count stands for its power of two. */
static AlignedTerm term_of(const Tracer *tracer, Strand strand, bool is_shift_count) {
    const Cause *cause = cause_at(&tracer->causes, strand_cause(strand));
    if (cause->kind != CAUSE_FIXED)
        return (AlignedTerm){cause->alignment, .is_parameter = cause->kind == CAUSE_PARAMETER};
    IdRef id = ir_inst(tracer->ir, cause->inst)->result;
    const Value *value = globals_get(tracer->globals, id)->folded.value;
    if (value && value->type->kind == TYPE_VECTOR)
        value = value_stored_part(value, strand % MAX_STRANDS % value->type->count);
    if (!value_is_scalar(value))
        return (AlignedTerm){0};
    uint64_t number = is_shift_count ? UINT64_C(1) << value->bits % 64 : value->bits;
    return (AlignedTerm){{.multiple = axes_dividing(tracer, number)},
                         axes_dividing(tracer, number + 1),
                         .is_zero = !number};
}

static bool is_offset_by(AlignedTerm term, uint8_t axes) {
    return term.alignment.offset & axes;
}

/* Whether `place < bound`, or the like, holds for all of a workgroup or for none. */
static bool splits_between_groups(AlignedTerm place, AlignedTerm bound, OpcodeFlags holds) {
    if (holds == OP_IF_LESS || holds == (OP_IF_GREATER | OP_IF_EQUAL))
        return is_offset_by(place, bound.alignment.multiple) && !bound.is_zero;
    return (holds == OP_IF_GREATER || holds == (OP_IF_LESS | OP_IF_EQUAL)) &&
           is_offset_by(place, bound.before_multiple);
}

static LaneEffect rounded_if(bool rounds, uint8_t multiple) {
    return (LaneEffect){{.multiple = multiple}, rounds ? VARIES_IN_WORKGROUP : 0};
}

static LaneEffect in_workgroup(Code code, AlignedTerm left, AlignedTerm right) {
    Alignment a = left.alignment, b = right.alignment;
    switch (code) {
    case SpvOpIAdd:
    case SpvOpBitwiseOr:
        return (LaneEffect){
            .result = {a.multiple & b.multiple, (a.offset & b.multiple) | (b.offset & a.multiple)}};
    case SpvOpISub:
        if (a.offset & b.offset && !right.is_parameter)
            return rounded_if(true, a.offset);
        return (LaneEffect){.result = {a.multiple & b.multiple, a.offset & b.multiple}};
    case SpvOpIMul:
    case SpvOpShiftLeftLogical:
        return rounded_if(false, a.multiple | b.multiple);
    case SpvOpUMod:
    case SpvOpSMod:
    case SpvOpSRem:
        return (LaneEffect){.result.offset = a.offset & b.multiple};
    case SpvOpBitwiseAnd:
        if (is_offset_by(left, right.before_multiple))
            return (LaneEffect){.result.offset = a.offset};
        return rounded_if(a.offset & b.multiple, b.multiple);
    case SpvOpUDiv:
    case SpvOpSDiv:
    case SpvOpShiftRightLogical:
    case SpvOpShiftRightArithmetic:
        return rounded_if(a.offset & b.multiple, 0);
    default:
        break;
    }
    OpcodeFlags holds = opcode_info(code)->flags & OP_COMPARES;
    OpcodeFlags mirrored = holds ^ (OP_IF_LESS | OP_IF_GREATER);
    return rounded_if(splits_between_groups(left, right, holds) ||
                          splits_between_groups(right, left, mirrored),
                      0);
}

/* Tiles are taken to be of an even size, which is often one that the host supplies. */
static LaneEffect in_quad(Code code, uint8_t offset) {
    switch (code) {
    case SpvOpFMul:
    case SpvOpFDiv:
        return (LaneEffect){.result.offset = OFFSET_BY_SCALED_PIXEL};
    case SpvOpConvertFToS:
    case SpvOpConvertFToU:
    case CODE_GLSL(GLSLstd450Floor):
        return offset == OFFSET_BY_PIXEL ? (LaneEffect){.result.offset = offset}
                                         : (LaneEffect){.drops = VARIES_IN_QUAD};
    case SpvOpUDiv:
    case SpvOpSDiv:
    case SpvOpShiftRightLogical:
    case SpvOpShiftRightArithmetic:
        return (LaneEffect){.drops = VARIES_IN_QUAD};
    default:
        return (LaneEffect){0};
    }
}

LaneEffect alignment_of_result(const Tracer *tracer, Code code, Strand left, Strand right) {
    uint8_t offset = cause_at(&tracer->causes, strand_cause(left))->alignment.offset;
    if (offset >= OFFSET_BY_PIXEL)
        return in_quad(code, offset);
    if (!right || !tracer->globals->workgroup.size[0])
        return (LaneEffect){0};
    bool shifts = code >= SpvOpShiftRightLogical && code <= SpvOpShiftLeftLogical;
    return in_workgroup(code, term_of(tracer, left, false), term_of(tracer, right, shifts));
}

void alignment_link(Tracer *tracer, Strand from, CauseRef to, Variance drops) {
    const Cause *operand = cause_at(&tracer->causes, strand_cause(from));
    drops = operand->alignment.offset ? drops : 0;
    if (drops && operand->loop)
        array_push(&tracer->at.roundings, (RoundedEdge){strand_cause(from), to});
    tracer_link(tracer, from, to, VARIANCE_ALL & ~drops);
}

void alignment_carry_back(Tracer *tracer, Strand next, CauseRef carried) {
    Tracing *at = &tracer->at;
    tracer_link(tracer, next, carried, VARIANCE_ALL);
    Alignment *guess = &cause_at(&tracer->causes, carried)->alignment;
    if (!(guess->offset & ~cause_at(&tracer->causes, strand_cause(next))->alignment.offset))
        return;
    guess->offset = 0;
    /* Whatever was rounded since the loop began may rest on the guess. */
    while (at->roundings.count && at->roundings.items[at->roundings.count - 1].to > carried) {
        RoundedEdge undone = at->roundings.items[--at->roundings.count];
        causes_link(&tracer->causes, undone.from, undone.to, VARIANCE_ALL);
    }
}
