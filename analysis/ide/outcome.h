/* What a run has printed, written and found, as text that is safe to show. */
#pragma once
#include "analysis/check/checker.h"
#include "analysis/run/run.h"

/* Whether a module may run in spite of this error. */
bool outcome_overlooks(CheckCode code);
/* The first error that keeps the module from running, or null. It lasts as diagnostics do. */
const Diagnostic *outcome_obstacle(Checker *checker);

/* These append whole lines, or nothing. */
void outcome_write_print(Builder *out, const RunPrint *print);
void outcome_write_outputs(Builder *out, Arena *arena, const Run *run);
/* The inputs that were not given, and then the advice. */
void outcome_write_zeroed(Builder *out, Arena *arena, const Run *run, const char *advice);

/* "invocation 3: the message [its-code]". */
void outcome_write_finding(Builder *out, const Run *run, const RunFinding *finding);
/* "Finished in 12 steps, with 0 findings". */
void outcome_write_end(Builder *out, const Run *run);
