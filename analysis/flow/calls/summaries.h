/* Keeps summaries current. An edit marks its function and all that lead to it. A question then
 * works from the callees up, and reads again only what was edited or calls what has changed. */
#pragma once
#include "analysis/flow/calls/summary.h"

/* Forgets all, as after a change to the module's globals. */
void summaries_reset(Summaries *summaries);
void summaries_free(Summaries *summaries);
/* Notes that the function is now edited or outdated. Adds to `outdated` each function that was
 * current until now. */
void summaries_touch(Summaries *summaries, InstRef function, CalleeState state, U32Array *outdated);
/* Whether the function's summary stays as it is, if all that an edit did was to put `now` in the
 * place of `old`, with the same result and type. */
bool summaries_outlast(Summaries *summaries, InstRef old, InstRef now);
/* Notes that an OpFunction or an OpFunctionCall has changed or moved. */
void summaries_relink(Summaries *summaries);

const CallGraph *summaries_graph(Summaries *summaries);
/* Makes the function current. Linear in what that takes, and does not recurse or pause. */
const Callee *summaries_refresh(Summaries *summaries, InstRef function);
/* For any OpFunctionCall. It lasts until the next edit. */
const Summary *summaries_of_call(Summaries *summaries, InstRef call);
