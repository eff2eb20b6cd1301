/* From nodes to polynomials. */
#include "analysis/eval/graph/known_bits.h"
#include "analysis/flow/scev/trip.h"

enum { MAX_SURVEYED = 48 };

/* By value: sweeping on, to finish a loop, moves the graph. */
static Node node_of(const Scev *scev, NodeRef node) {
    return *node_at(scev->source->graph, node);
}

static NodeRef arg_of(const Scev *scev, NodeRef node, uint32_t index) {
    const Graph *graph = scev->source->graph;
    return index < node_at(graph, node)->arg_count ? node_args(graph, node)[index] : 0;
}

/* The block in which a node that stands for itself may change. */
static BlockRef origin_of(const ScevSource *source, NodeRef ref) {
    const Node *node = node_at(source->graph, ref);
    /* The ways into a loop meet at its header, but before its first iteration. */
    return node->origin - (node->code == NODE_JOIN &&
                           scev_join_block(source->graph, ref) == node->origin &&
                           loop_headed_by(source->cfg, node->origin));
}

static const Poly *as_atom(Scev *scev, NodeRef node) {
    uint8_t width = (uint8_t)scev_width(scev->source->graph, node);
    Atom atom = {
        .kind = ATOM_NODE, .width = width, .origin = origin_of(scev->source, node), .node = node};
    return poly_of_atom(&scev->arena, atom, width);
}

static const Poly *remember(Scev *scev, NodeRef node, const Poly *poly) {
    if (scev->known.nodes < SCEV_MAX_NODES)
        scev->nodes[scev->known.nodes++] = (ScevNode){node, poly};
    else
        scev->fuel = 0;
    return poly;
}

/* A value that is `next` of the iteration before, and `start` in the first: `next` shifted by one.
 */
static const Poly *trailing(Arena *arena, const Poly *start, const Poly *next, BlockRef header) {
    Recurrence ahead = poly_split(arena, next, header);
    if (ahead.count == 1)
        return poly_equal(start, next) ? start : NULL;
    return ahead.count == 2 && poly_equal(poly_add(arena, start, ahead.parts[1]), ahead.parts[0])
               ? poly_subtract(arena, next, ahead.parts[1])
               : NULL;
}

static const Poly *of_carried(Scev *scev, NodeRef node) {
    const Cfg *cfg = scev->source->cfg;
    Arena *arena = &scev->arena;
    BlockRef header = node_of(scev, node).origin;
    LoopRef loop = loop_headed_by(cfg, header);
    if (!loop || cfg->incomplete || !scev_may_evolve(scev, node, header))
        return NULL;
    const Poly *start = scev_at(scev, arg_of(scev, node, 0), header);
    /* The node stands for itself while its next value is worked out. What is found meanwhile is
     * true, but says less than it will afterwards. */
    ScevMark mark = scev->known;
    const Poly *self = remember(scev, node, as_atom(scev, node));
    const Poly *next = scev_at(scev, scev_source_next(scev->source, node), header);
    scev->known = mark;
    if (!start || start->origin >= header)
        return NULL;
    Recurrence step = poly_split(arena, poly_subtract(arena, next, self), header);
    if (!step.count || step.count > POLY_MAX_ORDER)
        return trailing(arena, start, next, header);
    Recurrence sum = {{start}, step.count + 1};
    for (uint32_t i = 0; i < step.count; i++)
        sum.parts[i + 1] = step.parts[i];
    return poly_join(arena, &sum, loop, header);
}

static Mode no_wrap_mode(bool is_signed) {
    return is_signed ? MODE_NO_SIGNED_WRAP : MODE_NO_UNSIGNED_WRAP;
}

bool scev_is_declared_not_to_wrap(Scev *scev, NodeRef node, bool is_signed, bool rising) {
    NodeRef candidates[] = {node, arg_of(scev, node, 0), arg_of(scev, node, 1)};
    for (size_t i = 0; i < COUNT_OF(candidates); i++) {
        NodeRef counter = candidates[i];
        if (node_of(scev, counter).code != NODE_CARRIED ||
            !scev_await(scev, scev->source->cfg->blocks[node_of(scev, counter).origin].loop))
            continue;
        NodeRef next = scev_source_next(scev->source, counter);
        Node step = node_of(scev, next);
        if ((node != counter && node != next) || !(step.mode & no_wrap_mode(is_signed)))
            continue;
        bool is_first = arg_of(scev, next, 0) == counter;
        if (step.code == SpvOpIAdd && (is_first || arg_of(scev, next, 1) == counter))
            return is_signed || rising;
        if (step.code == SpvOpISub && is_first)
            return is_signed || !rising;
    }
    return false;
}

