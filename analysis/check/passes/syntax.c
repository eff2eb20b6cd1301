#include "analysis/check/passes/syntax.h"

#include "analysis/base/ascii.h"
#include "analysis/base/scan.h"
#include "analysis/check/passes/ids.h"
#include "analysis/ir/comments.h"

static const GrammarSlot *slot_at(const Ir *ir, InstRef inst, uint32_t operand_index) {
    Pattern pattern;
    ir_pattern(ir, inst, operand_index, &pattern);
    return pattern_peek(&pattern);
}

/* "Operand 2 (an id)", "a StorageClass". */
static const char *describe_slot(Findings *findings, const GrammarSlot *slot) {
    static const char *const by_category[KIND_PAIR + 1] = {
        [KIND_RESULT_TYPE] = "its result type",
        [KIND_ID] = "an id",
        [KIND_INTEGER] = "a number",
        [KIND_FLOAT] = "a number",
        [KIND_TYPED_NUMBER] = "a number",
        [KIND_STRING] = "a string in quotes",
        [KIND_EXTENDED_OPCODE] = "an instruction of the set",
        [KIND_SPEC_OPCODE] = "an opcode without its 'Op'",
    };
    if (!slot)
        return "something else";
    const GrammarKind *kind = &grammar.kinds[slot->kind];
    const char *what = by_category[kind->category];
    if (!what)
        return findings_format(findings, "its %s", kind->name);
    if (!*slot->name)
        return what;
    return findings_format(findings, "%s (%s)", slot->name, what);
}

/* Pasted text brings characters that look like a space or a quote. */
static const char *look_alike_hint(Str word) {
    static const char *const hints[][2] = {
        {"\xC2\xA0", "; it holds a no-break space"},
        {"\xE2\x80\x8B", "; it holds a zero-width space"},
        {TEXT_BYTE_ORDER_MARK, "; it holds a byte-order mark"},
        {"\xE2\x80\x9C", "; it holds a typographic quote"},
        {"\xE2\x88\x92", "; it holds a typographic minus"},
        {"\xA0", "; it holds a byte that is not ASCII"},
        {"//", "; a comment starts with ';'"},
        {"/*", "; a comment starts with ';'"},
        {",", "; only white space separates operands"},
    };
    for (size_t i = 0; i < COUNT_OF(hints); i++)
        if (scan_search(word, str_of(hints[i][0])) < word.length)
            return hints[i][1];
    return "";
}

/* The message is `before`, the word in quotes, `after`, and any hint about a look-alike. */
static void report_word(Findings *findings, CheckCode code, Anchor place, const char *before,
                        const char *after) {
    findings_add(findings, code, place, "%s'%s'%s%s", before, findings_quote(findings, place.span),
                 after, look_alike_hint(text_view(findings->ir->text, place.span)));
}

static const char *grammar_version(Findings *findings) {
    return findings_format(findings, " in the grammar of SPIR-V %u.%u, revision %u", grammar.major,
                           grammar.minor, grammar.revision);
}

/* The type that says how a literal is read, or null for a plain 32-bit word. */
static const Type *literal_type(const Ir *ir, const Operand *operand) {
    const Inst *inst = ir_inst(ir, operand->inst);
    if (inst->opcode == SpvOpSwitch)
        return type_of(ir, ir_arg_id(ir, operand->inst, 0));
    bool is_typed = grammar.kinds[operand->kind].category == KIND_TYPED_NUMBER;
    return is_typed ? type_declared(ir, inst->type) : NULL;
}

static void report_out_of_range(Findings *findings, const Operand *operand) {
    const Type *type = literal_type(findings->ir, operand);
    NumberFormat format = type ? type->format : NUMBER_WORD;
    Builder rest = {0};
    builder_format(&rest, " does not fit %s",
                   type ? findings_type(findings, type) : "this operand");
    bool is_float = grammar.kinds[operand->kind].category == KIND_FLOAT;
    if (!is_float && (format.encoding == NUMBER_UNSIGNED || format.encoding == NUMBER_SIGNED)) {
        uint64_t highest = number_mask(format.width) >> (format.encoding == NUMBER_SIGNED);
        builder_text(&rest, ", which holds ");
        number_write(&rest, format, (highest + 1) & number_mask(format.width));
        builder_text(&rest, " to ");
        number_write(&rest, format, highest);
    }
    report_word(findings, CHECK_LITERAL_RANGE, findings_at(findings, operand), "", rest.data);
    builder_free(&rest);
}

