/* The main function of a unit test program. */
#pragma once
#include <check.h>
#include <stddef.h>

int suite_run(const char *name, const TTest *const *tests, size_t count);

#define SUITE(name, ...)                                                                           \
    int main(void) {                                                                               \
        const TTest *const tests[] = {__VA_ARGS__};                                                \
        return suite_run(name, tests, sizeof tests / sizeof(const TTest *));                       \
    }
