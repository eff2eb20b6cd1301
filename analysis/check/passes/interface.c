#include "analysis/check/passes/interface.h"

enum { FUNCTION_ARG = 1, NAME_ARG };
/* Thousands of entry points that share thousands of functions are left to the validator. */
enum { MAX_WORK_PER_INST = 16 };

void interface_free(Interfaces *interfaces) {
    array_free(&interfaces->entry_points);
    array_free(&interfaces->uses);
    array_free(&interfaces->unlisted);
    calls_graph_free(&interfaces->calls);
    map_free(&interfaces->first_use);
    map_free(&interfaces->last_user);
}

uint32_t interface_since(const Findings *findings, IdRef id) {
    InstRef variable = findings_trusted(findings, id);
    const Inst *inst = ir_inst(findings->ir, variable);
    if (inst->function || !opcode_is(inst->opcode, FAMILY_VARIABLE))
        return 0;
    uint64_t storage = ir_arg_literal(findings->ir, variable, 0);
    if (storage == SpvStorageClassInput || storage == SpvStorageClassOutput)
        return TARGET_VERSION(0);
    return storage == SpvStorageClassFunction ? 0 : INTERFACE_WIDENED;
}

void interface_note_use(Interfaces *interfaces, const Findings *findings, const Operand *use) {
    const Inst *user = ir_inst(findings->ir, use->inst);
    if (!interface_since(findings, use->value) ||
        map_get(&interfaces->last_user, use->value) == user->function)
        return;
    map_put(&interfaces->last_user, use->value, user->function);
    array_push(&interfaces->uses, use);
    if (!map_get(&interfaces->first_use, user->function))
        map_put(&interfaces->first_use, user->function, interfaces->uses.count);
}

static void note_unlisted(Interfaces *interfaces, const Findings *findings, Unlisted unlisted) {
    uint32_t since = interface_since(findings, unlisted.use->value);
    interfaces->lists_too_few |= since == INTERFACE_WIDENED;
    /* Past the limit nothing would be shown, and the validator has the last word anyway. */
    if (since && interfaces->unlisted.count < 2 * FINDINGS_LIMIT)
        array_push(&interfaces->unlisted, unlisted);
}

uint32_t interface_advance(Interfaces *interfaces, const Findings *findings) {
    const Ir *ir = findings->ir;
    if (interfaces->checked == interfaces->entry_points.count ||
        interfaces->work > (uint64_t)MAX_WORK_PER_INST * ir_count(ir))
        return 0;
    InstRef entry_point = interfaces->entry_points.items[interfaces->checked++];
    Map seen = {0};
    for (uint32_t i = FUNCTION_ARG; i < ir_arg_count(ir, entry_point); i++)
        map_put(&seen, ir_arg_id(ir, entry_point, i), true);
    U32Array functions = {0};
    array_push(&functions, ir_definition(ir, ir_arg_id(ir, entry_point, FUNCTION_ARG)));
    if (!interfaces->calls.nodes)
        interfaces->calls = calls_graph(ir);
    uint32_t work = 1 + calls_reach(&interfaces->calls, &functions);
    for (uint32_t next = 0; next < functions.count; next++) {
        InstRef function = functions.items[next];
        uint32_t first = map_get(&interfaces->first_use, function);
        for (uint32_t i = first - 1; first && i < interfaces->uses.count; i++, work++) {
            const Operand *use = interfaces->uses.items[i];
            if (ir_inst(ir, use->inst)->function != function)
                break;
            if (map_get(&seen, use->value))
                continue;
            map_put(&seen, use->value, true);
            note_unlisted(interfaces, findings, (Unlisted){entry_point, use});
        }
    }
    array_free(&functions);
    map_free(&seen);
    interfaces->work += work;
    return work;
}

void interface_report(const Interfaces *interfaces, Findings *findings, Target target,
                      bool older_would_do) {
    const Ir *ir = findings->ir;
    ARRAY_EACH (unlisted, interfaces->unlisted) {
        IdRef variable = unlisted->use->value;
        uint32_t since = interface_since(findings, variable);
        if (since > target.version)
            continue;
        const char *why = "";
        if (since == INTERFACE_WIDENED)
            why = findings_format(findings, ", as it must from SPIR-V 1.4 on; the target is %s",
                                  findings_target(findings, target));
        Span name = findings_at(findings, ir_arg(ir, unlisted->entry_point, NAME_ARG)).span;
        Diagnostic *diagnostic =
            findings_add(findings, CHECK_MISSING_INTERFACE, findings_at(findings, unlisted->use),
                         "the entry point %s uses %s but does not list it%s",
                         findings_quote(findings, name), findings_id(findings, variable), why);
        diagnostic->inst = unlisted->entry_point;
        diagnostic->version = *why && older_would_do ? TARGET_VERSION(3) : 0;
        findings_relate(findings, diagnostic, name, "the entry point");
    }
}
