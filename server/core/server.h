/* The language server, apart from its pipes: bytes go in, and message bodies come out. */
#pragma once
#include "analysis/base/str.h"

#include <stdbool.h>
#include <uv.h>

typedef struct Server Server;

/* How the server reaches whoever runs it. */
typedef struct Host {
    uv_loop_t *loop;
    void *data;
    void (*send)(void *data, Builder body); /* takes over the body */
    void (*wake)(void *data);               /* server_step has something to do again */
    void (*catch_up)(void *data);           /* receives and sends what it can without waiting */
    bool (*is_congested)(void *data);       /* so much is unread that no further reply is welcome */
    uint64_t nanoseconds_between_pauses;    /* of long work, in which it catches up */
} Host;

Server *server_new(Host host);
/* The loop must run once more afterwards, to close the server's handles. */
void server_free(Server *server);

/* Only queues the messages, so that a cancellation overtakes its request. */
void server_receive(Server *server, const char *data, size_t length);
/* Whether so much waits that the host should stop reading for now. */
bool server_is_full(const Server *server);
bool server_has_messages(const Server *server);
/* Handles one message or, if none waits, a slice of background work. False if there was neither. */
bool server_step(Server *server);

/* The client has said "exit", or its process is gone. */
bool server_has_exited(const Server *server);
/* Looks whether the process that the client named is still there. */
void server_watch_client(Server *server);
/* 0 after a "shutdown" request, and else 1. */
int server_exit_status(const Server *server);
