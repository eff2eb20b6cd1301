#include "server/cli/input.h"

const Command graph_command = {
    .name = "graph",
    .summary = "Print control flow, dominators or calls as Graphviz DOT",
};
