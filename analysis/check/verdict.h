/* What SPIRV-Tools said of a whole module, in its own words and numbers. */
#pragma once
#include "analysis/base/str.h"

typedef enum {
    VERDICT_VALID,          /* a message is a warning */
    VERDICT_INVALID,        /* `position` counts the binary's instructions from 1; 0 is none */
    VERDICT_NOT_FOR_VULKAN, /* valid, but for no Vulkan device; `position` likewise */
    VERDICT_UNASSEMBLED,    /* `position` is an offset in the text */
    VERDICT_UNFINISHED,     /* the message says what the validator did: "crashed" */
} VerdictKind;

typedef struct Verdict {
    VerdictKind kind;
    uint32_t position;
    uint32_t version; /* that it holds for; older than an inferred target's if only that is valid */
    Str message;
} Verdict;
