/* What the handler of a request is given, and how an area of features declares its handlers. */
#pragma once
#include "protocol/client.h"
#include "protocol/error.h"
#include "server/core/reply.h"
#include "server/core/settings.h"

typedef struct Server Server;

typedef struct Request {
    const json_t *params; /* may be null, or of any shape */
    Writer *out;          /* takes one value, the result; if nothing is written, that is null */
    Arena *arena;         /* freed after the reply */
    const Client *client;
    const Settings *settings;
    /* As far as the method's `needs` say. */
    Document *document;
    Module *module;
    const Ir *ir;
    uint32_t offset; /* of params.position */
    Span span;       /* of params.range, or else what a list for the whole document is to cover */

    Server *server;
    RpcError error;
    Str error_message;
} Request;

/* What is checked and converted before the handler runs, and how far its work reaches. A handler
 * for an item or a place may run in a pause of any other, so it must not release facts. */
typedef enum {
    NEEDS_SERVER, /* to itself */
    NEEDS_NOTHING,
    NEEDS_ITEM,     /* of an earlier answer, which the handler reads */
    NEEDS_DOCUMENT, /* as do all below */
    NEEDS_POSITION,
    NEEDS_POSITIONS, /* which the handler reads */
    NEEDS_RANGE,
} RequestNeeds;

typedef struct Method {
    const char *name;
    RequestNeeds needs;
    void (*handle)(Request *request);
} Method;

typedef struct Area {
    const Method *methods; /* ends with a zeroed row */
    /* Writes the area's members of ServerCapabilities. Null if it has none. */
    void (*write_capabilities)(Writer *out, const Client *client);
} Area;

extern const Area reading_area, views_area, navigation_area, writing_area, actions_area,
    running_area;

/* Answers with this error, whatever was written. */
void request_fail(Request *request, RpcError error, const char *format, ...) PRINTF_LIKE(3);
/* For a URI that is not in params.textDocument, as when resolving: sets `document`, `module` and
 * `ir`. False if it is no string, or names no open document. */
bool request_select(Request *request, const json_t *uri);
/* The same for the module that had this `revision`, and false if that has changed since. */
bool request_select_revision(Request *request, const json_t *uri, uint64_t revision);
/* The same for the module at a position. */
bool request_select_at(Request *request, const json_t *uri, Position position);
void request_use(Request *request, Document *document);
/* A string, or a string member of an object; a null Str if there is none. */
Str request_text(const json_t *json);
Str request_string(const json_t *object, const char *key);

typedef struct Documents {
    Document *const *items; /* in the order of their URIs */
    uint32_t count;
} Documents;

Documents request_documents(const Request *request);

typedef struct DocumentView {
    Document *document;
    Span span; /* of its module */
} DocumentView;

typedef struct DocumentViews {
    const DocumentView *items;
    uint32_t count;
} DocumentViews;

/* The assembly in a span of the editor's text, in order. Each view is unbroken in that text. */
DocumentViews request_views(Request *request, Span span);

/* These send a message of the server's own, and take over the writer that holds its parameters,
 * which may be empty. The client's answer is ignored. */
void server_notify(Server *server, const char *method, Writer *params);
void server_ask(Server *server, const char *method, Writer *params);

typedef enum { SHOW_ERROR = 1, SHOW_WARNING, SHOW_INFO } ShowType;

void server_show(Server *server, ShowType type, Str message);
