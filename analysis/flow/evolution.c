/* What one instruction's value does from iteration to iteration. */
#include "analysis/flow/evolution.h"

#include "analysis/flow/iterations.h"

LoopRef evolution_invariant_in(Module *module, InstRef inst) {
    LoopInst site = iterations_site(module, inst, inst);
    if (!site.loop)
        return 0;
    /* Headers ascend with depth, so the loops that begin after the origin are the innermost. */
    const Loop *loops = site.source.cfg->loops;
    BlockRef origin = node_at(site.source.graph, site.node)->origin;
    LoopRef outermost = 0;
    for (LoopRef loop = site.loop; loop && origin < loops[loop].header; loop = loops[loop].parent)
        outermost = loop;
    return outermost;
}

/* The step as a multiple of one node. */
static Step step_of(Scev *scev, const Poly *step) {
    if (poly_is_constant(step))
        return (Step){true, number_signed(poly_constant_term(step), step->width), 0};
    /* Solving a counter forgets the nodes that step it, so meet them again. */
    for (uint32_t i = 0; i < scev->known.nodes; i++) {
        const Node *node = node_at(scev->source->graph, scev->nodes[i].node);
        if (node->code == NODE_CARRIED && poly_latest_loop(scev->nodes[i].poly))
            scev_of(scev, scev_source_next(scev->source, scev->nodes[i].node));
    }
    const uint64_t factors[] = {1, UINT64_MAX, step->terms[0].coefficient};
    for (const uint64_t *factor = factors; factor < factors + COUNT_OF(factors); factor++)
        for (const ScevNode *known = scev->nodes; known < scev->nodes + scev->known.nodes; known++)
            if (node_at(scev->source->graph, known->node)->origin <= step->origin &&
                poly_equal(poly_scale(&scev->arena, known->poly, *factor), step))
                return (Step){true, number_signed(*factor, step->width), known->node};
    return (Step){0};
}

Step evolution_step(Module *module, InstRef inst, LoopRef loop) {
    LoopInst site = iterations_site(module, inst, inst);
    if (!site.loop || !cfg_loop_contains(site.source.cfg, loop, site.block))
        return (Step){0};
    Scev scev;
    Step step;
    do {
        scev_start(&scev, &site.source, false);
        Recurrence recurrence = poly_split(&scev.arena, iterations_poly(&site, &scev),
                                           site.source.cfg->loops[loop].header);
        step = recurrence.count == 2 ? step_of(&scev, recurrence.parts[1]) : (Step){0};
    } while (iterations_ask_again(&site, &scev));
    return step;
}

/* The last of the iterations from 0 on in which the block is sure to run; negative if there is
 * none. */
static Wide last_sure_iteration(Scev *scev, LoopRef loop, BlockRef block) {
    Iterations iterations = iterations_of_block(scev, loop, block);
    const Count *backedges = &trip_analyse(scev, loop)->backedges;
    if (!iterations.is_all || !trip_is_constant(backedges) || backedges->latest > UINT32_MAX)
        return -1;
    /* It runs in the iteration that leaves only if it comes before every exit. */
    return backedges->latest - (block > scev->source->cfg->loops[loop].first_exiting);
}

/* Goes outward through the loops around the site, adding up how far each moves the value. */
static ReachedValues reached_values(const LoopInst *site, Scev *scev) {
    const Loop *loops = site->source.cfg->loops;
    const Poly *poly = iterations_poly(site, scev);
    LoopRef outermost = 0;
    Wide up = 0;
    Wide down = 0;
    for (LoopRef loop = site->loop; loop && poly && !poly_is_constant(poly);
         loop = loops[loop].parent) {
        Recurrence line = poly_split(&scev->arena, poly, loops[loop].header);
        if (line.count != 1 && (line.count != 2 || !poly_is_constant(line.parts[1])))
            return (ReachedValues){0};
        Wide last = last_sure_iteration(scev, loop, site->block);
        if (last < 0)
            return (ReachedValues){0};
        Wide step = range_read(poly_constant_term(line.parts[1]), poly->width, true);
        *(step > 0 ? &up : &down) += step * last;
        poly = line.parts[0];
        outermost = loop;
    }
    if (!outermost || !poly_is_constant(poly))
        return (ReachedValues){0};
    Wide start = range_read(poly_constant_term(poly), poly->width, true);
    if (!range_type_holds(poly->width, true, start + down, start + up))
        return (ReachedValues){0};
    bool falls = !up;
    return (ReachedValues){outermost, (int64_t)(start + (falls ? up : down)),
                           (int64_t)(start + (falls ? down : up)), scev->assumes};
}

ReachedValues evolution_reached(Module *module, InstRef user, IdRef id, CountedLoop *counted) {
    LoopInst site = iterations_site(module, user, ir_sound_definition(module_ir(module), id));
    site.counted = counted;
    ReachedValues reached = {0};
    bool worth_trying = site.loop;
    for (int may_assume = 0; may_assume < 2 && worth_trying; may_assume++) {
        Scev scev;
        do {
            scev_start(&scev, &site.source, may_assume);
            reached = reached_values(&site, &scev);
        } while (iterations_ask_again(&site, &scev));
        worth_trying = !reached.loop && scev.withheld;
    }
    return reached;
}
