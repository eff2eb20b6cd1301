/* Pure instructions. The folder computes them; this hands it the operands, and follows taints. */
#include "analysis/run/instructions/instructions.h"
#include "analysis/run/machine/finding.h"
#include "analysis/run/machine/memory.h"

#include <math.h>

enum { MAX_COMPUTED_OPERANDS = 4, MAX_COMPUTED_SCALARS = 32, FOLD_LABOUR = 16 };

/* An operation on flat lists of scalars. */
typedef struct Computation {
    Operation operation;
    const Type *types[MAX_COMPUTED_OPERANDS];
    uint32_t literal;
    bool by_component; /* the types are then those of one component */
} Computation;

typedef Scalar Scalars[MAX_COMPUTED_SCALARS];

/* With `hides`, what is undefined becomes unknown. */
static const Value *value_from(Arena *arena, const Type *type, const Scalar **next, bool hides) {
    if (type_is_scalar(type)) {
        Scalar scalar = *(*next)++;
        return hides && taint_is_undefined(scalar.taint)
                   ? NULL
                   : value_scalar(arena, type, scalar.bits, 0);
    }
    const Value *parts[MAX_COMPUTED_SCALARS];
    for (uint32_t i = 0; i < type->count; i++)
        parts[i] = value_from(arena, type->element, next, hides);
    return value_list(arena, type, parts, type->count);
}

/* Gives the reason if the result is undefined. */
static const char *fold_scalars(Run *run, Operation operation, Scalars *operands, bool hides,
                                ValueScalar *result) {
    const Value *values[MAX_COMPUTED_OPERANDS];
    for (uint32_t i = 0; i < operation.count; i++)
        values[i] =
            value_from(&run->scratch, operation.types[i], &(const Scalar *){operands[i]}, hides);
    operation.values = values;
    Folded folded = fold(&run->scratch, &operation);
    if (!value_flatten(folded.value, result))
        memset(result, 0, operation.type->scalars * sizeof *result);
    return folded.undefined ? folded.undefined->reason : NULL;
}

static bool is_nan(NumberFormat format, uint64_t bits) {
    if (!number_is_float(format))
        return false;
    FloatLayout layout = number_float_layout(format);
    return (bits & (layout.sign - 1)) > layout.largest && isnan(number_to_double(format, bits));
}

static NumberFormat format_at(const Type *type, uint32_t index) {
    if (type->kind != TYPE_STRUCT)
        return type->format;
    return type->members[index >= type->members[0]->scalars]->format;
}

/* A NaN that comes of a NaN from outside is nobody's fault. */
static Taint taint_of_nan(Run *run, const Operation *operation, Scalars *operands,
                          Taint inherited) {
    if (inherited)
        return inherited;
    for (uint32_t i = 0; i < operation->count; i++)
        for (uint32_t j = 0; j < operation->types[i]->scalars; j++)
            if (is_nan(operation->types[i]->format, operands[i][j].bits))
                return 0;
    return finding_taint(run, TAINT_NAN, run->op->inst, NULL);
}

/* An undefined operand counts as its bits, which are zero unless computed. The result is tainted
 * unless the folder knows it without that operand. */
static void compute(Run *run, const Operation *operation, Scalars *operands, Scalar *result) {
    Taint inherited = 0;
    for (uint32_t i = 0; i < operation->count; i++)
        for (uint32_t j = 0; j < operation->types[i]->scalars; j++)
            inherited = taint_join(inherited, operands[i][j].taint);
    size_t mark = run->scratch.used;
    ValueScalar bits[VALUE_MAX_SCALARS], sure[VALUE_MAX_SCALARS];
    const char *reason = fold_scalars(run, *operation, operands, false, bits);
    bool has_undefined = taint_is_undefined(inherited);
    if (has_undefined)
        fold_scalars(run, *operation, operands, true, sure);
    for (uint32_t i = 0; i < operation->type->scalars; i++) {
        result[i] = (Scalar){bits[i].bits, 0};
        if (has_undefined && !sure[i].known)
            result[i].taint = inherited;
        else if (!bits[i].known)
            result[i].taint = finding_taint(run, TAINT_UNDEFINED, run->op->inst,
                                            reason ? reason : "the device chooses this result");
        else if (is_nan(format_at(operation->type, i), bits[i].bits))
            result[i].taint = taint_of_nan(run, operation, operands, has_undefined ? 0 : inherited);
    }
    arena_rewind(&run->scratch, mark);
    run->labour += FOLD_LABOUR;
}

