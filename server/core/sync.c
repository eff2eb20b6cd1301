/* Keeps the open documents in step with the editor's. */
#include "analysis/ide/markup.h"
#include "server/core/report.h"
#include "server/core/running/live.h"
#include "server/core/state.h"

enum { MAX_URI_SHOWN = 200 };

_Static_assert(FRAME_MAX_BODY <= TEXT_MAX_BYTES, "the text of any message can be opened");

Document *sync_find(const Server *server, Str uri) {
    ARRAY_EACH (document, server->documents)
        if (uri.data && str_equal((*document)->uri, uri))
            return *document;
    return NULL;
}

static void remove_document(Server *server, Document *document) {
    report_withdraw(server->reporter, document);
    live_stop(server, document);
    uint32_t kept = 0;
    ARRAY_EACH (open, server->documents)
        if (*open != document)
            server->documents.items[kept++] = *open;
    server->documents.count = kept;
    document_close(document);
}

/* No answer is better than one about text that the editor does not have. */
static void give_up(Server *server, Document *document, const char *reason) {
    Builder message = {0};
    builder_text(&message, "spirv-analyzer stopped following ");
    markup_line(&message, document->uri, MAX_URI_SHOWN);
    builder_format(&message, ": %s. Reopen the file to go on.", reason);
    server_show(server, SHOW_ERROR, builder_view(&message));
    builder_free(&message);
    remove_document(server, document);
}

static void note_version(Server *server, Document *document, const json_t *identifier) {
    document->version = json_integer_value(json_object_get(identifier, "version"));
    document->revision = ++server->last_revision;
    report_schedule(server->reporter, document);
}

/* By URI, since a short text may be opened ahead of a long one that came first. */
static void add_document(Server *server, Document *document) {
    array_push(&server->documents, document);
    Document **first = server->documents.items, **at = first + server->documents.count - 1;
    for (; at != first && strcmp(at[-1]->uri.data, document->uri.data) > 0; at--)
        at[0] = at[-1];
    *at = document;
}

void sync_open(Server *server, Message *message) {
    const json_t *item = json_object_get(message->params, "textDocument");
    Str uri = request_string(item, "uri"), text;
    if (!uri.data || !message_text(message, item, &text.data, &text.length))
        return;
    Document *document = sync_find(server, uri);
    if (document)
        remove_document(server, document);
    uint32_t start = (uint32_t)(text.data - message->body.data);
    Text *adopted = text_adopt(message->body.data, (Span){start, start + (uint32_t)text.length});
    message->body = (Builder){0};
    HostLanguage language = host_language_of_id(request_string(item, "languageId"));
    document = document_open(uri, adopted, language, server->client.encoding, &server->pacer);
    document->settings = configuration_of(server, document->uri);
    add_document(server, document);
    note_version(server, document, item);
}

/* Returns why it failed, or null. */
static const char *apply_change(Document *document, const Message *message, const json_t *change) {
    const json_t *place = json_object_get(change, "range");
    bool is_whole = !place || json_is_null(place);
    PositionRange range;
    Str text;
    if (!message_text(message, change, &text.data, &text.length) ||
        (!is_whole && !position_read_range(place, &range)))
        return "the editor sent a malformed change";
    if (!document_change(document, is_whole ? NULL : &range, text))
        return "it is over the limit of " FRAME_MAX_TEXT;
    return NULL;
}

void sync_change(Server *server, Message *message) {
    const json_t *identifier = json_object_get(message->params, "textDocument");
    const json_t *changes = json_object_get(message->params, "contentChanges");
    Document *document = sync_find(server, request_string(identifier, "uri"));
    if (!document)
        return;
    report_cancel(server->reporter, document);
    const char *failure = json_is_array(changes) ? NULL : "the editor sent no list of changes";
    for (size_t i = 0; i < json_array_size(changes) && !failure; i++)
        failure = apply_change(document, message, json_array_get(changes, i));
    if (failure)
        give_up(server, document, failure);
    else
        note_version(server, document, identifier);
}

void sync_close(Server *server, Message *message) {
    const json_t *identifier = json_object_get(message->params, "textDocument");
    Document *document = sync_find(server, request_string(identifier, "uri"));
    if (document)
        remove_document(server, document);
}
