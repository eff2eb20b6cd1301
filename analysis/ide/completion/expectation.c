#include "analysis/ide/completion/expectation.h"

#define BIT(index) (UINT32_C(1) << (index))
#define VALUES (BIT(ROLE_CONSTANT) | BIT(ROLE_VARIABLE) | BIT(ROLE_PARAMETER) | BIT(ROLE_VALUE))
#define COMPOSITES                                                                                 \
    (BIT(TYPE_VECTOR) | BIT(TYPE_MATRIX) | BIT(TYPE_ARRAY) | BIT(TYPE_STRUCT) | BIT(TYPE_OTHER))
#define SCALARS (BIT(TYPE_BOOL) | BIT(TYPE_INT) | BIT(TYPE_FLOAT))

/* A letter for the result type, then one for each argument; the last repeats.
 *
 *   .  by the name of the slot     -  no id                   *  any id of the module
 * Types, or values of them:
 *   i f b  integers, floats, booleans; as an argument, as many as the result has
 *   n s c  one integer, float or boolean        B  booleans, any number   N  one number
 *   v m C  a vector, a matrix, any composite    p  a pointer
 *   I S Z  an image, a sampled image, a sampler
 * Values that go by the result type:
 *   R  of that type     w  integers of its shape     e  its scalar     u  a vector of that
 *   q  a pointer to it  z  its pointee's initializer P  its part here  K  the same, or vectors
 * Values that go by the first argument:
 *   1  of its type      j  integers of its shape     o  what it points to
 *   A  its parameter    x  an index into what it points to
 * Others:
 *   r  what the function returns    h  a phi's value or parent    k  an integer constant
 *   g  a global, further down       V  a global variable          L  a label
 *   T  a type of data   t  that or void   E  a scalar type   W  a vector type   U  a struct type
 *   F  a function       D  one that returns the result type   G  the type of such a function
 *   "  a string         X  an import      y  any type
 */
typedef struct Shape {
    uint16_t first, last; /* opcodes */
    const char *letters;
} Shape;

#define ONE(name) SpvOp##name, SpvOp##name
#define RUN(first, last) SpvOp##first, SpvOp##last

