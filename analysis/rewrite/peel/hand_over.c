#include "analysis/rewrite/peel/hand_over.h"

#include "analysis/flow/effects.h"
#include "analysis/flow/evolution.h"
#include "analysis/flow/scev/order.h"
#include "analysis/flow/uniformity/uniformity.h"

enum { MAX_CONDITIONS = 16 };

/* The loop goes on only while `counter` stands in `relation` to `bound`. */
typedef struct CounterTest {
    BlockRef block;
    IdRef counter, bound;
    OrderTest relation;
    Step step;
    bool rises;
} CounterTest;

/* The loop goes on only if `id` has this value. */
typedef struct Condition {
    IdRef id;
    bool value;
} Condition;

static bool match_counter(Module *module, const PeelRegion *region, CounterTest *test) {
    const Ir *ir = region->ir;
    test->step = evolution_step(module, ir_definition(ir, test->counter), region->loop);
    Order orders = test->relation.order & ~ORDER_EQUAL;
    if (!test->step.is_linear || !orders || !type_is(type_of(ir, test->counter), TYPE_INT))
        return false;
    /* A step that is only known at run time is taken to lead towards the bound. */
    test->rises = test->step.node ? orders == ORDER_LESS : test->step.constant > 0;
    return test->step.node ? order_has_direction(orders)
                           : orders & (test->rises ? ORDER_LESS : ORDER_GREATER);
}

static bool match_comparison(Module *module, const PeelRegion *region, Condition condition,
                             CounterTest *test) {
    const Ir *ir = region->ir;
    InstRef inst = ir_sound_definition(ir, condition.id);
    OrderTest written = order_test_of(ir_inst(ir, inst)->opcode);
    if (!written.order)
        return false;
    Order order = written.order ^ (condition.value ? 0 : ORDER_ANY);
    for (uint32_t side = 0; side < 2; side++) {
        test->counter = ir_arg_id(ir, inst, side);
        test->bound = ir_arg_id(ir, inst, 1 - side);
        test->relation = (OrderTest){side ? order_swapped(order) : order, written.is_signed};
        if (match_counter(module, region, test))
            return true;
    }
    return false;
}

/* Whether argument `index` of a phi is the left operand of a short-circuit "&&" or "||", which
 * decides the phi unless it has `value`. */
static bool is_short_circuit(const PeelRegion *region, InstRef phi, uint32_t index, bool value) {
    const Ir *ir = region->ir;
    BlockRef parent = cfg_block_named(region->cfg, ir, ir_arg_id(ir, phi, index + 1));
    InstRef branch = region->cfg->blocks[parent].terminator;
    return ir_inst(ir, branch)->opcode == SpvOpBranchConditional &&
           ir_arg_id(ir, branch, 0) == ir_arg_id(ir, phi, index) &&
           ir_arg_id(ir, branch, value ? 2 : 1) == ir_inst(ir, ir_inst(ir, phi)->block)->result;
}

static bool match_condition(Module *module, const PeelRegion *region, Condition first,
                            CounterTest *test) {
    const Ir *ir = region->ir;
    Condition conditions[MAX_CONDITIONS] = {first};
    for (uint32_t at = 0, count = 1; at < count; at++) {
        if (match_comparison(module, region, conditions[at], test))
            return true;
        bool value = conditions[at].value;
        InstRef inst = ir_sound_definition(ir, conditions[at].id);
        uint32_t opcode = ir_inst(ir, inst)->opcode;
        for (uint32_t i = 0; i < ir_arg_count(ir, inst) && count < MAX_CONDITIONS; i++) {
            if (opcode == SpvOpLogicalNot || opcode == (value ? SpvOpLogicalAnd : SpvOpLogicalOr) ||
                (opcode == SpvOpPhi && is_short_circuit(region, inst, i, value)))
                conditions[count++] =
                    (Condition){ir_arg_id(ir, inst, i), value != (opcode == SpvOpLogicalNot)};
        }
    }
    return false;
}

