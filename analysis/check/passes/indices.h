/* Indices of access chains that are sure to leave their arrays. */
#pragma once
#include "analysis/check/findings.h"
#include "analysis/flow/scev/trip.h"

typedef struct IndexFault {
    uint32_t arg;    /* of the chain; 0 if there is no fault */
    Str how;         /* "is 4", in the arena of the findings */
    uint32_t length; /* of the array */
    Assumes assumes;
    IdRef type, cause; /* the array, and a built-in or constant that the index comes from, or 0 */
} IndexFault;

/* The first fault of a chain in a function that has been swept. Adds its cost to `work`. */
IndexFault indices_check(Findings *findings, CountedLoop *counted, InstRef chain, uint32_t *work);
