#include "analysis/ide/debug/probe.h"

#include "analysis/base/ascii.h"
#include "analysis/opcodes/opcodes.h"
#include "analysis/syntax/number_float.h"

/* The length bounds the depth of the tree too. */
enum { MAX_LENGTH = 500, MAX_SHOWN_SCALARS = 32 };

typedef enum {
    PROBE_PLACE,
    PROBE_LITERAL,
    PROBE_INVOCATION,
    PROBE_COMPARISON,
    PROBE_NOT,
    PROBE_AND,
    PROBE_OR,
} ProbeKind;

struct Probe {
    ProbeKind kind;
    Str text;
    const Probe *left, *right;
    OpcodeFlags relations; /* those of OP_COMPARES for which a comparison holds */
    RunScalar literal;
    Place place;
    bool is_through_pointer;     /* the place's id is a pointer, but no variable */
    const Probe *const *indices; /* of the place, where they are computed; else null */
};

/* Parsing. Once there is a problem, every function gives null. */

typedef struct ProbeParser {
    Arena *arena;
    const DebugScope *scope;
    Str text, problem;
    size_t at;
} ProbeParser;

static Probe *complain(ProbeParser *parser, const char *before, Str quoted, const char *after) {
    Builder message = {0};
    builder_text(&message, before);
    place_quote(&message, quoted);
    builder_text(&message, after);
    if (!parser->problem.length)
        parser->problem = builder_finish(&message, parser->arena);
    builder_free(&message);
    return NULL;
}

static Str rest_of(ProbeParser *parser) {
    while (parser->at < parser->text.length && ascii_is_blank(parser->text.data[parser->at]))
        parser->at++;
    return str_slice(parser->text, parser->at, parser->text.length);
}

static bool take(ProbeParser *parser, const char *sign) {
    bool is_next = str_starts_with(rest_of(parser), str_of(sign));
    parser->at += is_next ? strlen(sign) : 0;
    return is_next;
}

static Probe *expected(ProbeParser *parser, const char *what) {
    Str rest = rest_of(parser);
    return complain(
        parser,
        str_format(parser->arena, "expected %s %s ", what, rest.length ? "at" : "after").data,
        rest.length ? rest : parser->text, "");
}

static Probe *make(ProbeParser *parser, Probe probe) {
    return parser->problem.length ? NULL : arena_copy(parser->arena, &probe, 1, sizeof probe);
}

/* A number, or a name with the members that follow it. */
static Str take_word(ProbeParser *parser) {
    Str rest = rest_of(parser);
    bool is_number = rest.length && (ascii_is_digit(rest.data[0]) || rest.data[0] == '-');
    size_t length = 0;
    while (length < rest.length) {
        char byte = rest.data[length];
        if (!ascii_is_letter(byte) && !ascii_is_digit(byte) && !(byte & 0x80) &&
            !(byte && strchr(is_number ? ".+-" : "._%$", byte)))
            break;
        length++;
    }
    parser->at += length;
    return str_slice(rest, 0, length);
}

static bool read_literal(Str word, RunScalar *literal) {
    static const NumberFormat formats[] = {
        {NUMBER_UNSIGNED, 64}, {NUMBER_SIGNED, 64}, {NUMBER_FLOAT, 64}};
    *literal = (RunScalar){str_equal(word, STR("true")), {NUMBER_UNSIGNED, 1}, SCALAR_DEFINED};
    if (literal->bits || str_equal(word, STR("false")))
        return true;
    for (size_t i = word.data[0] == '-'; i < COUNT_OF(formats); i++) {
        literal->format = formats[i];
        if (number_parse(word, formats[i], &literal->bits) == NUMBER_OK)
            return true;
    }
    return false;
}

static Probe *parse_any(ProbeParser *parser);

static Probe *as_scalar(ProbeParser *parser, Probe *probe) {
    if (probe && probe->kind == PROBE_PLACE && !type_is_scalar(probe->place.type))
        return complain(parser, "", probe->text, " is not one number or boolean");
    return probe;
}

static Place read_place(ProbeParser *parser, const Builder *path) {
    const DebugScope *scope = parser->scope;
    InstRef function = ir_inst(scope->places->layouts.ir, scope->at)->function;
    Place place = place_parse(parser->arena, scope->places, function, builder_view(path));
    if (!place.id && !parser->problem.length)
        parser->problem = place.problem;
    return place;
}

