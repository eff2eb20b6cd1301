/* The state of a run. Private to the interpreter.
 *
 * The module is decoded once into ops, one for each instruction. A subgroup executes them in
 * lockstep, under a mask of lanes. SPIR-V has no recursion, so every result and every private
 * variable has fixed slots; slot s of lane l is the cell registers[s * width + l]. */
#pragma once
#include "analysis/cfg/cfg.h"
#include "analysis/eval/fold/bulk.h"
#include "analysis/ir/place.h"
#include "analysis/run/machine/footprint.h"
#include "analysis/run/run.h"

/* Run.scratch is rewound to this, as an arena keeps a block only while some of it is used. */
enum { SCRATCH_KEPT = 8 };

typedef uint64_t LaneMask;

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define EACH_LANE(lane, mask)                                                                      \
    for (uint64_t lane##_rest = (mask), lane = 0;                                                  \
         lane##_rest && (lane = (uint64_t)__builtin_ctzll(lane##_rest), true);                     \
         lane##_rest &= lane##_rest - 1)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline LaneMask lane_bit(uint64_t lane) {
    return UINT64_C(1) << lane;
}

/* The lowest, or 0 if there is none. */
static inline uint64_t lane_first(LaneMask lanes) {
    return lanes ? (uint64_t)__builtin_ctzll(lanes) : 0;
}

/* Code */

/* An operand. For a literal, or an id without a value, `slot` is the number or the IdRef. */
typedef struct Register {
    const Footprint *footprint;
    uint32_t slot;
} Register;

/* Copies `cells` slots. */
typedef struct Move {
    uint32_t to, from, cells;
} Move;

/* Of the lanes that wait, those of the lowest rank go first. */
typedef struct RunEdge {
    uint64_t rank;
    uint32_t target; /* an op */
    uint32_t move_count;
    Move *moves;   /* for the target's phis */
    bool is_light; /* they are few and small */
} RunEdge;

enum { MAX_QUICK_CELLS = 64 };

typedef struct RunOp RunOp;
/* Executes the op for the active lanes. The subgroup is already at the next op. */
typedef void Execute(Run *run, const RunOp *op);
typedef void ExecuteLane(Run *run, const RunOp *op, uint64_t lane);

/* The main loop does all but the first itself, where nothing unusual happens. */
typedef enum {
    QUICK_NEVER,
    QUICK_NOTHING,
    QUICK_MOVE,
    QUICK_BULK,
    QUICK_JUMP,
    QUICK_BRANCH
} QuickForm;

struct RunOp {
    QuickForm quick;
    Move move;
    union {
        const RunEdge *edges[2]; /* of a branch: for true, and for false */
        ExecuteLane *each_lane;  /* of an op whose lanes take turns */
        struct {
            const Bulk *bulk; /* of a computation, for all its lanes at once */
            size_t bulk_count;
        };
    };
    Execute *execute;
    const void *data; /* what its decoder has prepared */
    Register result;
    const Register *args;
    uint32_t count;
    uint32_t variant; /* tells apart the instructions that share a function */
    Code code;
    InstRef inst;
};

/* Memory. An address is an object's index in the high half and an offset in the low. */

typedef struct RunObject {
    Cell *cells; /* null until first used, and for private memory */
    uint32_t size;
    uint32_t slot; /* of private memory, which each invocation has in its registers; else 0 */
    struct AccessHistory *history; /* null until first used */
    uint32_t storage;              /* a SpvStorageClass */
    bool is_read_only, is_written;
    bool is_watched; /* for races */
    const Footprint *footprint;
    Str name;
    IdRef variable;
    Taint unset;    /* what Workgroup memory starts with, beside zeros */
    uint32_t image; /* whose texels it holds, or 0 */
} RunObject;

/* A global variable, a kernel's argument or a specialization constant. */
typedef struct RunVariable {
    IdRef id;
    Str name;
    const Footprint *footprint;
    uint32_t storage;
    uint32_t object; /* 0 if it is no memory */
    uint32_t set, binding;
    bool has_binding, is_given, is_storage_buffer;
} RunVariable;

/* Where a taint comes from. */
typedef struct Origin {
    InstRef inst;
    InstRef store; /* that put it into an Output variable */
    const char *reason;
} Origin;

