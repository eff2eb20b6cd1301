/* Names for what the source left unnamed. A counter would rename everything below a new statement,
 * so a name ends in a digest of the instruction's shape instead: "dot_k3". The shape takes in the
 * operands' opcodes but not their operands, so a change renames little downstream. */
#include "analysis/base/ascii.h"
#include "analysis/cfg/loop.h"
#include "analysis/ir/names.h"
#include "analysis/ir/opcode.h"
#include "analysis/ir/pointer.h"
#include "analysis/print/pseudo/state.h"

enum { MAX_PATH_DEPTH = 4, MAX_OPERANDS_MIXED = 8, MAX_STEM = 24, LETTERS = 26, DIGITS = 10 };

/* Shapes */

static uint32_t type_shape(const Type *type, unsigned depth) {
    if (!type)
        return 0;
    uint32_t shape = map_mix(type->kind, map_pair(type->count, type->storage));
    shape = map_mix(shape, map_pair(type->format.encoding, type->format.width));
    if (type->kind != TYPE_STRUCT)
        return depth ? map_mix(shape, type_shape(type->element, depth - 1)) : shape;
    for (uint32_t i = 0; depth && i < type->count && i < MAX_OPERANDS_MIXED; i++)
        shape = map_mix(shape, type_shape(type->members[i], depth - 1));
    return shape;
}

static uint32_t result_shape(const Ir *ir, InstRef inst) {
    const Inst *at = ir_inst(ir, inst);
    const Type *type = type_declared(ir, grammar_is_type(at->opcode) ? at->result : at->type);
    uint32_t first = 0;
    return map_mix(ir_code(ir, inst, &first),
                   type_shape(type_is(type, TYPE_POINTER) ? type_pointee(ir, type) : type, 2));
}

/* `paths` is how many loads and paths may still be seen through. */
static uint32_t shape_of(Pseudocoder *coder, InstRef inst, unsigned paths) {
    const Ir *ir = coder->ir;
    uint32_t shape = result_shape(ir, inst), first = 0, sum = 0;
    bool is_phi = ir_code(ir, inst, &first) == SpvOpPhi;
    for (uint32_t i = first; i < ir_arg_count(ir, inst) && i < MAX_OPERANDS_MIXED;
         i += 1U + is_phi) {
        IdRef id = ir_arg_id(ir, inst, i);
        InstRef operand = ir_definition(ir, id);
        uint32_t opcode = ir_inst(ir, operand)->opcode;
        uint64_t part = id ? slot_of(coder, operand)->shape : ir_arg_literal(ir, inst, i);
        if (id && !part)
            part = paths && (opcode == SpvOpLoad || printer_is_path(ir, operand) ||
                             grammar_is_constant(opcode))
                       ? shape_of(coder, operand, paths - 1)
                       : result_shape(ir, operand);
        /* The order of a phi's operands means nothing. */
        sum += map_mix(is_phi ? 0 : i, part);
    }
    return map_mix(shape, sum);
}

static Str with_digest(Arena *arena, Str stem, uint32_t shape) {
    char *text = ARENA_NEW(arena, char, stem.length + sizeof "_a0");
    memcpy(text, stem.data, stem.length);
    text[stem.length] = '_';
    text[stem.length + 1] = (char)('a' + shape % LETTERS);
    text[stem.length + 2] = (char)('0' + shape / LETTERS % DIGITS);
    return (Str){text, stem.length + strlen("_a0")};
}

/* Scopes */

static uint64_t key_of(Str name) {
    return map_pair(str_hash(name), (uint32_t)name.length);
}

Str naming_take(Pseudocoder *coder, Arena *arena, Str stem) {
    for (;;) {
        uint32_t held = map_get(&coder->taken, key_of(stem));
        map_put(&coder->taken, key_of(stem), held ? held + 1 : 2);
        if (held <= 1)
            return stem;
        Str name = str_format(arena, "%.*s_%u", STR_ARG(stem), held);
        if (map_get(&coder->taken, key_of(name)) <= 1) {
            map_put(&coder->taken, key_of(name), 2);
            return name;
        }
    }
}