/* The path goes to place_parse with a local's id for its name, and 0 for each computed index. */
static Probe *parse_place(ProbeParser *parser, Str word) {
    const Ir *ir = parser->scope->places->layouts.ir;
    const char *dot = memchr(word.data, '.', word.length);
    Str root = {word.data, dot ? (size_t)(dot - word.data) : word.length};
    IdRef local = scope_find(parser->scope, root);
    const Probe **indices = ARENA_NEW(parser->arena, const Probe *, TYPE_MAX_DEPTH + 1);
    Builder path = {0};
    builder_add(&path, local ? ir_id_name(ir, local) : root);
    builder_add(&path, str_slice(word, root.length, word.length));
    Place place = read_place(parser, &path);
    while (!parser->problem.length && take(parser, "[")) {
        const Probe *index = as_scalar(parser, parse_any(parser));
        if (!index || !take(parser, "]")) {
            expected(parser, "']'");
            break;
        }
        if (index->kind == PROBE_PLACE && !type_is(index->place.type, TYPE_INT))
            complain(parser, "the index ", index->text, " is no integer");
        indices[place.count] = index->kind == PROBE_LITERAL ? NULL : index;
        builder_format(&path, "[%.*s]", STR_ARG(indices[place.count] ? STR("0") : index->text));
        if (str_starts_with(rest_of(parser), STR(".")))
            builder_add(&path, take_word(parser));
        place = read_place(parser, &path);
    }
    builder_free(&path);
    if (place.id && !scope_may_have(parser->scope, place.id))
        complain(parser, "", root, " has no value before this instruction");
    bool is_variable = opcode_is(ir_inst(ir, ir_definition(ir, place.id))->opcode, FAMILY_VARIABLE);
    Str text = {word.data, (size_t)(parser->text.data + parser->at - word.data)};
    while (ascii_is_blank(text.data[text.length - 1]))
        text.length--;
    return make(parser,
                (Probe){PROBE_PLACE, text, .place = place,
                        .is_through_pointer = place.is_memory && !is_variable, .indices = indices});
}

static Probe *parse_operand(ProbeParser *parser) {
    if (take(parser, "!"))
        return make(parser, (Probe){PROBE_NOT, .left = as_scalar(parser, parse_operand(parser))});
    if (take(parser, "(")) {
        Probe *inner = parse_any(parser);
        return inner && take(parser, ")") ? inner : expected(parser, "')'");
    }
    Str word = take_word(parser);
    RunScalar literal;
    if (!word.length)
        return expected(parser, "a place or a number");
    if (str_equal(word, STR("$invocation")))
        return make(parser, (Probe){PROBE_INVOCATION, .text = word});
    if (read_literal(word, &literal))
        return make(parser, (Probe){PROBE_LITERAL, word, .literal = literal});
    if (ascii_is_digit(word.data[0]) || word.data[0] == '-')
        return complain(parser, "", word, " is no number");
    return parse_place(parser, word);
}

/* A literal is rounded to the float that it is compared with, so that "x == 0.1" can hold. */
static void adopt_format(Probe *literal, const Probe *other) {
    uint64_t bits = 0;
    if (literal->kind == PROBE_LITERAL && other->kind == PROBE_PLACE &&
        type_is(other->place.type, TYPE_FLOAT) &&
        number_parse(literal->text, other->place.type->format, &bits) == NUMBER_OK)
        literal->literal = (RunScalar){bits, other->place.type->format, SCALAR_DEFINED};
}

static Probe *parse_comparison(ProbeParser *parser) {
    static const struct {
        const char *sign;
        OpcodeFlags relations;
    } comparisons[] = {
        {"==", OP_IF_EQUAL},
        {"!=", OP_IF_LESS | OP_IF_GREATER | OP_IF_UNORDERED},
        {"<=", OP_IF_LESS | OP_IF_EQUAL},
        {">=", OP_IF_GREATER | OP_IF_EQUAL},
        {"<", OP_IF_LESS},
        {">", OP_IF_GREATER},
    };
    Probe *left = parse_operand(parser);
    for (size_t i = 0; left && i < COUNT_OF(comparisons); i++) {
        if (!take(parser, comparisons[i].sign))
            continue;
        Probe *right = as_scalar(parser, left) ? as_scalar(parser, parse_operand(parser)) : NULL;
        if (!right)
            return NULL;
        adopt_format(left, right);
        adopt_format(right, left);
        return make(parser, (Probe){PROBE_COMPARISON, .left = left, .right = right,
                                    .relations = comparisons[i].relations});
    }
    return left;
}

static Probe *parse_all(ProbeParser *parser) {
    Probe *left = parse_comparison(parser);
    if (!left || !take(parser, "&&"))
        return left;
    return make(parser, (Probe){PROBE_AND, .left = as_scalar(parser, left),
                                .right = as_scalar(parser, parse_all(parser))});
}

static Probe *parse_any(ProbeParser *parser) {
    Probe *left = parse_all(parser);
    if (!left || !take(parser, "||"))
        return left;
    return make(parser, (Probe){PROBE_OR, .left = as_scalar(parser, left),
                                .right = as_scalar(parser, parse_any(parser))});
}

