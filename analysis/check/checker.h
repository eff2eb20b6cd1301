/* Every check of one module, as a job that can stop and resume. It borrows the module. */
#pragma once
#include "analysis/check/ignore.h"
#include "analysis/check/target.h"
#include "analysis/check/verdict.h"
#include "analysis/flow/module.h"

typedef struct CheckOptions {
    const Environment *environment; /* from an option or a setting; may be null */
    bool from_binary; /* the text is a disassembly as it was made, and verdicts are on the binary */
    bool keeps_version; /* the header holds, whatever the environment: it is a binary's own */
    bool fade;          /* also find unused results and dead blocks */
    CheckCodes ignored;
} CheckOptions;

typedef struct Checker Checker;

/* Has done nothing yet. */
Checker *checker_new(Module *module, CheckOptions options);
void checker_free(Checker *checker);
const Ir *checker_ir(const Checker *checker);
/* Call after every edit, before any other function here. Cheap. What the analyses found in
 * functions that have not changed is kept. */
void checker_restart(Checker *checker, CheckOptions options);
/* Goes through about `budget` more instructions; 1,000 is well under a millisecond. True once all
 * is done. Like an edit, it ends the life of pointers into facts. */
bool checker_advance(Checker *checker, uint32_t budget);
/* The same, but it ends when every error of our own is known, and unused results. */
bool checker_advance_errors(Checker *checker, uint32_t budget);

/* What has been found so far, in the order of the text. Lasts until the checker is next used. */
Diagnostics checker_diagnostics(Checker *checker);
/* Goes on until every error of our own is known. Linear time; never runs the sweep. */
void checker_find_errors(Checker *checker);
/* These find them too. The validator is for a whole module without errors. */
bool checker_has_errors(Checker *checker);
bool checker_needs_validator(Checker *checker);
/* Whether the analyses are done, and have added to what checker_advance_errors found. */
bool checker_has_analysed(const Checker *checker);
/* At once if an option or the header states it; to infer it takes as long as finding the errors. */
Target checker_target(Checker *checker);
/* Whether no environment is chosen, and the module is evidently a Vulkan shader. */
bool checker_suspects_vulkan(const Checker *checker);
/* Adds what the validator said of this very text and target, in the buffer's own ids. */
void checker_add_verdict(Checker *checker, const Verdict *verdict);

/* For checks that span several modules, once this one is done. */
struct Findings *checker_findings(Checker *checker);

/* The first reason why part of the text is not read as code: a NUL, a comment that a lone carriage
 * return leaves open, a syntax error, or no code at all. Its message is empty if there is none.
 * Much cheaper than a check. */
Diagnostic checker_unread_text(Arena *arena, Module *module);
/* Why these first bytes of a file cannot be assembly at all, as with UTF-16; null if they can. */
const char *checker_encoding_problem(Str start);
