#include "analysis/syntax/parser.h"

#include "analysis/syntax/lexer.h"
#include "analysis/syntax/operand.h"
#include "analysis/syntax/pattern.h"

enum { MAX_WORDS = 65535 };

/* Keeps what only fragments need out of the loops that read every word of a file. */
#define RARE __attribute__((cold, noinline))

typedef enum {
    FOLLOWING, /* the pattern says what comes next */
    RAW,       /* after a "!n": numbers, strings and ids, matched to the pattern while they fit */
    LOST,      /* after a mistake that hides what should follow; nothing more is an error */
} Tracking;

typedef struct Parser {
    const ParserContext *context;
    Str source;
    ParsedInst *out;
    Word word, ahead; /* the next word to take, and the one after it */
    Tracking tracking;
    bool has_holes, is_on_line_of_hole;
    uint64_t binary_words;
    Pattern pattern;
} Parser;

static Str text_of(const Parser *p, Word word) {
    return str_slice(p->source, word.span.start, word.span.end);
}

Lookahead parser_look(Str source, uint32_t offset) {
    Word word = lexer_next(source, offset);
    return (Lookahead){word, lexer_next(source, word.span.end)};
}

static void resume(Parser *p, Lookahead look) {
    p->word = look.word;
    p->ahead = look.ahead;
}

RARE static void note_hole(Parser *p) {
    bool is_hole = lexer_is_hole(text_of(p, p->word));
    p->is_on_line_of_hole = is_hole || (p->is_on_line_of_hole && !p->word.starts_line);
    if (is_hole) {
        p->out->flags |= INST_HOLE | INST_RAW | INST_OPAQUE;
        p->tracking = LOST;
    }
}

static inline void take(Parser *p) {
    if (p->has_holes)
        note_hole(p);
    p->out->span.end = p->word.span.end;
    if (p->word.open_string)
        p->out->flags |= INST_OPEN_STRING;
    p->word = p->ahead;
    p->ahead = lexer_next(p->source, p->word.span.end);
}

static bool is_opcode_like(Str word) {
    return word.length > 2 && word.data[0] == 'O' && word.data[1] == 'p' && word.data[2] >= 'A' &&
           word.data[2] <= 'Z';
}

/* The '=' of "%x =", however it is spaced; 0 if the next words are not that. */
static uint32_t equals_offset(const Parser *p) {
    uint32_t length = p->word.id_length;
    if (!length)
        return 0;
    Str word = text_of(p, p->word), ahead = text_of(p, p->ahead);
    if (length < word.length && word.data[length] == '=')
        return p->word.span.start + length;
    /* A quote would make the answer depend on text far away. */
    if (ahead.length && ahead.data[0] == '=' && !memchr(word.data, '"', word.length))
        return p->ahead.span.start;
    return 0;
}

static bool follows_blank_line(const Parser *p) {
    unsigned line_ends = 0;
    for (uint32_t at = p->out->span.end; at < p->word.span.start; at++)
        line_ends += p->source.data[at] == '\n';
    return line_ends > 1;
}

/* A hole is taken for operands where some may follow on the line, or are needed just above it; else
 * for whole instructions. */
static bool hole_starts_instruction(const Parser *p) {
    if (p->out->span.start == p->out->span.end || !lexer_is_hole(text_of(p, p->word)))
        return false;
    if (p->tracking != FOLLOWING)
        return p->word.starts_line;
    if (!p->word.starts_line)
        return !pattern_peek(&p->pattern);
    return pattern_is_complete(&p->pattern) || follows_blank_line(p);
}

static bool at_plain_boundary(const Parser *p) {
    Str word = text_of(p, p->word);
    return !word.length || is_opcode_like(word) || equals_offset(p);
}

RARE static bool at_boundary_among_holes(const Parser *p) {
    /* The hole may be the "%x =" of the opcode after it. */
    if (p->is_on_line_of_hole && text_of(p, p->word).length && !p->word.starts_line)
        return false;
    return hole_starts_instruction(p) || at_plain_boundary(p);
}

static bool at_boundary(const Parser *p) {
    return p->has_holes ? at_boundary_among_holes(p) : at_plain_boundary(p);
}

static void fail(Parser *p, SyntaxError error) {
    if (!p->out->error)
        p->out->error = (uint8_t)error;
    p->out->flags |= INST_HAS_ERROR | INST_OPAQUE;
}

static void lose_track(Parser *p) {
    p->tracking = LOST;
    p->out->flags |= INST_OPAQUE;
}

