/* The main function of a unit test program. */
#pragma once
#include <check.h>
#include <stddef.h>

int suite_run(const char *name, const TTest *const *tests, size_t count);

/* How many times longer than usual random tests run: SPIRV_ANALYZER_TEST_SCALE, or 1. */
unsigned suite_scale(void);

#define SUITE(name, ...)                                                                           \
    int main(void) {                                                                               \
        const TTest *const tests[] = {__VA_ARGS__};                                                \
        return suite_run(name, tests, sizeof tests / sizeof(const TTest *));                       \
    }
