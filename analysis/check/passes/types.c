#include "analysis/check/passes/types.h"

#include "analysis/check/passes/operators.h"

static uint32_t arg_count(const Subject *subject) {
    return ir_arg_count(subject->ir, subject->inst);
}

static const char *arg_name(const Subject *subject, uint32_t arg) {
    return findings_id(subject->findings, ir_arg_id(subject->ir, subject->inst, arg));
}

static bool is_aggregate(const Type *type) {
    return type && type->kind >= TYPE_ARRAY && type->kind <= TYPE_STRUCT;
}

static bool is_composite(const Type *type) {
    return type && type->kind >= TYPE_VECTOR && type->kind <= TYPE_STRUCT;
}

/* Composites */

static bool check_vector_parts(const Subject *subject) {
    const Type *vector = subject->result;
    bool is_constant = ir_inst(subject->ir, subject->inst)->opcode != SpvOpCompositeConstruct;
    uint32_t components = 0;
    for (uint32_t i = 0; i < arg_count(subject); i++) {
        const Type *part = mismatch_type_of(subject, i);
        if (!mismatch_can_judge(part))
            return true;
        /* Older validators let a constant's components differ in sign. */
        if (is_constant ? part->kind != vector->element->kind
                        : types_differ(type_lane(part), vector->element))
            return mismatch_operand(subject, i, "components of", vector->element);
        components += type_lane_count(part);
    }
    if (components == vector->count)
        return true;
    const char *given = findings_format(subject->findings, "%u component%s", components,
                                        components == 1 ? "" : "s");
    return mismatch_result(subject, given, NULL);
}

static bool check_construction(const Subject *subject) {
    const Type *type = subject->result;
    if (!mismatch_can_judge(type))
        return true;
    if (!is_composite(type))
        return mismatch_result(subject, "a composite", NULL);
    if (type->kind == TYPE_VECTOR)
        return check_vector_parts(subject);
    if ((type->count || type->kind == TYPE_STRUCT) && type->count != arg_count(subject))
        return mismatch_count(subject, 0, type->count, findings_type(subject->findings, type),
                              "part");
    for (uint32_t i = 0; i < arg_count(subject); i++)
        if (!mismatch_expect(subject, i, "", type_member(type, i)))
            return false;
    return true;
}

static const Type *report_bad_index(const Subject *subject, uint32_t arg, const Type *type,
                                    uint64_t index) {
    Findings *findings = subject->findings;
    Anchor place = findings_at(findings, ir_arg(subject->ir, subject->inst, arg));
    Diagnostic *diagnostic =
        is_composite(type)
            ? findings_add(findings, CHECK_BAD_INDEX, place,
                           "the index %llu is outside %s, which has %u part%s",
                           (unsigned long long)index, findings_type(findings, type), type->count,
                           type->count == 1 ? "" : "s")
            : findings_add(findings, CHECK_BAD_INDEX, place, "%s has no parts to index",
                           findings_type(findings, type));
    findings_relate_definition(findings, diagnostic, type->id);
    return NULL;
}

/* The type that the literal indices after argument `composite` select; null if it is not known. */
static const Type *select_part(const Subject *subject, uint32_t composite) {
    const Type *type = mismatch_type_of(subject, composite);
    for (uint32_t i = composite + 1; i < arg_count(subject); i++) {
        if (!mismatch_can_judge(type))
            return NULL;
        uint64_t index = ir_arg_literal(subject->ir, subject->inst, i);
        const Type *part = type_member(type, index);
        type = part ? part : report_bad_index(subject, i, type, index);
    }
    return type;
}

