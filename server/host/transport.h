/* Runs a service, such as the language server, over standard input and output, which may be pipes,
 * sockets or files. */
#pragma once
#include "analysis/base/str.h"
#include "server/host/events.h"

/* How a service reaches whoever runs it. */
typedef struct Host {
    EventLoop *loop;
    void *data;
    void (*send)(void *data, Builder body); /* takes over the body, and frames it */
    void (*wake)(void *data);               /* the service has something to do again */
    void (*catch_up)(void *data);           /* receives and sends what it can without waiting */
    bool (*is_congested)(void *data);       /* so much is unread that no further reply is welcome */
    uint64_t nanoseconds_between_pauses;    /* of long work, in which it catches up */
} Host;

typedef struct ServiceState {
    bool has_messages; /* that wait to be handled */
    bool is_full;      /* so much waits that the host should stop reading for now */
    bool has_exited;
} ServiceState;

/* Each function takes what `start` returned. */
typedef struct Service {
    void *(*start)(Host host);
    /* Only queues the messages, since it is also called from catch_up. */
    void (*receive)(void *service, const char *data, size_t length);
    /* Handles one message, or does a slice of other work. False if there was nothing to do. */
    bool (*step)(void *service);
    ServiceState (*state)(const void *service);
    void (*watch)(void *service); /* once a second; may be null */
    int (*stop)(void *service);   /* frees it, and gives the exit status */
} Service;

/* Until the service exits, or its input ends. Returns the exit status. */
int transport_serve(const Service *service);
