#include "analysis/grammar/grammar.h"

#include "analysis/base/memory.h"

const GrammarEntry *grammar_by_name(const GrammarTable *table, Str name) {
    if (!table->count || !name.length)
        return NULL;
    uint32_t at = str_hash(name) & table->name_mask;
    for (; table->by_name[at]; at = (at + 1) & table->name_mask) {
        const GrammarEntry *entry = &table->items[table->by_name[at] - 1];
        if (str_equal(name, (Str){entry->name, entry->name_length}))
            return entry;
    }
    return NULL;
}

const GrammarEntry *grammar_by_value(const GrammarTable *table, uint32_t value) {
    uint32_t low = 0, high = table->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (table->items[middle].value < value)
            low = middle + 1;
        else
            high = middle;
    }
    return low < table->count && table->items[low].value == value ? &table->items[low] : NULL;
}

KindRef grammar_kind_named(const char *name) {
    for (uint32_t kind = 1; kind < grammar.kind_count; kind++)
        if (!strcmp(grammar.kinds[kind].name, name))
            return (KindRef)kind;
    return 0;
}

const char *grammar_enumerant_name(const char *kind, uint32_t value) {
    const GrammarEntry *entry =
        grammar_by_value(&grammar.kinds[grammar_kind_named(kind)].enumerants, value);
    return entry ? entry->name : "?";
}

/* Whether `file` is `import` in lower case, with '-' where the import has '_' or has nothing. */
static bool names_file(Str import, const char *file) {
    for (size_t i = 0; i < import.length; i++, file++) {
        char wanted = import.data[i];
        if (wanted >= 'A' && wanted <= 'Z')
            wanted = (char)(wanted - 'A' + 'a');
        if (*file == '-' && wanted != '_')
            file++;
        if (!*file || *file != (wanted == '_' ? '-' : wanted))
            return false;
    }
    return !*file;
}

static SetRef set_named(Str import) {
    for (uint32_t set = 1; set < grammar.set_count; set++)
        if (names_file(import, grammar.sets[set].name))
            return (SetRef)set;
    return 0;
}

/* The grammar files do not say which string imports them, so the file's name stands in. A
 * non-semantic import may end in any revision, and later revisions only add instructions. */
static SetRef set_of(Str import, bool non_semantic) {
    if (str_equal(import, STR("OpenCL.std")))
        return grammar.opencl;
    Str unrevised = import;
    while (non_semantic && unrevised.data[--unrevised.length] != '.')
        continue;
    SetRef set = set_named(unrevised);
    if (!set)
        set = set_named(import);
    if (!set && str_equal(unrevised, STR("NonSemantic.Shader.DebugInfo")))
        set = set_named(STR("NonSemantic.Shader.DebugInfo.100"));
    return set;
}

GrammarImport grammar_import(Str name) {
    GrammarImport import = {.non_semantic = str_starts_with(name, STR("NonSemantic."))};
    /* Every import starts in capitals, and the files' own names do not. */
    if (name.length && name.data[0] >= 'A' && name.data[0] <= 'Z')
        import.set = set_of(name, import.non_semantic);
    import.known = import.set || import.non_semantic;
    import.takes_names = import.set && !str_equal(name, STR("NonSemantic.DebugPrintf")) &&
                         !str_equal(name, STR("NonSemantic.DebugBreak"));
    import.debug = import.non_semantic || strstr(grammar.sets[import.set].name, "debuginfo");
    return import;
}

bool grammar_is_type(uint32_t opcode) {
    const GrammarEntry *entry = grammar_opcode(opcode);
    return entry && entry->declares_type;
}

bool grammar_is_constant(uint32_t opcode) {
    const GrammarEntry *entry = grammar_opcode(opcode);
    return entry && entry->declares_constant;
}

bool grammar_is_extended(uint32_t opcode) {
    return opcode == SpvOpExtInst || opcode == SpvOpExtInstWithForwardRefsKHR;
}
