/* Stretches of text that belong together, for folding and for growing a selection. */
#pragma once
#include "analysis/ir/ir.h"

typedef enum { REGION_CODE, REGION_SECTION, REGION_COMMENT } RegionKind;

typedef struct Region {
    Span span;
    uint32_t depth; /* how many regions hold it */
    RegionKind kind;
    uint32_t first_line, last_line; /* set only by regions_foldable */
} Region;

typedef struct Regions {
    const Region *items; /* ascending by start, outer ones first; they nest and never cross */
    uint32_t count;
} Regions;

/* Sections, functions, structured constructs, blocks, runs of debug instructions and of comments,
 * and instructions of several lines, such as embedded source. At least those that meet `within`,
 * in time linear from the start of its function to its end. */
Regions regions_find(Arena *arena, const Ir *ir, Span within);
/* The runs of debug instructions and of embedded source that have their lines to themselves. */
Regions regions_of_debug(Arena *arena, const Ir *ir, Span within);
/* Those of `regions` that a line-based editor can fold: each has several lines, and shares its
 * first with no other. Past `most`, the deepest are left out. */
Regions regions_foldable(Arena *arena, const Text *text, Regions regions, uint32_t most);
/* The whole text, then ever smaller stretches around `offset`, down to its word. */
Regions regions_around(Arena *arena, const Ir *ir, Regions regions, uint32_t offset);
