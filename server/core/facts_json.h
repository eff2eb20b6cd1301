/* The analysis of a whole module as JSON, for `facts` and "spirv/facts". */
#pragma once
#include "analysis/flow/module.h"
#include "protocol/writer.h"

/* With a `drain`, the writer's bytes are handed to it and dropped as they pile up, and so are the
 * facts of each finished function. The JSON depends on the module's text and pins alone. */
void facts_json_write(Writer *out, Module *module, void (*drain)(Str bytes));