static const Shape core_shapes[] = {
    {ONE(Source), "-\""},
    {ONE(Line), "-\""},
    {ONE(Name), "-*"},
    {ONE(MemberName), "-U"},
    {ONE(ExtInst), "tX."},
    {ONE(ExtInstWithForwardRefsKHR), "tX*"},
    {ONE(EntryPoint), "--F-V"},
    {ONE(ExecutionMode), "-Fg"},
    {ONE(ExecutionModeId), "-Fg"},
    {ONE(Decorate), "-*"},
    {ONE(DecorateId), "-*g"},
    {ONE(DecorateString), "-*"},
    {ONE(MemberDecorate), "-U"},
    {ONE(MemberDecorateString), "-U"},
    {RUN(GroupDecorate, GroupMemberDecorate), "-*"},
    {ONE(TypeVector), "-E"},
    {ONE(TypeMatrix), "-W"},
    {ONE(TypeImage), "-t"},
    {ONE(TypeArray), "-Tk"},
    {RUN(TypeRuntimeArray, TypeStruct), "-T"},
    {ONE(TypePointer), "-t"},
    {ONE(TypeFunction), "-tT"},
    {ONE(TypeForwardPointer), "-*"},
    {RUN(ConstantTrue, ConstantFalse), "c"},
    {RUN(SpecConstantTrue, SpecConstantFalse), "c"},
    {ONE(Constant), "N"},
    {ONE(SpecConstant), "N"},
    {ONE(ConstantComposite), "CP"},
    {ONE(SpecConstantComposite), "CP"},
    {ONE(Function), "t-G"},
    {ONE(FunctionCall), "tDA"},
    {ONE(Variable), "p-z"},
    {ONE(ImageTexelPointer), "pp."},
    {ONE(Load), ".q."},
    {ONE(Store), "-po."},
    {RUN(CopyMemory, CopyMemorySized), "-ppn"},
    {RUN(AccessChain, InBoundsAccessChain), "ppx"},
    {ONE(PtrAccessChain), "ppn"},
    {ONE(InBoundsPtrAccessChain), "ppn"},
    {ONE(ArrayLength), "np"},
    {ONE(VectorExtractDynamic), ".un"},
    {ONE(VectorInsertDynamic), "vRen"},
    {ONE(VectorShuffle), "vu"},
    {ONE(CompositeConstruct), "CK"},
    {ONE(CompositeExtract), ".C"},
    {ONE(CompositeInsert), "C.R"},
    {ONE(CopyObject), ".R"},
    {ONE(Transpose), "mm"},
    {ONE(SampledImage), "SIZ"},
    {RUN(ConvertFToU, ConvertFToS), "if"},
    {RUN(ConvertSToF, ConvertUToF), "fi"},
    {RUN(UConvert, SConvert), "ii"},
    {ONE(FConvert), "ff"},
    {ONE(QuantizeToF16), "fR"},
    {ONE(SNegate), "iw"},
    {ONE(FNegate), "fR"},
    {ONE(IAdd), "iw"},
    {ONE(ISub), "iw"},
    {ONE(IMul), "iw"},
    {ONE(SDiv), "iw"},
    {RUN(SRem, SMod), "iw"},
    {ONE(UDiv), "iR"},
    {ONE(UMod), "iR"},
    /* The first row that holds an opcode counts, so this one has the floats among those above. */
    {RUN(FAdd, FMod), "fR"},
    {ONE(VectorTimesScalar), "vRe"},
    {ONE(MatrixTimesScalar), "mRs"},
    {ONE(VectorTimesMatrix), "vum"},
    {ONE(MatrixTimesVector), "vmu"},
    {ONE(MatrixTimesMatrix), "mm"},
    {ONE(OuterProduct), "mv"},
    {ONE(Dot), "su1"},
    {RUN(IAddCarry, SMulExtended), "Ci1"},
    {RUN(Any, All), "cB"},
    {RUN(IsNan, Unordered), "bf1"},
    {RUN(LogicalEqual, LogicalNot), "bR"},
    {ONE(Select), ".BR"},
    {RUN(IEqual, SLessThanEqual), "bij"},
    {RUN(FOrdEqual, FUnordGreaterThanEqual), "bf1"},
    {RUN(ShiftRightLogical, ShiftLeftLogical), "iwi"},
    {RUN(BitwiseOr, Not), "iw"},
    {ONE(BitFieldInsert), "iRRn"},
    {RUN(BitFieldSExtract, BitReverse), "iRn"},
    {ONE(BitCount), "ii"},
    {RUN(DPdx, FwidthCoarse), "fR"},
    {ONE(AtomicStore), "-p..o"},
    {RUN(AtomicCompareExchange, AtomicCompareExchangeWeak), "nq...R"},
    {RUN(AtomicLoad, AtomicXor), "Nq..R"},
    {ONE(Phi), ".h"},
    {RUN(LoopMerge, Branch), "-L"},
    {ONE(BranchConditional), "-cL"},
    {ONE(Switch), "-nL"},
    {ONE(ReturnValue), "-r"},
};

#undef RUN
#define RUN(first, last) GLSLstd450##first, GLSLstd450##last

