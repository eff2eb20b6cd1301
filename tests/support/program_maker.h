/* Seeded random modules with locals, branches, switches, loops and phis. */
#pragma once
#include "analysis/base/str.h"
#include "tests/support/random.h"

/* Appends a module of two functions. With `big_loop`, one loop has thousands of instructions. */
void program_make(Builder *out, Random *random, bool big_loop);
