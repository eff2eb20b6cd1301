#include "analysis/ide/completion/expectation.h"

#include "analysis/ir/opcode.h"

#define BIT(index) (UINT32_C(1) << (index))
#define VALUES (BIT(ROLE_CONSTANT) | BIT(ROLE_VARIABLE) | BIT(ROLE_PARAMETER) | BIT(ROLE_VALUE))

/* An operand, with any wrapping OpExtInst or OpSpecConstantOp taken off. */
typedef struct OperandSlot {
    const Ir *ir;
    InstRef inst;
    uint32_t first, index; /* the argument that counts as the first, and how far past it this is */
    const Type *result;
} OperandSlot;

/* Where a row says nothing of an operand, the grammar's kind or name for it may. */
static Shape shape_of_slot(const GrammarSlot *slot) {
    static const struct {
        const char *name;
        Shape shape;
    } names[] = {{"Pointer", SHAPE_POINTER},
                 {"Image", SHAPE_MEANING(MEANS_IMAGE)},
                 {"Sampled Image", SHAPE_MEANING(MEANS_SAMPLED_IMAGE)},
                 {"Predicate", SHAPE_BOOL | SHAPE_SCALAR}};
    /* A scope or memory semantics. */
    if (strcmp(grammar.kinds[slot->kind].name, "IdRef") != 0)
        return SHAPE_MEANING(MEANS_CONSTANT) | SHAPE_INT | SHAPE_SCALAR;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (!strcmp(slot->name, names[i].name))
            return names[i].shape;
    return strstr(slot->name, "Type") ? SHAPE_MEANING(MEANS_TYPE) | SHAPE_FORMS : 0;
}

static Expectation exactly(const Type *type) {
    return (Expectation){.shape = SHAPE_SAME_TYPE, .model = type};
}

static Expectation index_into(const OperandSlot *place, const Type *base) {
    const Ir *ir = place->ir;
    const Type *type = type_pointee(ir, base);
    for (uint32_t i = 1; type && i < place->index; i++) {
        InstRef index = ir_definition(ir, ir_arg_id(ir, place->inst, place->first + i));
        type = type_member(type, type->kind == TYPE_STRUCT ? ir_arg_literal(ir, index, 0) : 0);
    }
    return (Expectation){.shape = SHAPE_INT | SHAPE_SCALAR,
                         .below = type_is(type, TYPE_STRUCT) ? type->count : 0};
}

static const Type *parameter_type(const OperandSlot *place) {
    const Ir *ir = place->ir;
    InstRef callee = ir_definition(ir, ir_arg_id(ir, place->inst, 0));
    InstRef type = ir_definition(ir, ir_arg_id(ir, callee, 1));
    if (ir_inst(ir, type)->opcode != SpvOpTypeFunction)
        return NULL;
    return type_declared(ir, ir_arg_id(ir, type, place->index));
}

static Expectation expect_type(const OperandSlot *place, Shape shape) {
    const Ir *ir = place->ir;
    const Type *result = place->result;
    const Type *first = type_of(ir, ir_arg_id(ir, place->inst, place->first));
    switch (shape_meaning(shape)) {
    case MEANS_IMAGE:
        return (Expectation){.type_opcode = SpvOpTypeImage};
    case MEANS_SAMPLED_IMAGE:
        return (Expectation){.type_opcode = SpvOpTypeSampledImage};
    case MEANS_SAMPLER:
        return (Expectation){.type_opcode = SpvOpTypeSampler};
    case MEANS_SOURCE:
        return (Expectation){.shape = shape, .pointee = result ? result->id : 0};
    case MEANS_FUNCTION_TYPE:
        return (Expectation){.type_opcode = SpvOpTypeFunction, .returns = result ? result->id : 0};
    case MEANS_INITIALIZER:
        return exactly(type_pointee(ir, result));
    case MEANS_PIECE:
    case MEANS_PART:
        if (shape_meaning(shape) == MEANS_PIECE && type_is(result, TYPE_VECTOR))
            return (Expectation){.shape = SHAPE_SCALAR | SHAPE_VECTOR | SHAPE_SAME_SCALAR,
                                 .model = result};
        return exactly(result ? type_member(result, place->index) : NULL);
    case MEANS_STORED:
        return exactly(type_pointee(ir, first));
    case MEANS_ARGUMENT:
        return exactly(parameter_type(place));
    case MEANS_RETURNED:
        return exactly(type_declared(ir, ir_inst(ir, ir_inst(ir, place->inst)->function)->type));
    case MEANS_INDEX:
        return index_into(place, first);
    case MEANS_VALUE:
    case MEANS_TYPE:
        shape |= shape & SHAPE_FORMS ? 0 : SHAPE_FORMS & ~SHAPE_VOID;
        break;
    default:
        break;
    }
    return (Expectation){.shape = shape, .model = shape & SHAPE_OF_FIRST ? first : result};
}