void naming_release(Pseudocoder *coder, const Local *local) {
    uint32_t held = map_get(&coder->taken, key_of(local->stem));
    if (!str_equal(local->name, local->stem))
        map_put(&coder->taken, key_of(local->name), 1);
    map_put(&coder->taken, key_of(local->stem), str_equal(local->name, local->stem) ? 1 : held - 1);
}

/* Names */

/* An id that a person spelled is a name too. A disassembler starts its own with '_'. */
static Str given_name(Arena *arena, const Ir *ir, IdRef id) {
    Str name = names_of(arena, ir, id), word = ir_id_name(ir, id);
    if (name.length || word.length < 2 || !ascii_is_letter(word.data[1]))
        return name;
    return names_identifier(arena, str_slice(word, 1, word.length));
}

static Str entry_point_name(Arena *arena, const Ir *ir, IdRef function) {
    InstRef first = 0;
    IR_EACH_USE (use, ir, function)
        if (ir_inst(ir, use->inst)->opcode == SpvOpEntryPoint)
            first = ir_earlier(ir, first, use->inst);
    return names_identifier(arena, ir_string(arena, ir, ir_arg(ir, first, 2)));
}

Str naming_global(Printer *printer, IdRef id) {
    Pseudocoder *coder = (Pseudocoder *)printer;
    const Ir *ir = coder->ir;
    InstRef inst = ir_definition(ir, id);
    uint32_t opcode = ir_inst(ir, inst)->opcode;
    if (!inst)
        return ir_id_name(ir, id);
    Str stem = given_name(&coder->arena, ir, id);
    if (!stem.length && opcode == SpvOpFunction)
        stem = entry_point_name(&coder->arena, ir, id);
    if (!stem.length)
        stem = with_digest(&coder->arena,
                           str_of(opcode == SpvOpFunction              ? "function"
                                  : grammar_is_type(opcode)            ? "Struct"
                                  : opcode_is(opcode, FAMILY_VARIABLE) ? "global"
                                                                       : "constant"),
                           shape_of(coder, inst, 1));
    slot_of(coder, inst)->shape = str_hash(stem) | 1;
    return naming_take(coder, &coder->arena, stem);
}

static Str stem_of_operator(Operator op) {
    switch (op) {
    case OPERATOR_ADD:
        return STR("sum");
    case OPERATOR_SUBTRACT:
        return STR("diff");
    case OPERATOR_MULTIPLY:
        return STR("prod");
    case OPERATOR_DIVIDE:
        return STR("quot");
    case OPERATOR_MODULO:
        return STR("rem");
    case OPERATOR_NEGATE:
        return STR("neg");
    case OPERATOR_ADDRESS:
        return STR("ptr");
    case OPERATOR_DEREFERENCE:
    case OPERATOR_NONE:
        return STR("val");
    default:
        return STR("bits");
    }
}

/* A word from the tree that says what kind of value it is. */
static Str stem_of(Arena *arena, const Expr *value) {
    if (numeric_is_bool(value->numeric))
        return STR("cond");
    while (value->kind == EXPR_SWIZZLE || value->kind == EXPR_INDEX ||
           (value->kind == EXPR_CONSTRUCT && value->count == 1) ||
           (value->kind == EXPR_MEMBER && value->text.data[0] == '_'))
        value = value->args[0];
    if (value->kind == EXPR_CONSTRUCT || value->kind == EXPR_CHOICE)
        return value->kind == EXPR_CHOICE ? STR("pick") : STR("vec");
    const Local *local = value->kind == EXPR_WORD ? value->local : NULL;
    Str word = !local ? value->text : local->is_made_up ? (Str){0} : local->stem;
    if (str_starts_with(word, STR("gl_")))
        word = str_slice(word, strlen("gl_"), word.length);
    size_t length = 0;
    while (length < word.length && !strchr("(<[", word.data[length]))
        length++;
    return length && length <= MAX_STEM ? names_identifier(arena, str_slice(word, 0, length))
                                        : stem_of_operator(value->op);
}

