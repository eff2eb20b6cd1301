#include "server/core/settings.h"

#include "analysis/base/memory.h"
#include "server/core/tools/tools.h"

typedef struct Switch {
    const char *group, *name;
    size_t offset;
} Switch;

static const Switch switches[] = {
    {"hints", "fold", offsetof(Settings, hints.fold)},
    {"hints", "simplified", offsetof(Settings, hints.simplified)},
    {"hints", "induction", offsetof(Settings, hints.induction)},
    {"hints", "expressions", offsetof(Settings, hints.expressions)},
    {"hints", "paths", offsetof(Settings, hints.paths)},
    {"hints", "constants", offsetof(Settings, hints.constants)},
    {"hints", "names", offsetof(Settings, hints.names)},
    {"hints", "operandNames", offsetof(Settings, hints.operand_names)},
    {"lenses", "functions", offsetof(Settings, lenses.functions)},
    {"lenses", "blocks", offsetof(Settings, lenses.blocks)},
    {"lenses", "redundant", offsetof(Settings, lenses.redundant)},
    {"lenses", "loops", offsetof(Settings, lenses.loops)},
    {"lenses", "run", offsetof(Settings, lenses.run)},
    {"lenses", "sourceLines", offsetof(Settings, lenses.source_lines)},
    {"validator", "enable", offsetof(Settings, validates)},
};

enum { MAX_LIMIT = 1000000 };

typedef struct SettingsParser {
    const json_t *section;
    Builder *problems;
    char name[64]; /* of the setting being read */
} SettingsParser;

Settings settings_default(void) {
    return (Settings){.hints = HINT_DEFAULTS, .lenses = LENS_DEFAULTS, .validates = true};
}

/* People write both {"hints": {"fold": false}} and {"hints.fold": false}. Null counts as unset. */
static const json_t *look_up(SettingsParser *reader, const char *group, const char *name) {
    (void)snprintf(reader->name, sizeof reader->name, "%s%s%s", group, *group ? "." : "", name);
    const json_t *value = json_object_get(reader->section, reader->name);
    if (!value)
        value = json_object_get(json_object_get(reader->section, group), name);
    return json_is_null(value) ? NULL : value;
}

static void complain(SettingsParser *reader, const char *expected) {
    builder_format(reader->problems, "%sThe setting spirv-analyzer.%s must be %s.",
                   reader->problems->length ? " " : "", reader->name, expected);
}

static bool read_switch(SettingsParser *reader, const char *group, const char *name, bool old) {
    const json_t *value = look_up(reader, group, name);
    if (value && !json_is_boolean(value))
        complain(reader, "true or false");
    return json_is_boolean(value) ? json_is_true(value) : old;
}

/* True if the setting is there, and in range. */
static bool read_number(SettingsParser *reader, const char *group, const char *name, uint32_t least,
                        uint32_t most, uint32_t *result) {
    const json_t *value = look_up(reader, group, name);
    double number = json_number_value(value);
    bool fits = json_is_number(value) && number >= least && number <= most;
    if (fits) {
        *result = (uint32_t)number;
    } else if (value) {
        char expected[48];
        (void)snprintf(expected, sizeof expected, "a number from %u to %u", least, most);
        complain(reader, expected);
    }
    return fits;
}

static void read_rules(SettingsParser *reader, ValidationRules *rules) {
    for (unsigned i = 0; i < VALIDATION_OPTION_COUNT; i++) {
        const char *name = validation_option(i).setting;
        uint32_t bit = UINT32_C(1) << i;
        bool is_given = rules->given & bit;
        if (i < VALIDATION_SWITCH_COUNT)
            is_given = read_switch(reader, "validator", name, is_given);
        else
            is_given |= read_number(reader, "validator", name, 0, UINT32_MAX, &rules->values[i]);
        rules->given = is_given ? rules->given | bit : rules->given & ~bit;
    }
}

static void read_environment(SettingsParser *reader, Settings *settings) {
    const json_t *value = look_up(reader, "", "targetEnv");
    const char *name = json_string_value(value);
    const Environment *environment = name ? tools_environment(str_of(name)) : NULL;
    if (environment || (name && !*name))
        settings->environment = environment;
    else if (value)
        complain(reader, "empty, or a name that spirv-val takes, such as vulkan1.3 or spv1.6");
}

/* Codes add up: no source of settings takes back what another ignores. */
static void read_ignored(SettingsParser *reader, CheckCodes *ignored) {
    const json_t *names = look_up(reader, "", "ignore");
    if (names && !json_is_array(names))
        complain(reader, "a list of codes");
    Arena arena = {0};
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        Str problem = name ? ignore_add(&arena, ignored, str_of(name)) : STR("each is a string");
        if (problem.length)
            complain(reader, str_format(&arena, "a list of codes: %.*s", STR_ARG(problem)).data);
    }
    arena_free(&arena);
}

void settings_read(Settings *settings, json_t *section, Builder *problems) {
    const json_t *inner = json_object_get(section, SETTINGS_SECTION);
    SettingsParser reader = {.section = inner ? inner : section, .problems = problems};
    for (const Switch *row = switches; row < switches + COUNT_OF(switches); row++) {
        bool *value = (bool *)((char *)settings + row->offset);
        *value = read_switch(&reader, row->group, row->name, *value);
    }
    read_number(&reader, "hints", "width", HINT_MIN_WIDTH, HINT_MAX_WIDTH, &settings->hints.width);
    read_rules(&reader, &settings->validator.rules);
    read_number(&reader, "validator", "timeoutSeconds", 1, MAX_LIMIT, &settings->validator.seconds);
    read_number(&reader, "validator", "memoryMegabytes", 1, MAX_LIMIT,
                &settings->validator.megabytes);
    read_environment(&reader, settings);
    read_ignored(&reader, &settings->ignored);
}
