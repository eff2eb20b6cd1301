/* How the graph of causes is built. Private to this folder.
 *
 * Functions are traced once each, callees first, in the order of their blocks. Each scalar of a
 * small value or variable is followed by itself, so that `gl_GlobalInvocationID.y` is not tainted
 * by `.x`. A call is a few edges from its callee's summary, so that one call's arguments never
 * reach another's result (Horwitz, Reps and Binkley, 1990). The edges from calls into their callees
 * are added last. */
#pragma once
#include "analysis/cfg/dependence.h"
#include "analysis/flow/facts.h"
#include "analysis/flow/sweep/locals.h"
#include "analysis/flow/uniformity/uniformity.h"
#include "analysis/ir/layout.h"

/* One scalar, or a whole value of any other kind or of over MAX_STRANDS scalars: a CauseRef above a
 * number that tells apart the scalars with that cause. Equal strands hold equal values. */
typedef uint32_t Strand;
enum { STRAND_BITS = 5, MAX_STRANDS = 1 << STRAND_BITS };

typedef struct Strands {
    uint32_t count;
    Strand items[MAX_STRANDS];
} Strands;

/* The first causes. */
#define UNSET_CAUSE ((CauseRef)1)
#define UNKNOWN_CAUSE ((CauseRef)2)
#define ENTRY_CAUSE ((CauseRef)3) /* stands for what a slot held when the function began */

/* A slot holds one strand of a variable. The first tells which invocations have not been killed;
 * those of Globals.followed come next, and then those of the function at hand. */
enum { SLOT_OF_SURVIVORS, MAX_GLOBAL_SLOTS = 512 };

typedef enum { PORT_CONTROL, PORT_GLOBAL, PORT_ARGUMENT, PORT_POINTEE, PORT_RESULT } PortKind;

/* One strand that goes into a function, or comes out. */
typedef struct Port {
    PortKind kind;
    uint32_t parameter, index; /* the index of a global is its slot */
    CauseRef cause;
    CauseRef origin; /* of an output: where the variance starts that it has whatever is passed */
} Port;

typedef struct Passage {
    uint32_t input, output;
    Variance passes;
} Passage;

typedef enum { ROUTINE_NEW, ROUTINE_WAITING, ROUTINE_TRACED, ROUTINE_OPAQUE } RoutineState;

/* A function's summary. */
typedef struct Routine {
    InstRef function;
    RoutineState state;
    bool has_unseen_callers;
    uint32_t next_callee;
    uint64_t followed_parameters; /* a bit for each whose pointee has slots */
    ARRAY(Port) inputs, outputs;
    ARRAY(Passage) passages;
} Routine;

typedef struct TracedBlock {
    Locals slots; /* at its end */
    CauseRef branch;
} TracedBlock;

typedef struct TracedLoop {
    CauseRef exit;
    uint32_t first_carried, carried_count;
} TracedLoop;

/* A slot that changes from one iteration to the next. */
typedef struct CarriedSlot {
    uint32_t slot;
    CauseRef cause;
} CarriedSlot;

/* In the blocks that `block` dominates, a strand is known to be equal to another. */
typedef struct Equation {
    BlockRef block;
    Strand replacement;
} Equation;

/* An edge in a loop that passes less than it would, if what the loop carries keeps its alignment.
 */
typedef struct RoundedEdge {
    CauseRef from, to;
} RoundedEdge;

/* The function at hand. */
typedef struct Tracing {
    Routine *routine;
    Arena arena;
    const Cfg *cfg;
    Dependence dependence;
    TracedBlock *blocks;
    TracedLoop *loops;
    CauseRef entry;    /* which invocations call it; that of block N is N further on */
    BlockRef block;    /* past the last once all are traced */
    InstRef next;      /* in that block; 0 before it is entered */
    LoopRef loop;      /* open there */
    BlockList sources; /* of the join at hand */
    CauseRef path;     /* which of those was taken, once asked */
    LocalsStore store;
    Locals slots;
    Map global_inputs; /* by slot */
    Map departures;    /* what became of a cause on leaving a loop */
    Map originals;     /* by cause: see twins_note */
    Map steady;        /* carried causes to which an iteration may give the value that they had */
    Map equation_of;   /* by strand: an index, plus one */
    ARRAY(Equation) equations;
    ARRAY(CarriedSlot) carried;
    ARRAY(RoundedEdge) roundings;
    U32Array returns, written_globals;
    uint32_t summarized; /* inputs so far */
    ARRAY(Variance) reached;
} Tracing;

typedef struct Descent {
    CauseRef actual, formal;
} Descent;

typedef struct Tracer {
    const Ir *ir;
    const Globals *globals;
    Causes causes;
    U32Array values; /* by InstRef: see tracer_define */
    U32Array strands;
    Map buffers; /* see uniformity_of_buffer */
    bool has_divergent_branch;
    uint8_t *verdicts; /* by cause, once all is known: see agreement.c */

    /* These are freed once all is known. */
    uint64_t allowed_work;
    CallGraph calls;
    Layouts layouts;
    Routine *routines; /* in the order of the text */
    U32Array waiting;  /* routines whose callees are being traced */
    ARRAY(Descent) descents;
    Map first_slots;      /* by variable or parameter; 0 if it is not followed */
    U32Array slot_owners; /* by slot: its variable or parameter */
    uint32_t global_slots;
    Map variances; /* by global variable: see sources.c */
    U32Array blocks;
    Tracing at;
} Tracer;

enum {
    WALKS_PER_WORK = 8,   /* looking at a block or an edge is cheap, and takes no memory */
    MAX_CAUSES = 1 << 25, /* strands have room for twice as many */
};

