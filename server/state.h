/* The inside of a Server, for the files that make up its core. */
#pragma once
#include "protocol/frame.h"
#include "protocol/message.h"
#include "server/request.h"
#include "server/server.h"

typedef struct Waiting {
    Message message;
    bool is_cancelled;
} Waiting;

struct Server {
    Host host;
    Framer framer;
    ARRAY(Waiting) queue;
    uint32_t queue_start; /* those before it are done */
    size_t queued_bytes;
    Waiting current;     /* the message in hand, which has left the queue */
    uint64_t last_pause; /* when it was taken, or last gave way, by uv_hrtime */

    enum { PHASE_STARTING, PHASE_RUNNING, PHASE_SHUT_DOWN } phase;
    bool has_exited;
    int client_process; /* 0 if it cannot be watched */
    Client client;
    Settings initial_settings, settings;
    uint64_t last_call, configuration_call; /* ids of the server's own requests */

    ARRAY(Document *) documents;
    uint64_t last_revision;
    struct Reporter *reporter;
};

/* Closes the message's object, and sends it. Leaves the writer empty. */
void server_send(Server *server, Writer *message);
void server_send_error(Server *server, json_t *id, RpcError error, const char *reason);

/* Whether it asks about one position, or a view's worth of lines. */
bool request_is_local(const Message *message);
/* Runs the handler of a request, and sends the reply. If the pace stops it, the caller replies. */
void request_answer(Server *server, const Message *message, Pace *pace);

/* The requests and capabilities of the core. */
extern const Area core_area;
/* Every area, then null. */
extern const Area *const server_areas[];

/* Null if it is not open. */
Document *sync_find(const Server *server, Str uri);
void sync_open(Server *server, const Message *message);
void sync_change(Server *server, const Message *message);
void sync_close(Server *server, const Message *message);

void configuration_initialize(Server *server, json_t *options);
void configuration_subscribe(Server *server, const Message *message);
void configuration_changed(Server *server, const Message *message);
void configuration_answered(Server *server, const Message *response);