/* An affine recurrence with a constant step, whose values as numbers are start + k * step. */
static bool never_wraps(Scev *scev, const Poly *poly, const Recurrence *recurrence,
                        bool is_signed) {
    if (recurrence->count != 2 || !poly_is_constant(recurrence->parts[1]))
        return false;
    const Trips *trips = trip_analyse(scev, poly_latest_loop(poly));
    ARRAY_EACH (exit, trips->exits)
        if (exit->progress.is_signed == is_signed && poly_equal(exit->progress.left, poly))
            return true;
    Wide travel = 0;
    if (__builtin_mul_overflow(
            trips->backedges.latest,
            range_read(poly_constant_term(recurrence->parts[1]), poly->width, true), &travel) ||
        trips->backedges.latest > INT64_MAX)
        return false;
    Range start = scev_range(scev, recurrence->parts[0], poly->origin);
    return range_type_holds(poly->width, is_signed,
                            range_low(start, is_signed) + (travel < 0 ? travel : 0),
                            range_high(start, is_signed) + (travel > 0 ? travel : 0));
}

static bool is_arithmetic(Code code) {
    return code == SpvOpIAdd || code == SpvOpISub || code == SpvOpIMul;
}

static const Poly *arithmetic(Arena *arena, Code code, const Poly *left, const Poly *right) {
    if (code == SpvOpIMul)
        return poly_multiply(arena, left, right);
    return code == SpvOpIAdd ? poly_add(arena, left, right) : poly_subtract(arena, left, right);
}

/* Pushes an extension into the parts of a recurrence that never wraps. `node` may be 0. */
static const Poly *extend_poly(Scev *scev, NodeRef node, const Poly *poly, unsigned width,
                               bool is_signed) {
    Arena *arena = &scev->arena;
    LoopRef loop = poly_latest_loop(poly);
    Recurrence recurrence = loop ? poly_split(arena, poly, poly->origin) : (Recurrence){0};
    if (recurrence.count == 2 && poly_is_constant(recurrence.parts[1]) && scev_enter(scev)) {
        int64_t step = number_signed(poly_constant_term(recurrence.parts[1]), poly->width);
        /* The lowest number has no negation, so subtracting it is no step downward. */
        bool fits = (step != range_type_low(poly->width, true) &&
                     scev_is_declared_not_to_wrap(scev, node, is_signed, step > 0)) ||
                    never_wraps(scev, poly, &recurrence, is_signed);
        if (fits) {
            recurrence.parts[0] = extend_poly(scev, 0, recurrence.parts[0], width, is_signed);
            recurrence.parts[1] = poly_resize(arena, recurrence.parts[1], width, true);
        }
        scev_leave(scev);
        if (fits)
            return poly_join(arena, &recurrence, loop, poly->origin);
    }
    return poly_resize(arena, poly, width, is_signed);
}

static const Poly *convert(Scev *scev, NodeRef node, unsigned width, bool is_signed) {
    const Poly *poly = scev_of(scev, node);
    if (!poly || poly->width >= width || poly_is_constant(poly) || !scev_enter(scev))
        return poly_resize(&scev->arena, poly, width, is_signed);
    Node narrow = node_of(scev, node);
    if (narrow.mode & no_wrap_mode(is_signed) && is_arithmetic(narrow.code)) {
        const Poly *left = convert(scev, arg_of(scev, node, 0), width, is_signed);
        const Poly *right = convert(scev, arg_of(scev, node, 1), width, is_signed);
        poly = arithmetic(&scev->arena, narrow.code, left, right);
    } else {
        poly = extend_poly(scev, node, poly, width, is_signed);
    }
    scev_leave(scev);
    return poly;
}

