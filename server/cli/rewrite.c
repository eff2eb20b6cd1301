#include "server/cli/input.h"

const Command rewrite_command = {
    .name = "rewrite",
    .summary = "Fold, simplify, remove dead code or peel a loop",
};
