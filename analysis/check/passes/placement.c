#include "analysis/check/passes/placement.h"

static const char *const section_names[] = {
    [SECTION_CAPABILITIES] = "capabilities",
    "extensions",
    "imports",
    "the memory model",
    "entry points",
    "execution modes",
    "strings and sources",
    "names",
    "OpModuleProcessed",
    "decorations",
    "types, constants and global variables",
    "functions",
};

static Section section_of(const Ir *ir, InstRef ref) {
    const Inst *inst = ir_inst(ir, ref);
    if (inst->opcode == SpvOpVariable && !(inst->flags & INST_OPAQUE))
        return ir_arg_literal(ir, ref, 0) == SpvStorageClassFunction ? SECTION_FUNCTIONS
                                                                     : SECTION_GLOBALS;
    if (inst->opcode == SpvOpExtInst && inst->set == grammar.glsl)
        return SECTION_FUNCTIONS;
    const OpcodeInfo *info = opcode_info(inst->opcode);
    /* Extensions bring layout rules of their own, which are left to the validator. */
    bool is_sure =
        inst->opcode < FIRST_EXTENSION_OPCODE || info->flags & (OP_TERMINATOR | OP_ANNOTATES);
    return is_sure ? info->section : SECTION_ANY;
}

/* Reports an instruction that is out of place, unless the one before it was too. Returns false. */
static bool misplace(Placement *placement, Findings *findings, InstRef inst, const char *rule,
                     InstRef cause) {
    if (!placement->in_run && !placement->lost) {
        Diagnostic *diagnostic =
            findings_add(findings, CHECK_LAYOUT, findings_at_opcode(findings, inst), "%s %s",
                         findings_opcode(findings, inst), rule);
        if (cause)
            findings_relate(findings, diagnostic, ir_opcode_span(findings->ir, cause),
                            "they start here");
    }
    return false;
}

/* Whether `inst` stands too high: the next two instructions both belong before its section. One
 * error on it is then better than an error on each of them. */
static bool is_early(const Placement *placement, const Ir *ir, InstRef inst, Section section) {
    for (int ahead = 0; ahead < 2; ahead++) {
        inst = ir_next(ir, inst);
        if (!inst || section_of(ir, inst) >= section || section_of(ir, inst) < placement->section)
            return false;
    }
    return true;
}

static bool check_global(Placement *placement, Findings *findings, InstRef inst, Section section) {
    const Ir *ir = findings->ir;
    if (section == placement->section)
        return true;
    if (section > placement->section && !is_early(placement, ir, inst, section)) {
        placement->section = section;
        placement->section_start = inst;
        return true;
    }
    if (placement->function && ir_inst(ir, inst)->opcode == SpvOpVariable)
        return misplace(placement, findings, inst, "in a function needs the storage class Function",
                        0);
    bool late = section < placement->section;
    Section other = late ? placement->section : section_of(ir, ir_next(ir, inst));
    const char *rule = findings_format(findings, "must come %s %s", late ? "before" : "after",
                                       section_names[other]);
    return misplace(placement, findings, inst, rule,
                    late ? placement->section_start : ir_next(ir, inst));
}

static void close_block(Placement *placement, Findings *findings) {
    const Ir *ir = findings->ir;
    if (placement->block && !placement->lost) {
        IdRef label = ir_inst(ir, placement->block)->result;
        Diagnostic *diagnostic = findings_add(
            findings, CHECK_MISSING_TERMINATOR, findings_at_inst(findings, placement->last),
            "the block%s%s ends here without a terminator, such as OpBranch or OpReturn",
            label ? " " : "", label ? findings_id(findings, label) : "");
        findings_relate_definition(findings, diagnostic, label);
    }
    placement->block = 0;
}

static void close_unended_function(Placement *placement, Findings *findings) {
    if (!placement->function || placement->lost)
        return;
    Diagnostic *diagnostic =
        findings_add(findings, CHECK_LAYOUT, findings_at_inst(findings, placement->last),
                     "the function ends here without %sOpFunctionEnd",
                     placement->block ? "a terminator and " : "");
    findings_relate(findings, diagnostic, ir_opcode_span(findings->ir, placement->function),
                    "it starts here");
}

/* Reports that an OpFunction or OpLabel is missing before `inst`, and goes on as if it were not. */
static void assume_opener(Placement *placement, Findings *findings, InstRef inst, uint32_t opcode) {
    misplace(placement, findings, inst,
             opcode == SpvOpLabel ? "is in no block; an OpLabel must come before it"
                                  : "is in no function; an OpFunction must come before it",
             0);
    if (!placement->lost && !placement->in_run)
        findings_note_nameless(findings, inst, opcode);
    placement->lost = true;
    placement->section = SECTION_FUNCTIONS;
    placement->function = placement->function ? placement->function : inst;
}

