/* Decides which subgroup runs. Between two ops, the subgroup in hand is always one that can. */
#pragma once
#include "analysis/run/machine/machine.h"

void schedule_start(Run *run);
/* After the subgroup in hand has ended, come to a barrier or used up its slice. */
void schedule_next(Run *run);
