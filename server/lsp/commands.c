#include "server/lsp/commands.h"

enum { MAX_LISTED_LINES = 20 };

void commands_begin(Writer *out, const char *key, Str title, const char *command) {
    writer_object(out, key);
    reply_str(out, "title", title);
    writer_text(out, "command", command);
    writer_array(out, "arguments");
}

void commands_end(Writer *out) {
    writer_end_array(out);
    writer_end_object(out);
}

void commands_write_lens_action(Request *request, uint32_t offset, LensAction action) {
    Writer *out = request->out;
    commands_begin(out, "command", action.title, SHOW_LOCATIONS);
    reply_str(out, NULL, request->document->uri);
    reply_position(out, NULL, request->document, offset);
    writer_array(out, NULL);
    ARRAY_EACH (target, action)
        reply_location(out, NULL, request->document, *target);
    writer_end_array(out);
    commands_end(out);
}

bool commands_replace_actions(const Client *client) {
    return !client_get(client, "textDocument.codeAction.codeActionLiteralSupport") &&
           client_has(client, "workspace.applyEdit");
}

static void apply_edit(Request *request, const json_t *edit) {
    if (!json_is_object(edit)) {
        request_fail(request, RPC_INVALID_PARAMS, "the argument must be a workspace edit");
        return;
    }
    Writer params = {0};
    writer_object(&params, NULL);
    writer_json(&params, "edit", json_deep_copy(edit));
    writer_end_object(&params);
    server_ask(request->server, "workspace/applyEdit", &params);
}

static void list_lines(Request *request, const json_t *locations) {
    size_t count = json_array_size(locations);
    Builder message = {0};
    builder_text(&message, count == 1 ? "See line " : "See lines ");
    for (size_t i = 0; i < count && i < MAX_LISTED_LINES; i++) {
        PositionRange range = {0};
        position_read_range(json_object_get(json_array_get(locations, i), "range"), &range);
        builder_format(&message, i ? ", %u" : "%u", range.start.line + 1);
    }
    if (count > MAX_LISTED_LINES)
        builder_format(&message, " and %zu more", count - MAX_LISTED_LINES);
    server_show(request->server, SHOW_INFO, builder_view(&message));
    builder_free(&message);
}

/* Goes to the first place if the client can, and names the lines that it cannot go to. */
static void show_locations(Request *request, const json_t *arguments) {
    const json_t *locations = json_array_get(arguments, 2);
    PositionRange first = {0};
    if (!request_select(request, json_array_get(arguments, 0)) ||
        !position_read_range(json_object_get(json_array_get(locations, 0), "range"), &first)) {
        request_fail(request, RPC_INVALID_PARAMS,
                     "the arguments must be an open document's URI, a position and locations");
        return;
    }
    bool can_go = client_has(request->client, "window.showDocument.support");
    if (can_go) {
        Writer params = {0};
        writer_object(&params, NULL);
        reply_str(&params, "uri", request->document->uri);
        writer_bool(&params, "takeFocus", true);
        writer_range(&params, "selection", first);
        writer_end_object(&params);
        server_ask(request->server, "window/showDocument", &params);
    }
    if (!can_go || json_array_size(locations) > 1)
        list_lines(request, locations);
}

void commands_execute(Request *request) {
    Str command = request_string(request->params, "command");
    const json_t *arguments = json_object_get(request->params, "arguments");
    if (str_equal(command, STR(SHOW_LOCATIONS)))
        show_locations(request, arguments);
    else if (str_equal(command, STR(APPLY_EDIT)) && commands_replace_actions(request->client))
        apply_edit(request, json_array_get(arguments, 0));
    else
        request_fail(request, RPC_INVALID_PARAMS, "there is no such command");
}

void commands_capability(Writer *out, const Client *client) {
    /* VS Code would register the command a second time, over the extension's own. */
    bool shows = !client_lists(client, "experimental.commands.commands", SHOW_LOCATIONS);
    if (!shows && !commands_replace_actions(client))
        return;
    writer_object(out, "executeCommandProvider");
    writer_array(out, "commands");
    if (shows)
        writer_text(out, NULL, SHOW_LOCATIONS);
    if (commands_replace_actions(client))
        writer_text(out, NULL, APPLY_EDIT);
    writer_end_array(out);
    writer_end_object(out);
}