static const Poly *divide(Scev *scev, AtomKind kind, const Poly *left, const Poly *right) {
    Arena *arena = &scev->arena;
    uint64_t divisor = poly_constant_term(right);
    if (!poly_latest_loop(left) || !poly_is_constant(right) || !divisor ||
        left->width != right->width)
        return poly_combine(arena, kind, left, right);
    if (kind == ATOM_REMAINDER && range_high(scev_range(scev, left, 0), false) < divisor)
        return left;
    /* Steps of whole divisors leave the remainder as it was. */
    Recurrence recurrence = poly_split(arena, left, left->origin);
    if (!never_wraps(scev, left, &recurrence, false))
        return poly_combine(arena, kind, left, right);
    Wide step = range_read(poly_constant_term(recurrence.parts[1]), left->width, true);
    if (step % divisor)
        return poly_combine(arena, kind, left, right);
    recurrence.parts[0] = poly_combine(arena, kind, recurrence.parts[0], right);
    recurrence.parts[1] =
        poly_constant(arena, kind == ATOM_REMAINDER ? 0 : (uint64_t)(step / divisor), left->width);
    return poly_join(arena, &recurrence, poly_latest_loop(left), left->origin);
}

static bool is_never_negative(Scev *scev, const Poly *poly) {
    return poly && range_low(scev_range(scev, poly, 0), true) >= 0;
}

/* 2^count, for a shift by a constant that is in range. */
static const Poly *power_of_two(Arena *arena, const Poly *count, unsigned width) {
    if (!poly_is_constant(count) || poly_constant_term(count) >= width)
        return NULL;
    return poly_constant(arena, UINT64_C(1) << poly_constant_term(count), width);
}

/* x & (2^n - 1) is a remainder. */
static const Poly *of_mask(Scev *scev, const Poly *left, const Poly *right) {
    const Poly *mask = poly_is_constant(left) ? left : right;
    uint64_t bits = poly_constant_term(mask);
    if (!poly_is_constant(mask) || bits & (bits + 1))
        return NULL;
    return divide(scev, ATOM_REMAINDER, mask == left ? right : left,
                  poly_offset(&scev->arena, mask, 1));
}

static bool have_no_bit_in_common(const Scev *scev, NodeRef node, unsigned width) {
    const Graph *graph = scev->source->graph;
    uint64_t zeros = known_bits_of(graph, arg_of(scev, node, 0)).zeros |
                     known_bits_of(graph, arg_of(scev, node, 1)).zeros;
    return !(~zeros & number_mask(width));
}

typedef enum {
    FORM_SAME = 1,
    FORM_NEGATE,
    FORM_ARITHMETIC,
    FORM_DISJOINT_BITS,
    FORM_MASK,
    FORM_SHIFT_LEFT,
    FORM_SHIFT_RIGHT,
    FORM_DIVIDE,
    FORM_EXTREME,
    FORM_CLAMP,
} PolyForm;

typedef struct Translation {
    Code code;
    PolyForm form;
    AtomKind kind;
    bool needs_positive; /* it is the signed twin of `kind` */
} Translation;

static const Translation translations[] = {
    {SpvOpIAdd, FORM_ARITHMETIC, 0, false},
    {SpvOpISub, FORM_ARITHMETIC, 0, false},
    {SpvOpIMul, FORM_ARITHMETIC, 0, false},
    {SpvOpBitcast, FORM_SAME, 0, false},
    {SpvOpCopyObject, FORM_SAME, 0, false},
    {NODE_REFINED, FORM_SAME, 0, false},
    {SpvOpSNegate, FORM_NEGATE, 0, false},
    {SpvOpNot, FORM_NEGATE, 0, false},
    {SpvOpBitwiseOr, FORM_DISJOINT_BITS, 0, false},
    {SpvOpBitwiseAnd, FORM_MASK, 0, false},
    {SpvOpShiftLeftLogical, FORM_SHIFT_LEFT, 0, false},
    {SpvOpShiftRightLogical, FORM_SHIFT_RIGHT, ATOM_QUOTIENT, false},
    {SpvOpShiftRightArithmetic, FORM_SHIFT_RIGHT, ATOM_QUOTIENT, true},
    {SpvOpUDiv, FORM_DIVIDE, ATOM_QUOTIENT, false},
    {SpvOpSDiv, FORM_DIVIDE, ATOM_QUOTIENT, true},
    {SpvOpUMod, FORM_DIVIDE, ATOM_REMAINDER, false},
    {SpvOpSMod, FORM_DIVIDE, ATOM_REMAINDER, true},
    {SpvOpSRem, FORM_DIVIDE, ATOM_REMAINDER, true},
};

