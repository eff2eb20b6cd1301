#include "analysis/flow/bounds.h"

#include "analysis/flow/scev/scev.h"

static IntegerBounds read_range(Range range, const Type *type, Assumes assumes) {
    if (range.span == number_mask(range.width))
        return (IntegerBounds){0};
    bool is_signed = type->format.encoding == NUMBER_SIGNED;
    for (unsigned tried = 0; tried < 2; tried++, is_signed = !is_signed) {
        Wide low = range_low(range, is_signed), high = range_high(range, is_signed);
        if (high - low == range.span)
            return (IntegerBounds){true, is_signed, low, high, assumes};
    }
    return (IntegerBounds){0};
}

typedef struct BoundsQuery {
    Module *module;
    ScevSource source;
    NodeRef node;
    BlockRef block;
    bool withheld;
} BoundsQuery;

static IntegerBounds ask(BoundsQuery *query, const Type *type, bool may_assume) {
    Scev scev;
    IntegerBounds bounds;
    do {
        scev_start(&scev, &query->source, may_assume);
        const Poly *poly = scev_at(&scev, query->node, query->block);
        Range range = poly ? scev_range(&scev, poly, query->block) : range_full(type->format.width);
        /* Guards and counts speak of all the bits, of which RelaxedPrecision may keep only 16. */
        bool holds = scev_admit(&scev, (uint64_t)range_low(range, true), range.width) &&
                     scev_admit(&scev, (uint64_t)range_high(range, true), range.width);
        bounds = holds ? read_range(range, type, scev.assumes) : (IntegerBounds){0};
        query->withheld = scev.withheld;
        scev_free(&scev);
    } while (facts_extend_view(query->module, &query->source, scev.awaited));
    return bounds;
}

static IntegerBounds own_bounds(Module *module, InstRef user, IdRef id, bool may_assume) {
    const Ir *ir = module_ir(module);
    const Type *type = type_of(ir, id);
    InstRef definition = ir_sound_definition(ir, id), function = ir_inst(ir, user)->function;
    if (!type_is(type, TYPE_INT) || ir_inst(ir, definition)->opcode == SpvOpFunction)
        return (IntegerBounds){0};
    Fact fact = facts_of(module, definition);
    if (fact.value && (may_assume || !fact.value->assumes))
        return read_range((Range){fact.value->bits, 0, type->format.width}, type,
                          fact.value->assumes);
    if (!fact.number || ir_inst(ir, definition)->function != function)
        return (IntegerBounds){0};
    BoundsQuery query = {.module = module, .node = fact.number};
    query.block = cfg_block_of(facts_cfg(module, function), ir, user);
    Liveness liveness = facts_liveness(module, function, query.block);
    if (!liveness.executable && !liveness.assumes)
        return (IntegerBounds){0};
    query.source = facts_view(module, function);
    IntegerBounds plain = ask(&query, type, false);
    IntegerBounds assumed =
        may_assume && query.withheld ? ask(&query, type, true) : (IntegerBounds){0};
    bool is_narrower = assumed.is_known &&
                       (!plain.is_known || assumed.high - assumed.low < plain.high - plain.low);
    return is_narrower ? assumed : plain;
}

IntegerBounds bounds_of(Module *module, InstRef user, IdRef id, bool may_assume) {
    IntegerBounds bounds = own_bounds(module, user, id, may_assume);
    Module *baseline = facts_baseline(module);
    return bounds.is_known || !baseline ? bounds : own_bounds(baseline, user, id, may_assume);
}

void bounds_write(Builder *out, Wide bound) {
    builder_text(out, bound < 0 ? "-" : "");
    builder_number(out, (uint64_t)(bound < 0 ? -bound : bound));
}