static Expectation expect(const OperandSlot *place, Shape shape) {
    static const struct {
        uint32_t roles; /* any value, if 0 */
        IdReach reach;
    } meanings[] = {
        [MEANS_INCOMING] = {VALUES, REACH_INCOMING},
        [MEANS_CONSTANT] = {BIT(ROLE_CONSTANT), REACH_DOMINATING},
        [MEANS_TYPE] = {BIT(ROLE_TYPE), REACH_DOMINATING},
        [MEANS_FUNCTION_TYPE] = {BIT(ROLE_TYPE), REACH_DOMINATING},
        [MEANS_FUNCTION] = {BIT(ROLE_FUNCTION), REACH_MODULE},
        [MEANS_LABEL] = {BIT(ROLE_LABEL), REACH_FUNCTION},
        [MEANS_STRING] = {BIT(ROLE_STRING), REACH_DOMINATING},
        [MEANS_IMPORT] = {BIT(ROLE_IMPORT), REACH_DOMINATING},
        [MEANS_INTERFACE] = {BIT(ROLE_VARIABLE), REACH_MODULE},
        [MEANS_GLOBAL] = {BIT(ROLE_CONSTANT) | BIT(ROLE_VARIABLE), REACH_MODULE},
        [MEANS_ANY_ID] = {~BIT(ROLE_NONE), REACH_MODULE},
    };
    ShapeMeaning meaning = shape_meaning(shape);
    if (meaning == MEANS_INCOMING && place->index % 2)
        return (Expectation){
            .roles = BIT(ROLE_LABEL), .reach = REACH_PREDECESSORS, .distinct = true};
    Expectation expectation = expect_type(place, shape);
    expectation.roles = meanings[meaning].roles ? meanings[meaning].roles : VALUES;
    bool looks_ahead = opcode_has(ir_inst(place->ir, place->inst)->opcode, OP_ANNOTATES);
    expectation.reach = looks_ahead ? REACH_MODULE : meanings[meaning].reach;
    expectation.distinct = meaning == MEANS_INTERFACE;
    expectation.only_global =
        expectation.distinct || meaning == MEANS_GLOBAL || meaning == MEANS_INITIALIZER;
    return expectation;
}

Expectation expectation_for(const Ir *ir, InstRef ref, uint32_t count, const GrammarSlot *slot) {
    const Inst *inst = ir_inst(ir, ref);
    OperandSlot place = {.ir = ir, .inst = ref};
    if (!slot)
        return (Expectation){.roles = ~BIT(ROLE_NONE),
                             .reach = inst->function ? REACH_DOMINATING : REACH_MODULE};
    if (grammar.kinds[slot->kind].category == KIND_RESULT_TYPE) {
        Shape shape = opcode_info(inst->opcode)->result;
        Expectation expectation = expect_type(&place, shape & SHAPE_PAIR ? SHAPE_STRUCT : shape);
        expectation.roles = BIT(ROLE_TYPE);
        return expectation;
    }
    uint32_t argument = count > inst->first_arg ? count - inst->first_arg : 0;
    bool is_extended = inst->opcode == SpvOpExtInst && argument >= 2;
    bool is_wrapped = inst->opcode == SpvOpSpecConstantOp && argument >= 1;
    if (is_extended &&
        (inst->flags & INST_DEBUG || ir_import(ir, ir_arg_id(ir, ref, 0)).non_semantic))
        return (Expectation){.roles = ~BIT(ROLE_NONE)};
    place.first = is_extended ? 2 : is_wrapped;
    place.index = argument - place.first;
    const OpcodeInfo *info =
        is_extended ? ir_info(ir, ref)
                    : opcode_info(is_wrapped ? (Code)ir_arg_literal(ir, ref, 0) : inst->opcode);
    place.result = shape_model(info, type_declared(ir, inst->type));
    Shape shape = opcode_operand(info, place.index);
    return expect(&place, shape ? shape : shape_of_slot(slot));
}

static bool admits_type(const Expectation *expected, const Ir *ir, const Type *type) {
    InstRef declaration = ir_definition(ir, type->id);
    uint32_t opcode = ir_inst(ir, declaration)->opcode;
    if ((expected->type_opcode && opcode != expected->type_opcode) ||
        (expected->returns && ir_arg_id(ir, declaration, 0) != expected->returns) ||
        (expected->pointee && type->pointee && type->pointee != expected->pointee))
        return false;
    Shape shape = expected->shape;
    if (opcode_has(opcode, OP_COOPERATIVE) &&
        (shape & SHAPE_MATRIX || (shape & SHAPE_VECTOR && shape & SHAPE_SCALAR_KINDS)))
        shape &= SHAPE_SAME_TYPE;
    return shape_admits(shape, type) && !shape_broken_tie(shape, type, expected->model);
}

bool expectation_admits(const Expectation *expectation, const Ir *ir, InstRef definition) {
    const Inst *inst = ir_inst(ir, definition);
    Role role = role_of(ir, definition);
    if (!(expectation->roles & BIT(role)) || (expectation->only_global && inst->function))
        return false;
    if (expectation->below &&
        (inst->opcode != SpvOpConstant || ir_arg_literal(ir, definition, 0) >= expectation->below))
        return false;
    const Type *type = type_declared(ir, role == ROLE_TYPE ? inst->result : inst->type);
    return !type || admits_type(expectation, ir, type);
}
