/* What the searches for hazards share. Private to this folder. */
#pragma once
#include "analysis/check/findings.h"
#include "analysis/print/reasons.h"
#include "analysis/run/run.h"

typedef struct Suspect {
    InstRef inst;
    CauseRef cause;
    bool is_cleared;
} Suspect;

typedef struct Search {
    Findings *findings;
    const Ir *ir;
    const Uniformity *uniformity; /* null until an instruction needs it */
    uint64_t work;                /* in instructions */
    /* Barriers that look divergent, though a run may show that all reach them. */
    ARRAY(Suspect) barriers;
    Map undecorated; /* ids that have been reported */
    bool writes_shared_memory;
    bool data_guards_access, data_guards_barrier; /* what the host supplies decides if one runs */
} Search;

static inline Variance variance_of_id(const Search *search, IdRef id) {
    return uniformity_variance(search->uniformity, ir_definition(search->ir, id));
}

/* divergence.c */

/* What entry points lead to a function. */
enum { STAGE_HAS_QUADS = 1 << 0, STAGE_HAS_WORKGROUPS = 1 << 1, STAGE_HAS_DESCRIPTORS = 1 << 2 };

void divergence_check(Search *search, InstRef inst, unsigned stages);
void divergence_report_barrier(Search *search, Suspect barrier);

/* witness.c */

typedef struct SharedRace {
    RunFinding finding; /* its texts are in the findings' arena */
    InstRef variable;
} SharedRace;

/* Runs of the interpreter, one entry point after another. Zero it. */
typedef struct Witnesses {
    uint32_t next;    /* in the preamble */
    uint32_t attempt; /* for that entry point */
    uint32_t runs;
    Run *run;
    ARRAY(SharedRace) races; /* that wait to be seen again with larger subgroups */
    Map reported;            /* variables */
} Witnesses;

void witness_note(Search *search, InstRef inst);
/* Reports races and clears barriers. True once done. */
bool witness_advance(Witnesses *witnesses, Search *search, uint32_t budget);
void witness_free(Witnesses *witnesses);
