#include "server/cli/input.h"

const Command explain_command = {
    .name = "explain",
    .summary = "Print the file with its hints as comments",
};
