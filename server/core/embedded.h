/* Serves the regions of a host file, so that handlers need know nothing of hosts.
 *
 * Each region is a Document with the host's URI, whose positions are the host's. A request at a
 * position goes to the region there. One about a range, or the whole document, runs once for each
 * stretch of a region, which is its `span`, and the lists that it answers are joined. */
#pragma once
#include "server/core/request.h"

/* Call after an edit, before any region's document is used. Their modules may be out of date. */
Documents embedded_regions(Server *server, Document *host);
/* Brings a region's module and checker up to date. Returns the document. */
Document *embedded_enter(Server *server, Document *region);
/* The entered region that answers for the host's offset, or null. */
Document *embedded_region_at(Server *server, Document *host, uint32_t offset);
/* Runs the method for a request that has been prepared as for a document of its own. */
void embedded_dispatch(Request *request, const Method *method);
