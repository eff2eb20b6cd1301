/* From an instruction to the function that spells it. */
#include "analysis/ir/annotation.h"
#include "analysis/ir/opcode.h"
#include "analysis/print/spelling.h"

static Spelled spelled(const Ir *ir, InstRef inst) {
    Spelled at = {.ir = ir, .inst = inst, .code = OPCODE_UNKNOWN};
    if (!(ir_inst(ir, inst)->flags & INST_OPAQUE))
        at.code = ir_code(ir, inst, &at.first);
    at.count = ir_arg_count(ir, inst) - at.first;
    at.row = spelling_of(at.code);
    at.type = type_declared(ir, ir_inst(ir, inst)->type);
    return at;
}

/* Whether its memory operands, from `index` on, say no more than how the pointer is aligned. */
static bool is_plain_access(const Spelled *at, uint32_t index) {
    const uint64_t harmless = SpvMemoryAccessAlignedMask | SpvMemoryAccessNontemporalMask;
    for (; index < at->count; index++)
        if (ir_arg(at->ir, at->inst, index)->form == FORM_NAME &&
            spelled_literal(at, index) & ~harmless)
            return false;
    return true;
}

static Expr *object_of(const Spelled *at, uint32_t index, const Type *type) {
    Expr *pointer = spelled_operand(at, index);
    Expr *object = expr_prefix(at->arena, OPERATOR_DEREFERENCE, pointer);
    if (!expr_is(pointer, OPERATOR_ADDRESS))
        object->numeric = numeric_of(type);
    return object;
}

static Expr *spell_store(const Spelled *at) {
    if (!is_plain_access(at, 2))
        return NULL;
    const Type *type = type_of(at->ir, spelled_id(at, 1));
    bool copies = at->code == SpvOpCopyMemory;
    type = copies ? type_pointee(at->ir, type) : type;
    Expr *target = object_of(at, 0, type);
    return expr_assign(at->arena, target, copies ? object_of(at, 1, type) : spelled_operand(at, 1));
}

Expr *spell_generic(const Spelled *at) {
    if (!at->given)
        return printer_generic(at->printer, at->inst);
    Expr **args = ARENA_NEW(at->arena, Expr *, at->count);
    for (uint32_t i = 0; i < at->count; i++)
        args[i] = at->given[i].expr;
    SetRef set = at->code < CODE_OPENCL(0) ? grammar.glsl : grammar.opencl;
    const char *name =
        at->code < CODE_GLSL(0)
            ? grammar_opcode(at->code)->name + strlen("Op")
            : grammar_by_value(&grammar.sets[set].instructions, (uint16_t)at->code)->name;
    return expr_call(at->arena, str_of(name), numeric_of(at->type), args, at->count);
}

static Expr *spell_call(const Spelled *at) {
    Expr *call = spell_generic(at);
    if (at->row->name) {
        call->text = str_of(at->row->name);
    } else if (call->count && call->args[0]->kind == EXPR_WORD) {
        call->text = call->args[0]->text;
        call->id = call->args[0]->id;
        call->args++;
        call->count--;
    }
    return call;
}

static Expr *spell(const Spelled *at) {
    switch ((SpellingForm)at->row->form) {
    case SPELL_GENERIC:
        return opcode_has(at->code, OP_COMPARES) ? spell_comparison(at) : NULL;
    case SPELL_CONSTANT:
        return spell_constant(at);
    case SPELL_OPERATOR:
        return spell_operator(at);
    case SPELL_FUNCTION:
        return spell_function(at);
    case SPELL_REMAINDER:
        return spell_remainder(at);
    case SPELL_CONVERSION:
        return spell_conversion(at);
    case SPELL_BITCAST:
        return spell_bitcast(at);
    case SPELL_SELECT:
        return spell_select(at);
    case SPELL_CALL:
        return spell_call(at);
    case SPELL_LOAD:
        return is_plain_access(at, 1) ? object_of(at, 0, at->type) : NULL;
    case SPELL_STORE:
        return spell_store(at);
    case SPELL_LENGTH:
        return spell_length(at);
    case SPELL_CONSTRUCT:
        return spell_construct(at);
    case SPELL_INSERT:
        return spell_insert(at);
    case SPELL_IMAGE:
        return spell_image(at);
    case SPELL_QUERY:
        return spell_query(at);
    case SPELL_ATOMIC:
        return spell_atomic(at);
    case SPELL_SUBGROUP:
        return spell_subgroup(at);
    case SPELL_BARRIER:
        return spell_barrier(at);
    case SPELL_COPY:
        return spelled_operand(at, 0);
    case SPELL_CHAIN:
        return spell_chain(at);
    case SPELL_EXTRACT:
        return spell_extract(at);
    case SPELL_ELEMENT:
        return spell_element(at);
    case SPELL_SHUFFLE:
        return spell_shuffle(at);
    case SPELL_SAMPLER:
        return spell_sampler(at);
    case SPELL_TEXEL:
        break;
    }
    return NULL;
}

