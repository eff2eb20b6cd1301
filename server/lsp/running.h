/* The lenses that run an entry point. */
#pragma once
#include "server/core/request.h"

/* Writes those in the request's span into the open array, if the client has their commands. */
void running_write_lenses(Request *request);