Scalar compute_pair(Run *run, Code code, const Type *result, const Type *operands, Scalar a,
                    Scalar b) {
    if (!type_is_scalar(result) || !type_is_scalar(operands))
        return (Scalar){0};
    Operation operation = {.code = code,
                           .mode = run->is_kernel ? MODE_KERNEL : 0,
                           .type = result,
                           .count = 2,
                           .types = (const Type *[]){operands, operands}};
    Scalars pair[2], out;
    pair[0][0] = a;
    pair[1][0] = b;
    compute(run, &operation, pair, out);
    return out[0];
}

/* A result that is a pair has the scalars of its first member, then those of its second. */
static void set_result(Run *run, Register result, uint32_t index, uint64_t lane, Scalar value) {
    if (result.footprint->kind == RUN_STRUCT) {
        uint32_t first = footprint_scalars(footprint_part(result.footprint, 0));
        result = machine_part(result, index >= first);
        index -= index >= first ? first : 0;
    }
    machine_set(run, result, index, lane, value);
}

static void compute_lane(Run *run, const RunOp *op, uint64_t lane) {
    const Computation *computation = op->data;
    const Operation *operation = &computation->operation;
    uint32_t rounds = computation->by_component ? op->result.footprint->count : 1;
    for (uint32_t round = 0; round < rounds; round++) {
        Scalars operands[MAX_COMPUTED_OPERANDS], result;
        for (uint32_t i = 0; i < operation->count; i++) {
            uint32_t first = op->args[i].footprint->kind == RUN_VECTOR ? round : 0;
            for (uint32_t j = 0; j < operation->types[i]->scalars; j++)
                operands[i][j] = machine_get(run, op->args[i], first + j, lane);
        }
        compute(run, operation, operands, result);
        for (uint32_t j = 0; j < operation->type->scalars; j++)
            set_result(run, op->result, round + j, lane, result[j]);
    }
}

static void execute_computation(Run *run, const RunOp *op) {
    EACH_LANE(lane, run->subgroup->active)
    compute_lane(run, op, lane);
}

static bool is_computable(const Type *type) {
    return type && type->kind >= TYPE_BOOL && type->kind <= TYPE_MATRIX &&
           type->scalars <= MAX_COMPUTED_SCALARS;
}

static bool is_computable_result(const Type *type) {
    if (!type_is(type, TYPE_STRUCT))
        return is_computable(type);
    return type->count == 2 && is_computable(type->members[0]) && is_computable(type->members[1]) &&
           type->scalars <= MAX_COMPUTED_SCALARS;
}

static void decode_computation(RunDecoder *decoder, RunOp *op) {
    Computation *computation = ARENA_NEW(&decoder->run->arena, Computation, 1);
    bool by_component = op->result.footprint->kind == RUN_VECTOR && fold_is_lanewise(op->code);
    Operation *operation = &computation->operation;
    *operation = (Operation){
        .code = op->code == SpvOpVectorTimesScalar ? SpvOpFMul : op->code,
        .mode = mode_of(decoder->ir, &decoder->modes, op->inst),
        .type = (by_component ? op->result.footprint->element : op->result.footprint)->type,
        .types = computation->types,
        .literals = &computation->literal,
    };
    computation->by_component = by_component;
    if (!is_computable_result(operation->type) || !op->count || op->count > MAX_COMPUTED_OPERANDS)
        return;
    for (uint32_t i = 0; i < op->count; i++) {
        const Footprint *footprint = op->args[i].footprint;
        if (footprint == &footprint_nothing && i && i == op->count - 1) {
            computation->literal = op->args[i].slot;
            operation->literal_count = 1;
            continue;
        }
        computation->types[operation->count++] =
            (by_component ? footprint_component(footprint) : footprint)->type;
        if (!is_computable(computation->types[i]))
            return;
    }
    op->data = computation;
    op->execute = execute_computation;
}

