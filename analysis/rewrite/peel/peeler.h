/* The state of one peeling, and its edits of phis and branches.
 *
 * The blocks, in the order of the text. Those in brackets exist only where the copy can leave the
 * loop for good; otherwise an early exit enters the original, whose test then fails again.
 *
 *   preheader    takes the loop's entries, and computes the limit
 *   copy header  the header's phis, and the counter:     -> copy body, or copy exit at the limit
 *   copy body    the rest of the header, and the other blocks
 *   copy exit    -> header [if the limit was reached, or else join]
 *   the original loop
 *   [loop exit]  -> join
 *   [join]       merges the values that are used later   -> the loop's own exit block
 */
#pragma once
#include "analysis/rewrite/peel/hoist.h"

typedef struct Peeler {
    Patch patch;
    Declarations declarations;
    PeelRegion region;
    const Ir *ir;
    Str refusal;
    Lines preheader_phis; /* with its label */
    Lines before;         /* the rest of the preheader, and the copy */
    Map starts;           /* the values that the header's phis start with, by IdRef */
    Hoisted limit;
    Map copies; /* by IdRef */
    IdRef header, exit, preheader, copy_body, copy_exit, loop_exit, join;

    U32Array exit_sources; /* the labels of the region's blocks that branch to its exit */
    Lines loop_exit_phis, join_phis, rebuilt;
    Map joined; /* by IdRef */
} Peeler;

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define EACH_PHI(phi, peeler, at)                                                                  \
    IR_EACH_IN_BLOCK (phi, (peeler)->ir, (peeler)->region.cfg->blocks[at].label)                   \
        if (ir_inst((peeler)->ir, phi)->opcode == SpvOpPhi)
/* NOLINTEND(bugprone-macro-parentheses) */

/* An id from outside the region is its own copy. */
IdRef peeler_copy_of(const Peeler *peeler, IdRef id);
/* The header is split, so its branch comes from the copy's body. */
IdRef peeler_copy_of_source(const Peeler *peeler, IdRef label);
/* Of the phi's value and parent that start at argument `pair`. */
bool peeler_comes_from_region(const Peeler *peeler, InstRef phi, uint32_t pair);
/* Adds the phi's pairs from inside the region, or those from outside it. */
void peeler_add_pairs(Lines *lines, const Peeler *peeler, InstRef phi, bool inside);
void peeler_add_copied_pairs(Peeler *peeler, InstRef phi);
/* Puts one pair in the place of those from inside the region, or of those from outside it. */
void peeler_replace_pairs(Peeler *peeler, InstRef phi, bool inside, IdRef value, IdRef source);
/* Points the branches and merge instructions on one side of the region's edge at another block. */
void peeler_retarget(Peeler *peeler, IdRef label, bool inside, IdRef target);
void peeler_add_label(Peeler *peeler, Lines *lines, IdRef label);