/* An id counts as used even where it does not belong. */
static void add(Parser *p, ParsedOperand operand, Span span) {
    Str word = str_slice(p->source, span.start, span.end);
    if (operand.form == FORM_INVALID && lexer_is_id(word))
        operand.form = FORM_ID;
    if (operand.form == FORM_ID)
        operand.value = p->context->intern(p->context->data, word);
    operand.offset = span.start - p->out->span.start;
    if (operand.error)
        p->out->flags |= INST_HAS_ERROR | INST_OPAQUE;
    p->binary_words += operand.form == FORM_STRING ? lexer_unquoted_length(word) / 4 + 1 : 1;
    array_push(&p->out->operands, operand);
}

static void read_result(Parser *p, uint32_t equals) {
    Span name = {p->word.span.start, p->word.span.end < equals ? p->word.span.end : equals};
    ParsedOperand result =
        operand_id(str_slice(p->source, name.start, name.end), p->word.id_length);
    add(p, result, name);
    p->out->has_result = true;
    if (p->ahead.span.start == equals && p->ahead.span.end == equals + 1) {
        take(p);
        take(p);
        return;
    }
    fail(p, SYNTAX_EQUALS_NEEDS_SPACES);
    p->out->span.end = equals + 1;
    resume(p, parser_look(p->source, equals + 1));
}

/* The rest of "OpUnknown(opcode, word count)". */
static void read_unknown_header(Parser *p) {
    p->out->flags |= INST_RAW | INST_OPAQUE;
    p->tracking = RAW;
    if (p->out->has_result)
        fail(p, SYNTAX_UNEXPECTED_RESULT);
    for (const char *part = "(0,0)"; *part; part++) {
        Str word = text_of(p, p->word);
        if (at_boundary(p) ||
            (*part == '0' ? operand_number(word, (NumberFormat){NUMBER_UNSIGNED, 16}).error
                          : word.data[0] != *part)) {
            fail(p, SYNTAX_MISSING_OPERAND);
            lose_track(p);
            return;
        }
        take(p);
    }
}

static void follow_opcode(Parser *p, const GrammarEntry *entry) {
    ParsedInst *out = p->out;
    out->opcode = (uint16_t)entry->value;
    pattern_start(&p->pattern, entry);
    if (grammar_has_result(entry) != out->has_result)
        fail(p, out->has_result ? SYNTAX_UNEXPECTED_RESULT : SYNTAX_MISSING_RESULT);
    else if (out->has_result)
        out->operands.items[0].kind = entry->slots[grammar_has_result_type(entry)].kind;
    if (entry->value == SpvOpLine || entry->value == SpvOpNoLine)
        out->flags |= INST_DEBUG;
}

static void read_opcode(Parser *p) {
    Str word = text_of(p, p->word);
    const GrammarEntry *entry = grammar_by_name(&grammar.opcodes, word);
    if (entry) {
        follow_opcode(p, entry);
        take(p);
    } else if (str_equal(word, STR("OpUnknown"))) {
        take(p);
        read_unknown_header(p);
    } else if (str_starts_with(word, STR("!")) && !p->out->has_result) {
        p->out->flags |= INST_RAW | INST_OPAQUE;
        p->tracking = RAW;
        p->binary_words = 0;
    } else {
        fail(p, is_opcode_like(word) ? SYNTAX_UNKNOWN_OPCODE : SYNTAX_EXPECTED_OPCODE);
        lose_track(p);
        if (word.length && word.data[0] != '%')
            take(p);
    }
}

/* The first operand after the result, if it is an id: a constant's type or a switch's selector. */
static uint32_t leading_id(const Parser *p) {
    const ParsedOperand *operand = &p->out->operands.items[p->out->has_result];
    return operand->form == FORM_ID ? (uint32_t)operand->value : 0;
}

static NumberFormat number_format(const Parser *p, KindCategory category) {
    const ParserContext *context = p->context;
    if (category == KIND_TYPED_NUMBER)
        return context->format_of_type(context->data, leading_id(p));
    if (category == KIND_FLOAT)
        return (NumberFormat){NUMBER_FLOAT, 32};
    if (p->out->opcode != SpvOpSwitch)
        return NUMBER_WORD;
    NumberFormat format = context->format_of_value(context->data, leading_id(p));
    return format.encoding <= NUMBER_SIGNED ? format : (NumberFormat){0};
}

static bool is_id_kind(KindCategory category) {
    return category == KIND_ID || category == KIND_RESULT_TYPE;
}

