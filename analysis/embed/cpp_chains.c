#include "analysis/embed/cpp_chains.h"

#include "analysis/base/scan.h"
#include "analysis/embed/cpp_lexer.h"

/* Deeper brackets are read as if they were not there. */
enum { MAX_NESTING = 100 };

#define STATEMENT_WORDS "return else do case throw "
#define CONST_WORDS "const constexpr define "
#define STATIC_WORDS "static define "
#define CLASS_WORDS "class struct union "
#define STRING_TYPES "std::string string std::string_view "
#define SAME_TEXT_METHODS "c_str data "
#define READING_METHODS "size length empty find substr "

static const ChainTerm hole = {PART_HOLE, 0};

/* The words of the statement at hand, so far. */
typedef struct Specifiers {
    bool is_const, is_static, is_virtual, is_class;
} Specifiers;

typedef struct ChainFinder {
    CppLexer lexer;
    CppToken previous, token, ahead;
    StringChains found;
    ARRAY(ChainTerm) pending; /* of the chains that are being read, the innermost last */
    U32Array visible;         /* names, the innermost last */
    Map by_hash;              /* the innermost of those */
    uint32_t scope_start;     /* the first name of the innermost block */
    uint32_t function;        /* the name that a `return` gives a value to */
    uint32_t depth;
    bool in_parentheses, in_class; /* of the innermost bracket */
    Specifiers said;
} ChainFinder;

static void read_until(ChainFinder *finder, uint32_t closer);
static bool read_operands(ChainFinder *finder);

/* Empty for anything but a name. */
static Str text_of(const ChainFinder *finder, CppToken token) {
    return token.kind == CPP_NAME
               ? str_slice(finder->lexer.source, token.span.start, token.span.end)
               : STR("");
}

static void note_specifier(ChainFinder *finder) {
    Str word = text_of(finder, finder->token);
    uint32_t before = finder->previous.kind;
    Specifiers *said = &finder->said;
    said->is_const |= scan_is_one_of(word, CONST_WORDS);
    said->is_static |= scan_is_one_of(word, STATIC_WORDS);
    said->is_virtual |= str_equal(word, STR("virtual"));
    /* Not as a parameter of a template or a function. */
    said->is_class |=
        before != '<' && before != ',' && before != '(' && scan_is_one_of(word, CLASS_WORDS);
}

static void advance(ChainFinder *finder) {
    if (finder->token.kind == CPP_NAME)
        note_specifier(finder);
    else if (finder->token.kind == ';' || finder->token.kind == '{')
        finder->said = (Specifiers){0};
    finder->previous = finder->token;
    finder->token = finder->ahead;
    finder->ahead = cpp_lexer_next(&finder->lexer);
}

static bool accept(ChainFinder *finder, uint32_t kind) {
    bool is_there = finder->token.kind == kind;
    if (is_there)
        advance(finder);
    return is_there;
}

static bool accept_pair(ChainFinder *finder, uint32_t first, uint32_t second) {
    return finder->ahead.kind == second && accept(finder, first) && accept(finder, second);
}

/* Names */

static CppName *name_at(const ChainFinder *finder, uint32_t name) {
    return &finder->found.names.items[name];
}

static uint32_t look_up(const ChainFinder *finder, Str text) {
    uint32_t name = map_get(&finder->by_hash, str_hash(text));
    return str_equal(name_at(finder, name)->text, text) ? name : 0;
}

static uint32_t declare(ChainFinder *finder, Str text) {
    uint32_t name = finder->found.names.count;
    array_push(&finder->found.names,
               (CppName){.text = text,
                         .shadowed = map_get(&finder->by_hash, str_hash(text)),
                         .is_parameter = finder->in_parentheses,
                         .is_const = finder->said.is_const,
                         /* An overload, or the other side of an #if. */
                         .varies = look_up(finder, text) >= finder->scope_start &&
                                   name_at(finder, look_up(finder, text))->chain});
    array_push(&finder->visible, name);
    map_put(&finder->by_hash, str_hash(text), name);
    return name;
}

/* The callee may take it by reference. */
static void note_passed(ChainFinder *finder, uint32_t name) {
    CppName *passed = name_at(finder, name);
    if (!passed->is_const && !passed->is_function && !passed->unknown_from)
        passed->unknown_from = finder->found.chains.count + 1;
}

/* Ends the scope of the names from `first` on; or only that of the parameters that come last. */
static void forget(ChainFinder *finder, uint32_t first, bool only_parameters) {
    for (U32Array *visible = &finder->visible; visible->count; visible->count--) {
        uint32_t last = visible->items[visible->count - 1];
        const CppName *name = name_at(finder, last);
        if (last < first || (only_parameters && !name->is_parameter))
            return;
        map_put(&finder->by_hash, str_hash(name->text), name->shadowed);
    }
}

/* Chains */

