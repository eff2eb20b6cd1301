/* Joins the rows with the grammar, and writes the tables of opcodes.h to the file that it is given.
 *
 * A row names its instructions as the grammar spells them. It may also name a family, with the
 * wildcards * and ?, or a class of the grammar in brackets. The most specific row wins. A name that
 * this release of the grammar lacks is ignored. */
#include "analysis/base/memory.h"
#include "analysis/opcodes/rows/shapes.h"

#include <stdio.h>

typedef struct OpcodeRow {
    const char *names; /* null between the files of rows that fold */
    Shape shapes[1 + MAX_SHAPED_OPERANDS];
    OpcodeFlags flags, traits;
    Section section;
    /* With any of these three, it adds to the row of each that it names. */
    OpcodeFlags added;
    Code combines;
    OpcodeFamily family;
} OpcodeRow;

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define SHAPES(...) .shapes = {__VA_ARGS__},
#define DECLARE(its_names, shapes, place, its_flags)                                               \
    {.names = its_names, shapes.flags = (its_flags), .section = SECTION_##place},
#define ROW(its_names, shapes, its_flags) {.names = its_names, shapes.flags = (its_flags)},
#define ALSO(its_names, its_flags) {.names = its_names, .added = (its_flags)},
#define FAMILY(its_names, name) {.names = its_names, .family = FAMILY_##name},
#define COMBINE(its_names, code) {.names = its_names, .combines = (code)},
#define FOLD(its_names, shapes, ...) {.names = its_names, shapes.flags = OP_PURE},
/* NOLINTEND(bugprone-macro-parentheses) */

/* The files that fold are in the order of `files` in eval/fold/fold.c. */
static const OpcodeRow rows[] = {
#include "analysis/opcodes/rows/families.def"
#include "analysis/opcodes/rows/function.def"
#include "analysis/opcodes/rows/module.def"
    {0},
#include "analysis/opcodes/rows/integer.def"
    {0},
#include "analysis/opcodes/rows/bits.def"
    {0},
#include "analysis/opcodes/rows/float.def"
    {0},
#include "analysis/opcodes/rows/math.def"
    {0},
#include "analysis/opcodes/rows/convert.def"
    {0},
#include "analysis/opcodes/rows/linear.def"
    {0},
#include "analysis/opcodes/rows/composite.def"
};

/* The grammar puts many types and constants in the class of their extension. */
static const char *class_of(SetRef set, const GrammarEntry *entry) {
    const char *file = grammar.sets[set].name;
    if (set)
        return strstr(file, "debuginfo") || strstr(file, "nonsemantic") ? "Debug-Information" : "";
    return entry->declares_type       ? "Type-Declaration"
           : entry->declares_constant ? "Constant-Creation"
                                      : entry->group;
}

static bool matches(const char *pattern, const char *name) {
    const char *after_star = NULL, *retry = NULL;
    while (*name || *pattern == '*') {
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = name;
        } else if (*pattern == '?' || *pattern == *name) {
            pattern++;
            name++;
        } else if (after_star) {
            pattern = after_star;
            name = ++retry;
        } else {
            return false;
        }
    }
    return !*pattern;
}

/* How closely a row names an instruction; 0 if it does not. A longer pattern is closer. */
static size_t closeness(const char *names, const char *name, const char *class) {
    size_t best = 0;
    char word[64], bracketed[64];
    (void)snprintf(bracketed, sizeof bracketed, "[%s]", class);
    for (int used = 0; names && sscanf(names, "%63s%n", word, &used) == 1; names += used) {
        size_t score = *word == '['          ? !strcmp(word, bracketed)
                       : !strcmp(word, name) ? sizeof word
                       : matches(word, name) ? strlen(word)
                                             : 0;
        best = score > best ? score : best;
    }
    return best;
}

static uint8_t arity_of(const GrammarEntry *entry) {
    uint8_t arity = 0;
    for (int i = 0; entry && i < entry->slot_count; i++) {
        bool is_id = grammar.kinds[entry->slots[i].kind].category == KIND_ID;
        if (is_id && entry->slots[i].quantifier)
            return 0;
        arity += is_id;
    }
    return arity;
}

/* Which operand has this name or is of this kind, or -1. */
static int8_t operand_named(const GrammarEntry *entry, const char *name) {
    for (int i = 0; entry && i < entry->slot_count; i++)
        if (!strcmp(entry->slots[i].name, name) ||
            !strcmp(grammar.kinds[entry->slots[i].kind].name, name))
            return (int8_t)(i - entry->has_result - entry->has_result_type);
    return -1;
}

