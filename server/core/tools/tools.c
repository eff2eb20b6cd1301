#include "server/core/tools/tools.h"

#include <spirv-tools/libspirv.h>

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

spv_context tools_context(const Environment *environment) {
    spv_target_env known = SPV_ENV_UNIVERSAL_1_6;
    spvParseTargetEnv(environment->name, &known);
    return spvContextCreate(known);
}

static Str message_of(Arena *arena, spv_diagnostic diagnostic, const char *otherwise) {
    return str_copy(arena, str_of(diagnostic ? diagnostic->error : otherwise));
}

bool tools_disassemble(Str binary, Builder *text) {
    spv_context context = tools_context(target_universal(TARGET_NEWEST));
    spv_text made = NULL;
    bool ok = spvBinaryToText(context, (const void *)binary.data, binary.length / sizeof(uint32_t),
                              SPV_BINARY_TO_TEXT_OPTION_INDENT, &made, NULL) == SPV_SUCCESS;
    if (ok)
        builder_add(text, (Str){made->str, made->length});
    spvTextDestroy(made);
    spvContextDestroy(context);
    return ok;
}

static spv_result_t count_words(void *offset, const spv_parsed_instruction_t *instruction) {
    *(uint32_t *)offset += instruction->num_words;
    return SPV_SUCCESS;
}

ToolsOutput tools_parse(Arena *arena, Str binary) {
    spv_context context = tools_context(target_universal(TARGET_NEWEST));
    spv_diagnostic diagnostic = NULL;
    ToolsOutput output = {.offset = TOOLS_HEADER_WORDS};
    output.ok = spvBinaryParse(context, &output.offset, (const void *)binary.data,
                               binary.length / sizeof(uint32_t), NULL, count_words,
                               &diagnostic) == SPV_SUCCESS;
    output.bytes = message_of(arena, diagnostic, "no reason is given");
    spvDiagnosticDestroy(diagnostic);
    spvContextDestroy(context);
    return output;
}

ToolsOutput tools_assemble(Arena *arena, Str text, uint32_t version, bool keep_numbers) {
    Str mark = STR(TEXT_BYTE_ORDER_MARK);
    size_t skipped = str_starts_with(text, mark) ? mark.length : 0;
    spv_context context = tools_context(target_universal(version));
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
