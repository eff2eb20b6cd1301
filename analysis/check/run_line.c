#include "analysis/check/run_line.h"

#include "analysis/ir/filecheck.h"

const Environment *run_line_target(const Ir *ir) {
    const char *given = text_origin(ir->text)->target;
    return target_environment(given ? str_of(given)
                                    : filecheck_run_option(ir, STR("--target-env")));
}
