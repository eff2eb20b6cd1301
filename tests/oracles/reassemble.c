/* Compares the parser with SPIRV-Tools' assembler. For each file it prints one line: "accepted" if
 * both take it and our IR spells the same words, "rejected" if neither does, or how they differ. */
#include "analysis/ir/type.h"

#include <spirv-tools/libspirv.h>
#include <stdio.h>

enum { HEADER_WORDS = 5 };

typedef struct Encoder {
    const Ir *ir;
    U32Array words;
    U32Array numbers; /* by IdRef; the assembler numbers ids as the binary first mentions them */
    uint32_t id_count;
    Arena arena;
} Encoder;

static void encode_id(Encoder *encoder, IdRef id) {
    uint32_t *number = &encoder->numbers.items[id];
    if (!*number)
        *number = ++encoder->id_count;
    array_push(&encoder->words, *number);
}

static void encode_string(Encoder *encoder, Str bytes) {
    for (size_t start = 0; start <= bytes.length; start += 4) {
        uint32_t word = 0;
        for (size_t i = start; i < start + 4 && i < bytes.length; i++)
            word |= (uint32_t)(unsigned char)bytes.data[i] << 8 * (i - start);
        array_push(&encoder->words, word);
    }
}

static void encode_number(Encoder *encoder, const Operand *operand) {
    const Ir *ir = encoder->ir;
    const Inst *inst = ir_inst(ir, operand->inst);
    const Type *type = NULL;
    if (inst->opcode == SpvOpSwitch)
        type = type_of(ir, ir_arg_id(ir, operand->inst, 0));
    else if (grammar.kinds[operand->kind].category == KIND_TYPED_NUMBER)
        type = type_declared(ir, inst->type);
    uint32_t low = operand->value;
    if (type && type->format.encoding == NUMBER_SIGNED && type->format.width < 32)
        low = (uint32_t)number_signed(low, type->format.width);
    array_push(&encoder->words, low);
    if (operand->high || (type && type->format.width > 32))
        array_push(&encoder->words, operand->high);
}

static void encode(Encoder *encoder, InstRef ref) {
    const Ir *ir = encoder->ir;
    const Inst *inst = ir_inst(ir, ref);
    encoder->words.count = 0;
    array_push(&encoder->words, inst->opcode);
    if (inst->type)
        encode_id(encoder, inst->type);
    if (inst->result)
        encode_id(encoder, inst->result);
    for (uint32_t i = 0; i < ir_arg_count(ir, ref); i++) {
        const Operand *operand = ir_arg(ir, ref, i);
        if (operand->form == FORM_ID)
            encode_id(encoder, operand->value);
        else if (operand->form == FORM_STRING)
            encode_string(encoder, ir_string(&encoder->arena, ir, operand));
        else if (operand->form == FORM_NUMBER)
            encode_number(encoder, operand);
        else
            array_push(&encoder->words, operand->value);
    }
    encoder->words.items[0] |= encoder->words.count << 16;
}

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
    Encoder encoder = {.ir = ir};
    array_extend_to(&encoder.numbers, ir->ids.count);
    size_t at = HEADER_WORDS;
    InstRef inst = ir_at_index(ir, 0);
    /* The IR does not say what raw words mean, so the comparison ends at the first. */
    InstRef raw = first_with(ir, INST_RAW);
    for (; inst != raw; inst = ir_next(ir, inst)) {
        encode(&encoder, inst);
        if (encoder.words.count > binary->wordCount - at ||
            memcmp(encoder.words.items, binary->code + at,
                   encoder.words.count * sizeof(uint32_t)) != 0)
            break;
        at += encoder.words.count;
    }
    if (inst != raw)
        printf("other words on line %u\n", line_of(ir, inst));
    else
        puts(raw || at == binary->wordCount ? "accepted" : "too few instructions");
    array_free(&encoder.words);
    array_free(&encoder.numbers);
    arena_free(&encoder.arena);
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
