/* The language server, apart from its pipes: bytes go in, and message bodies come out. */
#pragma once
#include "server/host/transport.h"

typedef struct Server Server;

extern const Service server_service;

Server *server_new(Host host);
/* The loop must run once more afterwards, to close the server's handles. */
void server_free(Server *server);

/* Only queues the messages, so that a cancellation overtakes its request. */
void server_receive(Server *server, const char *data, size_t length);
bool server_has_messages(const Server *server);
/* Handles one message or, if none waits, a slice of background work. False if there was neither. */
bool server_step(Server *server);
