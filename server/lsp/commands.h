/* The commands that lenses and code actions carry, for a client that leaves them to the server. */
#pragma once
#include "server/core/request.h"

#define SHOW_LOCATIONS "spirv-analyzer.showLocations"
#define APPLY_EDIT "spirv-analyzer.applyEdit"

/* A client that lacks code action literals gets each action as APPLY_EDIT, with the edit as its
 * argument. Running the command hands that edit back to the client. */
bool commands_replace_actions(const Client *client);
void commands_execute(Request *request);
void commands_capability(Writer *out, const Client *client);
