#include "analysis/check/layout.h"

typedef enum {
    SECTION_CAPABILITIES,
    SECTION_EXTENSIONS,
    SECTION_IMPORTS,
    SECTION_MEMORY_MODEL,
    SECTION_ENTRY_POINTS,
    SECTION_EXECUTION_MODES,
    SECTION_SOURCES,
    SECTION_NAMES,
    SECTION_PROCESSES,
    SECTION_ANNOTATIONS,
    SECTION_GLOBALS,
    SECTION_FUNCTIONS,
    SECTION_ANY, /* allowed in several, or left to the validator */
} Section;

static const char *const section_names[] = {
    "capabilities",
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

static Section section_of(const Ir *ir, InstRef inst) {
    uint32_t opcode = ir_inst(ir, inst)->opcode;
    switch (opcode) {
    case SpvOpCapability:
        return SECTION_CAPABILITIES;
    case SpvOpExtension:
        return SECTION_EXTENSIONS;
    case SpvOpExtInstImport:
        return SECTION_IMPORTS;
    case SpvOpMemoryModel:
        return SECTION_MEMORY_MODEL;
    case SpvOpEntryPoint:
        return SECTION_ENTRY_POINTS;
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId:
        return SECTION_EXECUTION_MODES;
    case SpvOpString:
    case SpvOpSource:
    case SpvOpSourceContinued:
    case SpvOpSourceExtension:
        return SECTION_SOURCES;
    case SpvOpName:
    case SpvOpMemberName:
        return SECTION_NAMES;
    case SpvOpModuleProcessed:
        return SECTION_PROCESSES;
    case SpvOpDecorate:
    case SpvOpDecorateId:
    case SpvOpDecorateString:
    case SpvOpMemberDecorate:
    case SpvOpMemberDecorateString:
    case SpvOpDecorationGroup:
    case SpvOpGroupDecorate:
    case SpvOpGroupMemberDecorate:
        return SECTION_ANNOTATIONS;
    case SpvOpTypeForwardPointer:
        return SECTION_GLOBALS;
    case SpvOpVariable:
        if (ir_inst(ir, inst)->flags & INST_OPAQUE)
            return SECTION_ANY;
        return ir_arg_literal(ir, inst, 0) == SpvStorageClassFunction ? SECTION_FUNCTIONS
                                                                      : SECTION_GLOBALS;
    case SpvOpExtInst:
        return ir_inst(ir, inst)->set == grammar.glsl ? SECTION_FUNCTIONS : SECTION_ANY;
    case SpvOpLine:
    case SpvOpNoLine:
    case SpvOpUndef:
        return SECTION_ANY;
    default:
        if (opcode >= FIRST_EXTENSION_OPCODE)
            return grammar_is_terminator(opcode) ? SECTION_FUNCTIONS : SECTION_ANY;
        return grammar_is_type(opcode) || grammar_is_constant(opcode) ? SECTION_GLOBALS
                                                                      : SECTION_FUNCTIONS;
    }
}

/* Of a run of such instructions only the first is reported. Returns false. */
static bool misplace(Layout *layout, Findings *findings, InstRef inst, const char *rule,
                     InstRef cause) {
    if (!layout->in_run && !layout->lost) {
        Diagnostic *diagnostic =
            findings_add(findings, CHECK_LAYOUT, findings_at_opcode(findings, inst), "%s %s",
                         findings_opcode(findings, inst), rule);
        if (cause)
            findings_relate(findings, diagnostic, ir_opcode_span(findings->ir, cause),
                            "they start here");
    }
    return false;
}

/* Whether it is this one that strayed upward, and not all those after it that came late. */
static bool is_early(const Layout *layout, const Ir *ir, InstRef inst, Section section) {
    for (int ahead = 0; ahead < 2; ahead++) {
        inst = ir_next(ir, inst);
        if (!inst || section_of(ir, inst) >= section || section_of(ir, inst) < layout->section)
            return false;
    }
    return true;
}

static bool check_global(Layout *layout, Findings *findings, InstRef inst, Section section) {
    const Ir *ir = findings->ir;
    if (section == layout->section)
        return true;
    if (section > layout->section && !is_early(layout, ir, inst, section)) {
        layout->section = section;
        layout->section_start = inst;
        return true;
    }
    if (layout->function && ir_inst(ir, inst)->opcode == SpvOpVariable)
        return misplace(layout, findings, inst, "in a function needs the storage class Function",
                        0);
    bool late = section < layout->section;
    Section other = late ? layout->section : section_of(ir, ir_next(ir, inst));
    Str rule = str_format(&findings->arena, "must come %s %s", late ? "before" : "after",
                          section_names[other]);
    return misplace(layout, findings, inst, rule.data,
                    late ? layout->section_start : ir_next(ir, inst));
}

static void close_block(Layout *layout, Findings *findings) {
    const Ir *ir = findings->ir;
    if (layout->block && !layout->lost) {
        IdRef label = ir_inst(ir, layout->block)->result;
        Diagnostic *diagnostic = findings_add(
            findings, CHECK_MISSING_TERMINATOR, findings_at_inst(findings, layout->last),
            "the block%s%s ends here without a terminator, such as OpBranch or OpReturn",
            label ? " " : "", label ? findings_id(findings, label) : "");
        findings_relate_definition(findings, diagnostic, label);
    }
    layout->block = 0;
}

static void close_unended_function(Layout *layout, Findings *findings) {
    if (!layout->function || layout->lost)
        return;
    Diagnostic *diagnostic = findings_add(
        findings, CHECK_LAYOUT, findings_at_inst(findings, layout->last),
        "the function ends here without %sOpFunctionEnd", layout->block ? "a terminator and " : "");
    findings_relate(findings, diagnostic, ir_opcode_span(findings->ir, layout->function),
                    "it starts here");
}

/* Reports the lost OpFunction or OpLabel before `inst`, and carries on as if it were there. */
static void assume_opener(Layout *layout, Findings *findings, InstRef inst, uint32_t opcode) {
    misplace(layout, findings, inst,
             opcode == SpvOpLabel ? "is in no block; an OpLabel must come before it"
                                  : "is in no function; an OpFunction must come before it",
             0);
    if (!layout->lost && !layout->in_run)
        findings_note_nameless(findings, inst, opcode);
    layout->lost = true;
    layout->section = SECTION_FUNCTIONS;
    layout->function = layout->function ? layout->function : inst;
}

static bool check_in_block(Layout *layout, Findings *findings, InstRef inst) {
    uint32_t opcode = ir_inst(findings->ir, inst)->opcode;
    if (!layout->function)
        return misplace(layout, findings, inst,
                        opcode == SpvOpVariable
                            ? "of the storage class Function must be in a function"
                            : "must be in a function",
                        0);
    if (!layout->block) {
        assume_opener(layout, findings, inst, SpvOpLabel);
        layout->block = inst;
    }
    bool in_entry = layout->block == layout->entry, in_prologue = layout->prologue;
    if (grammar_is_terminator(opcode))
        layout->block = 0;
    if (opcode == SpvOpVariable && !(in_entry && in_prologue))
        return misplace(layout, findings, inst,
                        "must be at the start of the function's first block", 0);
    if (opcode == SpvOpPhi && (in_entry || !in_prologue))
        return misplace(layout, findings, inst,
                        "must be at the start of a block other than the function's first", 0);
    layout->prologue = opcode == SpvOpVariable || opcode == SpvOpPhi;
    /* The block goes on, so what was unreadable did not end it. */
    if (layout->entry && !layout->prologue &&
        ir_inst(findings->ir, layout->block)->opcode == SpvOpLabel)
        layout->lost = false;
    return true;
}

static bool check_in_function(Layout *layout, Findings *findings, InstRef inst) {
    uint32_t opcode = ir_inst(findings->ir, inst)->opcode;
    if (!layout->function && (opcode == SpvOpLabel || opcode == SpvOpFunctionParameter)) {
        assume_opener(layout, findings, inst, SpvOpFunction);
        return false;
    }
    switch (opcode) {
    case SpvOpFunction:
        close_unended_function(layout, findings);
        if (layout->section != SECTION_FUNCTIONS)
            layout->section_start = inst;
        layout->section = SECTION_FUNCTIONS;
        layout->function = inst;
        layout->entry = layout->block = 0;
        layout->lost = false;
        return true;
    case SpvOpFunctionParameter:
        return !layout->entry ||
               misplace(layout, findings, inst, "must come before the function's first block", 0);
    case SpvOpLabel:
        close_block(layout, findings);
        layout->block = inst;
        layout->entry = layout->entry || layout->lost ? layout->entry : inst;
        layout->prologue = true;
        /* After a lost start we do not know which block is the first. */
        layout->lost = !layout->entry;
        return true;
    case SpvOpFunctionEnd:
        if (!layout->function)
            return misplace(layout, findings, inst, "has no function to end", 0);
        close_block(layout, findings);
        layout->function = layout->entry = 0;
        layout->lost = false;
        return true;
    default:
        return check_in_block(layout, findings, inst);
    }
}

/* Raw words may open or close anything, and graphs have a layout of their own. */
static bool hides_layout(const Inst *inst) {
    if (inst->flags & INST_RAW)
        return ir_may_hide_ids(inst);
    return inst->opcode != OPCODE_UNKNOWN && inst->opcode >= FIRST_EXTENSION_OPCODE &&
           !inst->function &&
           str_starts_with(str_of(grammar_opcode(inst->opcode)->name), STR("OpGraph"));
}

/* As when a line is copied: the doubled id is the error. */
static bool repeats_last(const Layout *layout, const Ir *ir, const Inst *inst) {
    return inst->result && inst->result == ir_inst(ir, layout->last)->result;
}

bool layout_check(Layout *layout, Findings *findings, InstRef inst, bool is_whole) {
    const Inst *record = ir_inst(findings->ir, inst);
    layout->given_up |= hides_layout(record);
    bool in_doubt = (!is_whole || layout->given_up) && layout->section < SECTION_MEMORY_MODEL;
    layout->declarations_in_doubt |= in_doubt;
    layout->has_memory_model |= in_doubt || record->opcode == SpvOpMemoryModel;
    layout->lost |= !is_whole;
    if (layout->given_up || !is_whole || repeats_last(layout, findings->ir, record))
        return true;
    Section section = section_of(findings->ir, inst);
    bool in_place = true;
    if (section == SECTION_FUNCTIONS)
        in_place = check_in_function(layout, findings, inst);
    else if (section != SECTION_ANY)
        in_place = check_global(layout, findings, inst, section);
    /* What comes next in order shows that nothing was opened or closed, or no longer matters. */
    if (section < SECTION_FUNCTIONS && in_place)
        layout->lost = false;
    if (section != SECTION_ANY)
        layout->in_run = !in_place;
    if (!(record->flags & INST_DEBUG) || !layout->last)
        layout->last = inst;
    return in_place;
}

void layout_finish(Layout *layout, Findings *findings) {
    if (layout->given_up)
        return;
    close_unended_function(layout, findings);
    if (layout->has_memory_model)
        return;
    const Ir *ir = findings->ir;
    InstRef after = ir_at_index(ir, 0);
    while (section_of(ir, after) < SECTION_MEMORY_MODEL && ir_next(ir, after))
        after = ir_next(ir, after);
    findings_add(findings, CHECK_LAYOUT, findings_at_opcode(findings, after),
                 "the module has no OpMemoryModel");
}