/* The name of the variable that the result is stored to. */
static Str destination_of(Pseudocoder *coder, InstRef inst) {
    const Ir *ir = coder->ir;
    InstRef user = slot_of(coder, inst)->user;
    if (ir_inst(ir, user)->opcode != SpvOpStore || slot_of(coder, user)->is_copy)
        return (Str){0};
    IdRef target = ir_arg_id(ir, user, 0);
    bool is_whole = opcode_is(ir_inst(ir, ir_definition(ir, target))->opcode, FAMILY_VARIABLE);
    return is_whole ? names_identifier(&coder->arena, names_in_source(&coder->arena, ir, target))
                    : (Str){0};
}

/* A phi to which a constant is added. */
static bool is_counter(const Ir *ir, InstRef phi) {
    for (uint32_t i = 0; ir_inst(ir, phi)->opcode == SpvOpPhi && i < ir_arg_count(ir, phi);
         i += 2) {
        InstRef step = ir_definition(ir, ir_arg_id(ir, phi, i));
        uint32_t opcode = ir_inst(ir, step)->opcode;
        if ((opcode == SpvOpIAdd || opcode == SpvOpISub) &&
            ir_arg_id(ir, step, 0) == ir_inst(ir, phi)->result &&
            ir_is_global(ir, ir_definition(ir, ir_arg_id(ir, step, 1))))
            return true;
    }
    return false;
}

static Str made_up_stem(Pseudocoder *coder, InstRef inst, const Expr *value) {
    const Ir *ir = coder->ir;
    const Inst *at = ir_inst(ir, inst);
    Numeric numeric = numeric_of(type_declared(ir, at->type));
    Str destination = destination_of(coder, inst);
    if (opcode_is(at->opcode, FAMILY_VARIABLE) || at->opcode == SpvOpFunctionParameter)
        return at->opcode == SpvOpFunctionParameter ? STR("arg") : STR("var");
    if (destination.length || value)
        return destination.length ? destination : stem_of(&coder->arena, value);
    if (numeric_is_bool(numeric))
        return STR("cond");
    return is_counter(ir, inst) ? STR("i") : STR("val");
}

static Local *new_local(Pseudocoder *coder, Local fields) {
    Local *local = arena_copy(&coder->arena, &fields, 1, sizeof fields);
    array_push(&coder->locals, local);
    return local;
}

Local *naming_local(Pseudocoder *coder, InstRef inst, const Expr *value) {
    const Ir *ir = coder->ir;
    const Inst *at = ir_inst(ir, inst);
    Local local = {.stem = given_name(&coder->arena, ir, at->result),
                   .id = at->result,
                   .type = at->type,
                   .is_variable = opcode_is(at->opcode, FAMILY_VARIABLE),
                   .is_parameter = at->opcode == SpvOpFunctionParameter};
    const Type *type = type_declared(ir, at->type);
    if (printer_is_reference(&coder->printer, inst) && type)
        local.type = type->pointee || !local.is_variable ? type->pointee : ir_arg_id(ir, inst, 1);
    local.is_made_up = !local.stem.length;
    /* What is first stored to a variable tells it from the others of its type. */
    InstRef shaped =
        local.is_variable && slot_of(coder, inst)->host ? slot_of(coder, inst)->host : inst;
    if (local.is_made_up)
        local.stem = with_digest(&coder->arena, made_up_stem(coder, inst, value),
                                 shape_of(coder, shaped, MAX_PATH_DEPTH));
    if (local.is_variable || local.is_parameter)
        slot_of(coder, inst)->shape = local.is_made_up ? 0 : str_hash(local.stem) | 1;
    /* It keeps a value from one iteration to the next, even if it starts with none. */
    local.is_variable |=
        at->opcode == SpvOpPhi && loop_headed_by(coder->cfg, cfg_block_of(coder->cfg, ir, inst));
    return new_local(coder, local);
}

Local *naming_helper(Pseudocoder *coder, const char *stem, IdRef type, InstRef like) {
    Str text = like
                   ? with_digest(&coder->arena, str_of(stem), shape_of(coder, like, MAX_PATH_DEPTH))
                   : str_of(stem);
    return new_local(coder, (Local){.stem = text, .type = type, .is_made_up = true});
}
