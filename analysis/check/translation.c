#include "analysis/check/translation.h"

#include "analysis/base/ascii.h"
#include "analysis/check/blame.h"
#include "analysis/syntax/lexer.h"

#include <stdio.h>

enum { LONGEST_MESSAGE = 3000 };

/* The assembler numbers ids from 1 as they appear in the binary, where a type precedes its result.
 * This follows it only as far as it is asked. */
typedef struct Numbering {
    const Ir *ir;
    bool is_kept; /* each id is named by its number */
    U32Array ids;
    Map seen;
    uint32_t next_inst;
} Numbering;

static IdRef id_numbered(Numbering *numbering, uint32_t number) {
    const Ir *ir = numbering->ir;
    if (numbering->is_kept) {
        char name[sizeof "%4294967295"];
        (void)snprintf(name, sizeof name, "%%%u", number);
        return ir_find_id(ir, str_of(name));
    }
    while (numbering->ids.count < number && numbering->next_inst < ir_count(ir)) {
        InstRef inst = ir_at_index(ir, numbering->next_inst++);
        bool swapped = ir_inst(ir, inst)->first_arg == 2;
        for (uint32_t i = 0; i < ir_inst(ir, inst)->operand_count; i++) {
            const Operand *operand = ir_operands(ir, inst) + (swapped && i < 2 ? 1 - i : i);
            if (operand->form != FORM_ID || map_get(&numbering->seen, operand->value))
                continue;
            map_put(&numbering->seen, operand->value, true);
            array_push(&numbering->ids, operand->value);
        }
    }
    return number && number <= numbering->ids.count ? numbering->ids.items[number - 1] : 0;
}

static bool ends_with_words(Str text, const char *words) {
    size_t length = strlen(words), start = text.length - length;
    return text.length >= length && !memcmp(text.data + start, words, length) &&
           (!start || !ascii_is_word(text.data[start - 1]));
}

/* Other bare numbers are counts, widths and offsets. */
static bool announces_id(Str before) {
    static const char *const openings[] = {
        "Id ", "id ", "ID ", "<id> ", "<ID> ", "id: ", "OpEntryPoint operand ",
    };
    for (size_t i = 0; i < COUNT_OF(openings); i++)
        if (ends_with_words(before, openings[i]))
            return true;
    return false;
}

/* Where the id that starts with the digits at `digits` is written: "'7[%7]'", "<7>", "%7" or a bare
 * "7" after words that announce one. Empty if the number is no id. */
static Span id_around(Str text, Span digits) {
    Str before = str_slice(text, 0, digits.start), after = str_slice(text, digits.end, text.length);
    char previous = before.length ? before.data[before.length - 1] : ' ';
    Span id = digits;
    const char *bracket =
        str_starts_with(after, STR("[%")) ? memchr(after.data, ']', after.length) : NULL;
    if (bracket)
        id.end = (uint32_t)(bracket - text.data) + 1;
    else if (after.length && ascii_is_word(after.data[0]))
        return (Span){0};
    char next = id.end < text.length ? text.data[id.end] : ' ';
    /* The closing quote doubles as an apostrophe in "'7[%7]'s type". */
    bool owns = str_starts_with(str_slice(text, id.end, text.length), STR("'s"));
    if ((previous == '<' && next == '>') || (bracket && previous == '\'' && next == '\''))
        return (Span){id.start - 1, id.end + !owns};
    if (previous == '\'' && next == '\'' && announces_id(str_slice(before, 0, before.length - 1)))
        return (Span){id.start - 1, id.end + 1};
    if (previous == '%')
        return (Span){id.start - 1, id.end};
    return bracket || announces_id(before) ? id : (Span){0};
}

