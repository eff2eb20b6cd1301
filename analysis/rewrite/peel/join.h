/* Where the ways out of a peeled copy and of its original meet again. */
#pragma once
#include "analysis/rewrite/peel/peeler.h"

/* The definition of a value that is needed after the loop and cannot be brought there, or 0. */
InstRef join_find_obstacle(const Peeler *peeler);
/* Ends the copy's exit with a branch past the original loop, unless the limit was reached. */
void join_write(Peeler *peeler);
/* With several exit blocks, the copy branches to them itself. */
void join_extend_exit_phis(Peeler *peeler);
