/* Recursion follows the nesting of atoms and of loops, which POLY_MAX_WEIGHT bounds. */
#include "analysis/flow/poly_text.h"

#include "analysis/base/ascii.h"
#include "analysis/flow/scev/trip.h"
#include "analysis/ir/annotation.h"

#include <inttypes.h>

/* A polynomial that is heavier is written as an id that holds it, if there is one. */
enum { MAX_PLAIN_WEIGHT = 9, MAX_NAME_LENGTH = 32 };

typedef enum { BINDS_AS_SUM, BINDS_AS_PRODUCT, BINDS_AS_ATOM } Binding;

static void write_poly(PolyWriter *writer, const Poly *poly, Binding binding, bool is_signed);

static IdRef holder_of(const PolyWriter *writer, NodeRef node) {
    IdRef id = facts_holder(writer->module, writer->places[0], node);
    return id || !writer->places[1] ? id : facts_holder(writer->module, writer->places[1], node);
}

static bool is_identifier(Str name) {
    for (size_t i = 0; i < name.length; i++) {
        char c = name.data[i];
        if (!ascii_is_letter(c) && c != '_' && !(i && ascii_is_digit(c)))
            return false;
    }
    return name.length && name.length <= MAX_NAME_LENGTH;
}

/* The name of the variable, or of the member of one, that an instruction loads. */
static Str loaded_name(Arena *arena, const Ir *ir, InstRef load) {
    if (ir_inst(ir, load)->opcode != SpvOpLoad)
        return (Str){0};
    IdRef pointer = ir_arg_id(ir, load, 0);
    InstRef chain = ir_sound_definition(ir, pointer);
    if (!grammar_is_access_chain(ir_inst(ir, chain)->opcode))
        return annotation_name(arena, ir, pointer, ANNOTATION_NO_MEMBER);
    const Type *base = type_of(ir, ir_arg_id(ir, chain, 0));
    InstRef index = ir_sound_definition(ir, ir_arg_id(ir, chain, 1));
    if (!base || ir_arg_count(ir, chain) != 2 || ir_inst(ir, index)->opcode != SpvOpConstant)
        return (Str){0};
    return annotation_name(arena, ir, base->pointee, (uint32_t)ir_arg_literal(ir, index, 0));
}

static void write_id(PolyWriter *writer, IdRef id) {
    const Ir *ir = writer->scev->source->ir;
    Str name = {0};
    if (writer->wording == WORDING_NAMES) {
        name = annotation_name(&writer->scev->arena, ir, id, ANNOTATION_NO_MEMBER);
        if (!name.length)
            name = loaded_name(&writer->scev->arena, ir, ir_sound_definition(ir, id));
    }
    writer->has_gap |= !id;
    builder_add(&writer->out, !id ? STR("?") : is_identifier(name) ? name : ir_id_name(ir, id));
}

static void write_offset(PolyWriter *writer, uint64_t bits, unsigned width) {
    bool is_negative = number_signed(bits, width) < 0;
    if (bits & number_mask(width))
        builder_format(&writer->out, " %c %" PRIu64, is_negative ? '-' : '+',
                       (is_negative ? -bits : bits) & number_mask(width));
}

/* Writes an id that holds the polynomial, but for a constant, if there is one. */
static bool write_alias(PolyWriter *writer, const Poly *poly, Binding binding) {
    const Scev *scev = writer->scev;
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
    if (!id)
        return false;
    bool needs_brackets = offset && binding != BINDS_AS_SUM;
    builder_text(&writer->out, needs_brackets ? "(" : "");
    write_id(writer, id);
    write_offset(writer, offset, poly->width);
    builder_text(&writer->out, needs_brackets ? ")" : "");
    return true;
}

static void write_recurrence(PolyWriter *writer, const Recurrence *recurrence, BlockRef header,
                             bool is_signed) {
    const ScevSource *source = writer->scev->source;
    for (uint32_t i = 0; i < recurrence->count; i++) {
        builder_text(&writer->out, i ? ",+," : "{");
        write_poly(writer, recurrence->parts[i], BINDS_AS_SUM, is_signed || i);
    }
    IdRef label = ir_inst(source->ir, source->cfg->blocks[header].label)->result;
    builder_format(&writer->out, "}<%.*s>", STR_ARG(ir_id_name(source->ir, label)));
}

static void write_round(PolyWriter *writer, const Atom *atom, unsigned width) {
    Arena *arena = &writer->scev->arena;
    const Poly *round = poly_of_atom(arena, *atom, width);
    if (writer->wording == WORDING_RECURRENCES) {
        Recurrence recurrence = poly_split(arena, round, atom->origin);
        write_recurrence(writer, &recurrence, atom->origin, true);
        return;
    }
    /* Counting the loop brings its counter to light. */
    trip_analyse(writer->scev, atom->loop);
    if (!write_alias(writer, round, BINDS_AS_ATOM))
        write_id(writer, 0);
}

