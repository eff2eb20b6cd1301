#include "server/core/tools/assembly.h"

#include "analysis/ir/encode.h"

#include <stdio.h>

/* SPIRV-Tools knows the names in a non-semantic set only for the revisions that it was released
 * with, but takes numbers for any. Blanks fill the rest of the name, so that offsets hold. */
static void number_non_semantic(const Ir *ir, char *text) {
    for (InstRef inst = ir_at_index(ir, 0); inst; inst = ir_next(ir, inst)) {
        const Operand *name = ir_arg(ir, inst, 1);
        if (!grammar_is_extended(ir_inst(ir, inst)->opcode) || name->form != FORM_NAME ||
            ir_inst(ir, inst)->flags & INST_HAS_ERROR ||
            !ir_import(ir, ir_arg_id(ir, inst, 0)).non_semantic)
            continue;
        Span span = ir_operand_span(ir, name);
        char digits[sizeof "4294967295"];
        size_t length = (size_t)snprintf(digits, sizeof digits, "%u", name->value);
        if (text[span.start] == '!' || length > span.end - span.start)
            continue;
        memset(text + span.start, ' ', span.end - span.start);
        memcpy(text + span.start, digits, length);
    }
}

static ToolsOutput ask_tools(Arena *arena, const Ir *ir, AssemblyOptions options) {
    Builder text = {0};
    text_append_edited(ir->text, (TextEdits){0}, &text);
    ToolsOutput output =
        tools_assemble(arena, builder_view(&text), options.version, options.keeps_numbers);
    if (!output.ok) {
        number_non_semantic(ir, text.data);
        output = tools_assemble(arena, builder_view(&text), options.version, options.keeps_numbers);
    }
    builder_free(&text);
    return output;
}

ToolsOutput assembly_run(Arena *arena, const Ir *ir, AssemblyOptions options) {
    enum { GENERATOR = 7 << 16 }; /* SPIRV-Tools' assembler, since the words are the same */
    Encoded encoded =
        options.is_in_doubt ? (Encoded){0} : encode_instructions(ir, options.keeps_numbers);
    ToolsOutput output = {.ok = true};
    if (encoded.words.count && !encoded.stop) {
        const uint32_t header[TOOLS_HEADER_WORDS] = {SpvMagicNumber, options.version, GENERATOR,
                                                     encoded.bound};
        uint32_t *words = ARENA_NEW(arena, uint32_t, TOOLS_HEADER_WORDS + encoded.words.count);
        size_t length = encoded.words.count * sizeof *words;
        memcpy(words, header, sizeof header);
        memcpy(words + TOOLS_HEADER_WORDS, encoded.words.items, length);
        output.bytes = (Str){(const char *)words, sizeof header + length};
    } else {
        output = ask_tools(arena, ir, options);
    }
    array_free(&encoded.words);
    return output;
}