/* The first that runs in every iteration. Without one there is no counter, and the block is that of
 * the first exit which is tested in every iteration, if any. */
static CounterTest find_test(Module *module, const PeelRegion *region) {
    const Ir *ir = region->ir;
    const Cfg *cfg = region->cfg;
    BlockList latches = loop_latches(cfg, region->loop);
    CounterTest uncounted = {0};
    for (BlockRef at = region->header; at <= cfg->loops[region->loop].last; at++) {
        InstRef branch = cfg->blocks[at].terminator;
        IdRef condition = ir_arg_id(ir, branch, 0);
        bool stays[2];
        for (uint32_t i = 0; i < 2; i++)
            stays[i] = cfg_loop_contains(cfg, region->loop,
                                         cfg_block_named(cfg, ir, ir_arg_id(ir, branch, i + 1)));
        bool counts = ir_inst(ir, branch)->opcode == SpvOpBranchConditional &&
                      stays[0] != stays[1] && cfg->blocks[at].loop == region->loop &&
                      !grammar_is_constant(ir_inst(ir, ir_definition(ir, condition))->opcode);
        for (uint32_t i = 0; counts && i < latches.count; i++)
            counts = dom_dominates(cfg->dominators, at, latches.items[i]);
        CounterTest test = {.block = at};
        if (counts && match_condition(module, region, (Condition){condition, stays[0]}, &test))
            return test;
        if (counts && !uncounted.block)
            uncounted.block = at;
    }
    return uncounted;
}

/* Whether the iteration in which the test fails has done the loop's work, as in a do-while. The
 * body then runs once more than the test passes. */
static bool is_below_body(const PeelRegion *region, BlockRef test) {
    bool work_follows = false;
    for (BlockRef at = region->header; at <= region->cfg->loops[region->loop].last; at++) {
        IR_EACH_IN_BLOCK (inst, region->ir, region->cfg->blocks[at].label) {
            if (region_is_frame(region, inst))
                continue;
            if (at <= test && test != region->top_test && !effects_is_removable(region->ir, inst))
                return true;
            work_follows |= at > test;
        }
    }
    return !work_follows;
}

/* How far the counter moves towards the bound in an iteration; never 0. */
static Hoisted find_stride(Hoister *hoister, const CounterTest *test, const Type *type) {
    uint64_t factor = (uint64_t)test->step.constant;
    Hoisted stride = hoist_scalar(hoister, type, test->rises ? factor : 0 - factor);
    if (!test->step.node)
        return stride;
    const PeelRegion *region = hoister->region;
    BlockRef latch = loop_latches(region->cfg, region->loop).items[0];
    IdRef holder = facts_holder(hoister->lines->patch->module,
                                region->cfg->blocks[latch].terminator, test->step.node);
    Hoisted step = hoist_invariant(hoister, holder);
    if (!type_is(step.type, TYPE_INT) || step.type->format.width != type->format.width)
        return (Hoisted){0};
    if (step.type != type || stride.constant->bits != 1)
        step = HOIST_APPLY(hoister, "step", SpvOpIMul, type, step, stride);
    Hoisted stands =
        HOIST_APPLY(hoister, "stands", SpvOpIEqual, declare_bool(hoister->declarations), step,
                    hoist_scalar(hoister, type, 0));
    return HOIST_APPLY(hoister, "stride", SpvOpSelect, type, stands, hoist_scalar(hoister, type, 1),
                       step);
}

/* How often the test passes, given that it passes the first time. */
static Hoisted count_passes(Hoister *hoister, const CounterTest *test, Hoisted distance,
                            Hoisted stride) {
    const Type *type = distance.type;
    Hoisted one = hoist_scalar(hoister, type, 1);
    bool is_strict = !(test->relation.order & ORDER_EQUAL);
    if (!stride.constant || stride.constant->bits != 1) {
        if (is_strict)
            distance = HOIST_APPLY(hoister, "reach", SpvOpISub, type, distance, one);
        distance = HOIST_APPLY(hoister, "steps", SpvOpUDiv, type, distance, stride);
    } else if (is_strict) {
        return distance;
    }
    return HOIST_APPLY(hoister, "passes", SpvOpIAdd, type, distance, one);
}

