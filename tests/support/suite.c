#include "tests/support/suite.h"

#include <stdlib.h>

/* Only a guard against hangs: no test is about time. */
enum { TIMEOUT_SECONDS = 300 };

unsigned suite_scale(void) {
    const char *setting = getenv("SPIRV_ANALYZER_TEST_SCALE");
    unsigned long scale = setting ? strtoul(setting, NULL, 10) : 1;
    return scale ? (unsigned)scale : 1;
}

int suite_run(const char *name, const TTest *const *tests, size_t count) {
    Suite *suite = suite_create(name);
    TCase *all = tcase_create(name);
    tcase_set_timeout(all, TIMEOUT_SECONDS);
    for (size_t i = 0; i < count; i++)
        tcase_add_test(all, tests[i]);
    suite_add_tcase(suite, all);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed != 0;
}