static const Shape glsl_shapes[] = {
    {RUN(SAbs, SAbs), "-w"},
    {RUN(SSign, SSign), "-w"},
    {RUN(Round, InverseSqrt), "-R"},
    {RUN(Determinant, Determinant), "-m"},
    {RUN(MatrixInverse, Modf), "-Rq"},
    {RUN(UMin, SMin), "-w"},
    {RUN(UMax, SMax), "-w"},
    {RUN(UClamp, SClamp), "-w"},
    {RUN(FMin, Fma), "-R"},
    {RUN(Frexp, Frexp), "-Rp"},
    {RUN(Ldexp, Ldexp), "-Ri"},
    {RUN(PackSnorm4x8, PackDouble2x32), "-v"},
    {RUN(UnpackSnorm2x16, UnpackUnorm4x8), "-n"},
    {RUN(Distance, Distance), "-.1"},
    {RUN(Cross, Reflect), "-R"},
    {RUN(Refract, Refract), "-RRs"},
    {RUN(FindILsb, FindUMsb), "-w"},
    {RUN(InterpolateAtCentroid, InterpolateAtOffset), "-q."},
    {RUN(NMin, NClamp), "-R"},
};

/* An operand, with any wrapping OpExtInst or OpSpecConstantOp taken off. */
typedef struct OperandSlot {
    const Ir *ir;
    InstRef inst;
    uint32_t first, index; /* the argument that counts as the first, and how far past it this is */
    const Type *result;
} OperandSlot;

static char letter_in(const Shape *shapes, size_t count, uint64_t opcode, size_t position) {
    for (size_t i = 0; i < count; i++)
        if (opcode >= shapes[i].first && opcode <= shapes[i].last) {
            size_t last = strlen(shapes[i].letters) - 1;
            return shapes[i].letters[position < last ? position : last];
        }
    return '.';
}

static char letter_of_slot(const GrammarSlot *slot) {
    static const struct {
        const char *name;
        char letter;
    } names[] = {{"Pointer", 'p'}, {"Image", 'I'}, {"Sampled Image", 'S'}, {"Predicate", 'c'}};
    /* A scope or memory semantics. */
    if (strcmp(grammar.kinds[slot->kind].name, "IdRef") != 0)
        return 'k';
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (!strcmp(slot->name, names[i].name))
            return names[i].letter;
    return strstr(slot->name, "Type") ? 'y' : '.';
}

static uint32_t bit_of(const Type *type) {
    return type ? BIT(type->kind) : 0;
}

static IdRef id_of(const Type *type) {
    return type ? type->id : 0;
}

static bool has_lanes(const Type *type) {
    return type_is_scalar(type_lane(type));
}

/* `model` may be null, or of no use. */
static Expectation lanes_like(TypeKind kind, const Type *model, bool same_width) {
    bool known = has_lanes(model);
    return (Expectation){.lane_kinds = BIT(kind),
                         .lane_count = known ? type_lane_count(model) : 0,
                         .width = known && same_width ? model->format.width : 0};
}

static Expectation index_into(const OperandSlot *place, const Type *base) {
    const Ir *ir = place->ir;
    const Type *type = type_pointee(ir, base);
    for (uint32_t i = 1; type && i < place->index; i++) {
        InstRef index = ir_definition(ir, ir_arg_id(ir, place->inst, place->first + i));
        type = type_member(type, type->kind == TYPE_STRUCT ? ir_arg_literal(ir, index, 0) : 0);
    }
    return (Expectation){.kinds = BIT(TYPE_INT),
                         .below = type_is(type, TYPE_STRUCT) ? type->count : 0};
}

static IdRef parameter_type(const OperandSlot *place) {
    const Ir *ir = place->ir;
    InstRef callee = ir_definition(ir, ir_arg_id(ir, place->inst, 0));
    InstRef type = ir_definition(ir, ir_arg_id(ir, callee, 1));
    if (ir_inst(ir, type)->opcode != SpvOpTypeFunction)
        return 0;
    return id_of(type_declared(ir, ir_arg_id(ir, type, place->index)));
}

