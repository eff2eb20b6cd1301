/* Finds and publishes the diagnostics of open documents, in the time between requests: first the
 * server's own checks, then, after a pause in typing, the validator's verdict. */
#pragma once
#include "server/core/document.h"
#include "server/core/server.h"

typedef struct Reporter Reporter;

Reporter *report_start(Server *server);
void report_stop(Reporter *reporter);

/* Ends the document's validation, if it is under way. */
void report_cancel(Reporter *reporter, const Document *document);
/* Call after every change to the document. */
void report_schedule(Reporter *reporter, Document *document);
/* Call after a change to a setting that diagnostics depend on. */
void report_again(Reporter *reporter, Document *document);
/* Call before the document is closed. Takes its diagnostics off the editor's screen. */
void report_withdraw(Reporter *reporter, Document *document);
/* Works for about half a millisecond. False if nothing is due; the host is woken when it is. */
bool report_step(Reporter *reporter);
