/* Live runs: a module that a person has asked to run is run again after each edit, in slices while
 * no message waits. An open file has at most one. */
#pragma once
#include "analysis/ide/run_view.h"
#include "protocol/message.h"
#include "server/core/request.h"

typedef struct LiveRuns LiveRuns;

LiveRuns *live_new(Server *server);
void live_free(LiveRuns *runs);

/* Starts or restarts the run of a module, which may be a region, and reads its inputs again. An
 * empty entry, or RUN_EVERY_INVOCATION, leaves the choice as it was, or else to the inputs. */
void live_start(Server *server, Document *module, Str entry, uint32_t invocation);
/* Takes a module or a file. Call it also before a file is closed. */
void live_stop(Server *server, const Document *document);
/* The inputs file of a module, which need not exist; null if the document has no path. */
const char *live_inputs_path(Arena *arena, const Document *document);

typedef struct LiveStatus {
    bool is_on;
    Str title;           /* one line */
    Str entry;           /* as it was chosen, or empty */
    const RunView *view; /* null until the run of the present text has ended */
} LiveStatus;

/* It lasts for the request in hand. */
LiveStatus live_status(const Server *server, const Document *module);

/* The notification that gives the unsaved text of an inputs file, or takes it back. */
void live_inputs_changed(Server *server, Message *message);
/* Looks whether inputs files have changed on disk. */
void live_watch(Server *server);
/* Does one slice. False if nothing is due. */
bool live_step(Server *server);
