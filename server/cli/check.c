#include "server/cli/input.h"

const Command check_command = {
    .name = "check",
    .summary = "Report errors and warnings",
    .files = FILES_MANY,
};
