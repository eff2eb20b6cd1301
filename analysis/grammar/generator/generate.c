/* Writes the tables of grammar.h from SPIRV-Headers' JSON, in its older form and its newer one.
 * Usage: generate-grammar OUT CORE_GRAMMAR EXTENDED_GRAMMAR... */
#include "analysis/base/memory.h"
#include "analysis/base/str.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Generator {
    Arena arena;
    Builder tables, kinds, sets;
    json_t *core_kinds, *set_kinds; /* from a kind's name to its KindRef */
    json_t *capabilities;           /* from a capability's name to its value */
    unsigned kind_count, table_count;
} Generator;

typedef struct GrammarRow {
    const json_t *json;
    const char *name;
    unsigned long value;
    size_t place;
} GrammarRow;

static _Noreturn void fail(const char *problem, const char *subject) {
    (void)fprintf(stderr, "generate-grammar: %s: %s\n", subject, problem);
    _Exit(1);
}

static const char *text_of(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static unsigned long value_of(const json_t *row) {
    const json_t *value = json_object_get(row, "opcode");
    if (!value)
        value = json_object_get(row, "value");
    return json_is_string(value) ? strtoul(json_string_value(value), NULL, 0)
                                 : (unsigned long)json_integer_value(value);
}

/* Drops the quotes and markup of the specification, and folds its line breaks. */
static void write_plain(Builder *out, const char *name) {
    builder_char(out, '"');
    for (const char *at = name; *at; at++) {
        if (at[0] == '<' && at[1] == '<' && strchr(at, ',')) {
            at = strchr(at, ',');
        } else if (*at == '\n' || *at == ' ') {
            if (out->data[out->length - 1] != ' ' && out->data[out->length - 1] != '"')
                builder_char(out, ' ');
        } else if (!strchr("'\"\\~>+", *at)) {
            builder_char(out, *at);
        }
    }
    builder_char(out, '"');
}

static void write_slot(Generator *g, Builder *out, const char *kind, const json_t *operand) {
    const json_t *ref = json_object_get(g->set_kinds, kind);
    if (!ref)
        ref = json_object_get(g->core_kinds, kind);
    if (!ref)
        fail("unknown operand kind", kind);
    builder_char(out, '{');
    write_plain(out, text_of(operand, "name"));
    builder_format(out, ", %d, %d},", (int)json_integer_value(ref),
                   text_of(operand, "quantifier")[0]);
}

static void write_version(Builder *out, const char *field, const char *version) {
    char *dot = NULL;
    unsigned long major = strtoul(version, &dot, 10);
    if (*dot == '.')
        builder_format(out, ".%s = 0x%lx, ", field, major << 16 | strtoul(dot + 1, NULL, 10) << 8);
    else
        builder_format(out, ".%s = GRAMMAR_NO_VERSION, ", field);
}

static void write_requirements(Generator *g, const json_t *row) {
    Builder *out = &g->tables;
    const char *version = text_of(row, "version");
    write_version(out, "version", *version ? version : "1.0");
    write_version(out, "last_version", text_of(row, "lastVersion"));

    const json_t *capabilities = json_object_get(row, "capabilities");
    if (json_array_size(capabilities)) {
        builder_format(out, ".capability_count = %zu, .capabilities = (const uint32_t[]){",
                       json_array_size(capabilities));
        for (size_t i = 0; i < json_array_size(capabilities); i++) {
            const char *name = json_string_value(json_array_get(capabilities, i));
            const json_t *value = json_object_get(g->capabilities, name);
            if (!value)
                fail("unknown capability", name);
            builder_format(out, "%lu,", (unsigned long)json_integer_value(value));
        }
        builder_text(out, "}, ");
    }
    const json_t *extensions = json_object_get(row, "extensions");
    if (json_array_size(extensions)) {
        builder_format(out, ".extension_count = %zu, .extensions = (const char *const[]){",
                       json_array_size(extensions));
        for (size_t i = 0; i < json_array_size(extensions); i++)
            builder_format(out, "\"%s\",", json_string_value(json_array_get(extensions, i)));
        builder_text(out, "}, ");
    }
}

/* Whether one of the first two operands, where a result and its type stand, is of this kind. */
static bool leads_with(const GrammarRow *row, const char *kind) {
    const json_t *operands = json_object_get(row->json, "operands");
    return !strcmp(text_of(json_array_get(operands, 0), "kind"), kind) ||
           !strcmp(text_of(json_array_get(operands, 1), "kind"), kind);
}

/* The grammar's classes do not tell: many types are in the class of their extension. */
static bool declares(const GrammarRow *row, const char *prefix) {
    return str_starts_with(str_of(row->name), str_of(prefix)) && leads_with(row, "IdResult");
}

static void write_entry(Generator *g, const GrammarRow *row, bool is_alias) {
    Builder *out = &g->tables;
    builder_format(out, "{.name = \"%s\", .group = \"%s\", .value = %lu, .is_alias = %d, ",
                   row->name, text_of(row->json, "class"), row->value, is_alias);
    builder_format(out, ".name_length = %zu, .declares_type = %d, .declares_constant = %d, ",
                   strlen(row->name), declares(row, "OpType"),
                   declares(row, "OpConstant") || declares(row, "OpSpecConstant"));
    builder_format(out, ".has_result = %d, .has_result_type = %d, ", leads_with(row, "IdResult"),
                   leads_with(row, "IdResultType"));
    write_requirements(g, row->json);
    const json_t *slots = json_object_get(row->json, "operands");
    if (!slots)
        slots = json_object_get(row->json, "parameters");
    if (json_array_size(slots)) {
        builder_format(out, ".slot_count = %zu, .slots = (const GrammarSlot[]){",
                       json_array_size(slots));
        for (size_t i = 0; i < json_array_size(slots); i++)
            write_slot(g, out, text_of(json_array_get(slots, i), "kind"), json_array_get(slots, i));
        builder_char(out, '}');
    }
    builder_text(out, "},\n");
}

static int by_value(const void *left, const void *right) {
    const GrammarRow *a = left, *b = right;
    if (a->value != b->value)
        return a->value < b->value ? -1 : 1;
    return a->place < b->place ? -1 : 1;
}

/* One row for each name, aliases included, ascending by value. */
static GrammarRow *rows_of(Generator *g, const json_t *list, size_t *count) {
    size_t total = json_array_size(list);
    for (size_t i = 0; i < json_array_size(list); i++)
        total += json_array_size(json_object_get(json_array_get(list, i), "aliases"));
    GrammarRow *rows = ARENA_NEW(&g->arena, GrammarRow, total);
    size_t at = 0;
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *row = json_array_get(list, i), *aliases = json_object_get(row, "aliases");
        const char *name = text_of(row, json_object_get(row, "opname") ? "opname" : "enumerant");
        for (size_t k = 0; k <= json_array_size(aliases); k++, at++)
            rows[at] =
                (GrammarRow){row, k ? json_string_value(json_array_get(aliases, k - 1)) : name,
                             value_of(row), at};
    }
    qsort(rows, total, sizeof *rows, by_value);
    /* An older grammar repeats an entry for each name, and gives the extension only to the last. */
    for (size_t i = total; i-- > 1;) {
        json_t *extensions = json_object_get(rows[i].json, "extensions");
        if (extensions && rows[i - 1].value == rows[i].value &&
            !json_object_get(rows[i - 1].json, "extensions"))
            json_object_set((json_t *)rows[i - 1].json, "extensions", extensions);
    }
    *count = total;
    return rows;
}

