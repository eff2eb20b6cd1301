#include "analysis/check/passes/mismatch.h"

const Type *mismatch_type_of(const Subject *subject, uint32_t arg) {
    return findings_type_of(subject->findings, ir_arg_id(subject->ir, subject->inst, arg));
}

static const char *need_text(const Subject *subject, const char *need, const Type *type) {
    if (!type)
        return need;
    return findings_format(subject->findings, "%s%s%s", need, *need ? " " : "",
                           findings_type(subject->findings, type));
}

bool mismatch_operand(const Subject *subject, uint32_t arg, const char *need, const Type *type) {
    Findings *findings = subject->findings;
    const Operand *operand = ir_arg(subject->ir, subject->inst, arg);
    Diagnostic *diagnostic =
        findings_add(findings, CHECK_TYPE_MISMATCH, findings_at(findings, operand),
                     "%s is %s, but %s needs %s", findings_id(findings, operand->value),
                     findings_type(findings, mismatch_type_of(subject, arg)),
                     findings_opcode(findings, subject->inst), need_text(subject, need, type));
    findings_relate_definition(findings, diagnostic, operand->value);
    return false;
}

bool mismatch_result(const Subject *subject, const char *need, const Type *type) {
    Findings *findings = subject->findings;
    findings_add(findings, CHECK_TYPE_MISMATCH,
                 findings_at(findings, ir_operands(subject->ir, subject->inst) + 1),
                 "the result type is %s, but %s gives %s", findings_type(findings, subject->result),
                 findings_opcode(findings, subject->inst), need_text(subject, need, type));
    findings_doubt(findings, ir_inst(subject->ir, subject->inst)->result);
    return false;
}

bool mismatch_expect(const Subject *subject, uint32_t arg, const char *role, const Type *type) {
    return !types_differ(mismatch_type_of(subject, arg), type) ||
           mismatch_operand(subject, arg, role, type);
}

bool mismatch_expect_result(const Subject *subject, const Type *type) {
    return !types_differ(subject->result, type) || mismatch_result(subject, "", type);
}

bool mismatch_count(const Subject *subject, uint32_t first, uint32_t needed, const char *owner,
                    const char *parts) {
    Findings *findings = subject->findings;
    uint32_t given = ir_arg_count(subject->ir, subject->inst) - first;
    Anchor place = given > needed
                       ? findings_at(findings, ir_arg(subject->ir, subject->inst, first + needed))
                       : findings_at_opcode(findings, subject->inst);
    findings_add(findings, given > needed ? CHECK_SURPLUS_OPERAND : CHECK_MISSING_OPERAND, place,
                 "%s has %u %s%s, but %u %s given", owner, needed, parts, needed == 1 ? "" : "s",
                 given, given == 1 ? "is" : "are");
    return false;
}