static bool check_shuffle(const Subject *subject) {
    if (subject->result->kind != TYPE_VECTOR)
        return !mismatch_can_judge(subject->result) || mismatch_result(subject, "a vector", NULL);
    uint32_t available = 0;
    for (uint32_t i = 0; i < 2; i++) {
        const Type *source = mismatch_type_of(subject, i);
        if (!mismatch_can_judge(source))
            return true;
        if (source->kind != TYPE_VECTOR || types_differ(source->element, subject->result->element))
            return mismatch_operand(subject, i, "a vector of", subject->result->element);
        available += source->count;
    }
    for (uint32_t i = 2; i < arg_count(subject); i++) {
        const Operand *component = ir_arg(subject->ir, subject->inst, i);
        if (component->value < available || component->value == UINT32_MAX)
            continue;
        findings_add(subject->findings, CHECK_BAD_INDEX, findings_at(subject->findings, component),
                     "the two vectors have no component %u: together they have %u",
                     component->value, available);
        return false;
    }
    uint32_t selected = arg_count(subject) - 2;
    return selected == subject->result->count ||
           mismatch_result(subject, findings_format(subject->findings, "%u components", selected),
                           NULL);
}

static bool expect_index(const Subject *subject, uint32_t arg) {
    const Type *index = mismatch_type_of(subject, arg);
    return !mismatch_can_judge(index) || index->kind == TYPE_INT ||
           mismatch_operand(subject, arg, "an integer scalar as an index", NULL);
}

static bool check_dynamic_extract(const Subject *subject) {
    const Type *vector = mismatch_type_of(subject, 0);
    if (!type_is(vector, TYPE_VECTOR))
        return !mismatch_can_judge(vector) || mismatch_operand(subject, 0, "a vector", NULL);
    return expect_index(subject, 1) && mismatch_expect_result(subject, vector->element);
}

/* Memory */

/* Null if it is not known, or after an error. */
static const Type *pointee_of(const Subject *subject, uint32_t arg) {
    const Type *pointer = mismatch_type_of(subject, arg);
    if (type_is(pointer, TYPE_POINTER))
        return findings_declared_type(subject->findings, pointer->pointee);
    if (mismatch_can_judge(pointer))
        mismatch_operand(subject, arg, "a pointer", NULL);
    return NULL;
}

static void check_store(const Subject *subject) {
    const Type *pointee = pointee_of(subject, 0), *object = mismatch_type_of(subject, 1);
    /* An option of the validator lets structs differ. */
    if (!types_differ(pointee, object) ||
        (pointee->kind == TYPE_STRUCT && object->kind == TYPE_STRUCT))
        return;
    Findings *findings = subject->findings;
    Diagnostic *diagnostic = findings_add(
        findings, CHECK_TYPE_MISMATCH, findings_at(findings, ir_arg(subject->ir, subject->inst, 1)),
        "%s is %s, but %s points to %s", arg_name(subject, 1), findings_type(findings, object),
        arg_name(subject, 0), findings_type(findings, pointee));
    for (uint32_t i = 0; i < 2; i++)
        findings_relate_definition(findings, diagnostic, ir_arg_id(subject->ir, subject->inst, i));
}

static const Type *select_member(const Subject *subject, uint32_t arg, const Type *type) {
    const Ir *ir = subject->ir;
    InstRef index = ir_definition(ir, ir_arg_id(ir, subject->inst, arg));
    if (ir_inst(ir, index)->opcode == SpvOpConstant) {
        uint64_t member = ir_arg_literal(ir, index, 0);
        return member < type->count ? type_member(type, member)
                                    : report_bad_index(subject, arg, type, member);
    }
    if (!grammar_is_constant(ir_inst(ir, index)->opcode))
        findings_add(subject->findings, CHECK_BAD_INDEX,
                     findings_at(subject->findings, ir_arg(ir, subject->inst, arg)),
                     "%s selects a member of %s, so it must be an OpConstant",
                     arg_name(subject, arg), findings_type(subject->findings, type));
    return NULL;
}

static bool expect_pointer_result(const Subject *subject, uint64_t storage) {
    if (!mismatch_can_judge(subject->result))
        return false;
    if (subject->result->kind != TYPE_POINTER)
        return mismatch_result(subject, "a pointer", NULL);
    if (subject->result->storage == storage)
        return true;
    const char *need = findings_format(subject->findings, "a pointer of the storage class %s",
                                       grammar_enumerant_name("StorageClass", (uint32_t)storage));
    return mismatch_result(subject, need, NULL);
}

