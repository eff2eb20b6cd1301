/* OpenCL.std's loads and stores of vectors through pointers to scalars. */
#include "analysis/run/instructions/instructions.h"
#include "analysis/run/machine/memory.h"

typedef struct VectorAccess {
    const Footprint *scalar; /* in memory */
    Register held;           /* the scalars as memory holds them */
    const RunOp *converts;   /* between those and the value, or null */
    uint32_t stride;         /* in scalars, of the offset */
    bool stores;
} VectorAccess;

static void execute_access(Run *run, const RunOp *op) {
    const VectorAccess *access = op->data;
    uint32_t count = footprint_scalars(access->held.footprint), size = access->scalar->size;
    if (access->converts && access->stores)
        access->converts->execute(run, access->converts);
    EACH_LANE (lane, run->subgroup->active) {
        Scalar offset = machine_get(run, op_arg(op, access->stores), 0, lane);
        Scalar pointer = machine_get(run, op_arg(op, access->stores + 1), 0, lane);
        pointer.bits += offset.bits * access->stride * size;
        pointer.taint = taint_join(pointer.taint, offset.taint);
        Spot spot = memory_find(run, pointer, count * size, lane, access->stores);
        for (uint32_t i = 0; i < count; i++) {
            if (access->stores)
                memory_write(run, spot, i * size, access->scalar,
                             machine_get(run, access->held, i, lane), 0);
            else
                machine_set(run, access->held, i, lane,
                            memory_read(run, spot, i * size, access->scalar, 0));
        }
    }
    if (access->converts && !access->stores)
        access->converts->execute(run, access->converts);
}

/* Like `value`, with components of another type. */
static Register register_like(RunDecoder *decoder, Register value, const Type *component) {
    Footprint footprint = *decoder_footprint(decoder, component);
    if (value.footprint->kind == RUN_VECTOR)
        footprint = (Footprint){.kind = RUN_VECTOR,
                                .format = footprint.format,
                                .count = value.footprint->count,
                                .cells = value.footprint->count * footprint.cells,
                                .scalar_cells = footprint.cells,
                                .stride = footprint.size,
                                .element = decoder_footprint(decoder, component)};
    return decoder_register(decoder, DECODER_KEEP(decoder, footprint));
}

enum { ALIGNED = 1 }; /* three components take the room of four */

static void decode_access(RunDecoder *decoder, RunOp *op) {
    bool stores = opcode_has(op->code, OP_WRITES), is_aligned = op->variant == ALIGNED;
    VectorAccess *access = ARENA_NEW(&decoder->run->arena, VectorAccess, 1);
    Register value = stores ? op_arg(op, 0) : op->result;
    const Footprint *scalar =
        decoder_pointee(decoder, decoder_arg_id(decoder, op, stores + 1), NULL);
    uint32_t count = footprint_scalars(value.footprint);
    if (!decoder_expect(decoder, footprint_is_scalar(scalar) && count && count <= 16))
        return;
    *access = (VectorAccess){scalar, value, NULL, is_aligned && count == 3 ? 4 : count, stores};
    if (scalar->format.width != value.footprint->format.width) {
        access->held = register_like(decoder, value, scalar->type);
        RunOp *step = compute_step(decoder, SpvOpFConvert, stores ? access->held : value,
                                   stores ? &value : &access->held, 1);
        if (stores && op->count > 3)
            compute_round(step, (Rounding)(op->args[3].slot & ROUND_DOWN));
        access->converts = step;
    }
    op->data = access;
    op->execute = execute_access;
}

static const Handler rows[] = {
    {CODE_OPENCL(OpenCLstd_Vloadn), decode_access},
    {CODE_OPENCL(OpenCLstd_Vload_half), decode_access},
    {CODE_OPENCL(OpenCLstd_Vload_halfn), decode_access},
    {CODE_OPENCL(OpenCLstd_Vloada_halfn), decode_access, .variant = ALIGNED},
    {CODE_OPENCL(OpenCLstd_Vstoren), decode_access},
    {CODE_OPENCL(OpenCLstd_Vstore_half), decode_access},
    {CODE_OPENCL(OpenCLstd_Vstore_half_r), decode_access},
    {CODE_OPENCL(OpenCLstd_Vstore_halfn), decode_access},
    {CODE_OPENCL(OpenCLstd_Vstore_halfn_r), decode_access},
    {CODE_OPENCL(OpenCLstd_Vstorea_halfn), decode_access, .variant = ALIGNED},
    {CODE_OPENCL(OpenCLstd_Vstorea_halfn_r), decode_access, .variant = ALIGNED},
};

const HandlerTable vector_memory_handlers = {rows, COUNT_OF(rows)};