/* One line, with each id spelled as in the text. Collects the ids in the order of mention. */
static const char *translate(Findings *findings, Str text, bool has_own_numbers,
                             U32Array *mentioned) {
    Numbering numbering = {.ir = findings->ir, .is_kept = has_own_numbers};
    Builder out = {0};
    for (uint32_t at = 0; at < text.length && out.length <= LONGEST_MESSAGE;) {
        Span digits = {at, at};
        uint64_t number = 0;
        for (; digits.end < text.length && ascii_is_digit(text.data[digits.end]); digits.end++)
            number = number > UINT32_MAX ? number : number * 10 + (text.data[digits.end] - '0');
        Span written =
            digits.end > at && number <= UINT32_MAX ? id_around(text, digits) : (Span){0};
        IdRef id = written.end ? id_numbered(&numbering, (uint32_t)number) : 0;
        /* The validator spells a member's number as if it were an id. */
        if (written.end && ends_with_words(str_slice(text, 0, written.start), "Member <id> ")) {
            out.length -= at - written.start + strlen("<id> ");
            builder_add(&out, str_slice(text, at, digits.end));
            at = written.end;
        } else if (id) {
            out.length -= at - written.start;
            builder_add(&out, ir_id_name(findings->ir, id));
            array_push(mentioned, id);
            at = written.end;
        } else if (digits.end > at) {
            builder_add(&out, str_slice(text, at, digits.end));
            at = digits.end;
        } else {
            char byte = text.data[at] == '\n' ? ' ' : text.data[at];
            if (byte != ' ' || (out.length && out.data[out.length - 1] != ' '))
                builder_char(&out, byte);
            at++;
        }
    }
    while (out.length && strchr(" .:", out.data[out.length - 1]))
        out.length--;
    const char *message = findings_escape(findings, builder_view(&out), LONGEST_MESSAGE);
    builder_free(&out);
    array_free(&numbering.ids);
    map_free(&numbering.seen);
    return message;
}

/* The message ends with instructions, in names that the disassembler made up. The last is the one
 * that it is about. Gives where the first and the last of them start. */
static Span quotations(Str message) {
    Span found = {(uint32_t)message.length, (uint32_t)message.length};
    for (uint32_t at = 0; at < message.length; at++) {
        Str rest = str_slice(message, at, message.length);
        if (str_starts_with(rest, STR("\n %")) || str_starts_with(rest, STR("\n  %")) ||
            str_starts_with(rest, STR("\n  Op")))
            found = (Span){at < found.start ? at : found.start, at};
    }
    return found;
}

static const GrammarEntry *quoted_opcode(Str quotation) {
    Word word = {0};
    for (int i = 0; i < 3; i++) {
        word = lexer_next(quotation, word.span.end);
        const GrammarEntry *opcode =
            grammar_by_name(&grammar.opcodes, str_slice(quotation, word.span.start, word.span.end));
        if (opcode)
            return opcode;
    }
    return NULL;
}

/* Raw words can make any number of instructions. Then the nearest with the quoted opcode is it. */
static InstRef inst_at(const Ir *ir, uint32_t position, const GrammarEntry *opcode) {
    uint32_t index = position <= ir_count(ir) ? position - 1 : ir_count(ir) - 1;
    for (uint32_t away = 0; opcode && away < ir_count(ir); away++) {
        InstRef sides[] = {ir_at_index(ir, index - away), ir_at_index(ir, index + away)};
        for (size_t i = 0; i < COUNT_OF(sides); i++) {
            const Inst *inst = ir_inst(ir, sides[i]);
            if (sides[i] && (inst->opcode == opcode->value || inst->opcode == OPCODE_UNKNOWN))
                return sides[i];
        }
    }
    return ir_at_index(ir, index);
}

/* For a message about the whole module. */
static InstRef memory_model_of(const Ir *ir) {
    InstList preamble = ir_preamble(ir);
    ARRAY_EACH (inst, preamble)
        if (ir_inst(ir, *inst)->opcode == SpvOpMemoryModel)
            return *inst;
    return ir_at_index(ir, 0);
}

static InstRef inst_about(const Ir *ir, IdRef id) {
    const Id *record = ir_id(ir, id);
    if (record->definition)
        return record->definition;
    return ir->operands.items[record->uses ? record->uses : record->annotations].inst;
}