RunOp *compute_step(RunDecoder *decoder, Code code, Register result, const Register *args,
                    uint32_t count) {
    Arena *arena = &decoder->run->arena;
    RunOp *step = ARENA_NEW(arena, RunOp, 1);
    *step = (RunOp){.code = code,
                    .inst = decoder->inst,
                    .result = result,
                    .args = arena_copy(arena, args, count, sizeof *args),
                    .count = count};
    decode_computation(decoder, step);
    if (!decoder_expect(decoder, step->execute))
        decoder_as_nothing(step);
    return step;
}

void compute_round(RunOp *step, Rounding rounding) {
    Computation *computation = (Computation *)step->data;
    if (computation)
        computation->operation.mode |= MODE_ROUND_NEAREST_EVEN << rounding;
}

/* Instructions that give one value and store another through their last operand. */
typedef struct TwoResults {
    const RunOp *steps[2]; /* the second may be null */
    Register given, stored;
    const Footprint *pointee;
} TwoResults;

static void execute_two_results(Run *run, const RunOp *op) {
    const TwoResults *two = op->data;
    for (unsigned i = 0; i < 2 && two->steps[i]; i++)
        two->steps[i]->execute(run, two->steps[i]);
    EACH_LANE(lane, run->subgroup->active) {
        machine_copy(run, op->result, lane, two->given, lane, 0);
        memory_store(run, machine_get(run, op->args[1], 0, lane), two->pointee, two->stored.slot,
                     lane);
    }
}

static Register pair_register(RunDecoder *decoder, const Footprint *first,
                              const Footprint *second) {
    Arena *arena = &decoder->run->arena;
    const Type *types[] = {first->type, second->type};
    FootprintMember members[] = {{.footprint = first},
                                 {.footprint = second, .offset = first->size}};
    Type type = {.kind = TYPE_STRUCT,
                 .count = 2,
                 .scalars = first->type->scalars + second->type->scalars,
                 .members =
                     (const Type *const *)arena_copy(arena, (const void *)types, 2, sizeof *types)};
    Footprint footprint = {.type = arena_copy(arena, &type, 1, sizeof type),
                           .kind = RUN_STRUCT,
                           .count = 2,
                           .cells = first->cells + second->cells,
                           .members = arena_copy(arena, members, 2, sizeof *members)};
    return decoder_register(decoder, arena_copy(arena, &footprint, 1, sizeof footprint));
}

/* `first` gives both values as a pair, unless there is a `second`. */
static void decode_two_results(RunDecoder *decoder, RunOp *op, Code first, Code second) {
    TwoResults *two = ARENA_NEW(&decoder->run->arena, TwoResults, 1);
    two->pointee = decoder_pointee(decoder, decoder_arg_id(decoder, op, 1), NULL);
    if (!decoder_expect(decoder, is_computable(two->pointee->type) &&
                                     is_computable(op->result.footprint->type)))
        return;
    Register pair = pair_register(decoder, op->result.footprint,
                                  decoder_footprint(decoder, two->pointee->type));
    two->given = machine_part(pair, 0);
    two->stored = machine_part(pair, 1);
    two->steps[0] = compute_step(decoder, first, second ? two->given : pair, op->args, 1);
    if (second)
        two->steps[1] = compute_step(decoder, second, two->stored, op->args, 1);
    op->data = two;
    op->execute = execute_two_results;
}

void compute_decode(RunDecoder *decoder, RunOp *op) {
    switch (op->code) {
    case CODE_GLSL(GLSLstd450Modf):
    case CODE_OPENCL(OpenCLstd_Modf):
        decode_two_results(decoder, op, CODE_GLSL(GLSLstd450ModfStruct), 0);
        break;
    case CODE_GLSL(GLSLstd450Frexp):
    case CODE_OPENCL(OpenCLstd_Frexp):
        decode_two_results(decoder, op, CODE_GLSL(GLSLstd450FrexpStruct), 0);
        break;
    case CODE_OPENCL(OpenCLstd_Sincos):
        decode_two_results(decoder, op, CODE_OPENCL(OpenCLstd_Sin), CODE_OPENCL(OpenCLstd_Cos));
        break;
    case CODE_OPENCL(OpenCLstd_Fract):
        decode_two_results(decoder, op, CODE_GLSL(GLSLstd450Fract), CODE_OPENCL(OpenCLstd_Floor));
        break;
    default:
        if (fold_is_pure(op->code))
            decode_computation(decoder, op);
    }
}