/* Scheduling */

typedef struct WaitingLanes {
    uint64_t rank;
    uint32_t op;
    LaneMask lanes;
} WaitingLanes;

typedef struct CallFrame {
    uint32_t call;    /* an op */
    uint32_t waiting; /* how many of the waiting belong to the callers */
    LaneMask entered;
} CallFrame;

typedef enum { SUBGROUP_NEW, SUBGROUP_READY, SUBGROUP_AT_BARRIER, SUBGROUP_DONE } SubgroupState;

typedef struct Subgroup {
    Cell *registers;
    SubgroupState state;
    uint32_t at;    /* the next op */
    uint32_t first; /* the invocation of lane 0 */
    LaneMask present, alive, active, helpers;
    uint64_t next_rank;          /* the lowest that waits in this function */
    ARRAY(WaitingLanes) waiting; /* in each function by falling rank */
    ARRAY(CallFrame) frames;
    uint32_t synced_at;  /* the time of its last subgroup barrier */
    uint64_t arrived_at; /* the clock before the barrier at which it waits */
} Subgroup;

/* Neighbouring lanes that are all active. */
typedef struct LaneSpan {
    uint32_t first, count;
} LaneSpan;

/* What orders accesses. Time goes up by one at each barrier, fence and atomic write. */
typedef struct Ordering {
    uint32_t time;
    uint32_t workgroup_began, barrier_passed, fenced, acquired;
    U32Array released; /* by workgroup: what it did before this time, others may have seen */
    uint32_t grain;    /* accesses are tracked in units of 1 << grain bytes */
} Ordering;

/* A cell of an Input variable that one invocation is given. */
typedef struct GivenCell {
    uint32_t slot, next; /* the next is its place in the list, plus one */
    Cell cell;
} GivenCell;

typedef struct BuiltInSlot {
    uint32_t built_in;
    Register where;
    IdRef variable;
} BuiltInSlot;

typedef struct RunId {
    Register value;
    const Footprint *pointee; /* of a pointer, if it is known to differ from its type's */
    const Cfg *cfg;           /* of a function */
    bool is_constant;         /* its slots never change */
    bool is_used;
} RunId;

struct Run {
    /* What the main loop reads. */
    Subgroup *subgroup; /* in hand */
    Cell *registers;    /* its own */
    uint32_t width;
    bool is_diverted; /* the op has changed the lanes, subgroup or state, or found something */
    uint32_t span_count;
    LaneSpan spans[MAX_SUBGROUP_SIZE / 2];
    uint32_t lane_count;
    uint8_t lanes[MAX_SUBGROUP_SIZE]; /* the same active lanes, one by one */
    uint32_t spare_slot;              /* where a computation may put the results of all lanes */
    const RunOp *op;                  /* in hand */
    uint64_t steps;
    uint64_t labour;  /* work beyond the steps, as in copying a large array */
    ARRAY(RunOp) ops; /* the entry point starts at the first */
    ARRAY(RunObject) objects;

    const Ir *ir;
    Arena arena, scratch;
    Places *places;
    ARRAY(const Footprint *) footprints;
    Map footprint_index; /* from a type and a layout to a place in `footprints`, plus one */
    RunState state;
    RunProblem problem;
    uint64_t bytes, max_bytes; /* of registers, objects and their histories */

    /* The program. */
    RunId *ids;        /* by IdRef */
    uint32_t *op_of;   /* by InstRef: its op plus one, or the next one's for a label */
    ARRAY(Cell) start; /* the registers of one lane before it starts */
    ARRAY(Move) fresh; /* the slots that each invocation needs anew */
    ARRAY(RunVariable) variables;
    ARRAY(struct RunImage *) images;
    ARRAY(BuiltInSlot) built_ins;
    ARRAY(GivenCell) given;
    Map given_to; /* from an invocation to its last GivenCell, plus one */
    U32Array workgroup_objects, output_objects;
    bool is_kernel, needs_quad, has_square_quads, has_narrow_pointers;

