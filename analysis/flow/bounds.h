/* The least and the greatest value of an integer, from its type's bits, built-ins, guards and loop
 * counts. A query sweeps to the end of the loops that it rests on, and then takes bounded time. */
#pragma once
#include "analysis/eval/wide.h"
#include "analysis/flow/facts.h"

typedef struct IntegerBounds {
    bool is_known; /* false for anything but a scalar integer, and for one that may be any */
    /* As its type reads it, unless only the other reading has bounds. */
    bool is_signed;
    Wide low, high;
    Assumes assumes;
} IntegerBounds;

/* Of `id` as an operand of `user`, which may be its own definition. With `may_assume`, narrower
 * bounds that rest on something are preferred. */
IntegerBounds bounds_of(Module *module, InstRef user, IdRef id, bool may_assume);
/* Appends one of its two numbers. */
void bounds_write(Builder *out, Wide bound);
