/* Polynomials as expression trees, with their nodes named by the ids that hold them. */
#pragma once
#include "analysis/flow/scev/scev.h"
#include "analysis/print/view.h"

typedef enum {
    WORDING_RECURRENCES, /* "{%a,+,4}<%header>" */
    WORDING_IDS,   /* "%i * 4 + %a", with an id for the iteration of a loop where there is one */
    WORDING_NAMES, /* the same with the source's names, such as "TAPS" */
} Wording;

typedef struct PolyWriter {
    Module *module;
    Scev *scev;        /* its arena gets the trees */
    InstRef places[2]; /* an id that is available at either may stand for its value */
    Wording wording;
    Viewer *viewer; /* for WORDING_NAMES, with `entry` */
    InstRef entry;  /* the branch into the loop, where names are read */
    bool is_signed; /* how constants that stand alone are read */
    Builder out;
    bool has_gap; /* no id holds some value, which was written as "?" */
} PolyWriter;

void polynomial_write(PolyWriter *writer, const Poly *poly);
