#include "analysis/check/passes/indices.h"

#include "analysis/flow/bounds.h"
#include "analysis/flow/evolution.h"
#include "analysis/flow/witness.h"
#include "analysis/ir/pointer.h"

/* In instructions swept. */
enum { COST_OF_QUERY = 50 };

/* The indices from `first` to before `end` are not sure to be a fault. */
typedef struct IndexBounds {
    int64_t first, end;
} IndexBounds;

/* A logical pointer must stay within each array. A physical one, as in C, must only stay within its
 * variable or just past it, so it may run from one row into the next. */
static IndexBounds index_bounds(const Ir *ir, InstRef chain, uint32_t arg, const Type *type,
                                uint32_t count) {
    IdRef base = ir_arg_id(ir, chain, 0);
    if (type_of(ir, base)->storage != SpvStorageClassPhysicalStorageBuffer &&
        !ir_declares_capability(ir, SpvCapabilityAddresses) &&
        !ir_declares_capability(ir, SpvCapabilityKernel))
        return (IndexBounds){0, count};
    const Inst *root = ir_inst(ir, pointer_root(ir, base));
    const Type *whole = type_pointee(ir, type_of(ir, root->result));
    if (root->opcode == SpvOpVariable && root->result == base && arg == 1)
        return (IndexBounds){0, (int64_t)count + 1};
    if (root->opcode != SpvOpVariable || !whole || whole->scalars == UINT32_MAX ||
        whole->element != type || !type->element->scalars)
        return (IndexBounds){INT64_MIN, INT64_MAX};
    int64_t elements = whole->scalars / type->element->scalars;
    return (IndexBounds){-elements, elements + 1};
}

/* An index that is sure to be taken. */
typedef struct TakenIndex {
    Str how; /* "is 4"; empty if none is outside the bounds */
    Assumes assumes;
    IdRef cause;
} TakenIndex;

typedef struct IndexSite {
    Findings *findings;
    CountedLoop *counted;
    InstRef chain;
    IdRef index;
    IndexBounds bounds;
    uint32_t work;
} IndexSite;

static bool is_outside(const IndexSite *site, int64_t index) {
    return index < site->bounds.first || index >= site->bounds.end;
}

static TakenIndex taken(IndexSite *site, const char *verb, int64_t index, Assumes assumes) {
    if (!is_outside(site, index))
        return (TakenIndex){0};
    return (TakenIndex){str_format(&site->findings->arena, "%s %lld", verb, (long long)index),
                        assumes, 0};
}

static TakenIndex by_loop(IndexSite *site) {
    ReachedValues reached =
        evolution_reached(site->findings->module, site->chain, site->index, site->counted);
    if (!reached.loop)
        return (TakenIndex){0};
    site->work += COST_OF_QUERY;
    return taken(site, "reaches", is_outside(site, reached.first) ? reached.first : reached.last,
                 reached.assumes);
}

static TakenIndex by_invocation(IndexSite *site) {
    Witness witness = witness_outside(site->findings->module, site->chain, site->index,
                                      site->bounds.first, site->bounds.end);
    site->work += witness.work;
    if (!witness.built_in)
        return (TakenIndex){0};
    return (TakenIndex){str_format(&site->findings->arena, "is %lld in invocation (%u, %u, %u)",
                                   (long long)witness.value, witness.invocation[0],
                                   witness.invocation[1], witness.invocation[2]),
                        witness.assumes, witness.built_in};
}

/* Under guards that contradict each other, any range is right, so the block must have none. */
static TakenIndex by_range(IndexSite *site) {
    Module *module = site->findings->module;
    const Ir *ir = site->findings->ir;
    InstRef function = ir_inst(ir, site->chain)->function;
    const Cfg *cfg = facts_cfg(module, function);
    BlockRef block = cfg_block_of(cfg, ir, site->chain);
    if (cfg->blocks[block].guarded)
        return (TakenIndex){0};
    site->work += COST_OF_QUERY;
    IntegerBounds range = bounds_of(module, site->chain, site->index, false);
    if (!range.is_known || range.high > INT32_MAX ||
        (range.high >= site->bounds.first && range.low < site->bounds.end))
        return (TakenIndex){0};
    return range.high < site->bounds.first ? taken(site, "is at most", (int64_t)range.high, 0)
                                           : taken(site, "is at least", (int64_t)range.low, 0);
}

/* A default of 0 or 1 is a placeholder more often than a length. */
static uint32_t length_of(Findings *findings, const Type *type, Assumes *assumes) {
    if (type->count || type->kind != TYPE_ARRAY)
        return type->count;
    const Ir *ir = findings->ir;
    IdRef id = ir_arg_id(ir, ir_definition(ir, type->id), 1);
    const Value *length = facts_of(findings->module, ir_definition(ir, id)).value;
    if (!value_is_scalar(length) || length->bits < 2 || length->bits > INT32_MAX)
        return 0;
    *assumes |= length->assumes;
    return (uint32_t)length->bits;
}

static IndexFault check_index(Findings *findings, CountedLoop *counted, InstRef chain, uint32_t arg,
                              const Type *type, uint32_t *work) {
    const Ir *ir = findings->ir;
    Assumes assumes = 0;
    uint32_t count = length_of(findings, type, &assumes);
    IndexSite site = {findings, counted, chain, ir_arg_id(ir, chain, arg), {0, count}, 0};
    const Value *value = facts_of(findings->module, ir_definition(ir, site.index)).value;
    if (!count || (value_is_scalar(value) && value->bits < count))
        return (IndexFault){0};
    site.bounds = index_bounds(ir, chain, arg, type, count);
    TakenIndex index;
    if (value_is_scalar(value)) {
        index = taken(&site, "is", number_signed(value->bits, value->type->format.width),
                      value->assumes);
        index.cause = value->assumes ? site.index : 0;
    } else {
        index = by_loop(&site);
        index = index.how.length ? index : by_invocation(&site);
        index = index.how.length ? index : by_range(&site);
    }
    *work += site.work;
    assumes |= index.assumes;
    if (!index.how.length || assumes & ASSUMES_APPROXIMATE)
        return (IndexFault){0};
    return (IndexFault){arg, index.how, count, assumes, type->id, index.cause};
}

IndexFault indices_check(Findings *findings, CountedLoop *counted, InstRef chain, uint32_t *work) {
    const Ir *ir = findings->ir;
    const Type *type = type_pointee(ir, type_of(ir, ir_arg_id(ir, chain, 0)));
    IndexFault fault = {0};
    for (uint32_t i = 1; type && !fault.arg && i < ir_arg_count(ir, chain); i++) {
        if (type->kind == TYPE_STRUCT) {
            InstRef member = ir_definition(ir, ir_arg_id(ir, chain, i));
            type = type_member(type, ir_arg_literal(ir, member, 0));
            continue;
        }
        if (type->element)
            fault = check_index(findings, counted, chain, i, type, work);
        type = type->element;
    }
    return fault;
}