/* Takes the row that is closest to any name of the instruction. Its aliases follow `entry`. */
static OpcodeInfo info_of(SetRef set, const GrammarEntry *entry, const GrammarEntry *end) {
    static const OpcodeRow none = {.flags = OP_ANYTHING, .section = SECTION_ANY};
    const OpcodeRow *row = &none;
    OpcodeInfo info = {.arity = arity_of(entry),
                       .execution_scope = operand_named(entry, "Execution"),
                       .group_operation = operand_named(entry, "GroupOperation"),
                       .image_operands = operand_named(entry, "ImageOperands"),
                       .depth_reference = operand_named(entry, "Dref"),
                       .stored = -1};
    for (size_t i = 0, best = 0, file = 0, start = 0; entry && i < COUNT_OF(rows); i++) {
        file += !rows[i].names;
        start = rows[i].names ? start : i + 1;
        for (const GrammarEntry *name = entry; name < end && name->value == entry->value; name++) {
            size_t score = closeness(rows[i].names, name->name, class_of(set, name));
            if (score && (rows[i].added || rows[i].combines || rows[i].family)) {
                info.combines |= rows[i].combines;
                info.flags |= rows[i].added;
                info.family = rows[i].family ? rows[i].family : info.family;
            } else if (score > best) {
                best = score;
                row = &rows[i];
                info.fold_file = (uint8_t)file;
                info.fold_row = (uint8_t)(i - start);
            }
        }
    }
    info.flags |= row->flags | row->traits;
    info.section = row->section ? row->section : SECTION_FUNCTIONS;
    info.result = row->shapes[0] & ~(Shape)ANY;
    for (size_t i = 0, last = 1; i < MAX_SHAPED_OPERANDS; i++) {
        last = row->shapes[i + 1] ? i + 1 : last;
        info.operands[i] = row->shapes[last] & ~(Shape)ANY;
    }
    if (entry && entry->declares_constant)
        info.section = SECTION_GLOBALS;
    if (info.section != SECTION_FUNCTIONS && !(info.flags & OP_EFFECTS))
        info.flags |= OP_STRUCTURAL;
    static const char *const written[] = {"Object", "Texel", "Value"};
    for (size_t i = 0; i < COUNT_OF(written) && info.stored < 0; i++)
        if (info.flags & OP_WRITES && !grammar_has_result(entry))
            info.stored = operand_named(entry, written[i]);
    return info;
}

static void write_info(Builder *out, OpcodeInfo info) {
    builder_format(out, "{%u, %u, %u, {", info.flags, info.combines, info.result);
    for (size_t i = 0; i < MAX_SHAPED_OPERANDS; i++)
        builder_format(out, "%u,", info.operands[i]);
    builder_format(out, "}, %d, %d, %d, %d, %d, %d, %d, %d, %d, %d},\n", info.section, info.family,
                   info.arity, info.execution_scope, info.group_operation, info.image_operands,
                   info.depth_reference, info.stored, info.fold_file, info.fold_row);
}

static void write_set(Builder *out, SetRef set) {
    const GrammarTable *table = set ? &grammar.sets[set].instructions : &grammar.opcodes;
    const GrammarEntry *items = table->items;
    builder_text(out, "{(const OpcodeInfo[]){");
    write_info(out, info_of(set, NULL, NULL));
    for (uint32_t i = 0; i < table->count; i++)
        write_info(out, info_of(set, &items[i], items + table->count));
    builder_text(out, "}, (const uint16_t[]){");
    for (uint32_t i = 0; i < table->count; i++)
        if (!items[i].is_alias)
            builder_format(out, "[%u] = %u,", items[i].value, i + 1);
    builder_format(out, "0}, %u},\n", table->count ? items[table->count - 1].value + 1 : 0);
}

int main(int argc, char **argv) {
    Builder text = {0};
    builder_text(&text, "#include \"analysis/opcodes/opcodes.h\"\n"
                        "const struct OpcodeSet opcode_sets[] = {\n");
    for (uint32_t set = 0; set < grammar.set_count; set++)
        write_set(&text, (SetRef)set);
    FILE *out = argc == 2 ? fopen(argv[1], "w") : NULL;
    bool failed = !out || fprintf(out, "%s};\n", text.data) < 0 || fclose(out);
    if (failed)
        perror("generate-opcodes");
    builder_free(&text);
    return failed;
}
