/* The member "entryPoints" of the facts: what each needs of a pipeline. */
#pragma once
#include "analysis/flow/module.h"
#include "protocol/writer.h"

void entry_points_json_write(Writer *out, Module *module);