/* Writes the table's arrays, and its initialiser to `out`. */
static void write_table(Generator *g, Builder *out, const json_t *list) {
    size_t count = 0, size = 2;
    const GrammarRow *rows = rows_of(g, list, &count);
    if (!count) {
        builder_text(out, "{0}");
        return;
    }
    while (size < count * 2)
        size *= 2;
    unsigned table = g->table_count++;
    size_t *by_name = ARENA_NEW(&g->arena, size_t, size);
    builder_format(&g->tables, "static const GrammarEntry entries_%u[] = {\n", table);
    for (size_t i = 0; i < count; i++) {
        write_entry(g, &rows[i], i && rows[i].value == rows[i - 1].value);
        size_t at = str_hash(str_of(rows[i].name)) & (size - 1);
        while (by_name[at])
            at = (at + 1) & (size - 1);
        by_name[at] = i + 1;
    }
    builder_format(&g->tables, "};\nstatic const uint16_t names_%u[] = {", table);
    for (size_t i = 0; i < size; i++)
        builder_format(&g->tables, "%zu,", by_name[i]);
    builder_text(&g->tables, "};\n");
    builder_format(out, "{entries_%u, names_%u, %zu, %zu}", table, table, count, size - 1);
}

static const char *category_of(const json_t *kind) {
    static const char *const categories[][2] = {
        {"IdResult", "KIND_RESULT"},
        {"IdResultType", "KIND_RESULT_TYPE"},
        {"LiteralFloat", "KIND_FLOAT"},
        {"LiteralString", "KIND_STRING"},
        {"LiteralContextDependentNumber", "KIND_TYPED_NUMBER"},
        {"LiteralExtInstInteger", "KIND_EXTENDED_OPCODE"},
        {"LiteralSpecConstantOpInteger", "KIND_SPEC_OPCODE"},
        {"Id", "KIND_ID"},
        {"Literal", "KIND_INTEGER"},
        {"ValueEnum", "KIND_ENUM"},
        {"BitEnum", "KIND_MASK"},
        {"Composite", "KIND_PAIR"},
    };
    for (size_t i = 0; i < COUNT_OF(categories); i++)
        if (!strcmp(categories[i][0], text_of(kind, "kind")) ||
            !strcmp(categories[i][0], text_of(kind, "category")))
            return categories[i][1];
    fail("unknown category", text_of(kind, "kind"));
}

