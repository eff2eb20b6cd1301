/* Definitions, references, symbols, folding, semantic tokens and graphs. */
#include "server/request.h"

static const Method methods[] = {
    {0},
};

static void write_capabilities(Writer *out, const Client *client) {
    (void)out;
    (void)client;
}

const Area navigation_area = {methods, write_capabilities};