static const char *why_malformed(const Ir *ir, const Operand *operand) {
    const Type *type = literal_type(ir, operand);
    Str word = text_view(ir->text, ir_operand_span(ir, operand));
    size_t sign = word.data[0] == '-' || word.data[0] == '+';
    Str digits = str_slice(word, sign, word.length);
    bool is_hex = str_starts_with(digits, STR("0x")) || str_starts_with(digits, STR("0X"));
    if (type_is(type, TYPE_FLOAT) || grammar.kinds[operand->kind].category == KIND_FLOAT)
        return is_hex ? " is not a float; a hexadecimal one has an exponent, as in 0x1.8p+1"
                      : " is not a float, such as 1.5 or 2e-3";
    if (word.data[0] == '-' && (!type || type->format.encoding == NUMBER_UNSIGNED))
        return " is not an unsigned integer";
    if (!is_hex && digits.length > 1 && digits.data[0] == '0' && ascii_is_digit(digits.data[1]))
        return " is not an integer; a leading 0 makes it octal";
    return " is not an integer";
}

/* The parser could not read an operand for want of an earlier id. The mistake is in that id. */
static void report_unreadable(Findings *findings, const Operand *operand) {
    const Ir *ir = findings->ir;
    const Inst *inst = ir_inst(ir, operand->inst);
    bool wants_import = operand->error == SYNTAX_EXPECTED_IMPORT;
    const Operand *cause = ir_arg(ir, operand->inst, 0);
    if (!wants_import && inst->opcode != SpvOpSwitch)
        cause--;
    if (cause->form != FORM_ID || !ids_check_use(findings, cause))
        return;
    if (inst->opcode == SpvOpSwitch && !findings_type_of(findings, cause->value))
        return;
    const char *needed = inst->opcode == SpvOpSwitch ? "an integer" : "an integer or float type";
    uint32_t declares = ir_inst(ir, ir_definition(ir, cause->value))->opcode;
    if (!wants_import && (declares == SpvOpTypeInt || declares == SpvOpTypeFloat)) {
        needed = "of a width that a literal can have";
        findings_doubt(findings, cause->value);
    }
    Diagnostic *diagnostic = findings_add(
        findings, wants_import ? CHECK_WRONG_KIND : CHECK_TYPE_MISMATCH,
        findings_at(findings, cause), "%s is not %s", findings_id(findings, cause->value),
        wants_import ? "an imported instruction set" : needed);
    findings_relate_definition(findings, diagnostic, cause->value);
}

static void report_unknown_instruction(Findings *findings, const Operand *operand) {
    const Ir *ir = findings->ir;
    const char *rest = " is no opcode that OpSpecConstantOp takes";
    if (grammar_is_extended(ir_inst(ir, operand->inst)->opcode)) {
        IdRef set = ir_arg_id(ir, operand->inst, 0);
        const Operand *name = ir_arg(ir, ir_definition(ir, set), 0);
        rest = findings_format(
            findings, " is no instruction of %s%s",
            name->form == FORM_STRING ? findings_quote(findings, findings_at(findings, name).span)
                                      : findings_id(findings, set),
            ir_import(ir, set).takes_names ? "" : ", which takes them by number");
    }
    report_word(findings, CHECK_UNKNOWN_NAME, findings_at(findings, operand), "", rest);
}

static void report_expected(Findings *findings, CheckCode code, const Operand *operand) {
    const Ir *ir = findings->ir;
    uint32_t index = (uint32_t)(operand - ir_operands(ir, operand->inst));
    const char *before = findings_format(
        findings, "%s needs %s here, not ", findings_opcode(findings, operand->inst),
        describe_slot(findings, slot_at(ir, operand->inst, index)));
    report_word(findings, code, findings_at(findings, operand), before, "");
}

static void report_operand(Findings *findings, const Operand *operand) {
    Anchor place = findings_at(findings, operand);
    const GrammarKind *kind = &grammar.kinds[operand->kind];
    /* An id or a string is no misspelt name or number, but an operand out of place. */
    char first = text_byte(findings->ir->text, place.span.start);
    bool is_misplaced = first == '%' || first == '"';
    switch (operand->error) {
    case SYNTAX_SURPLUS_OPERAND:
        report_word(findings, CHECK_SURPLUS_OPERAND, place,
                    findings_format(findings, "%s takes no more operands, but is followed by ",
                                    findings_opcode(findings, operand->inst)),
                    "");
        break;
    case SYNTAX_MALFORMED_ID:
        report_word(findings, CHECK_SYNTAX, place, "",
                    " is not an id: after '%' come only letters, digits and '_'");
        break;
    case SYNTAX_OPEN_STRING:
        findings_add(findings, CHECK_SYNTAX, place, "this string has no closing quote");
        break;
    case SYNTAX_MALFORMED_NUMBER:
        if (is_misplaced || (first >= 'A' && first <= 'Z' && !literal_type(findings->ir, operand)))
            report_expected(findings, CHECK_BAD_LITERAL, operand);
        else
            report_word(findings, CHECK_BAD_LITERAL, place, "",
                        why_malformed(findings->ir, operand));
        break;
    case SYNTAX_NUMBER_OUT_OF_RANGE:
        report_out_of_range(findings, operand);
        break;
    case SYNTAX_UNTYPED_NUMBER:
    case SYNTAX_EXPECTED_IMPORT:
        report_unreadable(findings, operand);
        break;
    case SYNTAX_UNKNOWN_ENUMERANT:
        if (is_misplaced)
            report_expected(findings, CHECK_UNKNOWN_NAME, operand);
        else
            report_word(
                findings, CHECK_UNKNOWN_NAME, place, "",
                findings_format(findings, " is no %s%s", kind->name, grammar_version(findings)));
        break;
    case SYNTAX_UNKNOWN_INSTRUCTION:
        report_unknown_instruction(findings, operand);
        break;
    case SYNTAX_UNKNOWN_IMPORT:
        findings_add(findings, CHECK_UNKNOWN_NAME, place,
                     "%s is no instruction set that the assembler knows",
                     findings_quote(findings, place.span));
        break;
    default:
        report_expected(findings, CHECK_SYNTAX, operand);
    }
}