static void write_kinds(Generator *g, const json_t *file, json_t *scope) {
    const json_t *kinds = json_object_get(file, "operand_kinds");
    for (size_t i = 0; i < json_array_size(kinds); i++) {
        const json_t *kind = json_array_get(kinds, i);
        json_object_set_new(scope, text_of(kind, "kind"), json_integer(++g->kind_count));
        if (strcmp(text_of(kind, "kind"), "Capability") != 0)
            continue;
        size_t count = 0;
        const GrammarRow *rows = rows_of(g, json_object_get(kind, "enumerants"), &count);
        for (size_t k = 0; k < count; k++)
            json_object_set_new(g->capabilities, rows[k].name,
                                json_integer((json_int_t)rows[k].value));
    }
    for (size_t i = 0; i < json_array_size(kinds); i++) {
        const json_t *kind = json_array_get(kinds, i), *bases = json_object_get(kind, "bases");
        builder_format(&g->kinds,
                       "{.name = \"%s\", .category = %s, .enumerants = ", text_of(kind, "kind"),
                       category_of(kind));
        write_table(g, &g->kinds, json_object_get(kind, "enumerants"));
        if (bases) {
            builder_text(&g->kinds, ", .parts = {");
            for (size_t k = 0; k < json_array_size(bases); k++)
                write_slot(g, &g->kinds, json_string_value(json_array_get(bases, k)), NULL);
            builder_char(&g->kinds, '}');
        }
        builder_text(&g->kinds, "},\n");
    }
}

static json_t *load(const char *path) {
    json_error_t error;
    json_t *file = json_load_file(path, 0, &error);
    if (!file)
        fail(error.text, path);
    return file;
}

static void write_set(Generator *g, Builder *fields, const char *path, int ref) {
    const char *stem = strrchr(path, '/') + strlen("/extinst.");
    Str name = {stem, strlen(stem) - strlen(".grammar.json")};
    json_t *file = load(path);
    write_kinds(g, file, g->set_kinds);
    builder_format(&g->sets, "{\"%.*s\", ", STR_ARG(name));
    write_table(g, &g->sets, json_object_get(file, "instructions"));
    builder_text(&g->sets, "},\n");
    if (str_equal(name, STR("glsl.std.450")))
        builder_format(fields, ", .glsl = %d", ref);
    if (str_equal(name, STR("opencl.std.100")))
        builder_format(fields, ", .opencl = %d", ref);
    json_object_clear(g->set_kinds);
    json_decref(file);
}

static void write_core(Generator *g, Builder *fields, const char *path) {
    json_t *file = load(path);
    write_kinds(g, file, g->core_kinds);
    builder_format(fields, ".scope_id = %d, .semantics_id = %d, ",
                   (int)json_integer_value(json_object_get(g->core_kinds, "IdScope")),
                   (int)json_integer_value(json_object_get(g->core_kinds, "IdMemorySemantics")));
    builder_format(fields, ".major = %d, .minor = %d, .revision = %d, .opcodes = ",
                   (int)json_integer_value(json_object_get(file, "major_version")),
                   (int)json_integer_value(json_object_get(file, "minor_version")),
                   (int)json_integer_value(json_object_get(file, "revision")));
    const json_t *instructions = json_object_get(file, "instructions");
    write_table(g, fields, instructions);

    size_t count = 0;
    const GrammarRow *rows = rows_of(g, instructions, &count);
    builder_text(&g->tables, "static const uint16_t by_opcode[] = {");
    for (size_t i = 0; i < count; i++)
        if (!i || rows[i].value != rows[i - 1].value)
            builder_format(&g->tables, "[%lu] = %zu,", rows[i].value, i + 1);
    builder_text(&g->tables, "};\n");
    builder_format(fields, ", .by_opcode = by_opcode, .opcode_limit = %lu",
                   count ? rows[count - 1].value + 1 : 0);
    json_decref(file);
}

int main(int argc, char **argv) {
    if (argc < 3)
        fail("OUT CORE_GRAMMAR EXTENDED_GRAMMAR...", "usage");
    Generator g = {
        .core_kinds = json_object(), .set_kinds = json_object(), .capabilities = json_object()};
    Builder fields = {0};
    write_core(&g, &fields, argv[2]);
    for (int i = 3; i < argc; i++)
        write_set(&g, &fields, argv[i], i - 2);

    FILE *out = fopen(argv[1], "w");
    if (!out ||
        fprintf(out,
                "#include \"analysis/grammar/grammar.h\"\n%s"
                "static const GrammarKind kinds[] = {{.name = \"\"},\n%s};\n"
                "static const GrammarSet sets[] = {{.name = \"\"},\n%s};\n"
                "const Grammar grammar = {%s, .kinds = kinds, .kind_count = %u, .sets = sets, "
                ".set_count = %d};\n",
                g.tables.data, g.kinds.data, builder_view(&g.sets).data, fields.data,
                g.kind_count + 1, argc - 2) < 0 ||
        fclose(out))
        fail("cannot be written", argv[1]);

    builder_free(&fields);
    builder_free(&g.tables);
    builder_free(&g.kinds);
    builder_free(&g.sets);
    arena_free(&g.arena);
    json_decref(g.core_kinds);
    json_decref(g.set_kinds);
    json_decref(g.capabilities);
    return 0;
}