/* The operand of the instruction that the message names first, or else all of it. */
static Anchor narrow(const Findings *findings, InstRef inst, const U32Array *mentioned) {
    const Ir *ir = findings->ir;
    for (uint32_t i = 0; mentioned->count && i < ir_inst(ir, inst)->operand_count; i++) {
        const Operand *operand = ir_operands(ir, inst) + i;
        if (operand->form == FORM_ID && operand->value == mentioned->items[0])
            return findings_at(findings, operand);
    }
    return findings_at_inst(findings, inst);
}

/* What "... requires SPIR-V version 1.4 or later" asks for; 0 for any other message. */
static uint32_t version_asked(const char *message) {
    static const char words[] = "requires SPIR-V version 1.";
    const char *found = strstr(message, words);
    uint32_t version = found ? TARGET_VERSION((unsigned char)(found[sizeof words - 1] - '0')) : 0;
    return target_universal(version) ? version : 0;
}

static void report_validation(Findings *findings, const Verdict *verdict, Target target,
                              bool has_own_numbers) {
    const Ir *ir = findings->ir;
    Str message = verdict->message;
    Span quoted = quotations(message);
    U32Array mentioned = {0};
    const char *text =
        translate(findings, str_slice(message, 0, quoted.start), has_own_numbers, &mentioned);
    InstRef inst = mentioned.count ? inst_about(ir, mentioned.items[0]) : memory_model_of(ir);
    if (verdict->position)
        inst = inst_at(ir, verdict->position,
                       quoted_opcode(str_slice(message, quoted.end, message.length)));
    Blame blame = blame_find(findings, text, &mentioned);
    Anchor place = blame.place.inst ? blame.place : narrow(findings, inst, &mentioned);
    Diagnostic *diagnostic;
    if (verdict->kind == VERDICT_VALID)
        diagnostic = findings_add(findings, CHECK_VALIDATOR_WARNING, place, "%s", blame.message);
    else if (verdict->kind == VERDICT_NOT_FOR_VULKAN)
        diagnostic = findings_add(findings, CHECK_VULKAN_RULE, place,
                                  "no Vulkan device would take this: %s", blame.message);
    else
        diagnostic = findings_add(findings, CHECK_VALIDATOR, place, "%s (the target is %s)",
                                  blame.message, findings_target(findings, target));
    diagnostic->version = version_asked(text);
    array_sort_unique(&mentioned);
    ARRAY_EACH (id, mentioned)
        findings_relate_definition(findings, diagnostic, *id);
    array_free(&mentioned);
}

static void report_assembly(Findings *findings, const Verdict *verdict, Target target) {
    const Ir *ir = findings->ir;
    InstRef inst = ir_at_offset(ir, verdict->position);
    const Operand *operand = ir_operand_at(ir, verdict->position);
    Str message = verdict->message;
    while (message.length && strchr(" .\n", message.data[message.length - 1]))
        message.length--;
    findings_add(findings, CHECK_ASSEMBLER,
                 operand ? findings_at(findings, operand)
                         : findings_at_inst(findings, inst ? inst : ir_at_index(ir, 0)),
                 "%s (the target is %s)", findings_escape(findings, message, LONGEST_MESSAGE),
                 findings_target(findings, target));
}

void translation_report(Findings *findings, const Verdict *verdict, Target target,
                        bool has_own_numbers) {
    if (verdict->kind == VERDICT_UNFINISHED)
        findings_add(findings, CHECK_VALIDATOR_UNFINISHED,
                     findings_at_inst(findings, ir_at_index(findings->ir, 0)),
                     "validation did not finish, so the module may be invalid: the validator %.*s",
                     STR_ARG(verdict->message));
    else if (verdict->kind == VERDICT_UNASSEMBLED)
        report_assembly(findings, verdict, target);
    else if (verdict->message.length)
        report_validation(findings, verdict, target, has_own_numbers);
}
