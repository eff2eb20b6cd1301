/* A client that lacks code action literals gets each action as a command, with the edit as its
 * argument. Running the command hands that edit back to the client. */
#pragma once
#include "server/request.h"

#define APPLY_EDIT "spirv-analyzer.applyEdit"

bool actions_are_commands(const Client *client);
void actions_apply_edit(Request *request, const json_t *edit);