static Expectation expect_type(const OperandSlot *place, char letter) {
    const Ir *ir = place->ir;
    const Type *result = place->result;
    const Type *first = type_of(ir, ir_arg_id(ir, place->inst, place->first));
    IdRef lane = has_lanes(result) ? type_lane(result)->id : 0;
    InstRef function = ir_inst(ir, place->inst)->function;
    switch (letter) {
    case 'i':
        return lanes_like(TYPE_INT, result, false);
    case 'f':
        return lanes_like(TYPE_FLOAT, result, false);
    case 'b':
        return lanes_like(TYPE_BOOL, result, false);
    case 'B':
        return lanes_like(TYPE_BOOL, NULL, false);
    case 'w':
        return lanes_like(TYPE_INT, result, true);
    case 'j':
        return lanes_like(TYPE_INT, first, true);
    case 'n':
    case 'k':
        return (Expectation){.kinds = BIT(TYPE_INT)};
    case 's':
        return (Expectation){.kinds = BIT(TYPE_FLOAT)};
    case 'N':
        return (Expectation){.kinds = BIT(TYPE_INT) | BIT(TYPE_FLOAT)};
    case 'c':
        return (Expectation){.kinds = BIT(TYPE_BOOL)};
    case 'E':
        return (Expectation){.kinds = SCALARS};
    case 'v':
    case 'W':
        return (Expectation){.kinds = BIT(TYPE_VECTOR)};
    case 'm':
        return (Expectation){.kinds = BIT(TYPE_MATRIX)};
    case 'C':
        return (Expectation){.kinds = COMPOSITES};
    case 'U':
        return (Expectation){.kinds = BIT(TYPE_STRUCT)};
    case 'p':
        return (Expectation){.kinds = BIT(TYPE_POINTER)};
    case 'I':
        return (Expectation){.type_opcode = SpvOpTypeImage};
    case 'S':
        return (Expectation){.type_opcode = SpvOpTypeSampledImage};
    case 'Z':
        return (Expectation){.type_opcode = SpvOpTypeSampler};
    case 'R':
    case 'h':
    case 'D':
        return (Expectation){.type = id_of(result)};
    case 'e':
        return (Expectation){.type = lane};
    case 'u':
        return (Expectation){.kinds = BIT(TYPE_VECTOR), .lane = lane};
    case 'q':
        return (Expectation){.kinds = BIT(TYPE_POINTER), .pointee = id_of(result)};
    case 'z':
        return (Expectation){.type = id_of(type_pointee(ir, result)), .only_global = true};
    case 'K':
    case 'P':
        if (letter == 'K' && type_is(result, TYPE_VECTOR))
            return (Expectation){.lane = lane};
        return (Expectation){.type = result ? id_of(type_member(result, place->index)) : 0};
    case '1':
        return (Expectation){.type = id_of(first)};
    case 'o':
        return (Expectation){.type = id_of(type_pointee(ir, first))};
    case 'A':
        return (Expectation){.type = parameter_type(place)};
    case 'x':
        return index_into(place, first);
    case 'r':
        return (Expectation){.type = id_of(type_declared(ir, ir_inst(ir, function)->type))};
    case 'G':
        return (Expectation){.kinds = BIT(TYPE_FUNCTION), .returns = id_of(result)};
    case 't':
        return (Expectation){.kinds = ~BIT(TYPE_FUNCTION)};
    case '.':
    case 'T':
        return (Expectation){.kinds = ~(BIT(TYPE_FUNCTION) | BIT(TYPE_VOID))};
    default:
        return (Expectation){0};
    }
}

