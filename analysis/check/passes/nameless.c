#include "analysis/check/passes/nameless.h"

#include "analysis/check/passes/id_kind.h"
#include "analysis/check/passes/ids.h"
#include "analysis/syntax/lexer.h"

static bool could_be_its_name(const Ir *ir, const Operand *use, InstRef inst, uint32_t opcode) {
    IdKind needed = id_kind_needed(ir, use);
    bool in_same_function = ir_inst(ir, use->inst)->function == ir_inst(ir, inst)->function;
    switch (opcode) {
    case SpvOpFunction:
        return needed == ID_FUNCTION || !ir_id(ir, use->value)->use_count;
    case SpvOpLabel:
        return needed == ID_LABEL && in_same_function;
    default:
        return ids_could_fill(ir, use, inst);
    }
}

/* 0 unless the id is a number. */
static uint64_t number_of(const Ir *ir, IdRef id) {
    uint64_t number = 0;
    return id && lexer_id_number(ir_id_name(ir, id), &number) ? number : 0;
}

enum { NEIGHBOURHOOD = 4 };

/* A definition that has a name takes more evidence, lest a misspelt use elsewhere be hidden: both
 * are of a kind that is rarer than values, a slip is not typed twice, or compilers' numbering fits.
 */
static bool was_its_name(const Ir *ir, const Operand *use, InstRef inst) {
    if (!could_be_its_name(ir, use, inst, ir_inst(ir, inst)->opcode))
        return false;
    IdKind needed = id_kind_needed(ir, use);
    if ((needed != ID_VALUE && needed == id_kind_of(ir_inst(ir, inst))) ||
        ir_id(ir, use->value)->use_count + (ir_id(ir, use->value)->annotations != 0) > 1)
        return true;
    uint64_t number = number_of(ir, use->value);
    /* An index before the first wraps round, and reads as none. */
    for (uint32_t i = 0; number && i <= 2 * NEIGHBOURHOOD; i++) {
        InstRef near = ir_at_index(ir, ir_index(ir, inst) + i - NEIGHBOURHOOD);
        uint64_t other = number_of(ir, ir_inst(ir, near)->result);
        if (other && other + NEIGHBOURHOOD >= number && number + NEIGHBOURHOOD >= other)
            return true;
    }
    return false;
}

static bool is_left_undefined_by(const Findings *findings, const Operand *use,
                                 const Nameless *nameless) {
    const Ir *ir = findings->ir;
    if (findings->items.items[nameless->diagnostic].code != CHECK_DUPLICATE_ID)
        return could_be_its_name(ir, use, nameless->inst, nameless->opcode);
    return was_its_name(ir, use, nameless->inst) ||
           was_its_name(ir, use, ir_definition(ir, ir_inst(ir, nameless->inst)->result));
}

void nameless_match(Findings *findings) {
    Map matched = {0};
    ARRAY_EACH (nameless, findings->nameless) {
        const Diagnostic *only = NULL;
        uint32_t count = 0;
        ARRAY_EACH (diagnostic, findings->items) {
            if (diagnostic->code != CHECK_UNDEFINED_ID ||
                map_get(&matched, diagnostic->operand->value) ||
                !is_left_undefined_by(findings, diagnostic->operand, nameless))
                continue;
            only = diagnostic;
            count++;
        }
        if (count != 1)
            continue;
        map_put(&matched, only->operand->value, true);
        const char *message =
            findings_format(findings, "%s is not defined, and may be %s",
                            findings_id(findings, only->operand->value),
                            findings->items.items[nameless->diagnostic].code == CHECK_DUPLICATE_ID
                                ? "the name that one of the two should have"
                                : "what is missing");
        findings_relate(findings, &findings->items.items[nameless->diagnostic], only->span,
                        message);
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < findings->items.count; i++) {
        const Diagnostic *diagnostic = &findings->items.items[i];
        if (diagnostic->code != CHECK_UNDEFINED_ID ||
            !map_get(&matched, diagnostic->operand->value))
            findings->items.items[kept++] = *diagnostic;
    }
    findings->items.count = kept;
    map_free(&matched);
}
