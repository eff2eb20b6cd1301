#include "analysis/eval/rules/rule_pattern.h"

#include <assert.h>

typedef struct PatternParser {
    Arena *arena;
    const char *at;
    uint32_t orders;
} PatternParser;

static const struct {
    const char *word;
    TermKind kind;
    int64_t integer;
} keywords[] = {
    {"true", TERM_BOOL, 1},
    {"false", TERM_BOOL, 0},
    {"zero", TERM_ZERO, 0},
    {"min", TERM_MIN, 0},
    {"max", TERM_MAX, 0},
    {"width", TERM_WIDTH, 0},
    {"Ones", TERM_ONES, 0},
    {"MaybeOnes", TERM_MAYBE_ONES, 0},
    {"IsPowerOfTwo", TERM_IS_POWER_OF_TWO, 0},
};

static void skip_spaces(const char **text) {
    while (**text == ' ')
        ++*text;
}

static Str read_word(const char **text) {
    skip_spaces(text);
    Str word = {*text, strcspn(*text, " )]")};
    *text += word.length;
    return word;
}

static Code code_named(Str word) {
    char name[48] = "Op";
    assert(word.length + 2 <= sizeof name);
    memcpy(name + 2, word.data, word.length);
    const GrammarEntry *entry = grammar_by_name(&grammar.opcodes, (Str){name, word.length + 2});
    if (entry)
        return entry->value;
    entry = grammar_by_name(&grammar.sets[grammar.glsl].instructions, word);
    return entry ? CODE_GLSL(entry->value) : SpvOpNop;
}

Code rule_parse_opcode(const char **text) {
    Str word = read_word(text);
    Code code = code_named(word);
    assert(code || !word.length);
    return code;
}

static bool read_keyword(Term *term, Str word) {
    for (size_t i = 0; i < COUNT_OF(keywords); i++) {
        if (word.data[0] != keywords[i].word[0] || !str_equal(word, str_of(keywords[i].word)))
            continue;
        term->kind = keywords[i].kind;
        term->integer = keywords[i].integer;
        return true;
    }
    return false;
}

static uint64_t read_number(Str word, NumberEncoding encoding, unsigned width) {
    uint64_t bits = 0;
    NumberStatus status = number_parse(word, (NumberFormat){encoding, width}, &bits);
    assert(status == NUMBER_OK);
    (void)status;
    return bits;
}

static void read_leaf(Term *term, Str word) {
    char last = word.data[word.length - 1];
    if (word.data[0] == '#' || (word.length == 1 && last >= 'a')) {
        term->kind = word.length == 1 ? TERM_ANY : TERM_KNOWN;
        term->letter = (uint8_t)(last - 'a');
    } else if (memchr(word.data, '.', word.length)) {
        term->kind = TERM_FLOAT;
        for (unsigned i = 0; i < COUNT_OF(term->floats); i++)
            term->floats[i] = read_number(word, NUMBER_FLOAT, 16U << i);
    } else if (!read_keyword(term, word)) {
        term->kind = TERM_INTEGER;
        term->integer = (int64_t)read_number(word, NUMBER_SIGNED, 64);
    }
}

/* Recurses as deep as the row's own brackets. */
static Term *read_term(PatternParser *reader) {
    Term *term = ARENA_NEW(reader->arena, Term, 1);
    char open = *reader->at;
    if (open != '(' && open != '[') {
        read_leaf(term, read_word(&reader->at));
    } else {
        reader->at++;
        Str name = read_word(&reader->at);
        if (!read_keyword(term, name)) {
            term->kind = open == '(' ? TERM_INSTRUCTION : TERM_FOLD;
            term->code = code_named(name);
            assert(term->code);
        }
        if (open == '(' && fold_obeys(term->code, LAW_COMMUTES)) {
            term->swap = (uint8_t)reader->orders;
            reader->orders *= 2;
        }
        skip_spaces(&reader->at);
        while (*reader->at != (open == '(' ? ')' : ']')) {
            assert(*reader->at && term->arg_count < TERM_MAX_ARGS);
            term->args[term->arg_count++] = read_term(reader);
        }
        reader->at++;
    }
    skip_spaces(&reader->at);
    return term;
}

RulePattern rule_parse(Arena *arena, const Rule *rule) {
    PatternParser reader = {arena, rule->pattern, 1};
    RulePattern pattern = {.left = read_term(&reader)};
    pattern.orders = reader.orders;
    assert(!*reader.at);
    reader.at = rule->result;
    pattern.right = read_term(&reader);
    assert(!*reader.at);
    const Term **end = &pattern.guards;
    for (reader.at = rule->when; reader.at && *reader.at;) {
        Term *guard = read_term(&reader);
        *end = guard;
        end = &guard->next;
    }
    return pattern;
}

bool rule_literal(const Term *term, const Type *type, uint64_t *bits) {
    if (!type_is_scalar(type))
        return false;
    unsigned width = type->format.width;
    uint64_t mask = number_mask(width);
    switch (term->kind) {
    case TERM_BOOL:
        *bits = (uint64_t)term->integer;
        return type->kind == TYPE_BOOL;
    case TERM_FLOAT:
    case TERM_ZERO:
        *bits = term->floats[width / 32];
        return type->format.encoding == NUMBER_FLOAT;
    case TERM_MIN:
        *bits = mask ^ mask >> 1;
        break;
    case TERM_MAX:
        *bits = mask >> 1;
        break;
    case TERM_WIDTH:
        *bits = width;
        break;
    default:
        *bits = (uint64_t)term->integer & mask;
    }
    /* In one bit 1 is -1, and rows that tell them apart would be wrong. */
    return type->kind == TYPE_INT && width > 1;
}