static bool is_stray(const Inst *inst) {
    return inst->error == SYNTAX_EXPECTED_OPCODE && !inst->result;
}

static void report_no_opcode(Findings *findings, InstRef inst) {
    const Ir *ir = findings->ir;
    Anchor word = findings_at_opcode(findings, inst);
    bool has_word = word.span.start < word.span.end;
    const Operand *first = ir_operands(ir, inst);
    if (!is_stray(ir_inst(ir, inst))) {
        if (has_word)
            report_word(findings, CHECK_UNKNOWN_OPCODE, word, "expected an opcode after '=', not ",
                        "");
        else
            findings_add(findings, CHECK_SYNTAX, findings_at_inst(findings, inst),
                         "expected an opcode after '='");
        return;
    }
    if (has_word)
        report_word(findings, CHECK_SYNTAX, word, "expected an instruction, not ", "");
    else
        report_word(findings, CHECK_SYNTAX, findings_at(findings, first),
                    "expected '=' and an opcode after ", "");
}

bool syntax_steals_result(const Ir *ir, InstRef inst) {
    IdRef result = ir_inst(ir, inst)->result;
    return result && ir_is_duplicate(ir, result) &&
           comments_gap_is_inline(ir, ir_previous(ir, inst)) &&
           text_line_of(ir->text, ir_span(ir, inst).start) !=
               text_line_of(ir->text, ir_opcode_span(ir, inst).start);
}

/* In "%x := OpLoad" the parser gives "%x :=" to the instruction above, if that has room. This is
 * the ":=" before such an instruction, or null. */
static const Operand *mistyped_equals(const Ir *ir, InstRef inst) {
    InstRef before = ir_previous(ir, inst);
    uint32_t count = ir_arg_count(ir, before);
    if (ir_inst(ir, inst)->error != SYNTAX_MISSING_RESULT || count < 2)
        return NULL;
    const Operand *name = ir_arg(ir, before, count - 2), *word = name + 1;
    uint32_t line_start = text_line_at(ir->text, ir_span(ir, inst).start).start;
    bool fits = name->form == FORM_ID && word->error && ir_span(ir, before).start < line_start &&
                ir_operand_span(ir, name).start >= line_start;
    return fits ? word : NULL;
}

bool syntax_may_be_result(const Ir *ir, const Operand *mention) {
    const Inst *inst = ir_inst(ir, mention->inst);
    InstRef next = ir_next(ir, mention->inst);
    bool is_last = mention + 1 == ir_operands(ir, mention->inst) + inst->operand_count;
    return inst->flags & INST_RAW || is_stray(inst) || mention + 1 == mistyped_equals(ir, next) ||
           (is_last && ir_inst(ir, next)->error == SYNTAX_MISSING_RESULT &&
            comments_gap_is_inline(ir, mention->inst));
}

static void report_missing_result(Findings *findings, InstRef inst) {
    const Ir *ir = findings->ir;
    const Operand *equals = mistyped_equals(ir, inst);
    if (equals) {
        report_word(findings, CHECK_SYNTAX, findings_at(findings, equals), "expected '=', not ",
                    "");
        return;
    }
    InstRef before = ir_previous(ir, inst);
    /* What is left of "%x =" has its own error. */
    if (ir_inst(ir, before)->opcode != OPCODE_UNKNOWN || !ir_inst(ir, before)->error ||
        !comments_gap_is_inline(ir, before))
        findings_add(findings, CHECK_MISSING_RESULT, findings_at_opcode(findings, inst),
                     "%s has a result, so '%%name =' must come before it",
                     findings_opcode(findings, inst));
    findings_note_nameless(findings, inst, ir_inst(ir, inst)->opcode);
}

