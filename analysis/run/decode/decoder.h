/* Turns instructions into ops. It checks just enough that no op can reach outside its registers.
 * After a failure everything still returns something harmless, and the first message stands. */
#pragma once
#include "analysis/ir/opcode.h"
#include "analysis/run/machine/machine.h"

/* An input, with its place found. */
typedef struct Gift {
    Place place;
    Str text; /* of the place */
    const Datum *datum;
    uint32_t invocation;
    uint32_t next; /* for the same id: its place in the list, plus one */
} Gift;

typedef struct EdgeMove {
    RunEdge *edge;
    Move move;
} EdgeMove;

typedef struct RunDecoder {
    Run *run;
    const Ir *ir;
    const RunInputs *inputs;
    ModuleModes modes;
    InstRef inst;       /* in hand */
    U32Array functions; /* that the entry point reaches; its own is the first */
    ARRAY(Gift) gifts;
    Map handlers;             /* private to instructions.c */
    Map first_gift;           /* by id: a place in `gifts`, plus one */
    Map bindings;             /* from a set and binding to a place in `variables`, plus one */
    uint32_t workgroup_block; /* the object that explicitly laid out Workgroup blocks share */
    bool has_workgroup_layout;
    IdRef workgroup_size; /* the constant that is the built-in, or 0 */
    /* The function in hand. */
    const Cfg *cfg;
    U32Array positions; /* by BlockRef: its place in the order of execution */
    bool is_structured;
    /* Until the end, an edge's target is an OpLabel or an OpFunction. */
    ARRAY(RunEdge *) edges;
    Map edge_index;
    ARRAY(EdgeMove) edge_moves;
} RunDecoder;

static inline bool decoder_is_sound(const RunDecoder *decoder) {
    return decoder->run->state == RUN_PAUSED;
}

/* Blames the instruction in hand. */
void decoder_fail(RunDecoder *decoder, const char *format, ...) PRINTF_LIKE(2);
void decoder_refuse_inputs(RunDecoder *decoder, const char *format, ...) PRINTF_LIKE(2);
/* Fails unless the condition holds, and gives it back. */
bool decoder_expect(RunDecoder *decoder, bool operands_fit);

/* A copy of a struct that lasts as long as the run. */
#define DECODER_KEEP(decoder, item) arena_copy(&(decoder)->run->arena, &(item), 1, sizeof(item))

/* Fresh slots, all zero. Nothing, if there is no room. */
Register decoder_register(RunDecoder *decoder, const Footprint *footprint);
uint32_t decoder_slots(RunDecoder *decoder, uint64_t cells);
const Footprint *decoder_footprint(RunDecoder *decoder, const Type *type);
/* The register of an id. If the id is assumed, it holds that value for good. */
Register decoder_value(RunDecoder *decoder, IdRef id);
/* The id that is the op's argument of this index. */
IdRef decoder_arg_id(const RunDecoder *decoder, const RunOp *op, uint32_t index);
/* Whether the id is a scalar whose value is known before the run. */
bool decoder_constant(RunDecoder *decoder, IdRef id, uint64_t *bits);
/* How memory of a SpvStorageClass is laid out. */
Packing decoder_packing(const RunDecoder *decoder, uint32_t storage);
/* What the pointer leads to, taken as `type`, or as its own pointee if that is null. */
const Footprint *decoder_pointee(RunDecoder *decoder, IdRef pointer, const Type *type);

/* An op with the result and the arguments of the instruction in hand, and no Execute yet. */
RunOp decoder_begin(RunDecoder *decoder);
void decoder_as_nothing(RunDecoder *decoder, RunOp *op);
void decoder_as_move(RunOp *op, Move move);
void decoder_as_copy(RunDecoder *decoder, RunOp *op, Register from);
/* Executes the op once, now, for a result that is the same throughout the run. */
void decoder_evaluate(RunDecoder *decoder, const RunOp *op);

/* The edge from the block that one OpLabel starts to another, or from a call to its OpFunction. */
RunEdge *decoder_edge(RunDecoder *decoder, InstRef from, InstRef to);

/* The stages, in their order. */
void dispatch_choose_entry(RunDecoder *decoder);
void gifts_collect(RunDecoder *decoder);
void globals_decode(RunDecoder *decoder);
void dispatch_decode(RunDecoder *decoder);
void functions_decode(RunDecoder *decoder);
void dispatch_divide(RunDecoder *decoder);
