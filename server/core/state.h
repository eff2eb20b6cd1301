/* The inside of a Server, for the files that make up its core. */
#pragma once
#include "protocol/frame.h"
#include "server/core/queue.h"
#include "server/core/request.h"
#include "server/core/server.h"

struct Server {
    Host host;
    Framer framer;
    Queue queue;
    Pacer pacer;         /* of every document */
    uint64_t last_pause; /* when a message was last taken, or work gave way, by clock_nanoseconds */

    enum { PHASE_STARTING, PHASE_RUNNING, PHASE_SHUT_DOWN } phase;
    bool has_exited;
    int client_process; /* 0 if it cannot be watched */
    Client client;
    json_t *initial_options, *workspace_options; /* settings, as the client gave them */
    Builder project_problem;                     /* the last that was shown */
    uint64_t last_call, configuration_call;      /* ids of the server's own requests */

    ARRAY(Document *) documents;
    uint64_t last_revision;
    struct Reporter *reporter;
    struct LiveRuns *live;
};

/* Closes the message's object, and sends it. Leaves the writer empty. */
void server_send(Server *server, Writer *message);
void server_send_error(Server *server, json_t *id, RpcError error, const char *reason);
/* These have the client ask again, if it can be told to. */
void server_refresh_hints(Server *server);
void server_refresh_lenses(Server *server);

/* What a request reads or changes. */
typedef enum {
    REACH_PLACE, /* a position, or a view's worth of lines */
    REACH_ITEM,  /* as little, in any document */
    REACH_DOCUMENT,
    REACH_ANY_DOCUMENT,
    REACH_SERVER, /* it starts or ends the session */
} MessageReach;

MessageReach request_reach(const Message *message);
/* Runs the handler of a request, and sends the reply. False, with none, if the pace stopped it. */
bool request_answer(Server *server, const Message *message);

/* The requests and capabilities of the core. */
extern const Area core_area;
/* Every area, then null. */
extern const Area *const server_areas[];

/* Null if it is not open. */
Document *sync_find(const Server *server, Str uri);
void sync_open(Server *server, Message *message);
void sync_change(Server *server, Message *message);
void sync_close(Server *server, Message *message);

void configuration_initialize(Server *server, json_t *options);
void configuration_free(Server *server);
/* Reads the document's project file, if it has one. */
Settings configuration_of(Server *server, Str uri);
/* Reads the settings of open documents again, and has redone what rests on those that changed. */
void configuration_refresh(Server *server, Document *const *documents, uint32_t count);
void configuration_file_changed(Server *server, Message *message);
void configuration_subscribe(Server *server, Message *message);
void configuration_changed(Server *server, Message *message);
void configuration_answered(Server *server, const Message *response);
