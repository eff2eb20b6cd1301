#include "server/core/tools.h"

#include "analysis/base/memory.h"
#include "analysis/grammar/spirv.h"

#include <spirv-tools/libspirv.h>
#include <stdlib.h>

enum { HEADER_WORDS = 5 };

const char *tools_version(void) {
    return spvSoftwareVersionString();
}

const Environment *tools_environment(Str name) {
    const Environment *environment = target_environment(name);
    spv_target_env known;
    return environment && spvParseTargetEnv(environment->name, &known) ? environment : NULL;
}

void tools_list_environments(Builder *out) {
    for (uint32_t i = 0; target_environment_at(i); i++) {
        const char *name = target_environment_at(i)->name;
        if (tools_environment(str_of(name)))
            builder_format(out, "%s%s", i ? ", " : "", name);
    }
}

static spv_context context_for(const Environment *environment) {
    spv_target_env known = SPV_ENV_UNIVERSAL_1_6;
    spvParseTargetEnv(environment->name, &known);
    return spvContextCreate(known);
}

static Str message_of(Arena *arena, spv_diagnostic diagnostic, const char *otherwise) {
    return str_copy(arena, str_of(diagnostic ? diagnostic->error : otherwise));
}

bool tools_is_binary(Str bytes) {
    return str_starts_with(bytes, STR("\x03\x02\x23\x07")) ||
           str_starts_with(bytes, STR("\x07\x23\x02\x03"));
}

/* Whether the last instruction, or the header, claims more words than there are. */
static bool is_truncated(const uint32_t *words, size_t count) {
    size_t at = HEADER_WORDS;
    while (at < count) {
        uint32_t word = words[0] == SpvMagicNumber ? words[at] : __builtin_bswap32(words[at]);
        if (!(word >> SpvWordCountShift))
            return false;
        at += word >> SpvWordCountShift;
    }
    return at > count;
}

ToolsOutput tools_disassemble(Arena *arena, Str binary) {
    size_t count = binary.length / sizeof(uint32_t);
    uint32_t *words = memory_resize(NULL, count + 1, sizeof *words);
    memcpy(words, binary.data, binary.length);
    ToolsOutput output = {0};
    if (binary.length % sizeof *words || is_truncated(words, count)) {
        output.bytes =
            str_format(arena, "the binary module is truncated: it ends after %zu bytes, inside %s",
                       binary.length, count < HEADER_WORDS ? "its header" : "an instruction");
        free(words);
        return output;
    }
    spv_context context = context_for(target_universal(TARGET_NEWEST));
    spv_text text = NULL;
    spv_diagnostic diagnostic = NULL;
    output.ok = spvBinaryToText(context, words, count, SPV_BINARY_TO_TEXT_OPTION_INDENT, &text,
                                &diagnostic) == SPV_SUCCESS;
    if (output.ok)
        output.bytes = str_copy(arena, (Str){text->str, text->length});
    else
        output.bytes = str_format(arena, "SPIRV-Tools %s cannot read the binary module: %s",
                                  tools_version(), diagnostic ? diagnostic->error : "bad header");
    spvTextDestroy(text);
    spvDiagnosticDestroy(diagnostic);
    spvContextDestroy(context);
    free(words);
    return output;
}

ToolsOutput tools_assemble(Arena *arena, Str text, uint32_t version, bool keep_numbers) {
    Str mark = STR(TEXT_BYTE_ORDER_MARK);
    size_t skipped = str_starts_with(text, mark) ? mark.length : 0;
    spv_context context = context_for(target_universal(version));
    spv_binary binary = NULL;
    spv_diagnostic diagnostic = NULL;
    uint32_t options = keep_numbers ? SPV_TEXT_TO_BINARY_OPTION_PRESERVE_NUMERIC_IDS : 0;
    ToolsOutput output = {0};
    output.ok = spvTextToBinaryWithOptions(context, text.length ? text.data + skipped : "",
                                           text.length - skipped, options, &binary,
                                           &diagnostic) == SPV_SUCCESS;
    if (output.ok) {
        output.bytes.data = arena_copy(arena, binary->code, binary->wordCount, sizeof(uint32_t));
        output.bytes.length = binary->wordCount * sizeof(uint32_t);
    } else {
        output.bytes = message_of(arena, diagnostic, "A string is too long for the assembler.");
        output.offset = diagnostic ? (uint32_t)(diagnostic->position.index + skipped) : 0;
    }
    spvBinaryDestroy(binary);
    spvDiagnosticDestroy(diagnostic);
    spvContextDestroy(context);
    return output;
}

#define SWITCH(setting, option, setter, help) {{setting, option}, spvValidatorOptionsSet##setter},

static const struct {
    ToolsFlag names;
    void (*set)(spv_validator_options options, bool value);
} switches[] = {TOOLS_FLAGS(SWITCH)};

_Static_assert(COUNT_OF(switches) == TOOLS_FLAG_COUNT, "every switch has its bit");

ToolsFlag tools_flag(unsigned index) {
    return switches[index].names;
}

static Verdict validate_as(Arena *arena, Str text, const Environment *environment, uint32_t version,
                           uint32_t flags) {
    ToolsOutput assembled = tools_assemble(arena, text, version, false);
    if (!assembled.ok)
        return (Verdict){VERDICT_UNASSEMBLED, assembled.offset, version, assembled.bytes};

    spv_validator_options options = spvValidatorOptionsCreate();
    /* Friendly names are not the buffer's, and take quadratic time. */
    spvValidatorOptionsSetFriendlyNames(options, false);
    for (unsigned i = 0; i < TOOLS_FLAG_COUNT; i++)
        if (flags >> i & 1)
            switches[i].set(options, true);
    spv_context context = context_for(environment);
    spv_const_binary_t binary = {(const void *)assembled.bytes.data,
                                 assembled.bytes.length / sizeof(uint32_t)};
    spv_diagnostic diagnostic = NULL;
    bool valid = spvValidateWithOptions(context, options, &binary, &diagnostic) == SPV_SUCCESS;
    Verdict verdict = {
        .kind = valid ? VERDICT_VALID : VERDICT_INVALID,
        .position = diagnostic ? (uint32_t)diagnostic->position.index : 0,
        .version = version,
        .message = message_of(arena, diagnostic, valid ? "" : "The validator gives no reason."),
    };
    spvDiagnosticDestroy(diagnostic);
    spvContextDestroy(context);
    spvValidatorOptionsDestroy(options);
    return verdict;
}

Verdict tools_validate(Arena *arena, Str text, Target target, uint32_t flags) {
    Verdict verdict = validate_as(arena, text, target.environment, target.version, flags);
    if (verdict.kind != VERDICT_INVALID || target.origin != TARGET_INFERRED)
        return verdict;
    /* Inference knows only some of what 1.6 and 1.4 took away; the others only added. */
    static const uint32_t laxer[] = {TARGET_VERSION(5), TARGET_VERSION(3)};
    for (size_t i = 0; i < COUNT_OF(laxer); i++) {
        if (laxer[i] >= target.version)
            continue;
        Verdict older = validate_as(arena, text, target_universal(laxer[i]), laxer[i], flags);
        if (older.kind == VERDICT_VALID)
            return older;
    }
    return verdict;
}
