#include "analysis/check/passes/unused.h"

#include "analysis/flow/effects.h"

/* A decoration can give a global a use outside the module, as BuiltIn and SpecId do. */
static bool is_idle_global(const Ir *ir, InstRef inst) {
    const Inst *record = ir_inst(ir, inst);
    IR_EACH_ANNOTATION (mention, ir, record->result) {
        uint32_t opcode = ir_inst(ir, mention->inst)->opcode;
        if (opcode != SpvOpName && opcode != SpvOpMemberName)
            return false;
    }
    if (record->opcode == SpvOpVariable)
        return ir_arg_literal(ir, inst, 0) == SpvStorageClassPrivate;
    return grammar_is_type(record->opcode) || grammar_is_constant(record->opcode) ||
           record->opcode == SpvOpUndef;
}

void unused_check(Findings *findings, InstRef inst) {
    const Ir *ir = findings->ir;
    const Inst *record = ir_inst(ir, inst);
    if (!record->result || ir_id(ir, record->result)->use_count ||
        findings->faded >= FINDINGS_LIMIT || ir_first_hiding_ids(ir) ||
        !findings_trusted(findings, record->result))
        return;
    if (record->function ? effects_is_removable(ir, inst) : is_idle_global(ir, inst))
        findings_add(findings, CHECK_UNUSED_RESULT,
                     (Anchor){.span = ir_span(ir, inst), .inst = inst}, "%s is never used",
                     findings_id(findings, record->result));
}
