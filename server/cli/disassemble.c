#include "server/cli/input.h"

const Command disassemble_command = {
    .name = "disassemble",
    .summary = "Turn a binary module into assembly",
};