/* Compilers mark every step from the index to the resource. GLSL marks only the first. */
static bool starts_non_uniform(const Ir *ir, InstRef inst) {
    if (!annotation_has(ir, ir_inst(ir, inst)->result, SpvDecorationNonUniform))
        return false;
    for (uint32_t i = 0; i < ir_arg_count(ir, inst); i++)
        if (annotation_has(ir, ir_arg_id(ir, inst, i), SpvDecorationNonUniform))
            return false;
    return true;
}

static Expr *non_uniform(Arena *arena, Expr *expr) {
    if (expr_is(expr, OPERATOR_ADDRESS))
        return expr_prefix(arena, OPERATOR_ADDRESS, non_uniform(arena, expr->args[0]));
    return expr_call(arena, STR("nonuniformEXT"), expr->numeric, &expr, 1);
}

Expr *printer_instruction(Printer *printer, InstRef inst) {
    const Ir *ir = printer->ir;
    Spelled at = spelled(ir, inst);
    at.printer = printer;
    at.arena = printer->arena;
    Expr *expr = spell(&at);
    expr = expr ? expr : printer_generic(printer, inst);
    if (expr->kind == EXPR_CALL && ir_flags(ir, inst) & (OP_EFFECTS | OP_READS))
        expr->has_effect = true;
    return starts_non_uniform(ir, inst) ? non_uniform(at.arena, expr) : expr;
}

Expr *printer_replacement(Printer *printer, InstRef inst, Code code, const GivenOperand *operands,
                          uint32_t count) {
    Spelled at = spelled(printer->ir, inst);
    at = (Spelled){printer, at.ir, printer->arena,    inst,    code,
                   0,       count, spelling_of(code), at.type, operands};
    Expr *expr = spell(&at);
    return expr ? expr : spell_generic(&at);
}

Evaluations printer_mention(const Ir *ir, InstRef inst, uint32_t index) {
    Spelled at = spelled(ir, inst);
    if (index < at.first)
        return MENTION_NEVER;
    index -= at.first;
    switch (at.row->form) {
    case SPELL_GENERIC:
        return spell_compares_twice(at.code) ? MENTION_REPEATED : MENTION_ONCE;
    case SPELL_REMAINDER:
        return MENTION_REPEATED;
    case SPELL_OPERATOR:
        return index && at.row->op >= OPERATOR_AND ? MENTION_MAYBE : MENTION_ONCE;
    case SPELL_SELECT:
        return index ? MENTION_MAYBE : MENTION_ONCE;
    case SPELL_CONSTRUCT:
        return index && index < EXPR_SWIZZLE_LANES && spell_is_splat(&at) ? MENTION_NEVER
                                                                          : MENTION_ONCE;
    case SPELL_EXTRACT:
        return spell_continues_spread(&at) ? MENTION_NEVER : MENTION_ONCE;
    case SPELL_SHUFFLE:
        return spell_shuffle_mention(&at, index);
    case SPELL_INSERT:
        if (index != 1 || !type_is(at.type, TYPE_VECTOR))
            return MENTION_ONCE;
        /* A run of insertions becomes one constructor. */
        return ir_inst(ir, ir_definition(ir, spelled_id(&at, 1)))->opcode == SpvOpCompositeInsert
                   ? MENTION_MAYBE
                   : MENTION_REPEATED;
    case SPELL_IMAGE:
        return index == 1 && opcode_is(at.code, FAMILY_PROJECTIVE_SAMPLE) &&
                       spelled_compares_depth(&at)
                   ? MENTION_REPEATED
                   : MENTION_ONCE;
    default:
        return MENTION_ONCE;
    }
}

bool printer_is_path(const Ir *ir, InstRef inst) {
    Spelled at = spelled(ir, inst);
    switch (at.row->form) {
    case SPELL_BITCAST:
        return numeric_is_integer(numeric_of(at.type)) &&
               numeric_is_integer(numeric_of(type_of(ir, spelled_id(&at, 0))));
    case SPELL_CONSTRUCT:
        return spell_is_splat(&at);
    case SPELL_SHUFFLE:
        return !spell_shuffle_mention(&at, 0) || !spell_shuffle_mention(&at, 1);
    default:
        return at.row->form >= SPELL_COPY || at.row->form == SPELL_LENGTH;
    }
}
