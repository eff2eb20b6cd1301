#include "analysis/syntax/operand.h"

#include "analysis/syntax/lexer.h"

static ParsedOperand mistake(SyntaxError error) {
    return (ParsedOperand){.error = (uint8_t)error};
}

ParsedOperand operand_number(Str word, NumberFormat format) {
    if (format.encoding == NUMBER_NONE)
        return mistake(SYNTAX_UNTYPED_NUMBER);
    ParsedOperand operand = {.form = FORM_NUMBER};
    NumberStatus status = number_parse(word, format, &operand.value);
    if (status == NUMBER_OK)
        return operand;
    return mistake(status == NUMBER_MALFORMED ? SYNTAX_MALFORMED_NUMBER
                                              : SYNTAX_NUMBER_OUT_OF_RANGE);
}

ParsedOperand operand_id(Str word, uint32_t id_length) {
    if (id_length > 1 && id_length == word.length)
        return (ParsedOperand){.form = FORM_ID};
    return mistake(word.data[0] == '%' ? SYNTAX_MALFORMED_ID : SYNTAX_EXPECTED_ID);
}

ParsedOperand operand_string(Str word) {
    if (word.length < 2 || word.data[0] != '"' || word.data[word.length - 1] != '"')
        return mistake(SYNTAX_EXPECTED_STRING);
    return (ParsedOperand){.value = (uint64_t)word.length << 32 | str_hash(word),
                           .form = FORM_STRING};
}

ParsedOperand operand_import(Str word) {
    ParsedOperand operand = operand_string(word);
    if (operand.error)
        return operand;
    Arena scratch = {0};
    GrammarImport import = grammar_import(lexer_unquote(&scratch, word));
    arena_free(&scratch);
    _Static_assert(sizeof import <= sizeof operand.value, "an import fits an operand");
    operand.value = 0;
    memcpy(&operand.value, &import, sizeof import);
    operand.error = import.known ? SYNTAX_OK : SYNTAX_UNKNOWN_IMPORT;
    return operand;
}

ParsedOperand operand_enumerant(Str word, const GrammarKind *kind) {
    ParsedOperand operand = {.form = FORM_NAME};
    for (size_t start = 0, end = 0; start <= word.length; start = ++end) {
        while (end < word.length && (word.data[end] != '|' || kind->category != KIND_MASK))
            end++;
        const GrammarEntry *entry = grammar_by_name(&kind->enumerants, str_slice(word, start, end));
        if (!entry)
            return mistake(SYNTAX_UNKNOWN_ENUMERANT);
        operand.value |= entry->value;
    }
    return operand;
}

/* Decimal digits alone, unlike other integers: a leading 0 does not make them octal. */
static ParsedOperand decimal(Str word) {
    ParsedOperand operand = {.form = FORM_NUMBER};
    for (size_t i = 0; i < word.length; i++) {
        unsigned digit = (unsigned char)word.data[i] - (unsigned)'0';
        operand.value = operand.value * 10 + digit;
        if (digit > 9 || operand.value > UINT32_MAX)
            return mistake(SYNTAX_UNKNOWN_INSTRUCTION);
    }
    return operand;
}

ParsedOperand operand_extended_opcode(Str word, GrammarImport import) {
    const GrammarEntry *entry = grammar_by_name(&grammar.sets[import.set].instructions, word);
    if (entry && import.takes_names)
        return (ParsedOperand){.value = entry->value, .form = FORM_NAME};
    return import.non_semantic ? decimal(word) : mistake(SYNTAX_UNKNOWN_INSTRUCTION);
}

/* Which opcodes may stand here is not in the grammar, and is left to SPIRV-Tools. */
ParsedOperand operand_spec_opcode(Str word) {
    char name[128] = "Op";
    if (word.length > sizeof name - 2)
        return mistake(SYNTAX_UNKNOWN_INSTRUCTION);
    memcpy(name + 2, word.data, word.length);
    const GrammarEntry *entry = grammar_by_name(&grammar.opcodes, (Str){name, word.length + 2});
    if (!grammar_has_result_type(entry))
        return mistake(SYNTAX_UNKNOWN_INSTRUCTION);
    return (ParsedOperand){.value = entry->value, .form = FORM_NAME};
}

ParsedOperand operand_any(Str word) {
    switch (word.data[0]) {
    case '%':
        return operand_id(word, lexer_id_length(word));
    case '"':
        return operand_string(word);
    case '!':
        return operand_number(str_slice(word, 1, word.length), NUMBER_WORD);
    default:
        if (memchr(word.data, '.', word.length))
            return operand_number(word, (NumberFormat){NUMBER_FLOAT, 32});
        return operand_number(
            word, (NumberFormat){word.data[0] == '-' ? NUMBER_SIGNED : NUMBER_UNSIGNED, 32});
    }
}
