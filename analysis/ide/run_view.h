/* A run that has ended, as an editor shows it beside the code. It borrows the run, which must have
 * been traced, and must not be read after an edit. */
#pragma once
#include "analysis/ide/hints/hint.h"
#include "analysis/ide/markup.h"
#include "analysis/run/run.h"

typedef struct RunView {
    const Ir *ir;
    const Run *run;
    uint32_t invocation;
    /* Private. What an instruction has beside its trace: findings, prints, a variable's value. */
    Map places;
    ARRAY(Builder) notes;
} RunView;

RunView run_view_open(const Ir *ir, const Run *run, uint32_t invocation);
void run_view_close(RunView *view);
/* Merges its own into the hints of the span. Each follows the others of its instruction. */
void run_view_add_hints(const RunView *view, Arena *arena, Span span, Hints *hints);
/* Appends the values, by iteration, of the id or else the instruction at the offset; or nothing. */
void run_view_write_hover(Markup *markup, const RunView *view, uint32_t offset);

typedef ARRAY(Span) SkippedSpans;

/* The stretches of functions that the invocation did not execute. The caller frees them. */
SkippedSpans run_view_skipped(const RunView *view);