static Hoisted count_from_test(Hoister *hoister, const CounterTest *test, uint32_t iterations,
                               Str *refusal) {
    const PeelRegion *region = hoister->region;
    uint8_t width = type_of(region->ir, test->counter)->format.width;
    const Type *type = declare_unsigned(hoister->declarations, width);
    const Type *truth = declare_bool(hoister->declarations);
    Hoisted start = hoist_first(hoister, test->counter);
    Hoisted bound = hoist_invariant(hoister, test->bound);
    Hoisted stride = find_stride(hoister, test, type);
    if (!start.type || !bound.type || !stride.type) {
        *refusal = !bound.type    ? STR("its bound changes, or cannot be computed before the loop")
                   : !stride.type ? STR("its counter's step cannot be computed before the loop")
                                  : STR("its counter's start cannot be computed before the loop");
        return (Hoisted){0};
    }
    uint64_t kept = iterations - is_below_body(region, test->block);
    Hoisted keep =
        hoist_scalar(hoister, type, kept < number_mask(width) ? kept : number_mask(width));
    Hoisted enters =
        HOIST_APPLY(hoister, "enters", order_opcode_of(test->relation), truth, start, bound);
    Hoisted distance = HOIST_APPLY(hoister, "distance", SpvOpISub, type,
                                   test->rises ? bound : start, test->rises ? start : bound);
    Hoisted passes = count_passes(hoister, test, distance, stride);
    if (kept) {
        Hoisted exceeds = HOIST_APPLY(hoister, "exceeds", SpvOpUGreaterThan, truth, passes, keep);
        enters = HOIST_APPLY(hoister, "has_bulk", SpvOpLogicalAnd, truth, enters, exceeds);
        passes = HOIST_APPLY(hoister, "excess", SpvOpISub, type, passes, keep);
    }
    return HOIST_APPLY(hoister, "bulk_rounds", SpvOpSelect, type, enters, passes,
                       hoist_scalar(hoister, type, 0));
}

/* Whether all invocations that can run together agree on it. */
static bool is_uniform(Module *module, IdRef id) {
    Agreement agreement =
        uniformity_agreement(module, uniformity_find(module), ir_definition(module_ir(module), id));
    return agreement.cause && !(agreement.variance & MAY_VARY_IN_WORKGROUP);
}

Hoisted hand_over_iteration(Hoister *hoister, uint32_t iterations, Str *refusal) {
    const PeelRegion *region = hoister->region;
    Patch *patch = hoister->lines->patch;
    CounterTest test = find_test(patch->module, region);
    TripCount trips = trip_count(patch->module, region->cfg->function, region->loop);
    if (trips.is_exact && !trips.assumes && trips.backedges <= UINT32_MAX) {
        uint64_t total = trips.backedges + is_below_body(region, test.block);
        return hoist_scalar(hoister, declare_unsigned(hoister->declarations, 32),
                            total > iterations ? total - iterations : 0);
    }
    if (!test.counter) {
        *refusal =
            STR("its last iterations cannot be told in advance: no exit compares a bound with an "
                "integer that moves towards it by a fixed step");
        return (Hoisted){0};
    }
    Hoisted iteration = count_from_test(hoister, &test, iterations, refusal);
    /* Invocations that handed over in different iterations would run different iterations together.
     */
    InstRef convergent = iteration.type && !iteration.constant ? region_find_convergent(region) : 0;
    if (!convergent ||
        (is_uniform(patch->module, test.counter) && is_uniform(patch->module, test.bound)))
        return iteration;
    *refusal = str_format(patch->arena,
                          "its trip count may differ between invocations, and %s depends on which "
                          "of them run together",
                          region_describe(patch->arena, region->ir, convergent).data);
    return (Hoisted){0};
}
