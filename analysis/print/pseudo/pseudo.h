/* A module as pseudo-code: its interface, and then its functions as structured statements.
 * It takes any text, however broken, in time linear in its size. Nothing in it depends on how ids
 * are numbered, and names come from what a value computes, so that two versions diff well. */
#pragma once
#include "analysis/ir/ir.h"

typedef struct Pseudo {
    Builder text;
    U32Array lines; /* by ir_index: the line that shows the instruction, from 1; 0 if none does */
} Pseudo;

/* All of the module, or only one function. Keeps the IR's pace. */
Pseudo pseudo_of(const Ir *ir, InstRef only_function);
void pseudo_free(Pseudo *pseudo);