/* Makes a chain of the pending terms from `start` on. Returns it, or 0 if it has no strings. */
static uint32_t commit(ChainFinder *finder, uint32_t start, bool is_open) {
    StringChains *found = &finder->found;
    uint32_t end = finder->pending.count;
    bool has_text = false;
    for (uint32_t i = start; i < end; i++) {
        ChainTerm term = finder->pending.items[i];
        has_text |= part_is_literal(term.part) || name_at(finder, term.name)->chain;
    }
    finder->pending.count = start;
    if (!has_text)
        return 0;
    array_push(&found->chains, (StringChain){found->terms.count, end - start, is_open});
    for (uint32_t i = start; i < end; i++)
        array_push(&found->terms, finder->pending.items[i]);
    return found->chains.count;
}

/* A name by itself joins nothing, unless it gives another name its value. */
static void commit_unnamed(ChainFinder *finder, uint32_t start, bool is_open) {
    if (finder->pending.count == start + 1 && finder->pending.items[start].name) {
        if (finder->token.kind == ',' || finder->token.kind == ')')
            note_passed(finder, finder->pending.items[start].name);
        finder->pending.count = start;
    }
    commit(finder, start, is_open);
}

static void make_hole(ChainFinder *finder, uint32_t start, bool is_open) {
    commit_unnamed(finder, start, is_open);
    array_push(&finder->pending, hole);
}

static uint32_t closer_of(uint32_t opener) {
    return opener == '(' ? ')' : opener == '[' ? ']' : opener == '{' ? '}' : 0;
}

/* Reads a bracket. If `keeps` and it holds just one chain, leaves that pending and returns true. */
static bool read_bracket(ChainFinder *finder, bool keeps) {
    uint32_t closer = closer_of(finder->token.kind), start = finder->pending.count;
    bool opens_class = closer == '}' && finder->said.is_class;
    advance(finder);
    if (finder->depth == MAX_NESTING)
        return false;
    uint32_t scope_start = finder->scope_start, first_name = finder->found.names.count;
    bool in_parentheses = finder->in_parentheses, in_class = finder->in_class;
    finder->depth++;
    finder->in_parentheses = closer != '}';
    finder->in_class = opens_class;
    finder->scope_start = first_name;
    bool is_open = keeps && read_operands(finder);
    keeps = keeps && !is_open && finder->pending.count > start && accept(finder, closer);
    if (!keeps) {
        commit_unnamed(finder, start, is_open);
        read_until(finder, closer);
    }
    if (closer == '}')
        forget(finder, first_name, false);
    finder->scope_start = scope_start;
    finder->in_parentheses = in_parentheses;
    finder->in_class = in_class;
    finder->depth--;
    return keeps;
}

static void read_name(ChainFinder *finder) {
    Str text = text_of(finder, finder->token);
    uint32_t name = look_up(finder, text);
    advance(finder);
    if (closer_of(finder->token.kind) && scan_is_one_of(text, STRING_TYPES)) {
        if (!read_bracket(finder, true))
            array_push(&finder->pending, hole);
        return;
    }
    if (name_at(finder, name)->is_function && !accept_pair(finder, '(', ')'))
        name = 0;
    uint32_t next = finder->token.kind;
    name_at(finder, name)->varies |= next == '=' || next == CPP_APPEND || next == '[';
    bool ends_line = str_equal(text, STR("std::endl"));
    array_push(&finder->pending, (ChainTerm){ends_line ? PART_LINE_END : PART_HOLE, name});
}

/* Calls, subscripts and members, which make something else of the operand at `start`. */
static void read_suffixes(ChainFinder *finder, uint32_t start) {
    for (;;) {
        if (finder->token.kind == '(' || finder->token.kind == '[') {
            make_hole(finder, start, true);
            read_bracket(finder, false);
        } else if (accept(finder, CPP_MEMBER)) {
            Str member = text_of(finder, finder->token);
            accept(finder, CPP_NAME);
            if (scan_is_one_of(member, SAME_TEXT_METHODS) && accept_pair(finder, '(', ')'))
                continue;
            name_at(finder, finder->pending.items[start].name)->varies |=
                !scan_is_one_of(member, READING_METHODS);
            make_hole(finder, start, true);
        } else {
            return;
        }
    }
}

static bool starts_operand(const ChainFinder *finder) {
    uint32_t kind = finder->token.kind;
    return kind == CPP_STRING || kind == CPP_VALUE || kind == '(' ||
           (kind == CPP_NAME && !scan_is_one_of(text_of(finder, finder->token), STATEMENT_WORDS));
}

static void read_operand(ChainFinder *finder) {
    uint32_t start = finder->pending.count;
    CppToken token = finder->token;
    if (token.kind == CPP_NAME)
        read_name(finder);
    else if (accept(finder, CPP_STRING))
        array_push(&finder->pending, (ChainTerm){token.literal, 0});
    else if (accept(finder, CPP_VALUE) || !read_bracket(finder, true))
        array_push(&finder->pending, hole);
    read_suffixes(finder, start);
}