static bool is_number_kind(KindCategory category) {
    return category == KIND_INTEGER || category == KIND_FLOAT || category == KIND_TYPED_NUMBER;
}

static bool is_name_kind(KindCategory category) {
    return category == KIND_ENUM || category == KIND_MASK || category == KIND_EXTENDED_OPCODE ||
           category == KIND_SPEC_OPCODE;
}

static ParsedOperand decode(const Parser *p, Str word, const GrammarKind *kind) {
    switch (kind->category) {
    case KIND_INTEGER:
    case KIND_FLOAT:
    case KIND_TYPED_NUMBER:
        return operand_number(word, number_format(p, kind->category));
    case KIND_STRING:
        return p->out->opcode == SpvOpExtInstImport ? operand_import(word) : operand_string(word);
    case KIND_ENUM:
    case KIND_MASK:
        return operand_enumerant(word, kind);
    case KIND_EXTENDED_OPCODE:
        return operand_extended_opcode(word, p->pattern.import);
    case KIND_SPEC_OPCODE:
        return operand_spec_opcode(word);
    case KIND_NONE:
        return (ParsedOperand){.error = SYNTAX_SURPLUS_OPERAND};
    default:
        return operand_id(word, p->word.id_length);
    }
}

/* Whether a raw operand is just what its slot calls for, so that the instruction stays legible. */
static bool fit_raw(const Parser *p, ParsedOperand *operand, KindCategory category) {
    if (operand->form == FORM_ID)
        return is_id_kind(category);
    if (operand->form != FORM_NUMBER)
        return operand->form == FORM_STRING && category == KIND_STRING;
    if (is_name_kind(category)) {
        operand->form = FORM_NAME;
        return true;
    }
    return is_number_kind(category) && number_format(p, category).width == 32;
}

static void read_raw_operand(Parser *p, const GrammarSlot *slot) {
    ParsedOperand operand = operand_any(text_of(p, p->word));
    if (p->tracking == LOST)
        operand.error = SYNTAX_OK;
    else if (p->word.open_string)
        operand = (ParsedOperand){.error = SYNTAX_OPEN_STRING};
    if (slot && !(p->out->flags & INST_OPAQUE) &&
        fit_raw(p, &operand, grammar.kinds[slot->kind].category)) {
        operand.kind = slot->kind;
        pattern_advance(&p->pattern, (uint32_t)operand.value);
    } else {
        p->out->flags |= INST_OPAQUE;
    }
    add(p, operand, p->word.span);
    take(p);
}

/* The operand just added names the set of an extended instruction. */
static void read_import(Parser *p) {
    ParsedInst *out = p->out;
    ParsedOperand *set = &out->operands.items[out->operands.count - 1];
    GrammarImport *import = &p->pattern.import;
    if (!set->error && !p->context->import_of(p->context->data, (uint32_t)set->value, import)) {
        set->error = SYNTAX_EXPECTED_IMPORT;
        out->flags |= INST_HAS_ERROR;
    }
    out->set = import->set;
    if (import->debug)
        out->flags |= INST_DEBUG;
    if (!import->known)
        lose_track(p);
}

/* False if the word is better read as the start of the next instruction. */
static bool read_operand(Parser *p, const GrammarSlot *slot) {
    const GrammarKind *kind = &grammar.kinds[slot ? slot->kind : 0];
    ParsedOperand operand = p->word.open_string && slot
                                ? (ParsedOperand){.error = SYNTAX_OPEN_STRING}
                                : decode(p, text_of(p, p->word), kind);
    if (operand.error && p->word.starts_line && pattern_is_complete(&p->pattern))
        return false;
    operand.kind = slot ? slot->kind : 0;
    if (operand.form == FORM_NUMBER && is_number_kind(kind->category))
        p->binary_words += number_format(p, kind->category).width > 32;
    add(p, operand, p->word.span);
    take(p);
    /* The assembler asks for no operands of an extended instruction that is given by number. */
    pattern_advance(&p->pattern, operand.form == FORM_NAME ? (uint32_t)operand.value : UINT32_MAX);
    if (!slot || p->tracking == LOST || operand.error == SYNTAX_OPEN_STRING ||
        operand.error == SYNTAX_UNTYPED_NUMBER || (operand.error && is_name_kind(kind->category)))
        lose_track(p);
    else if (p->pattern.count &&
             grammar.kinds[pattern_peek(&p->pattern)->kind].category == KIND_EXTENDED_OPCODE)
        read_import(p);
    return true;
}

