#include "analysis/print/reasons.h"

#include "analysis/ir/names.h"
#include "analysis/ir/pointer.h"

enum { CODE_WIDTH = 60, MAX_USES_SEARCHED = 8 };

static Str code_of(Viewer *viewer, InstRef inst) {
    const Ir *ir = viewer->printer.ir;
    if (!view_has_expression(ir, inst))
        return ir_inst(ir, inst)->result ? ir_id_name(ir, ir_inst(ir, inst)->result) : STR("");
    Expr *tree = view_instruction(viewer, inst, VIEW_BRIEF);
    Builder text = {0};
    view_fit(viewer, tree, CODE_WIDTH, &text);
    return builder_finish(&text, viewer->printer.arena);
}

/* glslang calls each copy of an argument "param". */
static Str authors_name(Viewer *viewer, InstRef inst) {
    const Ir *ir = viewer->printer.ir;
    Str name = names_of(viewer->printer.arena, ir, ir_inst(ir, inst)->result);
    return str_equal(name, STR("param")) ? (Str){0} : name;
}

static Str name_or_id(Viewer *viewer, InstRef inst) {
    const Ir *ir = viewer->printer.ir;
    Str name = names_of(viewer->printer.arena, ir, ir_inst(ir, inst)->result);
    return name.length ? name : ir_id_name(ir, ir_inst(ir, inst)->result);
}

/* The store that gives the result a name of the author's, or 0. */
static InstRef naming_store(Viewer *viewer, InstRef inst) {
    const Ir *ir = viewer->printer.ir;
    InstRef first = 0;
    if (ir_id(ir, ir_inst(ir, inst)->result)->use_count > MAX_USES_SEARCHED)
        return 0;
    IR_EACH_USE (use, ir, ir_inst(ir, inst)->result) {
        if (ir_inst(ir, use->inst)->opcode != SpvOpStore || ir_arg_index(ir, use) != 1)
            continue;
        InstRef variable = pointer_root(ir, ir_arg_id(ir, use->inst, 0));
        if (!ir_is_global(ir, variable) && authors_name(viewer, variable).length)
            first = ir_earlier(ir, first, use->inst);
    }
    return first;
}

static const char *how_it_differs(Variance variance) {
    if (variance & VARIES_IN_QUAD)
        return " differs between invocations";
    if (variance & VARIES_BY_QUAD)
        return " differs from one primitive to the next";
    if (variance & VARIES_BY_SUBGROUP)
        return " differs between subgroups";
    if (variance & MAY_VARY_IN_SUBGROUP)
        return " may differ between invocations";
    return variance & MAY_VARY_BY_SUBGROUP ? " may differ between subgroups"
                                           : " may differ between workgroups";
}

/* The instruction to show for a cause; 0 if it adds nothing. */
static InstRef place_of(Viewer *viewer, Cause cause) {
    const Ir *ir = viewer->printer.ir;
    uint32_t opcode = ir_inst(ir, cause.inst)->opcode;
    if (cause.kind == CAUSE_VALUE)
        return ir_inst(ir, cause.inst)->result ? naming_store(viewer, cause.inst) : 0;
    if (cause.kind == CAUSE_JOIN && opcode != SpvOpFunction &&
        !authors_name(viewer, cause.inst).length)
        return 0;
    return cause.inst;
}

/* A condition that is only an id, as `a && b` is after its phi, would say nothing. */
static Reason describe_branch(Viewer *viewer, Cause cause) {
    const char *verb = cause.variance & VARIES_IN_WORKGROUP ? " diverges" : " may diverge";
    Str code = code_of(viewer, cause.inst);
    const Ir *ir = viewer->printer.ir;
    IdRef condition = ir_arg_id(ir, cause.inst, 0);
    if (ir_is_numbered(ir, condition) && str_equal(code, ir_id_name(ir, condition)))
        return (Reason){cause.inst, "this branch", {0}, verb};
    return (Reason){cause.inst, "the branch on ", code, verb};
}

static Reason describe(Viewer *viewer, Cause cause, InstRef place) {
    switch (cause.kind) {
    case CAUSE_BRANCH:
        return describe_branch(viewer, cause);
    case CAUSE_JOIN:
        return (Reason){
            place,
            ir_inst(viewer->printer.ir, place)->opcode == SpvOpFunction ? "the result of " : "",
            name_or_id(viewer, place), " depends on the path taken"};
    case CAUSE_LOOP:
        return (Reason){place, "the loop at ", name_or_id(viewer, place),
                        cause.variance & VARIES_IN_WORKGROUP
                            ? " is left in different iterations"
                            : " may be left in different iterations"};
    case CAUSE_END:
        return (Reason){place, "some invocations may end here", {0}, ""};
    case CAUSE_CALL:
        return (Reason){place, "only some invocations call ", code_of(viewer, place), ""};
    case CAUSE_PARAMETER:
        return (Reason){place, "", name_or_id(viewer, place), " comes from a caller"};
    case CAUSE_OUTCOME:
        return (Reason){place, "it comes out of ", code_of(viewer, place), ""};
    default:
        return (Reason){place, "it passes through ", code_of(viewer, place), ""};
    }
}

static bool is_join_of_paths(const Uniformity *uniformity, Cause join) {
    Cause path = uniformity_cause(uniformity, join.from);
    uint8_t kind = uniformity_cause(uniformity, path.from).kind;
    return path.kind == CAUSE_PLUMBING && (kind == CAUSE_BRANCH || kind == CAUSE_LOOP);
}

Reasons reasons_for(Viewer *viewer, const Uniformity *uniformity, CauseRef ref) {
    Reasons reasons = {0};
    for (unsigned walked = 0; ref && walked < MAX_CAUSES_WALKED; walked++) {
        Cause cause = uniformity_cause(uniformity, ref);
        bool is_shown = reasons.count < MAX_REASON_STEPS - 1 &&
                        (cause.from || cause.kind == CAUSE_VALUE) &&
                        (cause.kind != CAUSE_JOIN || is_join_of_paths(uniformity, cause));
        InstRef place = is_shown ? place_of(viewer, cause) : 0;
        if (place) {
            if (cause.kind == CAUSE_BRANCH || cause.kind == CAUSE_LOOP)
                cause.variance = uniformity_judged(viewer->module, uniformity, ref);
            reasons.items[reasons.count++] = describe(viewer, cause, place);
        }
        if (!cause.from && cause.inst) {
            reasons.source = cause.kind == CAUSE_PARAMETER ? name_or_id(viewer, cause.inst)
                                                           : code_of(viewer, cause.inst);
            reasons.items[reasons.count++] =
                (Reason){cause.inst, "", reasons.source, how_it_differs(cause.variance)};
        }
        ref = cause.from;
    }
    return reasons;
}