static inline uint64_t tracer_work(const Tracer *tracer) {
    return tracer->causes.work + tracer->at.dependence.work / WALKS_PER_WORK;
}

/* Once it is, the function at hand will be given up, so a long step may stop short. */
static inline bool tracer_is_overdue(const Tracer *tracer) {
    return tracer_work(tracer) > tracer->allowed_work || tracer->causes.all.count > MAX_CAUSES;
}

static inline CauseRef strand_cause(Strand strand) {
    return strand >> STRAND_BITS;
}

static inline Strand strand_of(CauseRef cause, uint32_t index) {
    return (Strand)cause << STRAND_BITS | index;
}

static inline bool strands_are_scalars(const Type *type) {
    return type && type->scalars && type->scalars <= MAX_STRANDS;
}

static inline uint32_t strands_count(const Type *type) {
    return strands_are_scalars(type) ? type->scalars : 1;
}

static inline void tracer_link(Tracer *tracer, Strand from, CauseRef to, Variance passes) {
    causes_link(&tracer->causes, strand_cause(from), to, passes);
}

static inline CauseRef tracer_control(const Tracer *tracer, BlockRef block) {
    return (uint32_t)tracer->at.entry + block;
}

/* uniformity.c */

uint8_t *uniformity_verdicts(const Uniformity *uniformity);

/* strands.c */

/* A new cause in the open loop. */
CauseRef tracer_cause(Tracer *tracer, CauseKind kind, InstRef inst);
void strands_fill(Strands *out, CauseRef cause, uint32_t count);
void tracer_define(Tracer *tracer, InstRef inst, const Strands *strands);
void tracer_define_as(Tracer *tracer, InstRef inst, CauseRef cause);
/* As defined. False if it has none. */
bool tracer_defined(const Tracer *tracer, InstRef inst, Strands *out);
/* As the block at hand sees them: past the loops that it is not in, and under its guards. */
Strand tracer_use(Tracer *tracer, Strand strand);
void tracer_operand(Tracer *tracer, IdRef id, Strands *out);
void tracer_link_all(Tracer *tracer, const Strands *strands, CauseRef to, Variance passes);
/* Links all of an operand. */
void tracer_link_operand(Tracer *tracer, IdRef id, CauseRef to, Variance passes);
/* What may pass to a scalar that rests on only some of them: it is known to differ if all are. */
Variance strands_passed_by_any(const Tracer *tracer, const Strands *strands);
/* The innermost of `loop` and the loops in which they may change. */
uint32_t strands_loop(const Tracer *tracer, const Strands *strands, uint32_t loop);

/* twins.c */

/* Whether two strands look like one value that is computed twice. */
bool twins_suspected(Tracer *tracer, Strand a, Strand b);
/* Says that a cause may only hand on what a strand holds. */
void twins_note(Tracer *tracer, CauseRef cause, Strand original);

/* control.c */

void control_begin(Tracer *tracer);
void control_enter_block(Tracer *tracer);
void control_phi(Tracer *tracer, InstRef phi);
void control_leave_block(Tracer *tracer);
/* Joins the blocks that return. Gives the result, and leaves the slots as they are on return. */
void control_return(Tracer *tracer, Strands *result);

/* slots.c */

/* The slots that a pointer reaches. */
typedef struct SlotRange {
    uint32_t first, count; /* none if its variable is not followed */
    bool is_blurred;       /* it reaches only some of them, or only a part of the one */
} SlotRange;

/* Gives slots to a variable or a parameter, if every use of it is in sight. */
bool slots_declare(Tracer *tracer, InstRef variable);
SlotRange slots_of(const Tracer *tracer, IdRef pointer);
/* Puts the input or the unset value in place of ENTRY_CAUSE. */
Strand slots_resolve(Tracer *tracer, uint32_t slot, Strand held);
Strand slots_get(Tracer *tracer, uint32_t slot);
void slots_set(Tracer *tracer, uint32_t slot, Strand strand);
/* What `inst` reads through any pointer. */
void slots_load(Tracer *tracer, InstRef inst, IdRef pointer, Strands *out);
void slots_store(Tracer *tracer, IdRef pointer, const Strands *value);
/* Appends the slots that an instruction may write. */
void slots_written(const Tracer *tracer, InstRef inst, U32Array *out);

/* sources.c */

/* What `inst` reads from memory that has no slots. */
void sources_load(Tracer *tracer, InstRef inst, IdRef pointer, Strands *out);

/* alignment.c */

typedef struct LaneEffect {
    Alignment result;
    Variance drops; /* of an operand that has an offset */
} LaneEffect;

/* For one lane of an instruction. `right` is 0 unless it has just two operands. */
LaneEffect alignment_of_result(const Tracer *tracer, Code code, Strand left, Strand right);
void alignment_link(Tracer *tracer, Strand from, CauseRef to, Variance drops);
/* Links a back edge. What a loop carries is guessed to keep its first offset, and this tests that.
 */
void alignment_carry_back(Tracer *tracer, Strand next, CauseRef carried);

/* instructions.c */

void instructions_trace(Tracer *tracer, InstRef inst);

/* routines.c */

Routine *routine_of(const Tracer *tracer, InstRef function);
/* Null unless the callee has been traced. */
const Routine *routine_called(const Tracer *tracer, InstRef call);
/* Gives slots and causes to the parameters and variables. */
void routine_begin(Tracer *tracer);
void routine_call(Tracer *tracer, InstRef call);
void routine_list_outputs(Tracer *tracer);
/* Finds where one more input goes. False if there is none. */
bool routine_summarize(Tracer *tracer, bool is_hurried);
/* Once all are traced: takes any input from callers that are out of sight. */
void routine_expose(Tracer *tracer, const Routine *routine);
