/* The commands that lenses and code actions carry, and their work for a client that leaves it to
 * the server. */
#pragma once
#include "analysis/ide/hints/lens.h"
#include "server/core/request.h"

#define SHOW_LOCATIONS "spirv-analyzer.showLocations"
#define APPLY_EDIT "spirv-analyzer.applyEdit"

/* Write a Command, whose arguments go between the two. */
void commands_begin(Writer *out, const char *key, Str title, const char *command);
void commands_end(Writer *out);
/* Writes SHOW_LOCATIONS as the `command` of the lens at the offset. */
void commands_write_lens_action(Request *request, uint32_t offset, LensAction action);

/* A client that lacks code action literals gets each action as APPLY_EDIT, with the edit as its
 * argument. Running the command hands that edit back to the client. */
bool commands_replace_actions(const Client *client);
void commands_execute(Request *request);
void commands_capability(Writer *out, const Client *client);
