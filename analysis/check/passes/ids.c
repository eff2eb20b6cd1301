#include "analysis/check/passes/ids.h"

#include "analysis/check/passes/id_kind.h"
#include "analysis/check/passes/syntax.h"

/* Whether the specification lets this use come before the definition. Extensions and debug sets
 * have rules of their own, so any use of theirs may. */
static bool may_precede(const Ir *ir, const Operand *use, const Inst *definition) {
    const Inst *user = ir_inst(ir, use->inst);
    int32_t index = ir_arg_index(ir, use);
    if (index < 0)
        return false;
    if (definition->opcode == SpvOpLabel || definition->opcode == SpvOpFunction)
        return true;
    if (user->opcode == SpvOpExtInst)
        return index && user->set != grammar.glsl;
    Section section = opcode_info(user->opcode)->section;
    return (section < SECTION_GLOBALS && section != SECTION_SOURCES) ||
           user->opcode == SpvOpTypeForwardPointer || user->opcode == SpvOpPhi ||
           user->opcode >= FIRST_EXTENSION_OPCODE ||
           (grammar_is_type(user->opcode) &&
            type_is(type_declared(ir, definition->result), TYPE_POINTER));
}

static bool is_foreign(const Inst *user, const Inst *definition) {
    return user->block && definition->function && definition->function != user->function &&
           definition->opcode != SpvOpFunction;
}

static bool comes_too_early(const Ir *ir, const Operand *use, InstRef definition) {
    return !ir_is_before(ir, definition, use->inst) &&
           !may_precede(ir, use, ir_inst(ir, definition));
}

bool ids_could_fill(const Ir *ir, const Operand *use, InstRef definition) {
    return id_kind_fits(id_kind_needed(ir, use), ir_inst(ir, definition)) &&
           !is_foreign(ir_inst(ir, use->inst), ir_inst(ir, definition)) &&
           !comes_too_early(ir, use, definition);
}

void ids_check_result(Findings *findings, InstRef inst) {
    const Ir *ir = findings->ir;
    IdRef id = ir_inst(ir, inst)->result;
    InstRef first = ir_definition(ir, id);
    if (!id || first == inst || ir_inst(ir, first)->flags & INST_HAS_ERROR ||
        syntax_steals_result(ir, first))
        return;
    Diagnostic *diagnostic =
        findings_add(findings, CHECK_DUPLICATE_ID, findings_at(findings, ir_operands(ir, inst)),
                     "%s is already defined", findings_id(findings, id));
    findings_relate_definition(findings, diagnostic, id);
    findings_note_nameless(findings, inst, ir_inst(ir, inst)->opcode);
}

enum { USES_SHOWN = 6 };

/* The first few uses in the text. */
typedef struct FirstUses {
    const Operand *items[USES_SHOWN + 1];
    uint32_t count;
} FirstUses;

static bool is_before(const Ir *ir, const Operand *a, const Operand *b) {
    return a->inst == b->inst ? a < b : ir_is_before(ir, a->inst, b->inst);
}

static void keep_if_early(FirstUses *uses, const Ir *ir, const Operand *use) {
    uint32_t at = uses->count;
    for (; at && is_before(ir, use, uses->items[at - 1]); at--)
        uses->items[at] = uses->items[at - 1];
    uses->items[at] = use;
    uses->count += uses->count < USES_SHOWN;
}

/* One error stands for every use. Names and decorations yield to a use in code. */
static void report_undefined(Findings *findings, const Operand *mention) {
    const Ir *ir = findings->ir;
    IdRef id = mention->value;
    findings_doubt(findings, id);
    /* Raw words may define it by its number. */
    if (ir_first_hiding_ids(ir))
        return;
    FirstUses uses = {.items = {mention}};
    IR_EACH_USE (use, ir, id) {
        if (syntax_may_be_result(ir, use))
            return;
        keep_if_early(&uses, ir, use);
    }
    findings->lacks_function |= id_kind_needed(ir, uses.items[0]) == ID_FUNCTION;
    uint32_t count = ir_id(ir, id)->use_count;
    const char *times = count > 1 ? findings_format(findings, " (used %u times)", count) : "";
    Diagnostic *diagnostic =
        findings_add(findings, CHECK_UNDEFINED_ID, findings_at(findings, uses.items[0]),
                     "%s is not defined%s", findings_id(findings, id), times);
    for (uint32_t i = 1; i < uses.count; i++)
        findings_relate(findings, diagnostic, ir_operand_span(ir, uses.items[i]), "also used here");
}

static Diagnostic *check_defined_use(Findings *findings, const Operand *use, InstRef at) {
    const Ir *ir = findings->ir;
    const Inst *definition = ir_inst(ir, at);
    IdKind needed = id_kind_needed(ir, use);
    if (!id_kind_fits(needed, definition)) {
        bool is_result_type = ir_arg_index(ir, use) < 0;
        return findings_add(findings, CHECK_WRONG_KIND, findings_at(findings, use),
                            "%s is %s, but %s needs %s here", findings_id(findings, use->value),
                            id_kind_name(id_kind_of(definition)),
                            findings_opcode(findings, use->inst),
                            is_result_type ? "its result type" : id_kind_name(needed));
    }
    if (is_foreign(ir_inst(ir, use->inst), definition) &&
        (definition->block || definition->opcode == SpvOpFunctionParameter) &&
        !(ir_inst(ir, use->inst)->flags & INST_DEBUG)) {
        findings_doubt(findings, use->value);
        return findings_add(findings, CHECK_DOMINANCE, findings_at(findings, use),
                            "%s belongs to another function", findings_id(findings, use->value));
    }
    if (!comes_too_early(ir, use, at))
        return NULL;
    findings_doubt(findings, use->value);
    return findings_add(findings, CHECK_USE_BEFORE_DEFINITION, findings_at(findings, use),
                        "%s is used %s its definition", findings_id(findings, use->value),
                        at == use->inst ? "in" : "before");
}

bool ids_check_use(Findings *findings, const Operand *use) {
    InstRef definition = findings_trusted(findings, use->value);
    if (!definition) {
        if (!ir_definition(findings->ir, use->value) && !map_get(&findings->doubted, use->value))
            report_undefined(findings, use);
        return false;
    }
    Diagnostic *diagnostic = check_defined_use(findings, use, definition);
    if (diagnostic)
        findings_relate_definition(findings, diagnostic, use->value);
    return !diagnostic;
}
