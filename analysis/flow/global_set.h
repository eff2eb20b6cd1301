/* Sets of the global variables that the sweep follows, by their numbers. A zeroed set is empty. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

enum { MAX_FOLLOWED_GLOBALS = 256, GLOBAL_SET_WORDS = MAX_FOLLOWED_GLOBALS / 64 };

typedef struct GlobalSet {
    uint64_t words[GLOBAL_SET_WORDS];
} GlobalSet;

static inline bool global_set_has(const GlobalSet *set, uint32_t number) {
    return set->words[number / 64] >> number % 64 & 1;
}

static inline void global_set_add(GlobalSet *set, uint32_t number) {
    set->words[number / 64] |= UINT64_C(1) << number % 64;
}

static inline void global_set_add_all(GlobalSet *set, const GlobalSet *more) {
    for (unsigned i = 0; i < GLOBAL_SET_WORDS; i++)
        set->words[i] |= more->words[i];
}

/* The first member from `number` on, or MAX_FOLLOWED_GLOBALS. */
static inline uint32_t global_set_next(const GlobalSet *set, uint32_t number) {
    for (; number < MAX_FOLLOWED_GLOBALS; number = (number | 63) + 1) {
        uint64_t rest = set->words[number / 64] >> number % 64;
        if (rest)
            return number + (uint32_t)__builtin_ctzll(rest);
    }
    return MAX_FOLLOWED_GLOBALS;
}

static inline bool global_set_is_empty(const GlobalSet *set) {
    return global_set_next(set, 0) == MAX_FOLLOWED_GLOBALS;
}

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define GLOBAL_SET_EACH(number, set)                                                               \
    for (uint32_t number = global_set_next(set, 0); number < MAX_FOLLOWED_GLOBALS;                 \
         number = global_set_next(set, number + 1))
/* NOLINTEND(bugprone-macro-parentheses) */