/* The unsigned one of each family, and the signed. */
static const Translation extremes[FAMILY_COUNT][2] = {
    [FAMILY_MINIMUM] = {{0, FORM_EXTREME, ATOM_UNSIGNED_MIN, false},
                        {0, FORM_EXTREME, ATOM_SIGNED_MIN, false}},
    [FAMILY_MAXIMUM] = {{0, FORM_EXTREME, ATOM_UNSIGNED_MAX, false},
                        {0, FORM_EXTREME, ATOM_SIGNED_MAX, false}},
    [FAMILY_CLAMP] = {{0, FORM_CLAMP, ATOM_UNSIGNED_MAX, false},
                      {0, FORM_CLAMP, ATOM_SIGNED_MAX, false}},
};

static const Translation *translation_of(Code code) {
    const OpcodeInfo *info = opcode_info(code);
    if (extremes[info->family][0].form && info->result & SHAPE_INT)
        return &extremes[info->family][(info->flags & OP_SIGNED) != 0];
    for (const Translation *row = translations; row < translations + COUNT_OF(translations); row++)
        if (row->code == code)
            return row;
    return NULL;
}

static bool is_conversion(Code code) {
    return code == SpvOpUConvert || code == SpvOpSConvert;
}

/* Null unless the bounds are sure to be in order, as the result is undefined otherwise. */
static const Poly *clamp(Scev *scev, AtomKind maximum, const Poly *value, const Poly *low,
                         const Poly *high) {
    bool is_signed = maximum == ATOM_SIGNED_MAX;
    if (!low || !high ||
        range_high(scev_range(scev, low, 0), is_signed) >
            range_low(scev_range(scev, high, 0), is_signed))
        return NULL;
    return poly_combine(&scev->arena, is_signed ? ATOM_SIGNED_MIN : ATOM_UNSIGNED_MIN,
                        poly_combine(&scev->arena, maximum, value, low), high);
}

static const Poly *translate(Scev *scev, NodeRef node, const Translation *row, unsigned width) {
    Arena *arena = &scev->arena;
    const Poly *left = scev_of(scev, arg_of(scev, node, 0));
    const Poly *right = scev_of(scev, arg_of(scev, node, 1));
    if (row->needs_positive && !(is_never_negative(scev, left) && is_never_negative(scev, right)))
        return NULL;
    switch (row->form) {
    case FORM_SAME:
        return left;
    case FORM_NEGATE:
        return poly_offset(arena, poly_scale(arena, left, UINT64_MAX),
                           row->code == SpvOpNot ? UINT64_MAX : 0);
    case FORM_ARITHMETIC:
        return arithmetic(arena, row->code, left, right);
    case FORM_DISJOINT_BITS:
        return have_no_bit_in_common(scev, node, width) ? poly_add(arena, left, right) : NULL;
    case FORM_MASK:
        return of_mask(scev, left, right);
    case FORM_SHIFT_LEFT:
        return poly_multiply(arena, left, power_of_two(arena, right, width));
    case FORM_SHIFT_RIGHT:
        return divide(scev, row->kind, left, power_of_two(arena, right, width));
    case FORM_DIVIDE:
        return divide(scev, row->kind, left, right);
    case FORM_EXTREME:
        return poly_combine(arena, row->kind, left, right);
    case FORM_CLAMP:
        return clamp(scev, row->kind, left, right, scev_of(scev, arg_of(scev, node, 2)));
    }
    return NULL;
}

/* Sees through the sums and products of OpSpecConstantOp, so that a count can name its source. */
static const Poly *of_global(Scev *scev, IdRef id) {
    const Ir *ir = scev->source->ir;
    Arena *arena = &scev->arena;
    const Type *type = type_of(ir, id);
    InstRef inst = ir_sound_definition(ir, id);
    if (!inst || !type_is(type, TYPE_INT) || ir_inst(ir, inst)->function)
        return NULL;
    uint8_t width = type->format.width;
    Atom atom = {.kind = ATOM_GLOBAL, .width = width, .place = ir_index(ir, inst)};
    if (pins_of_result(arena, &scev->source->globals->pins, inst, NULL))
        return poly_of_atom(arena, atom, width);
    if (ir_inst(ir, inst)->opcode == SpvOpConstant)
        return poly_constant(arena, ir_arg_literal(ir, inst, 0), width);
    uint32_t first = 0;
    Code code = ir_code(ir, inst, &first);
    const Poly *poly = NULL;
    if ((code == SpvOpSNegate || is_arithmetic(code)) && scev_enter(scev)) {
        poly = of_global(scev, ir_arg_id(ir, inst, first));
        poly = code == SpvOpSNegate
                   ? poly_scale(arena, poly, UINT64_MAX)
                   : arithmetic(arena, code, poly, of_global(scev, ir_arg_id(ir, inst, first + 1)));
        scev_leave(scev);
    }
    return poly && poly->width == width ? poly : poly_of_atom(arena, atom, width);
}

