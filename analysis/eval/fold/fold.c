#include "analysis/eval/fold/table.h"

const Semantics *fold_semantics(Code code) {
    uint32_t slot = code;
    if (code >= SLOT_GLSL) {
        if (code - CODE_GLSL(0) < SLOT_OPENCL - SLOT_GLSL)
            slot = SLOT_GLSL + code - CODE_GLSL(0);
        else if (code - CODE_OPENCL(0) < SLOT_LATE - SLOT_OPENCL)
            slot = SLOT_OPENCL + code - CODE_OPENCL(0);
        else if (code - SpvOpFmaKHR < SLOT_COPY_LOGICAL - SLOT_LATE)
            slot = SLOT_LATE + code - SpvOpFmaKHR;
        else if (code == SpvOpCopyLogical)
            slot = SLOT_COPY_LOGICAL;
        else
            return NULL;
    }
    static const Semantics *const *const tables[] = {
        fold_integer_rows, fold_float_rows,  fold_composite_rows, fold_bits_rows,
        fold_convert_rows, fold_linear_rows, fold_math_rows,
    };
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        if (tables[i][slot])
            return tables[i][slot];
    return NULL;
}

bool fold_is_pure(Code code) {
    return fold_semantics(code) != NULL;
}

bool fold_commutes(Code code) {
    const Semantics *row = fold_semantics(code);
    return row && row->laws & LAW_COMMUTES;
}

Code fold_code_of(const Ir *ir, InstRef inst, uint32_t *first_arg) {
    const Inst *record = ir_inst(ir, inst);
    *first_arg = 0;
    if (record->opcode == SpvOpSpecConstantOp) {
        *first_arg = 1;
        return (uint16_t)ir_arg_literal(ir, inst, 0);
    }
    if (record->opcode != SpvOpExtInst)
        return record->opcode;
    *first_arg = 2;
    uint64_t instruction = ir_arg_literal(ir, inst, 1);
    if (!record->set || instruction > UINT16_MAX || ir_arg(ir, inst, 1)->form != FORM_NAME)
        return SpvOpExtInst;
    if (record->set == grammar.glsl)
        return CODE_GLSL((Code)instruction);
    return record->set == grammar.opencl ? CODE_OPENCL((Code)instruction) : SpvOpExtInst;
}

/* `keeps_sign` says that widening a 16-bit integer by its type's sign gives the same result. */
static bool scalar_survives_relaxing(NumberFormat format, uint64_t bits, bool keeps_sign) {
    if (format.width != 32)
        return true;
    if (number_is_float(format))
        return lane_fits_relaxed(number_to_double(format, bits));
    if (!keeps_sign)
        return bits <= INT16_MAX;
    if (format.encoding == NUMBER_SIGNED)
        return number_signed(bits, 32) == number_signed(bits, 16);
    return bits <= UINT16_MAX;
}

static bool survives_relaxing(const Value *value, bool keeps_sign, uint32_t *budget) {
    if (!value || value->form == VALUE_ZERO)
        return true;
    if (value->form == VALUE_SCALAR)
        return scalar_survives_relaxing(value->type->format, value->bits, keeps_sign);
    uint32_t count = value->form == VALUE_LIST ? value->type->count : 1;
    if (count > *budget)
        return false;
    *budget -= count;
    for (uint32_t i = 0; i < count; i++)
        if (!survives_relaxing(value_stored_part(value, i), keeps_sign, budget))
            return false;
    return true;
}

/* What RelaxedPrecision adds to a result. */
static Assumes relaxing(const FoldSite *at, const Value *result) {
    if (!(at->mode & MODE_RELAXED_PRECISION))
        return 0;
    uint32_t budget = VALUE_MAX_PARTS;
    bool survives = survives_relaxing(result, true, &budget);
    for (uint32_t i = 0; i < at->operation->count && !(at->row->laws & LAW_MOVES); i++)
        survives &=
            survives_relaxing(at->operation->values[i], at->row->laws & LAW_MODULAR, &budget);
    return survives ? 0 : ASSUMES_RELAXED;
}

static bool is_well_formed(const Semantics *row, const Operation *operation) {
    if (!row || !operation->type || (row->arity && row->arity != operation->count))
        return false;
    for (uint32_t i = 0; i < operation->count; i++) {
        const Value *value = operation->values[i];
        if (value ? value->type != operation->types[i] : !operation->types[i] && row->arity)
            return false;
    }
    return true;
}

static Folded fold_known(Arena *arena, const Operation *operation) {
    const Semantics *row = fold_semantics(operation->code);
    if (!is_well_formed(row, operation))
        return (Folded){0};
    FoldSite at = {.arena = arena, .operation = operation, .row = row, .mode = operation->mode};
    const Value *value = row->whole ? row->whole(&at) : fold_lanes(&at);
    if (at.undefined) {
        Undefined undefined = {at.undefined, at.assumes & ~(row->assumes | ASSUMES_OPEN_ZERO)};
        return (Folded){.undefined = arena_copy(arena, &undefined, 1, sizeof undefined)};
    }
    if (!value || value->type != operation->type)
        return (Folded){0};
    return (Folded){.value = value_assuming(arena, value, relaxing(&at, value))};
}

/* A division by an exact zero is undefined whatever its dividend rests on. */
static Folded undefined_anyway(Arena *arena, Operation operation) {
    const Value **exact = ARENA_NEW(arena, const Value *, operation.count);
    for (uint32_t i = 0; i < operation.count; i++)
        exact[i] =
            operation.values[i] && !operation.values[i]->assumes ? operation.values[i] : NULL;
    operation.values = exact;
    return fold_known(arena, &operation);
}

Folded fold(Arena *arena, const Operation *operation) {
    bool any_known = !operation->count;
    for (uint32_t i = 0; i < operation->count; i++)
        any_known |= operation->values[i] != NULL;
    if (!any_known)
        return (Folded){0};
    Folded folded = fold_known(arena, operation);
    if (!folded.undefined || !folded.undefined->assumes)
        return folded;
    Folded surer = undefined_anyway(arena, *operation);
    return surer.undefined ? surer : folded;
}
