/* Moves a run forwards and backwards, by steps and between breakpoints.
 *
 * A run is deterministic, so going back is running again: once to find the last moment before now
 * that fits, and once more to stop there. It takes no memory, and at most two runs' time. */
#pragma once
#include "analysis/ide/debug/breakpoints.h"
#include "analysis/ide/debug/lines.h"

typedef enum {
    MOTION_ENTER, /* to the first stop of an invocation */
    MOTION_CONTINUE,
    MOTION_INTO,
    MOTION_OVER,
    MOTION_OUT,
    MOTION_BACK,    /* one step, over calls */
    MOTION_REVERSE, /* as MOTION_CONTINUE, but backwards */
} Motion;

typedef enum {
    STOP_NONE, /* it is moving, or has yet to */
    STOP_ENTRY,
    STOP_STEP,
    STOP_BREAKPOINT,
    STOP_FUNCTION,
    STOP_WATCHPOINT,
    STOP_FINDING, /* before the instruction during which it is found */
    STOP_PAUSE,
    STOP_END,
} StopReason;

typedef struct DebugStop {
    StopReason reason;
    uint32_t invocation;
    uint64_t steps;      /* the run's clock */
    uint32_t breakpoint; /* its id, or 0 */
    uint32_t set;        /* of that breakpoint */
    uint32_t finding;    /* its place among the run's */
    const char *code;    /* of the finding */
    Str text;            /* one safe line about a finding or a watchpoint */
} DebugStop;

/* Lines for a console. */
typedef struct DebugOutput {
    Str text;
    InstRef inst;
    bool is_finding;
} DebugOutput;

typedef struct Debugger {
    const Ir *ir;
    Run *run; /* another one after going back */
    LineTable lines;
    Breakpoints breakpoints;
    DebugStop stop;
    ARRAY(DebugOutput) outputs; /* of the last debugger_advance */
    bool stops_at_findings;
    /* Whether steps go by lines of the source. A breakpoint sets it, by the file that it is in. */
    bool prefers_source;
    bool shows_source; /* at this stop */

    /* Private. */
    const RunInputs *inputs;
    Arena output_arena, stop_arena;
    uint32_t prints_shown, findings_shown;
    struct Journey {
        enum { LEG_NONE, LEG_FORWARD, LEG_SEARCH, LEG_RETURN } leg;
        Motion motion;
        uint32_t focus;   /* the invocation that steps */
        uint64_t origin;  /* the clock at the start */
        uint64_t seen;    /* the clock at the last position looked at, or UINT64_MAX */
        uint32_t depth;   /* of the focus at the start */
        LineEntry line;   /* likewise */
        InstRef waits_at; /* where it was, if it has yet to execute that */
        uint32_t logged;
        bool is_backward;
        DebugStop target;
    } journey;
    ARRAY(uint64_t) last_stops; /* of a search: the clock plus one, for each depth of calls */
} Debugger;

/* Borrows both. Check run_problem before all but debugger_free. */
Debugger *debugger_open(const Ir *ir, const RunInputs *inputs);
void debugger_free(Debugger *debugger);

/* Sets out. `by_instruction` overrides `prefers_source` for this once. */
void debugger_move(Debugger *debugger, Motion motion, uint32_t invocation, bool by_instruction);
bool debugger_is_moving(const Debugger *debugger);
/* Goes on for about `budget` steps. True if it has now stopped. */
bool debugger_advance(Debugger *debugger, uint64_t budget);
/* Makes it stop soon. */
void debugger_pause(Debugger *debugger);