static const Poly *of_operation(Scev *scev, NodeRef node, unsigned width) {
    Code code = node_of(scev, node).code;
    if (code == NODE_GLOBAL)
        return of_global(scev, node_literals(scev->source->graph, node)[0]);
    if (code == NODE_CARRIED)
        return of_carried(scev, node);
    if (is_conversion(code))
        return convert(scev, arg_of(scev, node, 0), width, code == SpvOpSConvert);
    const Translation *row = translation_of(code);
    return row ? translate(scev, node, row, width) : NULL;
}

/* The nodes from a header on that one value depends on. */
typedef struct Cone {
    Scev *scev;
    BlockRef header;
    uint32_t count;
    NodeRef nodes[MAX_SURVEYED];
} Cone;

/* False if the node is no counter and no arithmetic, or there is no room for it. */
static bool cone_add(Cone *cone, NodeRef ref) {
    const ScevSource *source = cone->scev->source;
    const Node *node = node_at(source->graph, ref);
    if (origin_of(source, ref) < cone->header ||
        (value_is_scalar(node->value) && scev_value(cone->scev, ref)))
        return true;
    if (node->code != NODE_CARRIED && !translation_of(node->code) && !is_conversion(node->code))
        return false;
    for (uint32_t i = cone->count; i--;)
        if (cone->nodes[i] == ref)
            return true;
    if (cone->count == MAX_SURVEYED)
        return false;
    cone->nodes[cone->count++] = ref;
    return true;
}

/* Back edges come last, since following one may take the sweep to the end of a long loop. */
bool scev_may_evolve(Scev *scev, NodeRef node, BlockRef header) {
    const ScevSource *source = scev->source;
    Cone cone; /* not zeroed as a whole, since most cones are tiny */
    cone.scev = scev;
    cone.header = header;
    cone.count = 0;
    bool may = cone_add(&cone, node);
    for (uint32_t expanded = 0, closed = 0; may && closed < cone.count;) {
        if (expanded < cone.count) {
            NodeRef ref = cone.nodes[expanded++];
            for (uint32_t i = 0; may && i < node_at(source->graph, ref)->arg_count; i++)
                may = cone_add(&cone, node_args(source->graph, ref)[i]);
            continue;
        }
        NodeRef ref = cone.nodes[closed++];
        if (node_of(scev, ref).code == NODE_CARRIED)
            may = scev_await(scev, source->cfg->blocks[node_of(scev, ref).origin].loop) &&
                  cone_add(&cone, scev_source_next(source, ref));
    }
    return may;
}

const Poly *scev_recall(const Scev *scev, NodeRef node) {
    for (uint32_t i = node ? scev->known.nodes : 0; i--;)
        if (scev->nodes[i].node == node)
            return scev->nodes[i].poly;
    return NULL;
}

const Poly *scev_of(Scev *scev, NodeRef node) {
    unsigned width = scev_width(scev->source->graph, node);
    if (!width)
        return NULL;
    const Value *value = scev_value(scev, node);
    if (value_is_scalar(value))
        return poly_constant(&scev->arena, value->bits, width);
    const Poly *known = scev_recall(scev, node);
    if (known)
        return known;
    if (node_detail(scev->source->graph, node)->undefined || !scev_enter(scev))
        return as_atom(scev, node);
    scev->relaxed |= (node_of(scev, node).mode & MODE_RELAXED_PRECISION) != 0;
    const Poly *poly = of_operation(scev, node, width);
    scev_leave(scev);
    return remember(scev, node, poly && poly->width == width ? poly : as_atom(scev, node));
}
