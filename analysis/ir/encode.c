#include "analysis/ir/encode.h"

#include "analysis/base/ascii.h"
#include "analysis/ir/type.h"
#include "analysis/syntax/lexer.h"

/* The bound is the default limit of the validator, and of many drivers. */
enum { MAX_ID_BOUND = 0x3FFFFF, MAX_INSTRUCTION_WORDS = 0xFFFF };

typedef struct Encoder {
    const Ir *ir;
    Encoded result;
    uint32_t *numbers; /* by IdRef; 0 until it has one */
    bool *is_taken;    /* by number, as far as the gaps can reach */
    uint32_t last_gap;
    Arena arena;
} Encoder;

static bool has_number(const Ir *ir, IdRef id, uint64_t *number) {
    return ir_is_mentioned(ir, id) && ascii_is_digit(ir_id_name(ir, id).data[1]) &&
           lexer_id_number(ir_id_name(ir, id), number);
}

IdRef encode_find_unusable(const Ir *ir) {
    uint64_t number = 0;
    for (IdRef id = 1; id < ir->ids.count; id++)
        if (has_number(ir, id, &number) &&
            (ir_id_name(ir, id).data[1] == '0' || number >= MAX_ID_BOUND))
            return id;
    return 0;
}

static void add_id(Encoder *encoder, IdRef id) {
    uint32_t *number = &encoder->numbers[id];
    while (!*number)
        if (!encoder->is_taken[++encoder->last_gap])
            *number = encoder->last_gap;
    if (*number >= encoder->result.bound)
        encoder->result.bound = *number + 1;
    array_push(&encoder->result.words, *number);
}

static void add_string(Encoder *encoder, const Operand *operand) {
    size_t mark = encoder->arena.used;
    Str bytes = ir_string(&encoder->arena, encoder->ir, operand);
    for (size_t start = 0; start <= bytes.length; start += 4) {
        uint32_t word = 0;
        for (size_t i = start; i < start + 4 && i < bytes.length; i++)
            word |= (uint32_t)(unsigned char)bytes.data[i] << 8 * (i - start);
        array_push(&encoder->result.words, word);
    }
    arena_rewind(&encoder->arena, mark);
}

static void add_number(Encoder *encoder, const Operand *operand) {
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
    array_push(&encoder->result.words, low);
    if (operand->high || (type && type->format.width > 32))
        array_push(&encoder->result.words, operand->high);
}

static bool add_inst(Encoder *encoder, InstRef ref) {
    const Ir *ir = encoder->ir;
    const Inst *inst = ir_inst(ir, ref);
    U32Array *words = &encoder->result.words;
    uint32_t start = words->count;
    if (inst->flags & (INST_RAW | INST_HAS_ERROR))
        return false;
    array_push(words, inst->opcode);
    if (inst->type)
        add_id(encoder, inst->type);
    if (inst->result)
        add_id(encoder, inst->result);
    for (uint32_t i = 0; i < ir_arg_count(ir, ref); i++) {
        const Operand *operand = ir_arg(ir, ref, i);
        if (operand->form == FORM_ID)
            add_id(encoder, operand->value);
        else if (operand->form == FORM_STRING)
            add_string(encoder, operand);
        else if (operand->form == FORM_NUMBER)
            add_number(encoder, operand);
        else
            array_push(words, operand->value);
    }
    uint32_t length = words->count - start;
    words->items[start] |= length << SpvWordCountShift;
    words->count = length <= MAX_INSTRUCTION_WORDS ? words->count : start;
    return length <= MAX_INSTRUCTION_WORDS;
}

Encoded encode_instructions(const Ir *ir, bool keeps_numbers) {
    Encoder encoder = {.ir = ir, .result = {.bound = 1, .stop = ir_at_index(ir, 0)}};
    encoder.numbers = ARENA_NEW(&encoder.arena, uint32_t, ir->ids.count);
    encoder.is_taken = ARENA_NEW(&encoder.arena, bool, ir->ids.count + 1);
    uint64_t number = 0;
    for (IdRef id = 1; keeps_numbers && id < ir->ids.count; id++) {
        if (!has_number(ir, id, &number))
            continue;
        encoder.numbers[id] = (uint32_t)number;
        encoder.is_taken[number < ir->ids.count ? number : 0] = true;
    }
    while (encoder.result.stop && add_inst(&encoder, encoder.result.stop))
        encoder.result.stop = ir_next(ir, encoder.result.stop);
    arena_free(&encoder.arena);
    return encoder.result;
}
