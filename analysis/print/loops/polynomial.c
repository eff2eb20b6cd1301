/* Recursion follows the nesting of atoms and of loops, which POLY_MAX_WEIGHT bounds. */
#include "analysis/print/loops/polynomial.h"

#include "analysis/flow/scev/trip.h"

/* A polynomial that is heavier is written as an id that holds it, if there is one. So is an id
 * whose name would be a larger tree. */
enum { MAX_PLAIN_WEIGHT = 9, MAX_NAME_SIZE = 6 };

static Expr *poly_tree(PolyWriter *writer, const Poly *poly, bool is_signed);

static IdRef holder_of(const PolyWriter *writer, NodeRef node) {
    IdRef id = facts_holder(writer->module, writer->places[0], node);
    return id || !writer->places[1] ? id : facts_holder(writer->module, writer->places[1], node);
}

/* What the source calls it; null if that is no better than the id. */
static Expr *named(const PolyWriter *writer, IdRef id) {
    const Ir *ir = writer->scev->source->ir;
    InstRef inst = ir_definition(ir, id);
    bool is_above = ir_is_global(ir, inst) || ir_is_before(ir, inst, writer->entry);
    Expr *tree = view_operand(writer->viewer, id, is_above ? writer->entry : ir_next(ir, inst));
    /* A sentence leaves the signedness to the reader, as source code does. */
    if (tree->kind == EXPR_CONSTRUCT && tree->count == 1 &&
        numeric_is_integer(tree->args[0]->numeric) &&
        tree->args[0]->numeric.format.width == tree->numeric.format.width)
        tree = tree->args[0];
    const Expr *root = tree;
    while (root->kind == EXPR_MEMBER || root->kind == EXPR_SWIZZLE || root->kind == EXPR_INDEX)
        root = root->args[0];
    return root->kind == EXPR_WORD && root->id && !view_is_id(tree) && tree->size <= MAX_NAME_SIZE
               ? tree
               : NULL;
}

static Expr *id_tree(PolyWriter *writer, IdRef id) {
    Expr *name = id && writer->wording == WORDING_NAMES ? named(writer, id) : NULL;
    writer->has_gap |= !id;
    return name ? name
                : expr_word(&writer->scev->arena,
                            id ? ir_id_name(writer->scev->source->ir, id) : STR("?"), id);
}

/* The size of a signed number, and whether it is negative. */
static uint64_t size_of(uint64_t bits, unsigned width, bool *is_negative) {
    *is_negative = number_signed(bits, width) < 0;
    return (*is_negative ? -bits : bits) & number_mask(width);
}

/* An id that holds the polynomial, but for a constant; null if there is none. */
static Expr *alias_tree(PolyWriter *writer, const Poly *poly) {
    Scev *scev = writer->scev;
    IdRef id = 0;
    uint64_t offset = 0;
    for (uint32_t i = 0; i < scev->known.nodes && !(id && !offset); i++) {
        const ScevNode *known = &scev->nodes[i];
        uint64_t difference = poly_constant_term(poly) - poly_constant_term(known->poly);
        IdRef holder = poly_parallel(known->poly, poly) && !(id && difference)
                           ? holder_of(writer, known->node)
                           : 0;
        if (holder) {
            id = holder;
            offset = difference;
        }
    }
    bool is_negative = false;
    uint64_t size = size_of(offset, poly->width, &is_negative);
    if (!id || !size)
        return id ? id_tree(writer, id) : NULL;
    return expr_binary(&scev->arena, is_negative ? OPERATOR_SUBTRACT : OPERATOR_ADD,
                       id_tree(writer, id), expr_count(&scev->arena, size));
}

static Expr *recurrence_tree(PolyWriter *writer, const Recurrence *recurrence, BlockRef header,
                             bool is_signed) {
    const ScevSource *source = writer->scev->source;
    Expr *parts[COUNT_OF(recurrence->parts)] = {0};
    for (uint32_t i = 0; i < recurrence->count; i++)
        parts[i] = poly_tree(writer, recurrence->parts[i], is_signed || i);
    Expr *tree =
        expr_new(&writer->scev->arena, EXPR_RECURRENCE, (Numeric){0}, parts, recurrence->count);
    tree->text =
        ir_id_name(source->ir, ir_inst(source->ir, source->cfg->blocks[header].label)->result);
    return tree;
}

static Expr *iteration_tree(PolyWriter *writer, const Atom *atom, unsigned width) {
    Arena *arena = &writer->scev->arena;
    const Poly *iteration = poly_of_atom(arena, *atom, width);
    if (writer->wording == WORDING_RECURRENCES) {
        Recurrence recurrence = poly_split(arena, iteration, atom->origin);
        return recurrence_tree(writer, &recurrence, atom->origin, true);
    }
    /* Counting the loop brings its counter to light. */
    trip_analyse(writer->scev, atom->loop);
    Expr *alias = alias_tree(writer, iteration);
    return alias ? alias : id_tree(writer, 0);
}

