/* The expressions of a C++ file that join strings, and the names that stand for them.
 * This is no C++ parser: whatever it does not plainly understand is a hole. */
#pragma once
#include "analysis/embed/survey.h"

/* A literal, a hole or a line end, as a part is; or else a name. */
typedef struct ChainTerm {
    uint32_t part;
    uint32_t name; /* its index, from 1; or 0 */
} ChainTerm;

/* Operands with '+', '<<' or nothing between them. */
typedef struct StringChain {
    uint32_t first_term, term_count;
    bool is_open; /* more may be added to its value elsewhere */
} StringChain;

/* A variable, a macro, or a function without parameters. */
typedef struct CppName {
    Str text;
    uint32_t chain;        /* its value, from 1; or 0 */
    uint32_t shadowed;     /* the name that it hides */
    uint32_t unknown_from; /* the first chain after a call that may have changed it; or 0 */
    bool is_function, is_parameter, is_const;
    bool varies; /* it is assigned to, or has several values */
} CppName;

typedef struct StringChains {
    ARRAY(ChainTerm) terms;
    ARRAY(StringChain) chains; /* each after those that it contains */
    ARRAY(CppName) names;      /* the first stands for none */
} StringChains;

/* Adds the file's strings to the survey's literals. */
StringChains cpp_chains_find(HostScan *survey, Str source);
void cpp_chains_free(StringChains *found);