/* What read_operand would do for the run of well-formed ids that makes up most instructions. */
static void read_plain_ids(Parser *p) {
    ParsedInst *out = p->out;
    for (const GrammarSlot *slot; (slot = pattern_peek(&p->pattern));) {
        Span span = p->word.span;
        if (!is_id_kind(grammar.kinds[slot->kind].category) || p->word.id_length < 2 ||
            p->word.id_length != span.end - span.start || equals_offset(p))
            return;
        uint32_t id = p->context->intern(p->context->data, text_of(p, p->word));
        array_push(&out->operands, (ParsedOperand){id, span.start - out->span.start, slot->kind,
                                                   FORM_ID, SYNTAX_OK});
        p->binary_words++;
        pattern_advance(&p->pattern, 0);
        take(p);
    }
}

static void read_operands(Parser *p) {
    if (p->tracking == FOLLOWING && !grammar_is_extended(p->out->opcode))
        read_plain_ids(p);
    while (!at_boundary(p)) {
        const GrammarSlot *slot = pattern_peek(&p->pattern);
        if (p->tracking == FOLLOWING && p->source.data[p->word.span.start] == '!') {
            if (!slot)
                break;
            p->tracking = RAW;
            p->out->flags |= INST_RAW;
        }
        if (p->tracking != FOLLOWING)
            read_raw_operand(p, slot);
        else if (!read_operand(p, slot))
            break;
    }
    if (pattern_is_complete(&p->pattern))
        return;
    if (p->tracking == FOLLOWING)
        fail(p, SYNTAX_MISSING_OPERAND);
    p->out->flags |= INST_OPAQUE;
}

/* With the right text in the hole, the instruction may have no mistake. */
static void forgive(ParsedInst *out) {
    out->error = SYNTAX_OK;
    out->flags &= ~INST_HAS_ERROR;
    ARRAY_EACH (operand, out->operands)
        operand->error = SYNTAX_OK;
}

void parser_read(const ParserContext *context, Str source, Lookahead *look, ParsedInst *out) {
    uint32_t offset = look->word.span.start;
    *out = (ParsedInst){.span = {offset, offset},
                        .opcode = OPCODE_UNKNOWN,
                        .operands = {out->operands.items, 0, out->operands.capacity}};
    /* Not zeroed as a whole: the pattern's stack is large, and this runs for every line. */
    Parser p;
    p.context = context;
    p.source = source;
    p.out = out;
    p.tracking = FOLLOWING;
    p.has_holes = context->has_holes;
    p.is_on_line_of_hole = false;
    p.binary_words = 1;
    pattern_start(&p.pattern, NULL);
    resume(&p, *look);

    uint32_t equals = equals_offset(&p);
    if (equals)
        read_result(&p, equals);
    read_opcode(&p);
    read_operands(&p);
    if (p.binary_words > MAX_WORDS)
        fail(&p, SYNTAX_TOO_LONG);
    if (out->flags & INST_HOLE)
        forgive(out);
    if (parser_pin(str_slice(source, out->span.end, source.length)).data)
        out->flags |= INST_PINNED;
    *look = (Lookahead){p.word, p.ahead};
}

Span parser_opcode_span(Str source, Span span) {
    Parser p = {.source = str_slice(source, 0, span.end)};
    resume(&p, parser_look(p.source, span.start));
    uint32_t equals = equals_offset(&p);
    Span word = equals ? lexer_next(p.source, equals + 1).span : p.word.span;
    if (word.start < word.end && strchr("%!", source.data[word.start]))
        return (Span){span.end, span.end};
    return word;
}

static Str skip_blanks(Str text) {
    while (text.length && (text.data[0] == ' ' || text.data[0] == '\t'))
        text = str_slice(text, 1, text.length);
    return text;
}

Str parser_assumption(Str rest) {
    const Str marker = STR("@assume");
    rest = skip_blanks(rest);
    if (!rest.length || rest.data[0] != ';')
        return (Str){0};
    rest = skip_blanks(str_slice(rest, 1, rest.length));
    if (!str_starts_with(rest, marker))
        return (Str){0};
    Str value = skip_blanks(str_slice(rest, marker.length, rest.length));
    if (value.data == rest.data + marker.length)
        return (Str){0};
    size_t end = 0;
    for (size_t at = 0; at < value.length && !strchr(";\r\n", value.data[at]); at++)
        if (value.data[at] != ' ' && value.data[at] != '\t')
            end = at + 1;
    return str_slice(value, 0, end);
}

Str parser_pin(Str rest) {
    Str text = parser_assumption(rest);
    return text.length && memchr(text.data, '=', text.length) ? (Str){0} : text;
}
