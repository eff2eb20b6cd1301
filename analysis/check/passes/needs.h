/* The capabilities, extensions and version that a module's instructions call for. */
#pragma once
#include "analysis/check/findings.h"

typedef struct Need {
    const GrammarEntry *feature;
    const GrammarTable *table; /* that holds it and its aliases; null for a rule of our own */
    InstRef inst;              /* of its first use */
    const Operand *operand;    /* null for an opcode */
} Need;

/* Zero it. */
typedef struct Needs {
    ARRAY(Need) items;
    Map noted;
    Map capabilities; /* declared, or implied by one that is */
    Map extensions;   /* by a hash of the name; a collision only leaves an error to the validator */
    uint32_t lowest, highest; /* the versions that allow everything; crossed if none does */
} Needs;

void needs_free(Needs *needs);
/* Call for each instruction that is not opaque, in order. */
void needs_note(Needs *needs, Findings *findings, InstRef inst);
/* After the last instruction: sets `lowest` and `highest`. */
void needs_bound_versions(Needs *needs);
/* One error for each missing declaration, and one if the version is too old or too new. */
void needs_report(Needs *needs, Findings *findings, Target target);
/* An extension that must come with this capability in this version, and is missing; or null. */
const char *needs_extension_for(const Ir *ir, const GrammarEntry *capability, uint32_t version);
