/* Compares the parser with SPIRV-Tools' assembler. For each file it prints one line: "accepted" if
 * both take it and our IR spells the same words, "rejected" if neither does, or how they differ. */
#include "analysis/ir/encode.h"

#include <spirv-tools/libspirv.h>
#include <stdio.h>

enum { HEADER_WORDS = 5 };

static InstRef first_with(const Ir *ir, InstFlags flag) {
    InstRef inst = ir_at_index(ir, 0);
    while (inst && !(ir_inst(ir, inst)->flags & flag))
        inst = ir_next(ir, inst);
    return inst;
}

static uint32_t line_of(const Ir *ir, InstRef inst) {
    return text_line_of(ir->text, ir_span(ir, inst).start) + 1;
}

static void compare_words(const Ir *ir, const spv_binary_t *binary) {
    /* The IR does not say what raw words mean, so the comparison ends at the first. */
    Encoded ours = encode_instructions(ir, false);
    const uint32_t *theirs = binary->code + HEADER_WORDS;
    size_t at = 0, count = binary->wordCount - HEADER_WORDS;
    InstRef inst = ir_at_index(ir, 0);
    for (; inst != ours.stop; inst = ir_next(ir, inst)) {
        size_t length = ours.words.items[at] >> SpvWordCountShift;
        if (length > count - at ||
            memcmp(ours.words.items + at, theirs + at, length * sizeof *theirs) != 0)
            break;
        at += length;
    }
    if (inst != first_with(ir, INST_RAW))
        printf("other words on line %u\n", line_of(ir, inst));
    else
        puts(ours.stop || at == count ? "accepted" : "too few instructions");
    array_free(&ours.words);
}

static void compare(spv_context context, Str text) {
    Ir *ir = ir_open(text_copy(text), NULL);
    InstRef error = first_with(ir, INST_HAS_ERROR);
    spv_binary binary = NULL;
    spv_diagnostic diagnostic = NULL;
    if (spvTextToBinary(context, text.data, text.length, &binary, &diagnostic) != SPV_SUCCESS)
        puts(error ? "rejected" : "only the assembler rejects it");
    else if (error)
        printf("only the parser rejects line %u\n", line_of(ir, error));
    else
        compare_words(ir, binary);
    spvDiagnosticDestroy(diagnostic);
    spvBinaryDestroy(binary);
    ir_free(ir);
}

static bool read_file(const char *path, Builder *text) {
    FILE *file = fopen(path, "rb");
    if (!file)
        return false;
    char block[4096];
    while (!feof(file) && !ferror(file))
        builder_add(text, (Str){block, fread(block, 1, sizeof block, file)});
    bool whole = !ferror(file);
    return fclose(file) == 0 && whole;
}

int main(int argc, char **argv) {
    spv_context context = spvContextCreate(SPV_ENV_UNIVERSAL_1_6);
    for (int i = 1; i < argc; i++) {
        Builder text = {0};
        if (read_file(argv[i], &text))
            compare(context, builder_view(&text));
        else
            puts("unreadable");
        builder_free(&text);
    }
    spvContextDestroy(context);
    return 0;
}
