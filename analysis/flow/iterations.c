#include "analysis/flow/iterations.h"

LoopInst iterations_site(Module *module, InstRef inst, InstRef value) {
    const Ir *ir = module_ir(module);
    LoopInst site = {.module = module, .inst = inst};
    if (!ir_inst(ir, inst)->block || !ir_inst(ir, value)->function)
        return site;
    InstRef function = ir_inst(ir, inst)->function;
    const Cfg *cfg = facts_cfg(module, function);
    site.block = cfg_block_of(cfg, ir, inst);
    if (!cfg->blocks[site.block].loop || cfg->incomplete ||
        ir_inst(ir, value)->function != function)
        return site;
    site.node = facts_of(module, value).number;
    Liveness liveness = facts_liveness(module, function, site.block);
    site.source = facts_view(module, function);
    site.loop =
        site.node && (liveness.executable || liveness.assumes) ? cfg->blocks[site.block].loop : 0;
    return site;
}

bool iterations_ask_again(LoopInst *site, Scev *scev) {
    scev_free(scev);
    return facts_extend_view(site->module, &site->source, scev->awaited);
}

const Poly *iterations_poly(const LoopInst *site, Scev *scev) {
    const Loop *loops = site->source.cfg->loops;
    BlockRef origin = node_at(site->source.graph, site->node)->origin;
    LoopRef loop = site->loop;
    for (int i = 0; i < SCEV_MAX_LOOPS && loops[loop].header > origin; i++)
        loop = loops[loop].parent;
    if (!loop || !scev_may_evolve(scev, site->node, loops[loop].header))
        return NULL;
    if (site->counted && !scev->may_assume && origin == loops[loop].header)
        trip_analyse_first(scev, loop, site->counted);
    return scev_at(scev, site->node, site->block);
}

/* {a,+,b} of two constants. */
static bool is_counter(const Recurrence *recurrence) {
    return recurrence->count == 2 && poly_is_constant(recurrence->parts[0]) &&
           poly_is_constant(recurrence->parts[1]);
}

Iterations iterations_of_block(Scev *scev, LoopRef loop, BlockRef block) {
    const Cfg *cfg = scev->source->cfg;
    const Trips *trips = trip_analyse(scev, loop);
    Iterations iterations = {0, trip_last_iteration(scev, loop, block), true};
    /* Within an inner loop, it is that loop which runs in every iteration or does not. */
    for (LoopRef inner = cfg->blocks[block].loop; inner != loop; inner = cfg->loops[inner].parent) {
        iterations.is_all &= trip_runs_every_iteration(cfg, inner, block);
        block = cfg->loops[inner].header;
        if (cfg->loops[inner].depth - cfg->loops[loop].depth > SCEV_MAX_LOOPS)
            return (Iterations){0, TRIP_NEVER, false};
    }
    iterations.is_all &=
        trip_runs_every_iteration(cfg, loop, block) &&
        (iterations.last == TRIP_NEVER || !scev_source_may_end(scev->source, loop));
    if (trip_is_constant(&trips->backedges) || iterations.last == TRIP_NEVER)
        return iterations;
    /* Only a bound that the text states is worth showing; the width of a type gives one too. */
    if (!trips->backedges.at_most || !poly_is_constant(trips->backedges.formula))
        return (Iterations){0, TRIP_NEVER, iterations.is_all};
    return (Iterations){0, iterations.last, false};
}

Iterations iterations_narrowed(Scev *scev, Iterations iterations, const Poly *poly,
                               BlockRef block) {
    Recurrence line = poly_split(&scev->arena, poly, poly ? poly->origin : 0);
    if (iterations.is_all || iterations.last == TRIP_NEVER || !is_counter(&line))
        return iterations;
    Range range = scev_range(scev, poly, block);
    uint64_t start = poly_constant_term(line.parts[0]);
    uint64_t step = poly_constant_term(line.parts[1]);
    uint64_t leading = 0;
    uint64_t trailing = 0;
    if (range_first_hit(range, start, step, &leading) && leading <= iterations.last &&
        range_first_hit(range, start + (uint64_t)iterations.last * step, -step, &trailing))
        return (Iterations){leading, iterations.last - trailing, false};
    return iterations;
}
