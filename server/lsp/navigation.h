/* The handlers that the navigation area keeps in its other files. */
#pragma once
#include "server/core/request.h"

void navigation_document_symbols(Request *request);
void navigation_workspace_symbols(Request *request);
void navigation_prepare_calls(Request *request);
void navigation_incoming_calls(Request *request);
void navigation_outgoing_calls(Request *request);

void navigation_tokens_full(Request *request);
void navigation_tokens_delta(Request *request);
void navigation_tokens_range(Request *request);
void navigation_tokens_capability(Writer *out, const Client *client);
