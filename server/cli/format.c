#include "server/cli/input.h"

const Command format_command = {
    .name = "format",
    .summary = "Lay out assembly as spirv-dis does",
    .files = FILES_MANY,
};
