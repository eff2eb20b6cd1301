/* The values that an instruction takes in a loop, as a list and as a recurrence. */
#include "analysis/flow/iterations.h"
#include "analysis/flow/scev/replay.h"
#include "analysis/print/loops/loops.h"
#include "analysis/print/loops/polynomial.h"

/* A sequence this short is written whole, and a last value this light is worth naming. */
enum { MAX_LISTED = 4, MAX_END_WEIGHT = 5 };
/* Longer formulas read better as a recurrence, and would not fit a hint. */
enum { MAX_VALUES_LENGTH = 96 };

/* A value by its iteration: as a polynomial, or else by replay. */
typedef struct Sequence {
    PolyWriter writer;
    LoopRef loop;
    const Poly *poly;
    Replay *replay;
    Wide replayed;
    uint32_t lead; /* how many values show the pattern */
} Sequence;

static bool write_value(Sequence *sequence, Wide iteration) {
    Scev *scev = sequence->writer.scev;
    if (sequence->poly) {
        const Poly *value =
            poly_at_iteration(&scev->arena, sequence->poly, sequence->loop, (uint64_t)iteration);
        polynomial_write(&sequence->writer, value);
        return !sequence->writer.has_gap &&
               (!poly_is_constant(value) ||
                scev_admit(scev, poly_constant_term(value), value->width));
    }
    if (!replay_skip(sequence->replay, iteration - sequence->replayed))
        return false;
    sequence->replayed = iteration;
    value_write(&sequence->writer.out, replay_value(sequence->replay), 1);
    return true;
}

/* The value in the last iteration of a loop that has one exit, and a count that is no number. */
static bool write_symbolic_end(Sequence *sequence, BlockRef block) {
    Scev *scev = sequence->writer.scev;
    Arena *arena = &scev->arena;
    const Trips *trips = trip_analyse(scev, sequence->loop);
    if (!sequence->poly || !trip_exact(&trips->backedges) || trips->exits.count != 1)
        return false;
    const Poly *iteration = trips->backedges.formula;
    if (trip_follows(scev->source->cfg, sequence->loop, trips->exits.items, block))
        iteration = poly_offset(arena, trip_brief(&trips->backedges), UINT64_MAX);
    const Poly *end = poly_at(arena, sequence->poly, sequence->loop, iteration);
    if (!end || end->weight > MAX_END_WEIGHT || end->origin >= sequence->poly->origin)
        return false;
    polynomial_write(&sequence->writer, end);
    return !sequence->writer.has_gap;
}

static bool write_sequence(Sequence *sequence, BlockRef block) {
    Scev *scev = sequence->writer.scev;
    Builder *out = &sequence->writer.out;
    Iterations iterations = iterations_narrowed(
        scev, iterations_of_block(scev, sequence->loop, block), sequence->poly, block);
    Wide count = iterations.last - iterations.first + 1;
    builder_text(out, iterations.is_all || count == 1 ? "" : "some of ");
    bool is_whole = count <= MAX_LISTED || count <= sequence->lead + 1;
    for (Wide i = 0; i < (is_whole ? count : sequence->lead); i++) {
        builder_text(out, i ? ", " : "");
        if (!write_value(sequence, iterations.first + i))
            return false;
    }
    if (is_whole)
        return true;
    builder_text(out, ", …");
    size_t length = out->length;
    builder_char(out, ' ');
    if (!(iterations.last == TRIP_NEVER ? write_symbolic_end(sequence, block)
                                        : write_value(sequence, iterations.last)))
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
    polynomial_write(&writer, poly);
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

static Evolution describe(Arena *arena, Module *module, InstRef inst, CountedLoop *counted,
                          bool with_recurrence) {
    const Ir *ir = module_ir(module);
    const Type *type = type_declared(ir, ir_inst(ir, inst)->type);
    uint32_t opcode = ir_inst(ir, inst)->opcode;
    if (!type_is(type, TYPE_INT) &&
        !(type_is(type, TYPE_FLOAT) && (opcode == SpvOpPhi || opcode == SpvOpLoad)))
        return (Evolution){0};
    LoopInst site = iterations_site(module, inst, inst);
    if (!site.loop)
        return (Evolution){0};
    site.counted = counted;
    Scev scev;
    Evolution evolution;
    do {
        scev_start(&scev, &site.source, false);
        const Poly *poly = iterations_poly(&site, &scev);
        Str values = values_text(arena, &site, &scev, poly);
        evolution = with_recurrence ? recurrence_of(arena, &site, &scev, poly) : (Evolution){0};
        evolution.values = values;
    } while (iterations_ask_again(&site, &scev));
    if (!scev.withheld)
        return evolution;
    Str assumed;
    do {
        scev_start(&scev, &site.source, true);
        assumed = values_text(arena, &site, &scev, iterations_poly(&site, &scev));
    } while (iterations_ask_again(&site, &scev));
    if (assumed.length && !str_equal(assumed, evolution.values)) {
        evolution.values = assumed;
        evolution.assumes = scev.assumes;
    }
    return evolution;
}

Evolution evolution_of(Arena *arena, Module *module, InstRef inst, CountedLoop *counted) {
    return describe(arena, module, inst, counted, true);
}

Evolution evolution_values(Arena *arena, Module *module, InstRef inst, CountedLoop *counted) {
    return describe(arena, module, inst, counted, false);
}
