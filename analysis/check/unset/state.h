/* What the parts of the search for unset values share.
 *
 * One walk goes forward through the blocks and into calls, and keeps a Cause for each scalar that
 * is unset, or is computed from one that is. A cause holds on every path, or else whenever one
 * Occasion arises: a branch goes one way, or a loop is in its first iteration. What would take two
 * decisions is dropped, since they may exclude each other. For the same reason a use counts only
 * if the occasion is sure to lead to it. */
#pragma once
#include "analysis/check/unset/unset.h"
#include "analysis/flow/facts.h"
#include "analysis/flow/sweep/locals.h"

/* A value with more scalars counts as one, which any store sets. */
enum { MAX_FOLLOWED_SCALARS = 64, MAX_ACTIVATION_DEPTH = 32 };

HANDLE(CauseRef);
HANDLE(OccasionRef);
HANDLE(ActivationRef);
/* The causes of one value: an index of `contents`, where their count is followed by them. */
typedef NodeRef Contents; /* so that Locals can hold it */
#define CONTENTS_SET ((Contents)1)
#define CONTENTS_ESCAPED ((Contents)2) /* a variable that anything may write */
#define CONTENTS_FIRST_UNSET ((Contents)3)

/* One call of a function. Number 0 stands for whatever starts the walk and takes the outputs. */
typedef struct UnsetCall {
    InstRef function, call;
    ActivationRef caller;
    BlockRef call_block;
    uint32_t depth;
} UnsetCall;

typedef struct Occasion {
    ActivationRef activation;
    BlockRef block;   /* where it takes effect; 0 for the function's end */
    InstRef decision; /* a branch or a select; 0 for the first iteration of the loop at `block` */
    bool does_nothing_else; /* the path that skips the store is empty */
} Occasion;

typedef struct UnsetCause {
    IdRef source; /* a variable or an OpUndef */
    uint32_t scalar;
    ActivationRef activation; /* that a variable belongs to */
    OccasionRef occasion;     /* 0 if it holds on every path */
    const Operand *read;      /* where the source is named; null if nothing has read it */
    InstRef store;            /* that put it in an output */
    bool is_whole;            /* all of the variable was unset when it was read */
    bool is_computed;
} UnsetCause;

typedef struct UnsetCauses {
    uint32_t count;
    CauseRef items[MAX_FOLLOWED_SCALARS];
} UnsetCauses;

/* Some scalars of a value: just these, or unless it is exact, some among them. */
typedef struct Portion {
    uint8_t first, count;
    bool is_exact;
} Portion;

/* What an id holds. */
typedef struct UnsetHolding {
    Contents contents;
    uint32_t variable; /* that it points into: an index of `variables`; 0 if none is followed */
    Portion portion;
} UnsetHolding;

typedef struct FollowedVariable {
    IdRef id;
    uint32_t storage;
    uint8_t scalars;
    bool is_passed; /* to a call */
} FollowedVariable;

/* A use of an unset scalar, which is yet to be judged. */
typedef struct UnsetUse {
    CauseRef cause;
    ActivationRef activation;
    BlockRef block;
    InstRef inst;
    const char *what; /* it does there */
} UnsetUse;

typedef struct BlockVisit {
    Locals exit; /* 0 if the walk does not get there */
    /* Of a loop's header. */
    Locals entry;
    uint32_t uses_before;
    OccasionRef first_iteration;
} BlockVisit;

/* A call that is under way. */
typedef struct WalkFrame {
    ActivationRef activation;
    BlockRef block;
    InstRef next;    /* 0 before the block is entered */
    uint32_t visits; /* where its blocks start in `visits` */
} WalkFrame;

struct UnsetSearch {
    Findings *findings;
    Module *module;
    const Ir *ir;
    enum { UNSET_DECLARING, UNSET_STARTING, UNSET_WALKING, UNSET_JUDGING, UNSET_DONE } phase;
    uint32_t next;      /* instruction to declare, or use to judge */
    uint32_t next_root; /* of the preamble, and then of the functions */
    uint64_t work, max_work;