static Expectation expect(const OperandSlot *place, char letter) {
    static const struct {
        const char *letters;
        uint32_t roles;
        IdReach reach;
    } kinds[] = {
        {"TtEWGy", BIT(ROLE_TYPE), REACH_DOMINATING},
        {"U", BIT(ROLE_TYPE), REACH_MODULE},
        {"k", BIT(ROLE_CONSTANT), REACH_DOMINATING},
        {"g", BIT(ROLE_CONSTANT) | BIT(ROLE_VARIABLE), REACH_MODULE},
        {"V", BIT(ROLE_VARIABLE), REACH_MODULE},
        {"FD", BIT(ROLE_FUNCTION), REACH_MODULE},
        {"L", BIT(ROLE_LABEL), REACH_FUNCTION},
        {"h", VALUES, REACH_INCOMING},
        {"\"", BIT(ROLE_STRING), REACH_DOMINATING},
        {"X", BIT(ROLE_IMPORT), REACH_DOMINATING},
        {"*", ~BIT(ROLE_NONE), REACH_MODULE},
    };
    if (letter == 'h' && place->index % 2)
        return (Expectation){
            .roles = BIT(ROLE_LABEL), .reach = REACH_PREDECESSORS, .distinct = true};
    Expectation expectation = expect_type(place, letter);
    expectation.roles = VALUES;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (strchr(kinds[i].letters, letter)) {
            expectation.roles = kinds[i].roles;
            expectation.reach = kinds[i].reach;
        }
    expectation.only_global |= letter == 'V' || letter == 'g';
    expectation.distinct = letter == 'V';
    return expectation;
}

Expectation expectation_for(const Ir *ir, InstRef ref, uint32_t count, const GrammarSlot *slot) {
    const Inst *inst = ir_inst(ir, ref);
    OperandSlot place = {.ir = ir, .inst = ref};
    if (!slot)
        return (Expectation){.roles = ~BIT(ROLE_NONE),
                             .reach = inst->function ? REACH_DOMINATING : REACH_MODULE};
    if (grammar.kinds[slot->kind].category == KIND_RESULT_TYPE) {
        Expectation expectation =
            expect_type(&place, letter_in(core_shapes, COUNT_OF(core_shapes), inst->opcode, 0));
        expectation.roles = BIT(ROLE_TYPE);
        return expectation;
    }
    uint32_t argument = count > inst->first_arg ? count - inst->first_arg : 0;
    bool is_extended = inst->opcode == SpvOpExtInst && argument >= 2;
    bool is_wrapped = inst->opcode == SpvOpSpecConstantOp && argument >= 1;
    if (is_extended &&
        (inst->flags & INST_DEBUG || ir_import(ir, ir_arg_id(ir, ref, 0)).non_semantic))
        return (Expectation){.roles = ~BIT(ROLE_NONE)};
    place.result = type_declared(ir, inst->type);
    place.first = is_extended ? 2 : is_wrapped;
    place.index = argument - place.first;
    uint64_t opcode = place.first ? ir_arg_literal(ir, ref, place.first - 1) : inst->opcode;
    char letter = '.';
    if (!is_extended)
        letter = letter_in(core_shapes, COUNT_OF(core_shapes), opcode, place.index + 1);
    else if (inst->set == grammar.glsl)
        letter = letter_in(glsl_shapes, COUNT_OF(glsl_shapes), opcode, place.index + 1);
    if (letter == '.' || letter == '-')
        letter = letter_of_slot(slot);
    return expect(&place, letter);
}

static bool admits_type(const Expectation *expected, const Ir *ir, const Type *type) {
    InstRef declaration = ir_definition(ir, type->id);
    uint32_t opcode = ir_inst(ir, declaration)->opcode;
    if ((expected->type && type->id != expected->type) ||
        (expected->type_opcode && opcode != expected->type_opcode) ||
        (expected->returns && ir_arg_id(ir, declaration, 0) != expected->returns) ||
        (expected->pointee && type->pointee && type->pointee != expected->pointee))
        return false;
    /* Cooperative matrices and vectors take part in arithmetic, by rules of their own. */
    if (type->kind == TYPE_OTHER && (expected->lane_kinds || expected->kinds == BIT(TYPE_MATRIX)))
        return grammar_opcode(opcode) && strstr(grammar_opcode(opcode)->name, "Cooperative");
    return (!expected->kinds || expected->kinds & bit_of(type)) &&
           (!expected->lane_kinds || expected->lane_kinds & bit_of(type_lane(type))) &&
           (!expected->lane || id_of(type_lane(type)) == expected->lane) &&
           (!expected->lane_count || type_lane_count(type) == expected->lane_count) &&
           (!expected->width || type->format.width == expected->width);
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
