#include "analysis/syntax/disassembler.h"

#include "analysis/base/memory.h"
#include "analysis/syntax/pattern.h"

#include <stdlib.h>

enum { HEADER_WORDS = 5, BOUND_WORD = 3, MAX_ID_BOUND = 1 << 22, OPCODE_COLUMN = 15 };

typedef struct Disassembler {
    Builder *out;
    const uint32_t *words;
    uint32_t *definitions; /* by id, the word at which its instruction starts; 0 before that */
} Disassembler;

static uint32_t length_of(const uint32_t *inst) {
    return *inst >> SpvWordCountShift;
}

/* Null unless the id is defined so far. */
static const uint32_t *definition_of(const Disassembler *d, uint32_t id) {
    bool is_defined = id < d->words[BOUND_WORD] && d->definitions[id];
    return is_defined ? d->words + d->definitions[id] : NULL;
}

static bool is_declared_by(const uint32_t *inst, SpvOp opcode, uint32_t least_length) {
    return inst && (*inst & SpvOpCodeMask) == opcode && length_of(inst) >= least_length;
}

static SetRef set_of(const Disassembler *d, uint32_t id) {
    const uint32_t *import = definition_of(d, id);
    if (!is_declared_by(import, SpvOpExtInstImport, 3))
        return 0;
    Str name = {(const char *)(import + 2), (length_of(import) - 2) * sizeof *import};
    return str_starts_with(name, STR("GLSL.std.450\0")) ? grammar.glsl
           : str_starts_with(name, STR("OpenCL.std\0")) ? grammar.opencl
                                                        : 0;
}

/* A case of an OpSwitch has the type of its selector. */
static bool write_case(const Disassembler *d, uint32_t selector, uint32_t word) {
    const uint32_t *value = definition_of(d, selector);
    bool has_type = value && grammar_has_result_type(grammar_opcode(*value & SpvOpCodeMask));
    const uint32_t *type = has_type ? definition_of(d, value[1]) : NULL;
    if (!is_declared_by(type, SpvOpTypeInt, 4) || type[2] != 32)
        return false;
    bool is_negative = type[3] && word >> 31;
    builder_text(d->out, is_negative ? "-" : "");
    builder_number(d->out, is_negative ? 0 - word : word);
    return true;
}

/* Which of several names SPIRV-Tools writes depends on its release. */
static bool write_name(Builder *out, const GrammarTable *table, const GrammarEntry *entry) {
    if (!entry || (entry + 1 < table->items + table->count && entry[1].is_alias))
        return false;
    builder_add(out, (Str){entry->name, entry->name_length});
    return true;
}

static bool write_value(Builder *out, const GrammarTable *table, uint32_t value) {
    return write_name(out, table, grammar_by_value(table, value));
}

static bool write_mask(Builder *out, const GrammarKind *kind, uint32_t word) {
    do {
        if (!write_value(out, &kind->enumerants, word & (0 - word)))
            return false;
        word &= word - 1;
        builder_text(out, word ? "|" : "");
    } while (word);
    return true;
}

static bool write_operand(const Disassembler *d, const uint32_t *inst, uint32_t at,
                          Pattern *pattern) {
    const GrammarKind *kind = &grammar.kinds[pattern_peek(pattern)->kind];
    uint32_t word = inst[at];
    switch (kind->category) {
    case KIND_RESULT_TYPE:
    case KIND_ID:
        builder_char(d->out, '%');
        builder_number(d->out, word);
        return word;
    case KIND_INTEGER:
        if ((*inst & SpvOpCodeMask) == SpvOpSwitch)
            return write_case(d, inst[1], word);
        builder_number(d->out, word);
        return true;
    case KIND_ENUM:
        return write_value(d->out, &kind->enumerants, word);
    case KIND_MASK:
        return write_mask(d->out, kind, word);
    case KIND_EXTENDED_OPCODE:
        pattern->import = (GrammarImport){.set = set_of(d, inst[at - 1]), .takes_names = true};
        return write_value(d->out, &grammar.sets[pattern->import.set].instructions, word);
    default:
        return false;
    }
}

/* "%id = " ends at the opcode's column, which any id below the bound leaves room for. */
static void write_margin(Builder *out, uint32_t result) {
    char margin[OPCODE_COLUMN], *at = margin + OPCODE_COLUMN - strlen("= ");
    memset(margin, ' ', sizeof margin);
    if (result) {
        *at-- = '=';
        for (; result; result /= 10)
            *--at = (char)('0' + result % 10);
        at[-1] = '%';
    }
    builder_add(out, (Str){margin, sizeof margin});
}

static bool write_inst(const Disassembler *d, const uint32_t *inst, const GrammarEntry *opcode,
                       uint32_t result_at) {
    Pattern pattern;
    pattern_start(&pattern, opcode);
    write_margin(d->out, result_at ? inst[result_at] : 0);
    if (!write_name(d->out, &grammar.opcodes, opcode))
        return false;
    for (uint32_t at = 1; at < length_of(inst); at++) {
        if (at == result_at)
            continue;
        builder_char(d->out, ' ');
        if (!pattern_peek(&pattern) || !write_operand(d, inst, at, &pattern))
            return false;
        pattern_advance(&pattern, inst[at]);
    }
    builder_char(d->out, '\n');
    return pattern_is_complete(&pattern);
}

static bool define(Disassembler *d, uint32_t start, uint32_t result_at) {
    const uint32_t *inst = d->words + start;
    uint32_t id = result_at < length_of(inst) ? inst[result_at] : 0;
    bool is_new = id && id < d->words[BOUND_WORD] && !d->definitions[id];
    if (is_new)
        d->definitions[id] = start;
    return is_new;
}

uint32_t disassembler_write_functions(Builder *out, const uint32_t *words, uint32_t count) {
    if (words[BOUND_WORD] > MAX_ID_BOUND)
        return count;
    Disassembler d = {out, words, memory_zeroed(words[BOUND_WORD], sizeof *words)};
    size_t kept = out->length;
    uint32_t first = count;
    bool is_plain = true;
    for (uint32_t at = HEADER_WORDS; is_plain && at < count; at += length_of(words + at)) {
        const GrammarEntry *opcode = grammar_opcode(words[at] & SpvOpCodeMask);
        uint32_t result_at = grammar_has_result(opcode) + grammar_has_result_type(opcode);
        if (first == count && opcode && opcode->value == SpvOpFunction)
            first = at;
        is_plain = opcode && (!result_at || define(&d, at, result_at)) &&
                   (at < first || write_inst(&d, words + at, opcode, result_at));
    }
    free(d.definitions);
    if (!is_plain)
        builder_truncate(out, kept);
    return is_plain ? first : count;
}
