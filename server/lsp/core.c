/* The lifecycle, and the server's own requests about a whole document. */
#include "server/core/facts_json.h"
#include "server/core/state.h"

#include <limits.h>

/* In a container the client's process id means nothing, so only one that is seen is watched. */
static int visible_process(const json_t *id) {
    json_int_t process = json_integer_value(id);
    bool is_seen = process > 0 && process <= INT_MAX && process_exists((int)process);
    return is_seen ? (int)process : 0;
}

static void initialize(Request *request) {
    Server *server = request->server;
    server->phase = PHASE_RUNNING;
    server->client = client_new(json_object_get(request->params, "capabilities"));
    server->client_process = visible_process(json_object_get(request->params, "processId"));
    configuration_initialize(server, json_object_get(request->params, "initializationOptions"));

    Writer *out = request->out;
    writer_object(out, NULL);
    writer_object(out, "capabilities");
    for (const Area *const *area = server_areas; *area; area++)
        if ((*area)->write_capabilities)
            (*area)->write_capabilities(out, &server->client);
    writer_end_object(out);
    writer_object(out, "serverInfo");
    writer_text(out, "name", "spirv-analyzer");
    writer_text(out, "version", SPIRV_ANALYZER_VERSION);
    writer_end_object(out);
    writer_end_object(out);
}

static void shut_down(Request *request) {
    request->server->phase = PHASE_SHUT_DOWN;
}

static void facts(Request *request) {
    facts_json_write(request->out, request->module, NULL);
}

static void target(Request *request) {
    Target found = checker_target(request->document->checker);
    writer_object(request->out, NULL);
    writer_text(request->out, "name", found.environment->name);
    reply_str(request->out, "version",
              str_format(request->arena, "1.%u", TARGET_MINOR(found.version)));
    writer_text(request->out, "origin", target_origin_name(found.origin));
    writer_end_object(request->out);
}

static const Method methods[] = {
    {"initialize", NEEDS_SERVER, initialize},
    {"shutdown", NEEDS_SERVER, shut_down},
    {"spirv/facts", NEEDS_DOCUMENT, facts},
    {"spirv/target", NEEDS_DOCUMENT, target},
    {0},
};

static void write_capabilities(Writer *out, const Client *client) {
    enum { SYNC_INCREMENTAL = 2 };
    writer_text(out, "positionEncoding", client->encoding == ENCODING_UTF8 ? "utf-8" : "utf-16");
    writer_object(out, "textDocumentSync");
    writer_bool(out, "openClose", true);
    writer_number(out, "change", SYNC_INCREMENTAL);
    writer_end_object(out);
}

const Area core_area = {methods, write_capabilities};