static void write_atom(PolyWriter *writer, const Atom *atom, unsigned width, Binding binding) {
    static const struct {
        const char *open, *between;
    } spellings[] = {
        [ATOM_UNSIGNED] = {"zext(", NULL},    [ATOM_SIGNED] = {"sext(", NULL},
        [ATOM_QUOTIENT] = {"", " / "},        [ATOM_CEILING] = {"ceil(", " / "},
        [ATOM_REMAINDER] = {"", " % "},       [ATOM_UNSIGNED_MIN] = {"min(", ", "},
        [ATOM_UNSIGNED_MAX] = {"max(", ", "}, [ATOM_SIGNED_MIN] = {"min(", ", "},
        [ATOM_SIGNED_MAX] = {"max(", ", "},
    };
    if (atom->kind == ATOM_ROUND) {
        write_round(writer, atom, width);
        return;
    }
    bool is_truncated = width < atom->width && (!atom->left || atom->right);
    builder_text(&writer->out, is_truncated ? "trunc(" : "");
    if (atom->kind == ATOM_GLOBAL) {
        const Ir *ir = writer->scev->source->ir;
        write_id(writer, ir_inst(ir, ir_at_index(ir, atom->place))->result);
    } else if (atom->kind == ATOM_NODE) {
        /* A pin or a loss of precision puts another node between the value and its id. */
        IdRef id = holder_of(writer, atom->node);
        if (id ||
            !write_alias(writer, poly_of_atom(&writer->scev->arena, *atom, atom->width), binding))
            write_id(writer, id);
    } else {
        const char *open = spellings[atom->kind].open;
        open = !*open && binding != BINDS_AS_SUM ? "(" : open;
        bool divides = atom->kind >= ATOM_QUOTIENT && atom->kind <= ATOM_REMAINDER;
        bool is_signed = atom->kind >= ATOM_SIGNED_MIN;
        /* A sentence leaves the signedness to the reader, as source code does. */
        if (!is_signed && atom->kind >= ATOM_UNSIGNED_MIN && writer->wording != WORDING_NAMES)
            builder_char(&writer->out, 'u');
        builder_text(&writer->out, open);
        write_poly(writer, atom->left, divides ? BINDS_AS_PRODUCT : BINDS_AS_SUM, is_signed);
        if (atom->right) {
            builder_text(&writer->out, spellings[atom->kind].between);
            write_poly(writer, atom->right, divides ? BINDS_AS_ATOM : BINDS_AS_SUM, is_signed);
        }
        builder_text(&writer->out, *open ? ")" : "");
    }
    builder_text(&writer->out, is_truncated ? ")" : "");
}

static void write_term(PolyWriter *writer, const Term *term, unsigned width, bool is_first) {
    bool is_negative = number_signed(term->coefficient, width) < 0;
    uint64_t size = (is_negative ? -term->coefficient : term->coefficient) & number_mask(width);
    builder_text(&writer->out, is_first ? (is_negative ? "-" : "") : is_negative ? " - " : " + ");
    bool stands_alone = term->count == 1 && size == 1 && !(is_first && is_negative);
    for (uint32_t i = 0; i < term->count; i++) {
        builder_text(&writer->out, i ? " * " : "");
        write_atom(writer, term->factors[i], width, stands_alone ? BINDS_AS_SUM : BINDS_AS_ATOM);
    }
    if (size != 1 || !term->count)
        builder_format(&writer->out, "%s%" PRIu64, term->count ? " * " : "", size);
}

/* What is added comes before what is subtracted: "8 - %n". */
static void write_sum(PolyWriter *writer, const Poly *poly, Binding binding) {
    const Atom *sole = poly_sole_atom(poly);
    if (sole && poly->terms[0].coefficient == 1) {
        write_atom(writer, sole, poly->width, binding);
        return;
    }
    bool needs_brackets = binding == BINDS_AS_ATOM || (binding != BINDS_AS_SUM && poly->count > 1);
    builder_text(&writer->out, needs_brackets ? "(" : "");
    bool is_first = true;
    for (int negative = 0; negative < 2; negative++) {
        for (const Term *term = poly->terms; term < poly->terms + poly->count; term++) {
            if ((number_signed(term->coefficient, poly->width) < 0) == negative) {
                write_term(writer, term, poly->width, is_first);
                is_first = false;
            }
        }
    }
    builder_text(&writer->out, needs_brackets ? ")" : "");
}

static void write_poly(PolyWriter *writer, const Poly *poly, Binding binding, bool is_signed) {
    if (poly_is_constant(poly)) {
        NumberFormat format = {is_signed ? NUMBER_SIGNED : NUMBER_UNSIGNED, (uint8_t)poly->width};
        number_write(&writer->out, format, poly_constant_term(poly));
        return;
    }
    bool has_round = poly_latest_loop(poly);
    if (has_round && writer->wording == WORDING_RECURRENCES) {
        Recurrence recurrence = poly_split(&writer->scev->arena, poly, poly->origin);
        if (recurrence.count) {
            write_recurrence(writer, &recurrence, poly->origin, is_signed);
            return;
        }
    }
    if (!(has_round || poly->weight > MAX_PLAIN_WEIGHT) || !write_alias(writer, poly, binding))
        write_sum(writer, poly, binding);
}

void poly_text_write(PolyWriter *writer, const Poly *poly) {
    if (poly) {
        write_poly(writer, poly, BINDS_AS_SUM, writer->is_signed);
    } else {
        writer->has_gap = true;
        builder_char(&writer->out, '?');
    }
}
