/* Atomics, barriers and subgroup operations. Scopes and memory semantics are shown wherever they
 * are not those that GLSL's plain functions have. */
#include "analysis/print/spelling.h"

enum { MAX_ARGUMENTS = 10 };

static bool operand_is(const Spelled *at, uint32_t index, uint64_t value) {
    InstRef constant = ir_sound_definition(at->ir, spelled_id(at, index));
    return ir_inst(at->ir, constant)->opcode == SpvOpConstant &&
           ir_arg_literal(at->ir, constant, 0) == value;
}

/* GLSL picks a signed or an unsigned minimum by a type, which a cast cannot change in memory. */
static bool has_wrong_sign(const Spelled *at) {
    return at->row->traits & SPELLING_BY_SIGN &&
           (!at->type || at->type->format.encoding != spelled_signedness(at));
}

/* What GLSL's atomicAdd must add for an increment, a decrement or a subtraction; else null. */
static Expr *addend(const Spelled *at) {
    if (at->code == SpvOpAtomicISub)
        return expr_prefix(at->arena, OPERATOR_NEGATE, spelled_operand(at, at->count - 1));
    if (at->code != SpvOpAtomicIIncrement && at->code != SpvOpAtomicIDecrement)
        return NULL;
    Expr *one = expr_number(at->arena, at->type ? at->type->format : NUMBER_WORD, 1);
    return at->code == SpvOpAtomicIIncrement ? one : expr_prefix(at->arena, OPERATOR_NEGATE, one);
}

Expr *spell_atomic(const Spelled *at) {
    uint32_t orders = at->code == SpvOpAtomicCompareExchange ? 4 : 3, count = 0;
    if (has_wrong_sign(at) || at->count < orders || at->count > orders + 2 ||
        (at->type && !type_is_scalar(at->type)))
        return NULL;
    Expr *args[MAX_ARGUMENTS], *place = spelled_argument(at, 0), *added = addend(at);
    bool is_texel = place->kind == EXPR_CALL && place->count == 3 &&
                    str_equal(place->text, STR("ImageTexelPointer"));
    args[count++] = is_texel ? place->args[0] : place;
    if (is_texel)
        args[count++] = expr_cast(at->arena, place->args[1], NUMBER_SIGNED);
    if (is_texel && (place->args[2]->kind != EXPR_NUMBER || place->args[2]->bits))
        args[count++] = place->args[2];
    /* GLSL takes the value to compare with first. */
    for (uint32_t i = at->count; !added && i > orders; i--)
        args[count++] = spelled_operand(at, i - 1);
    if (added)
        args[count++] = added;
    bool is_plain =
        operand_is(at, 1, SpvScopeDevice) && operand_is(at, 2, 0) && operand_is(at, orders - 1, 0);
    for (uint32_t i = 1; i < orders && !is_plain; i++)
        args[count++] = spelled_argument(at, i);
    Str name = str_format(at->arena, "%s%s", is_texel ? "imageAtomic" : "atomic", at->row->name);
    return expr_call(at->arena, name, numeric_of(at->type), args, count);
}

Expr *spell_subgroup(const Spelled *at) {
    static const char *const operations[] = {"", "Inclusive", "Exclusive", "Clustered"};
    static const char *const directions[] = {"Horizontal", "Vertical", "Diagonal"};
    bool reduces = opcode_info(at->code)->group_operation >= 0;
    uint64_t operation = reduces ? spelled_literal(at, 1) : 0;
    if (!operand_is(at, 0, SpvScopeSubgroup) || operation >= COUNT_OF(operations) ||
        at->count > MAX_ARGUMENTS)
        return NULL;
    const char *direction = "";
    for (uint32_t i = 0; at->code == SpvOpGroupNonUniformQuadSwap && i < COUNT_OF(directions); i++)
        direction = operand_is(at, 2, i) ? directions[i] : direction;
    Expr *args[MAX_ARGUMENTS];
    uint32_t count = 0;
    for (uint32_t i = reduces ? 2 : 1; i < at->count - (*direction != 0); i++, count++)
        args[count] =
            expr_cast(at->arena, spelled_operand(at, i), count ? NUMBER_UNSIGNED : NUMBER_NONE);
    Numeric numeric = numeric_of(at->type);
    if (count && at->row->traits & SPELLING_BY_SIGN && numeric_is_integer(numeric)) {
        numeric.format.encoding = (uint8_t)spelled_signedness(at);
        args[0] = expr_cast(at->arena, args[0], spelled_signedness(at));
    }
    Str name = str_format(at->arena, "subgroup%s%s%s%s",
                          at->code == SpvOpGroupNonUniformBallotBitCount ? "Ballot" : "",
                          operations[operation], at->row->name, direction);
    return spelled_result(at, expr_call(at->arena, name, numeric, args, count));
}

Expr *spell_barrier(const Spelled *at) {
    enum {
        BUFFERS = SpvMemorySemanticsUniformMemoryMask,
        SHARED = SpvMemorySemanticsWorkgroupMemoryMask,
        IMAGES = SpvMemorySemanticsImageMemoryMask,
        ALL = BUFFERS | SHARED | IMAGES | SpvMemorySemanticsAtomicCounterMemoryMask,
    };
    static const struct {
        const char *name;
        bool waits; /* for the invocations of its memory scope */
        uint32_t scope, memory;
    } barriers[] = {
        {"barrier", true, SpvScopeWorkgroup, SHARED},
        {"subgroupBarrier", true, SpvScopeSubgroup, ALL},
        {"memoryBarrier", false, SpvScopeDevice, ALL},
        {"memoryBarrierBuffer", false, SpvScopeDevice, BUFFERS},
        {"memoryBarrierShared", false, SpvScopeDevice, SHARED},
        {"memoryBarrierImage", false, SpvScopeDevice, IMAGES},
        {"groupMemoryBarrier", false, SpvScopeWorkgroup, ALL},
    };
    bool waits = at->code == SpvOpControlBarrier;
    for (size_t i = 0; i < COUNT_OF(barriers); i++)
        if (barriers[i].waits == waits && operand_is(at, 0, barriers[i].scope) &&
            operand_is(at, waits, barriers[i].scope) &&
            operand_is(at, waits + 1U, barriers[i].memory | SpvMemorySemanticsAcquireReleaseMask))
            return expr_call(at->arena, str_of(barriers[i].name), (Numeric){0}, NULL, 0);
    return NULL;
}
