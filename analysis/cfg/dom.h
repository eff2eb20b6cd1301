/* Dominators and post-dominators of one function. A tree borrows its CFG and dies with it. */
#pragma once
#include "analysis/cfg/cfg.h"

/* Every block without successors feeds one virtual exit, and an endless loop does not. Unreachable
 * blocks, and those that reach no exit, stay out of the tree. Does not recurse. */
const DomTree *dom_build_post(Arena *arena, const Cfg *cfg);
/* The same, but of the blocks without successors only those with `is_exit[block]` feed the exit. */
const DomTree *dom_build_post_to(Arena *arena, const Cfg *cfg, const bool *is_exit);
/* The immediate (post-)dominator; 0 if there is none, or only the virtual exit. */
BlockRef dom_parent(const DomTree *tree, BlockRef block);
/* Constant time. A block dominates itself. False if either block is out of the tree. */
bool dom_dominates(const DomTree *tree, BlockRef above, BlockRef below);
/* The same for instructions of this function; not for post-dominators. What precedes the first
 * block, such as a parameter, counts as the start of the entry block. */
bool dom_inst_dominates(const DomTree *tree, const Ir *ir, InstRef above, InstRef below);