ParsedProbe probe_parse(Arena *arena, const DebugScope *scope, Str text, ProbeUse use) {
    if (text.length > MAX_LENGTH)
        return (ParsedProbe){NULL,
                             str_format(arena, "an expression has at most %u bytes", MAX_LENGTH)};
    ProbeParser parser = {.arena = arena, .scope = scope, .text = str_copy(arena, text)};
    Probe *probe = parse_any(&parser);
    if (probe && rest_of(&parser).length)
        probe = expected(&parser, "a comparison, '&&' or '||'");
    if (use == PROBE_FOR_TRUTH)
        probe = as_scalar(&parser, probe);
    return (ParsedProbe){probe, parser.problem};
}

/* Evaluation */

static const RunScalar unknown = {.state = SCALAR_UNDEFINED};

static RunScalar truth(bool holds) {
    return (RunScalar){holds, {NUMBER_UNSIGNED, 1}, SCALAR_DEFINED};
}

static __int128 integer_of(RunScalar scalar) {
    if (scalar.format.encoding == NUMBER_SIGNED)
        return number_signed(scalar.bits, scalar.format.width);
    return scalar.bits;
}

static double real_of(RunScalar scalar) {
    return number_is_float(scalar.format) ? number_to_double(scalar.format, scalar.bits)
                                          : (double)integer_of(scalar);
}

static RunScalar compare(RunScalar left, RunScalar right, OpcodeFlags relations) {
    if (left.state != SCALAR_DEFINED || right.state != SCALAR_DEFINED)
        return unknown;
    /* Two integers may be too near for a double to tell apart, but their difference is not. */
    bool has_float = number_is_float(left.format) || number_is_float(right.format);
    double a = has_float ? real_of(left) : (double)(integer_of(left) - integer_of(right));
    double b = has_float ? real_of(right) : 0;
    return truth(relations & (a < b    ? OP_IF_LESS
                              : a > b  ? OP_IF_GREATER
                              : a == b ? OP_IF_EQUAL
                                       : OP_IF_UNORDERED));
}

static bool is_known_as(RunScalar scalar, bool value) {
    return scalar.state == SCALAR_DEFINED && (real_of(scalar) != 0) == value;
}

static RunScalar evaluate(const Probe *probe, const Run *run, uint32_t invocation) {
    if (probe->kind == PROBE_PLACE)
        return run_value_scalar(probe_value(probe, run, invocation));
    if (probe->kind == PROBE_LITERAL)
        return probe->literal;
    if (probe->kind == PROBE_INVOCATION)
        return (RunScalar){invocation, NUMBER_WORD, SCALAR_DEFINED};
    RunScalar left = evaluate(probe->left, run, invocation);
    if (probe->kind == PROBE_NOT)
        return compare(left, truth(false), OP_IF_EQUAL);
    bool decisive = probe->kind == PROBE_OR;
    if (probe->kind != PROBE_COMPARISON && is_known_as(left, decisive))
        return truth(decisive);
    RunScalar right = evaluate(probe->right, run, invocation);
    if (probe->kind == PROBE_COMPARISON)
        return compare(left, right, probe->relations);
    if (is_known_as(right, decisive))
        return truth(decisive);
    return is_known_as(left, !decisive) && is_known_as(right, !decisive) ? truth(!decisive)
                                                                         : unknown;
}

RunValue probe_value(const Probe *probe, const Run *run, uint32_t invocation) {
    if (probe->kind != PROBE_PLACE)
        return (RunValue){0};
    RunValue value = run_value_of(run, invocation, probe->place.id);
    if (probe->is_through_pointer)
        value = run_value_pointee(value);
    for (uint32_t i = 0; i < probe->place.count; i++) {
        RunScalar index = {probe->place.indices[i], NUMBER_WORD, SCALAR_DEFINED};
        if (probe->indices[i])
            index = evaluate(probe->indices[i], run, invocation);
        if (index.state != SCALAR_DEFINED || real_of(index) < 0)
            return (RunValue){0};
        value = run_value_part(value, index.bits);
    }
    return value;
}

IdRef probe_root(const Probe *probe) {
    return probe->place.id;
}

bool probe_holds(const Probe *probe, const Run *run, uint32_t invocation) {
    return is_known_as(evaluate(probe, run, invocation), true);
}

void probe_write(Builder *out, const Probe *probe, const Run *run, uint32_t invocation) {
    RunValue value = probe_value(probe, run, invocation);
    RunScalar scalar = evaluate(probe, run, invocation);
    if (run_value_kind(value))
        run_value_write(out, value, MAX_SHOWN_SCALARS);
    else if (scalar.state != SCALAR_DEFINED)
        builder_text(out, "unknown");
    else if (scalar.format.width == 1)
        builder_text(out, scalar.bits ? "true" : "false");
    else
        number_write(out, scalar.format, scalar.bits);
}
