/* The capabilities that a module declares, and those that they imply. */
#pragma once
#include "analysis/base/map.h"
#include "analysis/ir/ir.h"

/* Null if the grammar does not know it. */
const GrammarEntry *capability_entry(uint32_t value);
/* Adds it to the set, with all that it implies. */
void capability_enable(Map *enabled, uint32_t capability);
/* The set of those that are declared or implied. The caller frees it. */
Map capability_all_enabled(const Ir *ir);