static bool check_in_block(Placement *placement, Findings *findings, InstRef inst) {
    uint32_t opcode = ir_inst(findings->ir, inst)->opcode;
    if (!placement->function)
        return misplace(placement, findings, inst,
                        opcode == SpvOpVariable
                            ? "of the storage class Function must be in a function"
                            : "must be in a function",
                        0);
    if (!placement->block) {
        assume_opener(placement, findings, inst, SpvOpLabel);
        placement->block = inst;
    }
    bool in_entry = placement->block == placement->entry, in_prologue = placement->prologue;
    if (opcode_has(opcode, OP_TERMINATOR))
        placement->block = 0;
    if (opcode == SpvOpVariable && !(in_entry && in_prologue))
        return misplace(placement, findings, inst,
                        "must be at the start of the function's first block", 0);
    if (opcode == SpvOpPhi && (in_entry || !in_prologue))
        return misplace(placement, findings, inst,
                        "must be at the start of a block other than the function's first", 0);
    placement->prologue = opcode == SpvOpVariable || opcode == SpvOpPhi;
    /* The block goes on, so what was unreadable did not end it. */
    if (placement->entry && !placement->prologue &&
        ir_inst(findings->ir, placement->block)->opcode == SpvOpLabel)
        placement->lost = false;
    return true;
}

static bool check_in_function(Placement *placement, Findings *findings, InstRef inst) {
    uint32_t opcode = ir_inst(findings->ir, inst)->opcode;
    if (!placement->function && (opcode == SpvOpLabel || opcode == SpvOpFunctionParameter)) {
        assume_opener(placement, findings, inst, SpvOpFunction);
        return false;
    }
    switch (opcode) {
    case SpvOpFunction:
        close_unended_function(placement, findings);
        if (placement->section != SECTION_FUNCTIONS)
            placement->section_start = inst;
        placement->section = SECTION_FUNCTIONS;
        placement->function = inst;
        placement->entry = placement->block = 0;
        placement->lost = false;
        return true;
    case SpvOpFunctionParameter:
        return !placement->entry || misplace(placement, findings, inst,
                                             "must come before the function's first block", 0);
    case SpvOpLabel:
        close_block(placement, findings);
        placement->block = inst;
        placement->entry = placement->entry || placement->lost ? placement->entry : inst;
        placement->prologue = true;
        /* If the start of the function was unreadable, this block may not be its first. */
        placement->lost = !placement->entry;
        return true;
    case SpvOpFunctionEnd:
        if (!placement->function)
            return misplace(placement, findings, inst, "has no function to end", 0);
        close_block(placement, findings);
        placement->function = placement->entry = 0;
        placement->lost = false;
        return true;
    default:
        return check_in_block(placement, findings, inst);
    }
}

/* Raw words may open or close anything, and graphs have a layout of their own. */
static bool hides_layout(const Inst *inst) {
    if (inst->flags & INST_RAW)
        return ir_may_hide_ids(inst);
    return !inst->function && opcode_has(inst->opcode, OP_OF_GRAPH);
}

/* Whether it defines the same id as the instruction before, as a copied line does. The doubled id
 * is reported elsewhere, and a layout error would only repeat that. */
static bool repeats_last(const Placement *placement, const Ir *ir, const Inst *inst) {
    return inst->result && inst->result == ir_inst(ir, placement->last)->result;
}

bool placement_check(Placement *placement, Findings *findings, InstRef inst, bool is_whole) {
    const Inst *record = ir_inst(findings->ir, inst);
    /* The text before a fragment may have opened a function, and declared anything. */
    placement->given_up |=
        hides_layout(record) || (!placement->last && ir_is_fragment(findings->ir));
    bool in_doubt = (!is_whole || placement->given_up) && placement->section < SECTION_MEMORY_MODEL;
    placement->declarations_in_doubt |= in_doubt;
    placement->has_memory_model |= in_doubt || record->opcode == SpvOpMemoryModel;
    placement->lost |= !is_whole;
    if (placement->given_up || !is_whole || repeats_last(placement, findings->ir, record))
        return true;
    Section section = section_of(findings->ir, inst);
    bool in_place = true;
    if (section == SECTION_FUNCTIONS)
        in_place = check_in_function(placement, findings, inst);
    else if (section != SECTION_ANY)
        in_place = check_global(placement, findings, inst, section);
    /* A global in its place shows that no unreadable text before it opened a function. */
    if (section < SECTION_FUNCTIONS && in_place)
        placement->lost = false;
    if (section != SECTION_ANY)
        placement->in_run = !in_place;
    if (!(record->flags & INST_DEBUG) || !placement->last)
        placement->last = inst;
    return in_place;
}

void placement_finish(Placement *placement, Findings *findings) {
    if (placement->given_up)
        return;
    close_unended_function(placement, findings);
    if (placement->has_memory_model)
        return;
    const Ir *ir = findings->ir;
    InstRef after = ir_at_index(ir, 0);
    while (section_of(ir, after) < SECTION_MEMORY_MODEL && ir_next(ir, after))
        after = ir_next(ir, after);
    findings_add(findings, CHECK_LAYOUT, findings_at_opcode(findings, after),
                 "the module has no OpMemoryModel");
}