static Expr *operation_tree(PolyWriter *writer, const Atom *atom) {
    static const struct {
        const char *name;
        Operator op;
    } spellings[] = {
        [ATOM_UNSIGNED] = {"zext", OPERATOR_NONE},
        [ATOM_SIGNED] = {"sext", OPERATOR_NONE},
        [ATOM_QUOTIENT] = {NULL, OPERATOR_DIVIDE},
        [ATOM_CEILING] = {"ceil", OPERATOR_DIVIDE},
        [ATOM_REMAINDER] = {NULL, OPERATOR_MODULO},
        [ATOM_UNSIGNED_MIN] = {"umin", OPERATOR_NONE},
        [ATOM_UNSIGNED_MAX] = {"umax", OPERATOR_NONE},
        [ATOM_SIGNED_MIN] = {"min", OPERATOR_NONE},
        [ATOM_SIGNED_MAX] = {"max", OPERATOR_NONE},
    };
    Arena *arena = &writer->scev->arena;
    bool is_signed = atom->kind >= ATOM_SIGNED_MIN;
    Expr *args[2] = {poly_tree(writer, atom->left, is_signed)};
    uint32_t count = 1;
    if (atom->right)
        args[count++] = poly_tree(writer, atom->right, is_signed);
    if (spellings[atom->kind].op)
        args[--count - 1] = expr_binary(arena, spellings[atom->kind].op, args[0], args[1]);
    const char *name = spellings[atom->kind].name;
    if (name && *name == 'u' && writer->wording == WORDING_NAMES)
        name++;
    return name ? expr_call(arena, str_of(name), (Numeric){0}, args, count) : args[0];
}

static Expr *atom_tree(PolyWriter *writer, const Atom *atom, unsigned width) {
    Arena *arena = &writer->scev->arena;
    const Ir *ir = writer->scev->source->ir;
    Expr *tree = NULL;
    if (atom->kind == ATOM_ITERATION)
        return iteration_tree(writer, atom, width);
    if (atom->kind == ATOM_GLOBAL) {
        tree = id_tree(writer, ir_inst(ir, ir_at_index(ir, atom->place))->result);
    } else if (atom->kind == ATOM_NODE) {
        /* A pin or a loss of precision puts another node between the value and its id. */
        IdRef id = holder_of(writer, atom->node);
        tree = id ? NULL : alias_tree(writer, poly_of_atom(arena, *atom, atom->width));
        tree = tree ? tree : id_tree(writer, id);
    } else {
        tree = operation_tree(writer, atom);
    }
    bool is_truncated = width < atom->width && (!atom->left || atom->right);
    return is_truncated ? expr_call(arena, STR("trunc"), (Numeric){0}, &tree, 1) : tree;
}

/* Adds the term to `sum`, which is null before the first. */
static Expr *with_term(PolyWriter *writer, Expr *sum, const Term *term, unsigned width) {
    Arena *arena = &writer->scev->arena;
    bool is_negative = false;
    uint64_t size = size_of(term->coefficient, width, &is_negative);
    Expr *product = NULL;
    for (uint32_t i = 0; i < term->count + (size != 1 || !term->count); i++) {
        Expr *factor =
            i < term->count ? atom_tree(writer, term->factors[i], width) : expr_count(arena, size);
        product = product               ? expr_binary(arena, OPERATOR_MULTIPLY, product, factor)
                  : is_negative && !sum ? expr_prefix(arena, OPERATOR_NEGATE, factor)
                                        : factor;
    }
    return sum ? expr_binary(arena, is_negative ? OPERATOR_SUBTRACT : OPERATOR_ADD, sum, product)
               : product;
}

/* What is added comes before what is subtracted: "8 - %n". */
static Expr *sum_tree(PolyWriter *writer, const Poly *poly) {
    Expr *sum = NULL;
    for (int negative = 0; negative < 2; negative++)
        for (const Term *term = poly->terms; term < poly->terms + poly->count; term++)
            if ((number_signed(term->coefficient, poly->width) < 0) == negative)
                sum = with_term(writer, sum, term, poly->width);
    return sum;
}

static Expr *poly_tree(PolyWriter *writer, const Poly *poly, bool is_signed) {
    if (poly_is_constant(poly)) {
        NumberFormat format = {is_signed ? NUMBER_SIGNED : NUMBER_UNSIGNED, (uint8_t)poly->width};
        Expr *number = expr_number(&writer->scev->arena, format, poly_constant_term(poly));
        number->is_bare = true;
        return number;
    }
    bool has_iteration = poly_latest_loop(poly);
    if (has_iteration && writer->wording == WORDING_RECURRENCES) {
        Recurrence recurrence = poly_split(&writer->scev->arena, poly, poly->origin);
        if (recurrence.count)
            return recurrence_tree(writer, &recurrence, poly->origin, is_signed);
    }
    Expr *alias =
        has_iteration || poly->weight > MAX_PLAIN_WEIGHT ? alias_tree(writer, poly) : NULL;
    return alias ? alias : sum_tree(writer, poly);
}

void polynomial_write(PolyWriter *writer, const Poly *poly) {
    expr_write(&writer->out, poly ? poly_tree(writer, poly, writer->is_signed) : id_tree(writer, 0),
               NULL);
}
