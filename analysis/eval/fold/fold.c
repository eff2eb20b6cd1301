#include "analysis/eval/fold/table.h"

const Semantics *fold_semantics(Code code) {
    /* In the order of the files in opcodes/generator/generate.c. */
    static const Semantics *const files[] = {
        fold_integer_rows, fold_bits_rows,   fold_float_rows,     fold_math_rows,
        fold_convert_rows, fold_linear_rows, fold_composite_rows,
    };
    const OpcodeInfo *info = opcode_info(code);
    return info->fold_file ? &files[info->fold_file - 1][info->fold_row] : NULL;
}

bool fold_is_lanewise(Code code) {
    const Semantics *row = fold_semantics(code);
    return row && !row->whole;
}

bool fold_can_compute(Code code) {
    return fold_semantics(code) != NULL;
}

bool fold_is_total(Code code) {
    const Semantics *row = fold_semantics(code);
    /* A move with one operand has no index that could be out of range. */
    return row && (row->laws & (LAW_MODULAR | LAW_TOTAL) ||
                   (row->laws & LAW_MOVES && opcode_info(code)->arity == 1));
}

bool fold_is_guarded(Code code) {
    const Semantics *row = fold_semantics(code);
    return row && row->guard && !fold_is_total(code);
}

bool fold_computes(Code code) {
    const Semantics *row = fold_semantics(code);
    return row && !(row->laws & LAW_MOVES);
}

bool fold_obeys(Code code, unsigned laws) {
    const Semantics *row = fold_semantics(code);
    return row && row->laws & laws;
}

/* Whether the scalar is the same if RelaxedPrecision computes it in 16 bits.
 * `keeps_sign` says that widening a 16-bit integer by its type's sign gives the same result. */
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

/* ASSUMES_RELAXED, if computing in 16 bits could change the result or an operand; else 0. */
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
    uint32_t arity = opcode_info(operation->code)->arity;
    if (!row || !operation->type || (arity && arity != operation->count))
        return false;
    for (uint32_t i = 0; i < operation->count; i++) {
        const Value *value = operation->values[i];
        if (value ? value->type != operation->types[i] : !operation->types[i] && arity)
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

/* Folds again with only the operands that assume nothing. A division by an exact zero is then seen
 * to be undefined, whatever was assumed of its dividend. */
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
