/* What one instruction's value does from round to round, in numbers and in words. */
#include "analysis/flow/evolution.h"

#include "analysis/flow/poly_text.h"
#include "analysis/flow/scev/replay.h"
#include "analysis/flow/scev/trip.h"

/* A sequence this short is written whole, and a last value this light is worth naming. */
enum { MAX_LISTED = 4, MAX_END_WEIGHT = 5 };
/* Longer formulas read better as a recurrence, and would not fit a hint. */
enum { MAX_VALUES_LENGTH = 96 };

/* An instruction in a loop. */
typedef struct LoopInst {
    Module *module;
    ScevSource source;
    InstRef inst;
    BlockRef block;
    LoopRef loop; /* the innermost; 0 if it is in none */
    NodeRef node; /* of the value in question */
} LoopInst;

static LoopInst site_of(Module *module, InstRef inst, InstRef value) {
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

/* Ends a question. True if it must be asked again, now that the loops that it awaited are swept. */
static bool ask_again(LoopInst *site, Scev *scev) {
    scev_free(scev);
    return facts_extend_view(site->module, &site->source, scev->awaited);
}

/* The value as a polynomial; null if it is sure to be none in the rounds of a loop around it. */
static const Poly *poly_of(const LoopInst *site, Scev *scev) {
    const Loop *loops = site->source.cfg->loops;
    BlockRef origin = node_at(site->source.graph, site->node)->origin;
    LoopRef loop = site->loop;
    for (int i = 0; i < SCEV_MAX_LOOPS && loops[loop].header > origin; i++)
        loop = loops[loop].parent;
    return loop && scev_may_evolve(scev, site->node, loops[loop].header)
               ? scev_at(scev, site->node, site->block)
               : NULL;
}

/* {a,+,b} of two constants. */
static bool is_counter(const Recurrence *recurrence) {
    return recurrence->count == 2 && poly_is_constant(recurrence->parts[0]) &&
           poly_is_constant(recurrence->parts[1]);
}

/* The rounds of a loop in which a block runs. */
typedef struct Rounds {
    Wide first, last; /* the last may be TRIP_NEVER */
    bool is_all;      /* it runs in every one up to the last, if there is one */
} Rounds;

static Rounds rounds_of(Scev *scev, LoopRef loop, BlockRef block) {
    const Cfg *cfg = scev->source->cfg;
    const Trips *trips = trip_analyse(scev, loop);
    Rounds rounds = {0, trip_last_round(scev, loop, block), true};
    /* Within an inner loop, it is that loop which runs in every round or does not. */
    for (LoopRef inner = cfg->blocks[block].loop; inner != loop; inner = cfg->loops[inner].parent) {
        rounds.is_all &= trip_runs_every_round(cfg, inner, block);
        block = cfg->loops[inner].header;
        if (cfg->loops[inner].depth - cfg->loops[loop].depth > SCEV_MAX_LOOPS)
            return (Rounds){0, TRIP_NEVER, false};
    }
    rounds.is_all &= trip_runs_every_round(cfg, loop, block) &&
                     (rounds.last == TRIP_NEVER || !scev_source_may_end(scev->source, loop));
    if (trip_is_constant(&trips->backedges) || rounds.last == TRIP_NEVER)
        return rounds;
    /* Only a bound that the text states is worth showing; the width of a type gives one too. */
    if (!trips->backedges.at_most || !poly_is_constant(trips->backedges.formula))
        return (Rounds){0, TRIP_NEVER, rounds.is_all};
    return (Rounds){0, rounds.last, false};
}

/* Drops the rounds at either end in which guards keep a counter of constants from the block. */
static Rounds narrowed(Scev *scev, Rounds rounds, const Poly *poly, BlockRef block) {
    Recurrence line = poly_split(&scev->arena, poly, poly ? poly->origin : 0);
    if (rounds.is_all || rounds.last == TRIP_NEVER || !is_counter(&line))
        return rounds;
    Range range = scev_range(scev, poly, block);
    uint64_t start = poly_constant_term(line.parts[0]);
    uint64_t step = poly_constant_term(line.parts[1]);
    uint64_t leading = 0;
    uint64_t trailing = 0;
    if (range_first_hit(range, start, step, &leading) && leading <= rounds.last &&
        range_first_hit(range, start + (uint64_t)rounds.last * step, -step, &trailing))
        return (Rounds){leading, rounds.last - trailing, false};
    return rounds;
}

/* A value by its round: as a polynomial, or else by replay. */
typedef struct Sequence {
    PolyWriter writer;
    LoopRef loop;
    const Poly *poly;
    Replay *replay;
    Wide replayed;
    uint32_t lead; /* how many values show the pattern */
} Sequence;

static bool write_value(Sequence *sequence, Wide round) {
    Scev *scev = sequence->writer.scev;
    if (sequence->poly) {
        const Poly *value =
            poly_at_round(&scev->arena, sequence->poly, sequence->loop, (uint64_t)round);
        poly_text_write(&sequence->writer, value);
        return !sequence->writer.has_gap &&
               (!poly_is_constant(value) ||
                scev_admit(scev, poly_constant_term(value), value->width));
    }
    if (!replay_skip(sequence->replay, round - sequence->replayed))
        return false;
    sequence->replayed = round;
    value_write(&sequence->writer.out, replay_value(sequence->replay), 1);
    return true;
}

/* The value in the last round of a loop that has one exit, and a count that is no number. */
static bool write_symbolic_end(Sequence *sequence, BlockRef block) {
    Scev *scev = sequence->writer.scev;
    Arena *arena = &scev->arena;
    const Trips *trips = trip_analyse(scev, sequence->loop);
    if (!sequence->poly || !trip_exact(&trips->backedges) || trips->exits.count != 1)
        return false;
    const Poly *round = trips->backedges.formula;
    if (trip_follows(scev->source->cfg, sequence->loop, trips->exits.items, block))
        round = poly_offset(arena, trip_brief(&trips->backedges), UINT64_MAX);
    const Poly *end = poly_at(arena, sequence->poly, sequence->loop, round);
    if (!end || end->weight > MAX_END_WEIGHT || end->origin >= sequence->poly->origin)
        return false;
    poly_text_write(&sequence->writer, end);
    return !sequence->writer.has_gap;
}

static bool write_sequence(Sequence *sequence, BlockRef block) {
    Scev *scev = sequence->writer.scev;
    Builder *out = &sequence->writer.out;
    Rounds rounds = narrowed(scev, rounds_of(scev, sequence->loop, block), sequence->poly, block);
    Wide count = rounds.last - rounds.first + 1;
    builder_text(out, rounds.is_all || count == 1 ? "" : "some of ");
    bool is_whole = count <= MAX_LISTED || count <= sequence->lead + 1;
    for (Wide i = 0; i < (is_whole ? count : sequence->lead); i++) {
        builder_text(out, i ? ", " : "");
        if (!write_value(sequence, rounds.first + i))
            return false;
    }
    if (is_whole)
        return true;
    builder_text(out, ", …");
    size_t length = out->length;
    builder_char(out, ' ');
    if (!(rounds.last == TRIP_NEVER ? write_symbolic_end(sequence, block)
                                    : write_value(sequence, rounds.last)))
        out->length = length;
    return true;
}

/* The loop in which a remainder of a recurrence goes round, or 0. */
static LoopRef cycling_loop(const Poly *poly) {
    const Atom *atom = poly_sole_atom(poly);
    return atom && atom->kind == ATOM_REMAINDER && poly_is_constant(atom->right)
               ? poly_latest_loop(atom->left)
               : 0;
}

static bool start_sequence(Sequence *sequence, const LoopInst *site, const Poly *poly) {
    Scev *scev = sequence->writer.scev;
    const Cfg *cfg = site->source.cfg;
    const Poly *inner = cycling_loop(poly) ? poly_sole_atom(poly)->left : poly;
    sequence->loop = poly_latest_loop(inner);
    if (sequence->loop) {
        sequence->poly = poly;
        sequence->lead = poly_split(&scev->arena, inner, inner->origin).count;
        if (sequence->lead && inner != poly)
            sequence->lead = MAX_LISTED + 1;
        return sequence->lead && cfg_loop_contains(cfg, sequence->loop, site->block);
    }
    const Node *node = node_at(site->source.graph, site->node);
    if (node->code == SpvOpCopyObject && node->arg_count == 1)
        node = node_at(site->source.graph, node_args(site->source.graph, site->node)[0]);
    bool is_counter_or_lookup = node->code == NODE_CARRIED || node->code == NODE_EXTRACT_DYNAMIC;
    sequence->loop = is_counter_or_lookup ? cfg->blocks[node->origin].loop : 0;
    sequence->lead = MAX_LISTED - 1;
    return !node->value && cfg_loop_contains(cfg, sequence->loop, site->block) &&
           replay_start(sequence->replay, scev, sequence->loop, site->node);
}

static PolyWriter writer_at(const LoopInst *site, Scev *scev, Wording wording) {
    const Cfg *cfg = site->source.cfg;
    const Type *type = node_at(site->source.graph, site->node)->type;
    /* A step is often loaded further down, just before it is added. */
    return (PolyWriter){.module = site->module,
                        .scev = scev,
                        .places = {site->inst, cfg->blocks[cfg->loops[site->loop].last].terminator},
                        .wording = wording,
                        .is_signed = type && type->format.encoding == NUMBER_SIGNED};
}

static Str values_text(Arena *arena, const LoopInst *site, Scev *scev, const Poly *poly) {
    Replay replay;
    Sequence sequence = {.writer = writer_at(site, scev, WORDING_IDS), .replay = &replay};
    Str text = {0};
    if (start_sequence(&sequence, site, poly) && write_sequence(&sequence, site->block) &&
        sequence.writer.out.length <= MAX_VALUES_LENGTH)
        text = str_copy(arena, builder_view(&sequence.writer.out));
    builder_free(&sequence.writer.out);
    return text;
}

static Str poly_text(Arena *arena, PolyWriter writer, const Poly *poly) {
    poly_text_write(&writer, poly);
    return builder_finish(&writer.out, arena);
}

static Evolution recurrence_of(Arena *arena, const LoopInst *site, Scev *scev, const Poly *poly) {
    LoopRef loop = poly_latest_loop(poly);
    if (!cfg_loop_contains(site->source.cfg, loop, site->block))
        return (Evolution){0};
    Recurrence recurrence = poly_split(&scev->arena, poly, poly->origin);
    if (!recurrence.count)
        return (Evolution){0};
    Recurrence step = {.count = recurrence.count - 1};
    for (uint32_t i = 0; i < step.count; i++)
        step.parts[i] = recurrence.parts[i + 1];
    PolyWriter writer = writer_at(site, scev, WORDING_RECURRENCES);
    Evolution evolution = {.loop = loop,
                           .start = poly_text(arena, writer, recurrence.parts[0]),
                           .text = poly_text(arena, writer, poly)};
    writer.is_signed = true;
    evolution.step = poly_text(arena, writer, poly_join(&scev->arena, &step, loop, poly->origin));
    return evolution;
}

static Evolution describe(Arena *arena, Module *module, InstRef inst, bool with_recurrence) {
    const Ir *ir = module_ir(module);
    const Type *type = type_declared(ir, ir_inst(ir, inst)->type);
    uint32_t opcode = ir_inst(ir, inst)->opcode;
    if (!type_is(type, TYPE_INT) &&
        !(type_is(type, TYPE_FLOAT) && (opcode == SpvOpPhi || opcode == SpvOpLoad)))
        return (Evolution){0};
    LoopInst site = site_of(module, inst, inst);
    if (!site.loop)
        return (Evolution){0};
    Scev scev;
    Evolution evolution;
    do {
        scev_start(&scev, &site.source, false);
        const Poly *poly = poly_of(&site, &scev);
        Str values = values_text(arena, &site, &scev, poly);
        evolution = with_recurrence ? recurrence_of(arena, &site, &scev, poly) : (Evolution){0};
        evolution.values = values;
    } while (ask_again(&site, &scev));
    if (!scev.withheld)
        return evolution;
    Str assumed;
    do {
        scev_start(&scev, &site.source, true);
        assumed = values_text(arena, &site, &scev, poly_of(&site, &scev));
    } while (ask_again(&site, &scev));
    if (assumed.length && !str_equal(assumed, evolution.values)) {
        evolution.values = assumed;
        evolution.assumes = scev.assumes;
    }
    return evolution;
}

Evolution evolution_of(Arena *arena, Module *module, InstRef inst) {
    return describe(arena, module, inst, true);
}

Evolution evolution_values(Arena *arena, Module *module, InstRef inst) {
    return describe(arena, module, inst, false);
}

LoopRef evolution_invariant_in(Module *module, InstRef inst) {
    LoopInst site = site_of(module, inst, inst);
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
    LoopInst site = site_of(module, inst, inst);
    if (!site.loop || !cfg_loop_contains(site.source.cfg, loop, site.block))
        return (Step){0};
    Scev scev;
    Step step;
    do {
        scev_start(&scev, &site.source, false);
        Recurrence recurrence =
            poly_split(&scev.arena, poly_of(&site, &scev), site.source.cfg->loops[loop].header);
        step = recurrence.count == 2 ? step_of(&scev, recurrence.parts[1]) : (Step){0};
    } while (ask_again(&site, &scev));
    return step;
}

/* The last of the rounds from 0 on in which the block is sure to run; negative if there is none. */
static Wide last_sure_round(Scev *scev, LoopRef loop, BlockRef block) {
    Rounds rounds = rounds_of(scev, loop, block);
    const Count *backedges = &trip_analyse(scev, loop)->backedges;
    if (!rounds.is_all || !trip_is_constant(backedges) || backedges->latest > UINT32_MAX)
        return -1;
    /* It runs in the round that leaves only if it comes before every exit. */
    return backedges->latest - (block > scev->source->cfg->loops[loop].first_exiting);
}

/* Goes outward through the loops around the site, adding up how far each moves the value. */
static ReachedValues reached_values(const LoopInst *site, Scev *scev) {
    const Loop *loops = site->source.cfg->loops;
    const Poly *poly = poly_of(site, scev);
    LoopRef outermost = 0;
    Wide up = 0;
    Wide down = 0;
    for (LoopRef loop = site->loop; loop && poly && !poly_is_constant(poly);
         loop = loops[loop].parent) {
        Recurrence line = poly_split(&scev->arena, poly, loops[loop].header);
        if (line.count != 1 && (line.count != 2 || !poly_is_constant(line.parts[1])))
            return (ReachedValues){0};
        Wide last = last_sure_round(scev, loop, site->block);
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

ReachedValues evolution_reached(Module *module, InstRef user, IdRef id) {
    LoopInst site = site_of(module, user, ir_sound_definition(module_ir(module), id));
    ReachedValues reached = {0};
    bool worth_trying = site.loop;
    for (int may_assume = 0; may_assume < 2 && worth_trying; may_assume++) {
        Scev scev;
        do {
            scev_start(&scev, &site.source, may_assume);
            reached = reached_values(&site, &scev);
        } while (ask_again(&site, &scev));
        worth_trying = !reached.loop && scev.withheld;
    }
    return reached;
}