/* Leaves the terms of one chain pending. True if it is written to a stream, which takes more. */
static bool read_operands(ChainFinder *finder) {
    uint32_t start = finder->pending.count;
    bool is_streamed = false, is_message = false;
    while (starts_operand(finder)) {
        uint32_t operand = finder->pending.count;
        read_operand(finder);
        /* Only a variable is a stream that collects a module; EXPECT_TRUE(...) prints one. */
        for (uint32_t i = operand; is_message && i < finder->pending.count; i++)
            finder->pending.items[i].name = 0;
        if (finder->token.kind == CPP_SHIFT && !is_streamed) {
            name_at(finder, finder->pending.items[start].name)->varies = is_streamed = true;
            is_message = !finder->pending.items[start].name;
        }
        bool has_operator = accept(finder, '+') || accept(finder, CPP_SHIFT);
        if (has_operator && !starts_operand(finder))
            array_push(&finder->pending, hole);
        if (!has_operator && finder->token.kind != CPP_STRING &&
            (finder->previous.kind != CPP_STRING || finder->token.kind != CPP_NAME))
            break;
    }
    return is_streamed;
}

/* Statements */

/* Gives the name the pending terms from `start` on, if nothing else is part of its value. */
static void define(ChainFinder *finder, uint32_t name, uint32_t start, bool is_open) {
    bool is_complete = finder->token.kind == ';';
    uint32_t chain = commit(finder, start, is_open || !is_complete);
    CppName *defined = name_at(finder, name);
    defined->varies |= !is_complete || !chain || defined->chain || defined->is_parameter;
    defined->chain = name ? chain : 0;
}

static void read_function_body(ChainFinder *finder, uint32_t name) {
    if (str_equal(text_of(finder, finder->token), STR("const")))
        advance(finder);
    name_at(finder, name)->is_function = true;
    if (finder->token.kind != '{')
        return;
    uint32_t outer = finder->function;
    finder->function = name;
    read_bracket(finder, false);
    finder->function = outer;
}

/* A name after a type. If that is in truth a product or a comparison, the name only becomes
 * unknown. */
static bool at_declaration(const ChainFinder *finder) {
    uint32_t before = finder->previous.kind, after = finder->ahead.kind;
    Str word = text_of(finder, finder->previous);
    if (finder->token.kind != CPP_NAME || after == '+' || after == CPP_SHIFT || after == CPP_MEMBER)
        return false;
    return before == '&' || before == '*' || before == '>' ||
           (word.length && !scan_is_one_of(word, STATEMENT_WORDS));
}

static void read_declaration(ChainFinder *finder) {
    bool is_macro = str_equal(text_of(finder, finder->previous), STR("define"));
    /* As in `Append(&text)`, which reads like a declaration. */
    if (finder->previous.kind == '&')
        note_passed(finder, look_up(finder, text_of(finder, finder->token)));
    uint32_t name = declare(finder, text_of(finder, finder->token));
    uint32_t start = finder->pending.count;
    advance(finder);
    accept_pair(finder, '[', ']');
    bool is_function = accept_pair(finder, '(', ')');
    /* A member's initialiser is only a default, and so is the body of a virtual function. */
    name_at(finder, name)->varies |=
        is_function ? finder->said.is_virtual : finder->in_class && !finder->said.is_static;
    if (is_function)
        read_function_body(finder, name);
    else if (is_macro ? finder->token.kind != '(' : accept(finder, '='))
        define(finder, name, start, read_operands(finder));
    else if (closer_of(finder->token.kind) && read_bracket(finder, true))
        define(finder, name, start, false);
}

static void read_until(ChainFinder *finder, uint32_t closer) {
    while (finder->token.kind != CPP_END && !accept(finder, closer)) {
        uint32_t kind = finder->token.kind, start = finder->pending.count;
        /* A bracket that is left open ends with its block. */
        if (kind == '}' && closer != CPP_END)
            return;
        if (str_equal(text_of(finder, finder->token), STR("return"))) {
            advance(finder);
            read_operands(finder);
            define(finder, finder->function, start, true);
        } else if (at_declaration(finder)) {
            read_declaration(finder);
        } else if (starts_operand(finder)) {
            bool is_added = finder->previous.kind == CPP_APPEND || finder->previous.kind == '=';
            /* What is appended may go on in the middle of a line. */
            if (finder->previous.kind == CPP_APPEND)
                array_push(&finder->pending, hole);
            bool is_streamed = read_operands(finder);
            commit_unnamed(finder, start, is_added || is_streamed || finder->token.kind == '#');
        } else if (closer_of(kind)) {
            read_bracket(finder, false);
        } else {
            advance(finder);
        }
        if ((kind == ';' || kind == '{') && !finder->in_parentheses)
            forget(finder, finder->scope_start, true);
    }
}

StringChains cpp_chains_find(HostScan *survey, Str source) {
    ChainFinder finder = {.lexer = {.source = source, .survey = survey}, .scope_start = 1};
    finder.lexer.at = survey_start(source);
    array_push(&finder.found.names, (CppName){.text = STR("")});
    advance(&finder);
    advance(&finder);
    read_until(&finder, CPP_END);
    array_free(&finder.pending);
    array_free(&finder.visible);
    map_free(&finder.by_hash);
    return finder.found;
}

void cpp_chains_free(StringChains *found) {
    array_free(&found->terms);
    array_free(&found->chains);
    array_free(&found->names);
}