    /* The dispatch. */
    RunDispatch dispatch;
    Str entry_name;
    uint64_t max_steps;
    uint32_t workgroup, workgroup_count;
    ARRAY(Subgroup) subgroups;
    ARRAY(Cell *) spare_registers;
    bool was_heavy; /* the last op took far more work than its steps */
    uint32_t slice; /* ops until the next subgroup gets a turn */
    LaneMask asked; /* the lanes that pauses_at has seen at this op */
    Ordering ordering;
    struct Computation *last_scalar; /* see compute_scalar */

    /* Results. */
    uint32_t watched;     /* RunInputs.invocation */
    Cell *last_registers; /* of that invocation, once it has ended: only those of `fresh` */
    bool is_discarded;
    struct Trace *trace;
    ARRAY(Origin) origins;
    Map origin_index, reported;
    ARRAY(RunFinding) findings;
    ARRAY(RunPrint) prints;
    uint64_t printed_bytes, dropped_prints;
};

/* Registers. Past an operand's last scalar, a read gives zero and a write does nothing, so that
 * ill-typed code is harmless. */

static inline Register op_arg(const RunOp *op, uint32_t index) {
    return index < op->count ? op->args[index] : (Register){&footprint_nothing, 0};
}

static inline Cell *machine_cell(const Run *run, uint32_t slot, uint64_t lane) {
    return &run->registers[(size_t)slot * run->width + lane];
}

static inline Scalar machine_get(const Run *run, Register from, uint32_t index, uint64_t lane) {
    uint32_t cells = from.footprint->scalar_cells;
    if (!cells || (uint64_t)index * cells >= from.footprint->cells)
        return (Scalar){0};
    const Cell *low = machine_cell(run, from.slot + index * cells, lane);
    Cell high = cells == 2 ? low[run->width] : 0;
    return (Scalar){(uint32_t)*low | high << 32, taint_join(cell_taint(*low), cell_taint(high))};
}

static inline void machine_set(Run *run, Register to, uint32_t index, uint64_t lane, Scalar value) {
    uint32_t cells = to.footprint->scalar_cells;
    if (!cells || (uint64_t)index * cells >= to.footprint->cells)
        return;
    Cell *low = machine_cell(run, to.slot + index * cells, lane);
    uint64_t bits = to.footprint->format.width
                        ? value.bits & number_mask(to.footprint->format.width)
                        : value.bits;
    *low = cell_of(bits, value.taint);
    if (cells == 2)
        low[run->width] = cell_of(bits >> 32, value.taint);
}

/* An integer operand, read as signed. */
static inline int64_t machine_signed(Register from, Scalar value) {
    return from.footprint->format.width ? number_signed(value.bits, from.footprint->format.width)
                                        : 0;
}

static inline uint32_t machine_invocation(const Run *run, uint64_t lane) {
    return run->subgroup->first + (uint32_t)lane;
}

/* An integer or a float of any format. */
double machine_number(NumberFormat format, uint64_t bits);
/* A part of a composite; nothing if there is no such part. */
Register machine_part(Register whole, uint64_t index);
/* For the active lanes. */
static inline void machine_scatter(const Run *run, Cell *to, const Cell *from, uint32_t cells) {
    const size_t width = run->width, count = run->lane_count;
    for (uint32_t i = 0; i < cells; i++, to += width, from += width)
        for (size_t k = 0; k < count; k++)
            to[run->lanes[k]] = from[run->lanes[k]];
}
void machine_move(Run *run, Move move, LaneMask lanes);
void machine_fill(Run *run, Register to, uint64_t lane, Cell cell);
/* Copies one lane's value to another lane and register, tainted with `taint` too. */
void machine_copy(Run *run, Register to, uint64_t to_lane, Register from, uint64_t from_lane,
                  Taint taint);
void machine_activate(Run *run, LaneMask lanes);
/* Counts the work of an op that handles this many cells. */
void machine_labour(Run *run, uint64_t cells);
/* Zeroed. Past the limit it ends the run and gives null. Release with free. */
void *machine_allocate(Run *run, uint64_t count, size_t size);
/* Its name, or else the id itself. */
Str machine_name(Run *run, IdRef id);
/* The line of an instruction, for a message. */
static inline unsigned machine_line(const Run *run, InstRef inst) {
    return ir_line_number(run->ir, inst);
}
