#include "analysis/check/ids.h"

#include "analysis/check/syntax.h"
#include "analysis/syntax/lexer.h"

typedef enum {
    ID_ANY, /* as a need; as what an id is: something that we do not judge */
    ID_TYPE,
    ID_VALUE,
    ID_CONSTANT,
    ID_VARIABLE,
    ID_LABEL,
    ID_FUNCTION,
    ID_STRING,
    ID_IMPORT,
} IdKind;

static const char *const kind_names[] = {
    [ID_TYPE] = "a type",         [ID_VALUE] = "a value",
    [ID_CONSTANT] = "a constant", [ID_VARIABLE] = "a variable",
    [ID_LABEL] = "a label",       [ID_FUNCTION] = "a function",
    [ID_STRING] = "a string",     [ID_IMPORT] = "an imported instruction set",
};

static IdKind kind_of(const Inst *definition) {
    switch (definition->opcode) {
    case SpvOpLabel:
        return ID_LABEL;
    case SpvOpFunction:
        return ID_FUNCTION;
    case SpvOpString:
        return ID_STRING;
    case SpvOpExtInstImport:
        return ID_IMPORT;
    case SpvOpVariable:
    case SpvOpUntypedVariableKHR:
        return ID_VARIABLE;
    default:
        if (!definition->type)
            return grammar_is_type(definition->opcode) ? ID_TYPE : ID_ANY;
        return grammar_is_constant(definition->opcode) ? ID_CONSTANT : ID_VALUE;
    }
}

/* These name a kernel by its function, or a type. */
static bool takes_more_than_values(uint32_t opcode) {
    return (opcode >= SpvOpEnqueueKernel &&
            opcode <= SpvOpGetKernelPreferredWorkGroupSizeMultiple) ||
           opcode == SpvOpGetKernelLocalSizeForSubgroupCount ||
           opcode == SpvOpGetKernelMaxNumSubgroups || opcode == SpvOpSizeOf ||
           opcode >= FIRST_EXTENSION_OPCODE;
}

static IdKind kind_needed(const Ir *ir, const Operand *use) {
    const Inst *user = ir_inst(ir, use->inst);
    int32_t index = ir_arg_index(ir, use);
    if (index < 0)
        return ID_TYPE;
    switch (user->opcode) {
    case SpvOpBranch:
    case SpvOpSelectionMerge:
    case SpvOpLoopMerge:
        return ID_LABEL;
    case SpvOpBranchConditional:
    case SpvOpSwitch:
        return index ? ID_LABEL : ID_VALUE;
    case SpvOpPhi:
        return index % 2 ? ID_LABEL : ID_VALUE;
    case SpvOpFunctionCall:
        return index ? ID_VALUE : ID_FUNCTION;
    case SpvOpEntryPoint:
        return index == 1 ? ID_FUNCTION : ID_VARIABLE;
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId:
        return index ? ID_ANY : ID_FUNCTION;
    case SpvOpTypeArray:
        return index ? ID_CONSTANT : ID_TYPE;
    case SpvOpTypeVector:
    case SpvOpTypeMatrix:
    case SpvOpTypeImage:
    case SpvOpTypeSampledImage:
    case SpvOpTypeRuntimeArray:
    case SpvOpTypeStruct:
    case SpvOpTypePointer:
    case SpvOpTypeFunction:
    case SpvOpFunction:
    case SpvOpMemberName:
    case SpvOpMemberDecorate:
        return ID_TYPE;
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
    case SpvOpVariable:
        return ID_VALUE;
    case SpvOpLine:
        return ID_STRING;
    case SpvOpExtInst:
        if (!index)
            return ID_IMPORT;
        return user->set == grammar.glsl ? ID_VALUE : ID_ANY;
    case SpvOpName:
    case SpvOpDecorate:
        return ID_ANY;
    default:
        return user->block && !takes_more_than_values(user->opcode) ? ID_VALUE : ID_ANY;
    }
}

static bool kind_fits(IdKind needed, const Inst *definition) {
    IdKind kind = kind_of(definition);
    if (needed == ID_ANY || kind == ID_ANY || kind == needed)
        return true;
    if (needed == ID_CONSTANT)
        return kind == ID_VALUE && definition->opcode >= FIRST_EXTENSION_OPCODE;
    return needed == ID_VALUE && (kind == ID_CONSTANT || kind == ID_VARIABLE);
}

/* The specification's list of forward references; extensions and debug sets have their own. */
static bool may_precede(const Ir *ir, const Operand *use, const Inst *definition) {
    const Inst *user = ir_inst(ir, use->inst);
    int32_t index = ir_arg_index(ir, use);
    if (index < 0)
        return false;
    if (definition->opcode == SpvOpLabel || definition->opcode == SpvOpFunction)
        return true;
    switch (user->opcode) {
    case SpvOpEntryPoint:
    case SpvOpExecutionMode:
    case SpvOpExecutionModeId:
    case SpvOpName:
    case SpvOpMemberName:
    case SpvOpDecorate:
    case SpvOpDecorateId:
    case SpvOpMemberDecorate:
    case SpvOpGroupDecorate:
    case SpvOpGroupMemberDecorate:
    case SpvOpTypeForwardPointer:
    case SpvOpPhi:
        return true;
    case SpvOpExtInst:
        return index && user->set != grammar.glsl;
    default:
        return user->opcode >= FIRST_EXTENSION_OPCODE ||
               (grammar_is_type(user->opcode) &&
                type_is(type_declared(ir, definition->result), TYPE_POINTER));
    }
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
    return kind_fits(kind_needed(ir, use), ir_inst(ir, definition)) &&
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
    findings->lacks_function |= kind_needed(ir, uses.items[0]) == ID_FUNCTION;
    uint32_t count = ir_id(ir, id)->use_count;
    const char *times =
        count > 1 ? str_format(&findings->arena, " (used %u times)", count).data : "";
    Diagnostic *diagnostic =
        findings_add(findings, CHECK_UNDEFINED_ID, findings_at(findings, uses.items[0]),
                     "%s is not defined%s", findings_id(findings, id), times);
    for (uint32_t i = 1; i < uses.count; i++)
        findings_relate(findings, diagnostic, ir_operand_span(ir, uses.items[i]), "also used here");
}

static Diagnostic *check_defined_use(Findings *findings, const Operand *use, InstRef at) {
    const Ir *ir = findings->ir;
    const Inst *definition = ir_inst(ir, at);
    IdKind needed = kind_needed(ir, use);
    if (!kind_fits(needed, definition)) {
        bool is_result_type = ir_arg_index(ir, use) < 0;
        return findings_add(findings, CHECK_WRONG_KIND, findings_at(findings, use),
                            "%s is %s, but %s needs %s here", findings_id(findings, use->value),
                            kind_names[kind_of(definition)], findings_opcode(findings, use->inst),
                            is_result_type ? "its result type" : kind_names[needed]);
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

static bool could_be_its_name(const Ir *ir, const Operand *use, InstRef inst, uint32_t opcode) {
    IdKind needed = kind_needed(ir, use);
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
    IdKind needed = kind_needed(ir, use);
    if ((needed != ID_VALUE && needed == kind_of(ir_inst(ir, inst))) ||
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

void ids_match_nameless(Findings *findings) {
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
        Str message =
            str_format(&findings->arena, "%s is not defined, and may be %s",
                       findings_id(findings, only->operand->value),
                       findings->items.items[nameless->diagnostic].code == CHECK_DUPLICATE_ID
                           ? "the name that one of the two should have"
                           : "what is missing");
        findings_relate(findings, &findings->items.items[nameless->diagnostic], only->span,
                        message.data);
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