static void check_access_chain(const Subject *subject) {
    const Type *type = pointee_of(subject, 0);
    if (!type || !expect_pointer_result(subject, mismatch_type_of(subject, 0)->storage))
        return;
    for (uint32_t i = 1; i < arg_count(subject); i++) {
        if (!mismatch_can_judge(type) || !expect_index(subject, i))
            return;
        if (type->kind == TYPE_STRUCT)
            type = select_member(subject, i, type);
        else
            type = is_composite(type) ? type->element : report_bad_index(subject, i, type, 0);
    }
    if (types_differ(findings_declared_type(subject->findings, subject->result->pointee), type))
        mismatch_result(subject, "a pointer to", type);
}

static void check_variable(const Subject *subject) {
    if (expect_pointer_result(subject, ir_arg_literal(subject->ir, subject->inst, 0)))
        mismatch_expect(subject, 1, "an initializer of",
                        findings_declared_type(subject->findings, subject->result->pointee));
}

/* Functions */

/* The OpTypeFunction of an OpFunction, or 0 if either is in doubt. */
static InstRef signature_of(const Subject *subject, InstRef function) {
    const Ir *ir = subject->ir;
    if (!findings_trusted(subject->findings, ir_inst(ir, function)->result))
        return 0;
    InstRef signature = findings_trusted(subject->findings, ir_arg_id(ir, function, 1));
    return ir_inst(ir, signature)->opcode == SpvOpTypeFunction ? signature : 0;
}

/* The return type is number 0, and the parameters follow. */
static const Type *signature_type(const Subject *subject, InstRef signature, uint32_t index) {
    return findings_declared_type(subject->findings, ir_arg_id(subject->ir, signature, index));
}

static void report_signature(const Subject *subject, Anchor place, const char *problem) {
    Findings *findings = subject->findings;
    IdRef signature = ir_arg_id(subject->ir, subject->inst, 1);
    Diagnostic *diagnostic = findings_add(findings, CHECK_TYPE_MISMATCH, place, "%s %s",
                                          findings_id(findings, signature), problem);
    findings_relate_definition(findings, diagnostic, signature);
    findings_doubt(findings, ir_inst(subject->ir, subject->inst)->result);
}

static void check_function(const Subject *subject) {
    const Ir *ir = subject->ir;
    Findings *findings = subject->findings;
    Anchor place = findings_at(findings, ir_arg(ir, subject->inst, 1));
    InstRef signature = ir_definition(ir, place.operand->value);
    if (ir_inst(ir, signature)->opcode != SpvOpTypeFunction) {
        report_signature(subject, place, "is not a function type");
        return;
    }
    if (!mismatch_expect_result(subject, signature_type(subject, signature, 0)))
        return;
    uint32_t count = 0, declared = ir_arg_count(ir, signature) - 1;
    for (InstRef next = ir_next(ir, subject->inst); next; next = ir_next(ir, next)) {
        const Inst *parameter = ir_inst(ir, next);
        if (parameter->flags & INST_OPAQUE || ir_is_duplicate(ir, parameter->result))
            return;
        if (parameter->opcode != SpvOpFunctionParameter && !(parameter->flags & INST_DEBUG))
            break;
        if (parameter->opcode != SpvOpFunctionParameter)
            continue;
        const Type *wanted = signature_type(subject, signature, ++count);
        if (!types_differ(findings_declared_type(findings, parameter->type), wanted))
            continue;
        Str problem = str_format(&findings->arena, "has %s as parameter %u",
                                 findings_type(findings, wanted), count);
        report_signature(subject, findings_at(findings, ir_operands(ir, next) + 1), problem.data);
        findings_doubt(findings, parameter->result);
        return;
    }
    /* The validator accepts too few. */
    if (count <= declared)
        return;
    const char *problem =
        findings_format(findings, "has %u parameter%s, but the function declares %u", declared,
                        declared == 1 ? "" : "s", count);
    report_signature(subject, place, problem);
}

