/* What a call of a function may do, whatever its arguments are, and the table that keeps this for
 * the functions of a module. Nothing here computes a summary: see summaries.h. */
#pragma once
#include "analysis/cfg/cfg.h"
#include "analysis/flow/globals.h"
#include "analysis/ir/calls.h"
#include "analysis/ir/opcode.h"

/* What happens to the memory that a pointer points to. */
typedef uint8_t Usage;
enum {
    USAGE_READS = 1 << 0, /* what it held before */
    USAGE_WRITES = 1 << 1,
    USAGE_ALWAYS_WRITES = 1 << 2, /* all of it, on every path that returns */
    USAGE_ESCAPES = 1 << 3,       /* the pointer may be kept, and used later */
    USAGE_ANYTHING = USAGE_READS | USAGE_WRITES | USAGE_ESCAPES,
};

/* All but the first may do anything. */
typedef enum {
    SUMMARY_KNOWN,
    SUMMARY_IMPORTED,
    SUMMARY_RECURSIVE, /* or it leads to a function that is */
    SUMMARY_TOO_LARGE,
    SUMMARY_BROKEN,
} SummaryKind;

/* A function is read again after most edits in it, which must not delay typing. */
enum { MAX_SUMMARY_INSTRUCTIONS = 10000, MAX_SUMMARY_PARAMETERS = 64 };

/* Compared with memcmp. */
typedef struct Summary {
    GlobalSet reads, writes, always_writes; /* as for Usage */
    /* Those of its instructions together. OP_READS and OP_WRITES are only for memory that others
     * can reach: not its own variables, the globals above, or what its callers' variables hold. */
    OpcodeFlags flags;
    Assumes identity; /* if it is repeatable: see node_identity_assumes */
    uint16_t parameter_count;
    Usage parameters[MAX_SUMMARY_PARAMETERS];
    Usage other_parameters; /* of each argument past those */
    uint8_t kind;           /* a SummaryKind */
    /* Its result follows from its arguments and from what it reads of the memory above. */
    bool is_repeatable;
    bool uses_undef;
    bool reads_unset;   /* it may load a variable of its own before any store */
    bool has_outputs;   /* a result, or a write to a parameter or to one of the globals */
    bool has_pins;      /* something that it computes or reads has an assumed value */
    bool folds_unaided; /* an output may be known even if no input is */
    uint8_t padding[6];
} Summary;

_Static_assert(sizeof(Summary) == offsetof(Summary, padding) + sizeof((Summary){0}.padding),
               "a summary has no hidden padding");

typedef enum { CALLEE_EDITED, CALLEE_OUTDATED, CALLEE_IN_PROGRESS, CALLEE_CURRENT } CalleeState;

typedef struct Callee {
    Summary summary;
    CalleeState state; /* outdated: only what it calls, or the values that it computes, changed */
    /* By the table's clock: when it was last made current, when that last gave another summary, and
     * when it or anything that it calls was last edited. */
    uint64_t checked_at, changed_at, edited_at;
    Arena arena;
    const Cfg *cfg; /* once a trial has needed it */
} Callee;

/* Zero it, and set `globals`. */
typedef struct Summaries {
    Globals *globals;
    CallGraph graph; /* has no nodes while it is out of date */
    Map index;       /* from an OpFunction to its place in `callees`, plus one */
    ARRAY(Callee *) callees;
    Summary broken; /* for a call that names no function, or does not fit it */
    uint64_t clock;
    uint64_t work; /* instructions looked at so far */
} Summaries;

/* Null if nothing has asked about the function. */
Callee *summary_find(const Summaries *summaries, InstRef function);
/* That it may do anything. */
Summary summary_worst(const Globals *globals, SummaryKind kind);
/* For an OpFunctionCall whose callee is current. It lasts until the next edit. */
const Summary *summary_of_call(const Summaries *summaries, InstRef call);
/* What an instruction does through an operand, supposing that it is a pointer. `callee` is the
 * summary if the instruction is a call, and else null. */
Usage summary_usage(const Ir *ir, const Summary *callee, const Operand *operand);

/* Whether to run the callee on what is known of its inputs. */
static inline bool summary_is_worth_folding(const Summary *summary, bool knows_an_input) {
    return summary->kind == SUMMARY_KNOWN && summary->has_outputs &&
           (knows_an_input || summary->folds_unaided);
}
