#include "server/cli/input.h"

const Command assemble_command = {
    .name = "assemble",
    .summary = "Turn assembly into a binary module",
};
