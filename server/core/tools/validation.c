#include "server/core/tools/validation.h"

#include "analysis/grammar/spirv.h"
#include "server/core/tools/assembly.h"

/* In 2023 the header defines this in every C file that includes it, and tools.c is one. */
#define kDefaultMaxIdBound validation_default_id_bound
#include <spirv-tools/libspirv.h>

#if !HAS_NEWER_SWITCHES
static void lacks_switch(spv_validator_options options, bool value) {
    (void)options;
    (void)value;
}
#define spvValidatorOptionsSetAllowOffsetTextureOperand lacks_switch
#define spvValidatorOptionsSetAllowVulkan32BitBitwise lacks_switch
#endif

#define SWITCH(setting, option, setter, help)                                                      \
    {{setting, option}, .set = spvValidatorOptionsSet##setter},
#define LIMIT(setting, option, name, help)                                                         \
    {{setting, option}, .limit = spv_validator_limit_max_##name},
#define ONE(...) 1,

static const struct {
    ValidationOption names;
    void (*set)(spv_validator_options options, bool value);
    spv_validator_limit limit;
} rows[] = {VALIDATION_SWITCHES(SWITCH) VALIDATION_LIMITS(LIMIT)};

enum { EVERY_FEATURE = (1 << sizeof((char[]){VALIDATION_FEATURES(ONE)})) - 1 };

_Static_assert(sizeof((char[]){VALIDATION_SWITCHES(ONE)}) == VALIDATION_SWITCH_COUNT &&
                   COUNT_OF(rows) == VALIDATION_OPTION_COUNT,
               "every option has its number");

ValidationOption validation_option(unsigned number) {
    return rows[number].names;
}

static Verdict validate(Arena *arena, Str binary, const Environment *environment,
                        ValidationRules rules) {
    spv_validator_options options = spvValidatorOptionsCreate();
    /* Friendly names are not the buffer's, and take quadratic time. */
    spvValidatorOptionsSetFriendlyNames(options, false);
    for (unsigned i = 0; i < VALIDATION_OPTION_COUNT; i++) {
        if (rules.given >> i & 1 && rows[i].set)
            rows[i].set(options, true);
        else if (rules.given >> i & 1)
            spvValidatorOptionsSetUniversalLimit(options, rows[i].limit, rules.values[i]);
    }
    spv_context context = tools_context(environment);
    spv_const_binary_t words = {(const void *)binary.data, binary.length / sizeof(uint32_t)};
    spv_diagnostic diagnostic = NULL;
    bool valid = spvValidateWithOptions(context, options, &words, &diagnostic) == SPV_SUCCESS;
    const char *otherwise = valid ? "" : "The validator gives no reason.";
    Verdict verdict = {
        .kind = valid ? VERDICT_VALID : VERDICT_INVALID,
        .position = diagnostic ? (uint32_t)diagnostic->position.index : 0,
        .version = words.code[1],
        .message = str_copy(arena, str_of(diagnostic ? diagnostic->error : otherwise)),
    };
    spvDiagnosticDestroy(diagnostic);
    spvContextDestroy(context);
    spvValidatorOptionsDestroy(options);
    return verdict;
}

/* Unknown extensions */

#define FIRST_WORD(opcode, length) ((uint32_t)(length) << SpvWordCountShift | (opcode))

/* Validates a module that has nothing but this OpExtension. */
static Verdict validate_extension(Arena *arena, Str extension) {
    const uint32_t before[] = {
        SpvMagicNumber,
        TARGET_NEWEST,
        0,
        1,
        0,
        FIRST_WORD(SpvOpCapability, 2),
        SpvCapabilityShader,
        FIRST_WORD(SpvOpCapability, 2),
        SpvCapabilityLinkage,
    };
    const uint32_t after[] = {FIRST_WORD(SpvOpMemoryModel, 3), SpvAddressingModelLogical,
                              SpvMemoryModelGLSL450};
    Builder module = {0};
    builder_add(&module, (Str){(const char *)before, sizeof before});
    builder_add(&module, extension);
    builder_add(&module, (Str){(const char *)after, sizeof after});
    Verdict verdict = validate(arena, builder_view(&module), target_universal(TARGET_NEWEST),
                               (ValidationRules){0});
    builder_free(&module);
    return verdict;
}

/* The validator keeps one message, so an unknown extension hides the next one, and is hidden by an
 * error. This warns of each, appends the rest of the module to `known`, and counts them. */
static uint32_t warn_of_extensions(Arena *arena, Str binary, Verdicts *verdicts, Builder *known) {
    const uint32_t *words = (const void *)binary.data;
    size_t size = sizeof *words, count = binary.length / size, copied = 0;
    uint32_t position = 1, unknown = 0;
    for (size_t at = TOOLS_HEADER_WORDS, length; at < count; at += length, position++) {
        length = words[at] >> SpvWordCountShift;
        if (!length || length > count - at)
            break;
        if ((words[at] & SpvOpCodeMask) != SpvOpExtension)
            continue;
        Verdict alone =
            validate_extension(arena, str_slice(binary, at * size, (at + length) * size));
        if (alone.kind != VERDICT_VALID || !alone.message.length)
            continue;
        array_push(verdicts, (Verdict){VERDICT_VALID, position, words[1], alone.message});
        builder_add(known, str_slice(binary, copied, at * size));
        copied = (at + length) * size;
        unknown++;
    }
    builder_add(known, str_slice(binary, copied, binary.length));
    return unknown;
}

/* Appends the warnings, and returns what else there is to say. */
static Verdict separate_warnings(Arena *arena, const Validation *validation, Str binary,
                                 Verdict verdict, Verdicts *verdicts) {
    Builder known = {0};
    uint32_t unknown = warn_of_extensions(arena, binary, verdicts, &known);
    if (unknown && verdict.kind == VERDICT_VALID) {
        verdict.message = STR("");
    } else if (unknown && str_starts_with(verdict.message, STR("Other warnings"))) {
        verdict = validate(arena, builder_view(&known), validation->target.environment,
                           validation->rules);
        verdict.position += verdict.position ? unknown : 0;
    }
    builder_free(&known);
    return verdict;
}

/* The runs */

/* By the newest Vulkan, with every feature that lifts a rule. */
static Verdict validate_for_any_device(Arena *arena, Str binary, ValidationRules rules) {
    const Environment *vulkan = tools_environment(STR("vulkan1.4"));
    rules.given |= EVERY_FEATURE;
    return validate(arena, binary, vulkan ? vulkan : target_environment(STR("vulkan1.3")), rules);
}

/* Whether a feature lifts the rule that this SPIRV-Tools has no switch for. */
static bool may_be_lifted(Verdict verdict) {
    const char *message = verdict.message.data;
    return !HAS_NEWER_SWITCHES && (strstr(message, "-04663]") || strstr(message, "-04781]"));
}

/* What Vulkan takes is valid SPIR-V too, so most shaders need only the first run. */
static Verdict validate_binary(Arena *arena, const Validation *validation, Str binary,
                               Verdicts *verdicts) {
    Verdict vulkan = {VERDICT_VALID, .message = STR("")};
    if (validation->tries_vulkan)
        vulkan = validate_for_any_device(arena, binary, validation->rules);
    Verdict verdict =
        validation->tries_vulkan && vulkan.kind == VERDICT_VALID
            ? vulkan
            : validate(arena, binary, validation->target.environment, validation->rules);
    if (verdict.kind == VERDICT_VALID && vulkan.kind != VERDICT_VALID && !may_be_lifted(vulkan)) {
        vulkan.kind = VERDICT_NOT_FOR_VULKAN;
        array_push(verdicts, vulkan);
    }
    return verdict.message.length ? separate_warnings(arena, validation, binary, verdict, verdicts)
                                  : verdict;
}

/* The IR is gone before the validator takes its own memory. */
static ToolsOutput assemble(Arena *arena, Str text, AssemblyOptions options) {
    Ir *ir = ir_open(text_copy(text), NULL);
    ToolsOutput output = assembly_run(arena, ir, options);
    ir_free(ir);
    return output;
}

static Verdict validate_module(Arena *arena, const Validation *validation, Verdicts *verdicts) {
    if (validation->is_binary)
        return validate_binary(arena, validation, validation->module, verdicts);
    AssemblyOptions options = {.version = validation->target.version};
    ToolsOutput assembled = assemble(arena, validation->module, options);
    Verdict verdict = {0};
    if (assembled.ok)
        verdict = validate_binary(arena, validation, assembled.bytes, verdicts);
    /* For words that SPIRV-Tools cannot even read, only its assembler tells the place. */
    options.is_in_doubt =
        verdict.kind == VERDICT_INVALID && !tools_parse(arena, assembled.bytes).ok;
    if (options.is_in_doubt)
        assembled = assemble(arena, validation->module, options);
    return assembled.ok
               ? verdict
               : (Verdict){VERDICT_UNASSEMBLED, assembled.offset, options.version, assembled.bytes};
}

void validation_run(Arena *arena, const Validation *validation, Verdicts *verdicts) {
    Verdict verdict = validate_module(arena, validation, verdicts);
    /* Inference knows only some of what 1.6 and 1.4 took away; the others only added. */
    static const uint32_t laxer[] = {TARGET_VERSION(5), TARGET_VERSION(3)};
    for (size_t i = 0; i < COUNT_OF(laxer); i++) {
        if (verdict.kind != VERDICT_INVALID || validation->target.origin != TARGET_INFERRED ||
            laxer[i] >= validation->target.version)
            continue;
        Validation older = *validation;
        older.target = (Target){target_universal(laxer[i]), laxer[i], TARGET_INFERRED};
        older.tries_vulkan = false;
        Verdicts repeated = {0};
        Verdict other = validate_module(arena, &older, &repeated);
        array_free(&repeated);
        verdict = other.kind == VERDICT_VALID ? other : verdict;
    }
    array_push(verdicts, verdict);
}