    UnsetHolding *holdings; /* by IdRef */
    ARRAY(FollowedVariable) variables;
    U32Array globals; /* those of the variables that are */
    LocalsStore store;
    Locals all_set, at_entry, now;
    U32Array contents;
    ARRAY(UnsetCause) causes;
    /* What lasts from one walk to the next. */
    uint32_t kept_forks, kept_contents, kept_causes;
    Map walked, reported;

    /* Of the walk at hand. */
    InstRef entry_point; /* may be 0 */
    bool owns_outputs;   /* only this invocation writes them, and they are taken at its end */
    bool stores_output;
    ARRAY(Occasion) occasions;
    ARRAY(UnsetCall) activations;
    ARRAY(WalkFrame) frames;
    ARRAY(BlockVisit) visits;
    ARRAY(UnsetUse) uses;
};

/* contents.c */

/* Two paths that meet. If `occasion` is set, it arises on the one that lacks a store. */
typedef struct Meeting {
    UnsetSearch *search;
    Occasion occasions[2]; /* by path; of activation 0 where none may be made */
    OccasionRef made[2];
    bool has_changed; /* for contents_narrow */
} Meeting;

static inline bool contents_are_unset(Contents contents) {
    return contents >= CONTENTS_FIRST_UNSET;
}

static inline const UnsetCause *cause_at(const UnsetSearch *search, CauseRef cause) {
    return &search->causes.items[cause];
}

static inline bool cause_is_sure(const UnsetSearch *search, CauseRef cause) {
    return cause && !cause_at(search, cause)->occasion;
}

CauseRef cause_add(UnsetSearch *search, UnsetCause cause);
OccasionRef occasion_add(UnsetSearch *search, Occasion occasion);
/* How many scalars stand for a value of the type; 0 if it is not followed. */
uint32_t contents_width(const Type *type);
Portion portion_whole(const Type *type);
/* The part `index` of a portion of this type. Any index out of bounds stands for an unknown one. */
Portion portion_step(Portion portion, const Type *type, uint64_t index);
/* All zero if the contents are set, or are not `count` scalars. */
void contents_unpack(const UnsetSearch *search, Contents contents, uint32_t count,
                     UnsetCauses *out);
Contents contents_pack(UnsetSearch *search, const UnsetCauses *causes);
Contents contents_unset(UnsetSearch *search, IdRef source, uint32_t count, ActivationRef owner);
/* A cause that stands for all of these scalars; 0 if one is set, or they need two occasions. */
CauseRef contents_common_cause(const UnsetSearch *search, const CauseRef *causes, uint32_t count);
void contents_read(const UnsetSearch *search, Contents whole, Portion portion, uint32_t count,
                   UnsetCauses *out);
Contents contents_write(UnsetSearch *search, Contents whole, uint32_t count, Portion portion,
                        Contents part);
/* For locals_join, with a Meeting as `data`. The second is for a loop's header and its back
 * edge, and takes the first iteration from made[0]. */
Contents contents_meet(void *data, uint32_t variable, Contents a, Contents b);
Contents contents_narrow(void *data, uint32_t variable, Contents header, Contents back);

/* inst.c */

/* The contents of an operand, where an OpUndef is marked as read. */
Contents unset_operand(UnsetSearch *search, const Operand *operand);
/* For anything but a phi, and a call that is followed. */
void unset_visit(UnsetSearch *search, InstRef inst);
/* Stops following what the instruction's operands point to. */
void unset_escape_operands(UnsetSearch *search, InstRef inst);

/* report.c */

/* Adds the uses that the end of the entry point makes of its outputs. */
void unset_take_outputs(UnsetSearch *search);
/* Reports it if it is sure to happen, and is the first for its source. */
void unset_judge(UnsetSearch *search, UnsetUse use);