static void report_unexpected_result(Findings *findings, InstRef inst) {
    const Ir *ir = findings->ir;
    Anchor result = findings_at(findings, ir_operands(ir, inst));
    /* A line that is still being typed runs on into the next. */
    if (text_line_of(ir->text, result.span.start) !=
        text_line_of(ir->text, ir_opcode_span(ir, inst).start))
        findings_add(findings, CHECK_UNEXPECTED_RESULT, result,
                     "expected an opcode after '='; the %s below has no result",
                     findings_opcode(findings, inst));
    else
        findings_add(findings, CHECK_UNEXPECTED_RESULT, result, "%s has no result",
                     findings_opcode(findings, inst));
}

/* The mistakes that come before any operand's. False if there is none. */
static bool report_head(Findings *findings, InstRef inst) {
    switch (ir_inst(findings->ir, inst)->error) {
    case SYNTAX_EXPECTED_OPCODE:
        report_no_opcode(findings, inst);
        return true;
    case SYNTAX_UNKNOWN_OPCODE:
        report_word(findings, CHECK_UNKNOWN_OPCODE, findings_at_opcode(findings, inst), "",
                    findings_format(findings, " is no opcode%s", grammar_version(findings)));
        return true;
    case SYNTAX_EQUALS_NEEDS_SPACES:
        findings_add(findings, CHECK_SYNTAX, findings_at_inst(findings, inst),
                     "'=' needs white space on both sides");
        return true;
    case SYNTAX_MISSING_RESULT:
        report_missing_result(findings, inst);
        return true;
    case SYNTAX_UNEXPECTED_RESULT:
        report_unexpected_result(findings, inst);
        return true;
    default:
        return false;
    }
}

/* With a value where the type belongs, it is the type that was left out, not what comes last. */
static bool report_missing_type(Findings *findings, InstRef inst) {
    const Ir *ir = findings->ir;
    const GrammarEntry *entry = grammar_opcode(ir_inst(ir, inst)->opcode);
    const Operand *type = ir_operands(ir, inst) + 1;
    if (!entry || !grammar_has_result_type(entry) || ir_inst(ir, inst)->operand_count < 2 ||
        type->form != FORM_ID)
        return false;
    const Inst *definition = ir_inst(ir, findings_trusted(findings, type->value));
    if (!definition->type && definition->opcode != SpvOpExtInstImport)
        return false;
    findings_add(findings, CHECK_MISSING_OPERAND, findings_at_opcode(findings, inst),
                 "%s is missing its result type, before %s", findings_opcode(findings, inst),
                 findings_id(findings, type->value));
    return true;
}

static void report_first_mistake(Findings *findings, InstRef inst, bool is_cut_short) {
    const Ir *ir = findings->ir;
    const Inst *record = ir_inst(ir, inst);
    /* A constant's literal is unreadable for want of a type, and that has its own message. */
    bool is_constant = record->opcode == SpvOpConstant || record->opcode == SpvOpSpecConstant;
    if (report_head(findings, inst) || (!is_constant && report_missing_type(findings, inst)))
        return;
    for (uint32_t i = 0; i < record->operand_count; i++) {
        const Operand *operand = ir_operands(ir, inst) + i;
        if (!operand->error)
            continue;
        if (operand != mistyped_equals(ir, ir_next(ir, inst)))
            report_operand(findings, operand);
        if (!i && ir_has_result_word(ir, inst))
            findings_note_nameless(findings, inst, record->opcode);
        return;
    }
    if (record->error == SYNTAX_TOO_LONG)
        findings_add(findings, CHECK_SURPLUS_OPERAND, findings_at_opcode(findings, inst),
                     "%s is longer than the 65,535 words that an instruction can have",
                     findings_opcode(findings, inst));
    else if (!is_cut_short)
        findings_add(findings, CHECK_MISSING_OPERAND, findings_at_opcode(findings, inst),
                     "%s is missing %s", findings_opcode(findings, inst),
                     describe_slot(findings, slot_at(ir, inst, record->operand_count)));
}

bool syntax_check(Findings *findings, InstRef inst) {
    const Ir *ir = findings->ir;
    InstRef next = ir_next(ir, inst);
    /* A slip that looks like the start of an instruction takes the rest of this one's operands. */
    bool is_cut_short = (ir_inst(ir, next)->error && comments_gap_is_inline(ir, inst)) ||
                        syntax_steals_result(ir, next);
    if (ir_inst(ir, inst)->flags & INST_HAS_ERROR)
        report_first_mistake(findings, inst, is_cut_short);
    else if (syntax_steals_result(ir, inst))
        report_missing_result(findings, inst);
    else
        return !is_cut_short;
    return false;
}
