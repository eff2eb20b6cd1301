/* An entry point lists the global variables that it and its callees use. */
#pragma once
#include "analysis/check/findings.h"
#include "analysis/ir/calls.h"

/* From this version on it lists all of them; before, only inputs and outputs. */
#define INTERFACE_WIDENED TARGET_VERSION(4)

typedef struct Unlisted {
    InstRef entry_point;
    const Operand *use;
} Unlisted;

/* Zero it. */
typedef struct Interfaces {
    U32Array entry_points;
    CallGraph calls;
    ARRAY(const Operand *) uses; /* each function's first of each global variable */
    Map first_use;               /* by function: an index of `uses`, plus one */
    Map last_user;               /* by id: the function that used it last */
    ARRAY(Unlisted) unlisted;
    uint32_t checked; /* entry points */
    uint64_t work;
    bool lists_too_few; /* for INTERFACE_WIDENED and later */
} Interfaces;

void interface_free(Interfaces *interfaces);
/* The version from which an entry point lists this id; 0 if it is no trusted global variable. */
uint32_t interface_since(const Findings *findings, IdRef id);
/* Call in the order of the text, for each use in a function of a global. */
void interface_note_use(Interfaces *interfaces, const Findings *findings, const Operand *use);
/* Follows the calls from one more entry point. Returns the work done, or 0 if none is left. */
uint32_t interface_advance(Interfaces *interfaces, const Findings *findings);
/* `older_would_do`: nothing else in the module needs INTERFACE_WIDENED. */
void interface_report(const Interfaces *interfaces, Findings *findings, Target target,
                      bool older_would_do);