/* Before legalization, HLSL passes pointers to types that only look alike. */
static bool may_be_legalized(const Subject *subject, const Type *given, const Type *wanted) {
    if (!type_is(given, TYPE_POINTER) || !type_is(wanted, TYPE_POINTER))
        return false;
    given = findings_declared_type(subject->findings, given->pointee);
    wanted = findings_declared_type(subject->findings, wanted->pointee);
    return !types_differ(given, wanted) || (is_aggregate(given) && is_aggregate(wanted));
}

static void check_call(const Subject *subject) {
    const Ir *ir = subject->ir;
    InstRef signature = signature_of(subject, ir_definition(ir, ir_arg_id(ir, subject->inst, 0)));
    if (!signature || !mismatch_expect_result(subject, signature_type(subject, signature, 0)))
        return;
    if (arg_count(subject) != ir_arg_count(ir, signature)) {
        mismatch_count(subject, 1, ir_arg_count(ir, signature) - 1, arg_name(subject, 0),
                       "parameter");
        return;
    }
    for (uint32_t i = 1; i < arg_count(subject); i++) {
        const Type *wanted = signature_type(subject, signature, i);
        if (!may_be_legalized(subject, mismatch_type_of(subject, i), wanted) &&
            !mismatch_expect(subject, i, "an argument of", wanted))
            return;
    }
}

static void check_return(const Subject *subject) {
    InstRef function = ir_inst(subject->ir, subject->inst)->function;
    const Type *wanted = signature_type(subject, signature_of(subject, function), 0);
    if (arg_count(subject))
        mismatch_expect(subject, 0, "the function's return type,", wanted);
    else if (wanted && wanted->kind != TYPE_VOID)
        findings_add(subject->findings, CHECK_TYPE_MISMATCH,
                     findings_at_opcode(subject->findings, subject->inst),
                     "the function returns %s, so it needs OpReturnValue",
                     findings_type(subject->findings, wanted));
}

static void check_phi(const Subject *subject) {
    uint32_t odd = 0, odd_count = 0;
    for (uint32_t i = 0; i < arg_count(subject); i += 2)
        if (types_differ(mismatch_type_of(subject, i), subject->result) && !odd_count++)
            odd = i;
    if (odd_count && odd_count == arg_count(subject) / 2)
        mismatch_result(subject, "", mismatch_type_of(subject, odd));
    else if (odd_count)
        mismatch_operand(subject, odd, "", subject->result);
}

static void check_subject(const Subject *subject) {
    switch (ir_inst(subject->ir, subject->inst)->opcode) {
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
    case SpvOpCompositeConstruct:
        check_construction(subject);
        break;
    case SpvOpCompositeExtract:
        mismatch_expect_result(subject, select_part(subject, 0));
        break;
    case SpvOpCompositeInsert:
        if (mismatch_expect_result(subject, mismatch_type_of(subject, 1)))
            mismatch_expect(subject, 0, "", select_part(subject, 1));
        break;
    case SpvOpVectorShuffle:
        check_shuffle(subject);
        break;
    case SpvOpVectorExtractDynamic:
        check_dynamic_extract(subject);
        break;
    case SpvOpVariable:
        check_variable(subject);
        break;
    case SpvOpLoad:
        mismatch_expect_result(subject, pointee_of(subject, 0));
        break;
    case SpvOpStore:
        check_store(subject);
        break;
    case SpvOpAccessChain:
    case SpvOpInBoundsAccessChain:
        check_access_chain(subject);
        break;
    case SpvOpFunction:
        check_function(subject);
        break;
    case SpvOpFunctionCall:
        check_call(subject);
        break;
    case SpvOpReturn:
    case SpvOpReturnValue:
        check_return(subject);
        break;
    case SpvOpPhi:
        check_phi(subject);
        break;
    default:
        operators_check(subject);
    }
}

void types_check(Findings *findings, InstRef inst) {
    IdRef type = ir_inst(findings->ir, inst)->type;
    Subject subject = {findings, findings->ir, inst, findings_declared_type(findings, type)};
    if (subject.result || !type)
        check_subject(&subject);
}
