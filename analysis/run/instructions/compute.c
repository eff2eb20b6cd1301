/* Pure instructions. The folder computes them; this hands it the operands, and follows taints. */
#include "analysis/run/instructions/instructions.h"
#include "analysis/run/machine/finding.h"

#include <math.h>

enum { MAX_COMPUTED_OPERANDS = 4, MAX_COMPUTED_SCALARS = 32, FOLD_LABOUR = 32, TAINT_LABOUR = 4 };

/* An operation on flat lists of scalars. */
typedef struct Computation {
    Operation operation;
    const Type *types[MAX_COMPUTED_OPERANDS];
    uint32_t literal;
    Bulk bulk;
    Bulk *parts; /* once linked: one for each component, or else just one */
    uint32_t part_count;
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
    run->labour += FOLD_LABOUR;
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

/* Whether an undefined operand may leave a result defined, as in `false && x`. */
static bool may_not_matter(const Operation *operation, Scalars *operands) {
    if (fold_is_lanewise(operation->code))
        return fold_obeys(operation->code, LAW_ABSORBS);
    for (uint32_t i = 0; i < operation->count; i++) {
        bool is_all_undefined = true;
        for (uint32_t j = 0; j < operation->types[i]->scalars; j++)
            is_all_undefined &= taint_is_undefined(operands[i][j].taint);
        if (is_all_undefined)
            return false;
    }
    return true;
}

/* An undefined operand counts as its bits, which are zero unless computed. With `has_bits`, a loop
 * has found the result's bits, and only its taints and the bits of a NaN are left to settle. */
static void compute(Run *run, const Operation *operation, Scalars *operands, Scalar *result,
                    bool has_bits) {
    Taint inherited = 0;
    for (uint32_t i = 0; i < operation->count; i++)
        for (uint32_t j = 0; j < operation->types[i]->scalars; j++)
            inherited = taint_join(inherited, operands[i][j].taint);
    ValueScalar bits[VALUE_MAX_SCALARS], sure[VALUE_MAX_SCALARS];
    const char *reason = has_bits ? NULL : fold_scalars(run, *operation, operands, false, bits);
    bool has_undefined = taint_is_undefined(inherited),
         has_sure = has_undefined && may_not_matter(operation, operands);
    if (has_sure)
        fold_scalars(run, *operation, operands, true, sure);
    for (uint32_t i = 0; i < operation->type->scalars; i++) {
        NumberFormat format = format_at(operation->type, i);
        result[i] = (Scalar){has_bits ? result[i].bits : bits[i].bits, 0};
        bool is_a_nan = is_nan(format, result[i].bits);
        if (is_a_nan && has_bits)
            result[i].bits = number_from_double(format, NAN, ROUND_NEAREST_EVEN);
        if (has_undefined && !(has_sure && sure[i].known))
            result[i].taint = inherited;
        else if (!has_bits && !bits[i].known)
            result[i].taint = finding_taint(run, TAINT_UNDEFINED, run->op->inst,
                                            reason ? reason : "the device chooses this result");
        else if (is_a_nan)
            result[i].taint = taint_of_nan(run, operation, operands, has_undefined ? 0 : inherited);
    }
    arena_rewind(&run->scratch, SCRATCH_KEPT);
    run->labour += TAINT_LABOUR;
}

static Operation scalar_operation(const Run *run, Code code, const Type *result,
                                  const Type *const *types) {
    return (Operation){code, run->is_kernel ? MODE_KERNEL : 0, result, opcode_info(code)->arity,
                       .types = types};
}

void compute_both(Run *run, Code code, const Type *const types[2], Scalar x, Scalar both[2]) {
    Type pair = {.kind = TYPE_STRUCT, .count = 2, .scalars = 2, .members = types};
    Operation operation = scalar_operation(run, code, &pair, types);
    compute(run, &operation, &(Scalars){x}, both, false);
}

/* The same types and the same instruction tend to come again and again. */
Scalar compute_scalar(Run *run, Code code, const Type *result, const Type *operands, Scalar a,
                      Scalar b) {
    if (!type_is_scalar(result) || !type_is_scalar(operands))
        return (Scalar){0};
    if (!run->last_scalar)
        run->last_scalar = ARENA_NEW(&run->arena, Computation, 1);
    Computation *last = run->last_scalar;
    if (last->operation.code != code || last->operation.type != result ||
        last->types[0] != operands) {
        last->types[0] = last->types[1] = operands;
        last->operation = scalar_operation(run, code, result, last->types);
        last->bulk = bulk_of(&last->operation);
        last->bulk.operands[1] = 1;
        last->bulk.result = 2;
        last->bulk.arena = &run->scratch;
    }
    Cell cells[] = {cell_of(a.bits, a.taint), cell_of(b.bits, b.taint), 0};
    if (last->bulk.loop && !last->bulk.loop(&last->bulk, cells, 1))
        return (Scalar){cells[2], 0};
    Scalars both[2], out;
    both[0][0] = a;
    both[1][0] = b;
    compute(run, &last->operation, both, out, false);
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

/* `part` is the component, if the computation goes by those. */
static void compute_lane(Run *run, const RunOp *op, uint32_t part, uint64_t lane, bool has_bits) {
    const Operation *operation = &((const Computation *)op->data)->operation;
    Scalars operands[MAX_COMPUTED_OPERANDS], result;
    for (uint32_t i = 0; i < operation->count; i++) {
        uint32_t first = op->args[i].footprint->kind == RUN_VECTOR ? part : 0;
        for (uint32_t j = 0; j < operation->types[i]->scalars; j++)
            operands[i][j] = machine_get(run, op->args[i], first + j, lane);
    }
    for (uint32_t j = 0; has_bits && j < operation->type->scalars; j++)
        result[j] = machine_get(run, op->result, part + j, lane);
    compute(run, operation, operands, result, has_bits);
    for (uint32_t j = 0; j < operation->type->scalars; j++)
        set_result(run, op->result, part + j, lane, result[j]);
}

/* False if an operand or the result needs a closer look. */
static bool compute_plain_lane(Run *run, const RunOp *op, uint32_t part, uint64_t lane) {
    const Computation *computation = op->data;
    uint64_t operands[MAX_COMPUTED_OPERANDS], result = 0;
    for (uint32_t i = 0; i < computation->operation.count; i++) {
        bool is_vector = op->args[i].footprint->kind == RUN_VECTOR;
        Scalar operand = machine_get(run, op->args[i], is_vector ? part : 0, lane);
        if (operand.taint)
            return false;
        operands[i] = operand.bits;
    }
    if (!bulk_scalar(&computation->bulk, operands, &result) ||
        is_nan(computation->operation.type->format, result))
        return false;
    machine_set(run, op->result, part, lane, (Scalar){result, 0});
    run->labour += TAINT_LABOUR;
    return true;
}

/* Where the active lanes are scattered, it is faster to compute them all and to keep some. False if
 * any lane, active or not, needs a closer look. */
static bool compute_all_lanes(Run *run, const Computation *computation, Bulk bulk) {
    Cell *result = run->registers + bulk.result;
    bulk.result = run->spare_slot * run->width;
    if (bulk.loop(&bulk, run->registers, run->width))
        return false;
    machine_scatter(run, result, run->registers + bulk.result,
                    computation->operation.type->scalars);
    return true;
}

static void execute_computation(Run *run, const RunOp *op) {
    const Computation *computation = op->data;
    for (uint32_t part = 0; part < computation->part_count; part++) {
        const Bulk *bulk = computation->parts ? &computation->parts[part] : NULL;
        if (bulk && run->span_count > 3 && compute_all_lanes(run, computation, *bulk))
            continue;
        for (const LaneSpan *span = run->spans; span < run->spans + run->span_count; span++) {
            unsigned outcome =
                bulk ? bulk->loop(bulk, run->registers + span->first, span->count) : BULK_FAILED;
            for (uint32_t lane = span->first; outcome && lane < span->first + span->count; lane++)
                if (bulk || !computation->bulk.scalar_row ||
                    !compute_plain_lane(run, op, part, lane))
                    compute_lane(run, op, part, lane, !(outcome & BULK_FAILED));
        }
    }
}

static void link_op(Run *run, RunOp *op, Computation *computation) {
    bool has_scalar_operand = false; /* that serves every component */
    computation->parts = ARENA_NEW(&run->arena, Bulk, computation->part_count);
    for (uint32_t part = 0; part < computation->part_count; part++) {
        Bulk *bulk = &computation->parts[part];
        *bulk = computation->bulk;
        bulk->step = run->width;
        bulk->result = (op->result.slot + part) * run->width;
        for (uint32_t i = 0; i < MAX_BULK_OPERANDS; i++) {
            Register arg = op->args[i < computation->operation.count ? i : 0];
            bool is_vector = arg.footprint->kind == RUN_VECTOR;
            bulk->operands[i] = (arg.slot + (is_vector ? part : 0)) * run->width;
            has_scalar_operand |= part && !is_vector;
        }
    }
    /* The components of vectors lie one after another, so one loop can cover them all. */
    op->quick = has_scalar_operand ? QUICK_NEVER : QUICK_BULK;
    op->bulk = computation->parts;
    op->bulk_count = (size_t)computation->part_count * run->width;
}

void compute_link(RunDecoder *decoder) {
    ARRAY_EACH (op, decoder->run->ops)
        if (op->execute == execute_computation && ((Computation *)op->data)->bulk.loop)
            link_op(decoder->run, op, (Computation *)op->data);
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

void compute_decode(RunDecoder *decoder, RunOp *op) {
    Computation *computation = ARENA_NEW(&decoder->run->arena, Computation, 1);
    bool by_component = op->result.footprint->kind == RUN_VECTOR && fold_is_lanewise(op->code);
    Operation *operation = &computation->operation;
    *operation = (Operation){
        .code = op->code == SpvOpVectorTimesScalar ? SpvOpFMul : op->code,
        .mode = mode_of(decoder->ir, &decoder->modes, op->inst),
        .type = (by_component ? op->result.footprint->element : op->result.footprint)->type,
        .types = computation->types,
        .literals = &computation->literal,
        .is_component = by_component,
    };
    op->execute = NULL;
    bool is_apart = true; /* as operands and result are in valid code */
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
        is_apart &= op->args[i].slot != op->result.slot &&
                    (!by_component || footprint->kind != RUN_VECTOR ||
                     footprint->count == op->result.footprint->count);
    }
    computation->part_count = by_component ? op->result.footprint->count : 1;
    computation->bulk = is_apart ? bulk_of(operation) : (Bulk){0};
    computation->bulk.arena = &decoder->run->scratch;
    if (!decoder->run->spare_slot)
        decoder->run->spare_slot = decoder_slots(decoder, MAX_COMPUTED_SCALARS);
    op->data = computation;
    op->execute = execute_computation;
}
