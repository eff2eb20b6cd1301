/* Code lenses. Listing them only finds their places; titles and targets come on demand. */
#pragma once
#include "analysis/ide/options.h"
#include "analysis/ide/reader.h"

enum {
    /* A module with more instructions has lenses on its functions and loops only. The other kinds
     * would have every edit wait for the facts of the whole file. */
    LENS_DETAIL_LIMIT = 50000,
    LENS_MAX_TARGETS = 1000,
};

typedef enum {
    LENS_SIZE,
    LENS_CALLERS,
    LENS_LOOP,
    LENS_PREDECESSORS,
    LENS_DOMINATOR,
    LENS_REDUNDANT,
    LENS_SOURCE_LINE,
    LENS_KINDS,
} LensKind;

typedef struct Lens {
    LensKind kind;
    InstRef inst;
} Lens;

typedef ARRAY(Lens) Lenses;

/* These append, in the order of the text. */
void lenses_of(Reader *reader, InstRef inst, const LensOptions *options, Lenses *out);
void lenses_all(Reader *reader, const LensOptions *options, Lenses *out);
/* Of the instructions that start in the span. */
void lenses_in(Reader *reader, Span span, const LensOptions *options, Lenses *out);

typedef struct LensAction {
    Str title;         /* one safe line; empty if the instruction has no such lens */
    const Span *items; /* where a click leads, in the order of the text; at least one */
    uint32_t count;
} LensAction;

/* Accepts any kind with any instruction. */
LensAction lens_resolve(Reader *reader, Lens lens);

/* Titles that hover shows too: "3 blocks, 42 instructions", and "runs 16 times" or nothing. */
void lens_write_size(Builder *out, Module *module, InstRef function);
void lens_write_loop(Builder *out, Reader *reader, InstRef function, LoopRef loop);
