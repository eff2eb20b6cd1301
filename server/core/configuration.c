/* Where a document's settings come from: its project's file, over that the options of "initialize",
 * and over those the workspace's. */
#include "server/core/project.h"
#include "server/core/report.h"
#include "server/core/state.h"
#include "server/host/path.h"

/* Keeps the section, and says once what is wrong with it. */
static void keep(Server *server, json_t **kept, json_t *section) {
    Builder problems = {0};
    settings_read(&(Settings){0}, section, &problems);
    if (problems.length)
        server_show(server, SHOW_WARNING, builder_view(&problems));
    builder_free(&problems);
    json_decref(*kept);
    *kept = json_incref(section);
}

void configuration_initialize(Server *server, json_t *options) {
    keep(server, &server->initial_options, options);
}

void configuration_free(Server *server) {
    json_decref(server->initial_options);
    json_decref(server->workspace_options);
    builder_free(&server->project_problem);
}

Settings configuration_of(Server *server, Str uri) {
    Settings settings = settings_default();
    Arena arena = {0};
    const char *path = path_of_uri(&arena, uri);
    Str problem = path ? project_read(&arena, path, &settings) : (Str){0};
    if (problem.length && !str_equal(problem, builder_view(&server->project_problem))) {
        server_show(server, SHOW_WARNING, problem);
        builder_truncate(&server->project_problem, 0);
        builder_add(&server->project_problem, problem);
    }
    arena_free(&arena);
    Builder shown_before = {0};
    settings_read(&settings, server->initial_options, &shown_before);
    settings_read(&settings, server->workspace_options, &shown_before);
    builder_free(&shown_before);
    return settings;
}

void configuration_refresh(Server *server, Document *const *documents, uint32_t count) {
    bool hints_differ = false, lenses_differ = false;
    for (uint32_t i = 0; i < count; i++) {
        Settings old = documents[i]->settings, now = configuration_of(server, documents[i]->uri);
        documents[i]->settings = now;
        hints_differ |= memcmp(&old.hints, &now.hints, sizeof old.hints) != 0;
        lenses_differ |= memcmp(&old.lenses, &now.lenses, sizeof old.lenses) != 0;
        if (memcmp(&old.validator, &now.validator, sizeof old.validator) != 0 ||
            old.validates != now.validates || old.environment != now.environment ||
            old.ignored != now.ignored)
            report_again(server->reporter, documents[i]);
    }
    if (hints_differ)
        server_refresh_hints(server);
    if (lenses_differ)
        server_refresh_lenses(server);
}

void configuration_file_changed(Server *server, Message *message) {
    (void)message;
    configuration_refresh(server, server->documents.items, server->documents.count);
}

static void apply(Server *server, json_t *section) {
    keep(server, &server->workspace_options, section);
    configuration_refresh(server, server->documents.items, server->documents.count);
}

static void ask(Server *server, const char *method, json_t *params) {
    Writer out = {0};
    writer_json(&out, NULL, params);
    server_ask(server, method, &out);
}

static bool pull(Server *server) {
    if (!client_has(&server->client, "workspace.configuration"))
        return false;
    ask(server, "workspace/configuration",
        json_pack("{s:[{s:s}]}", "items", "section", SETTINGS_SECTION));
    server->configuration_call = server->last_call;
    return true;
}

void configuration_subscribe(Server *server, Message *message) {
    (void)message;
    if (client_has(&server->client, "workspace.didChangeConfiguration.dynamicRegistration"))
        ask(server, "client/registerCapability",
            json_pack("{s:[{s:s,s:s,s:{s:s}}]}", "registrations", "id", "settings", "method",
                      "workspace/didChangeConfiguration", "registerOptions", "section",
                      SETTINGS_SECTION));
    if (client_has(&server->client, "workspace.didChangeWatchedFiles.dynamicRegistration"))
        ask(server, "client/registerCapability",
            json_pack("{s:[{s:s,s:s,s:{s:[{s:s}]}}]}", "registrations", "id", "project", "method",
                      "workspace/didChangeWatchedFiles", "registerOptions", "watchers",
                      "globPattern", "**/" PROJECT_FILE));
    (void)pull(server);
}

void configuration_changed(Server *server, Message *message) {
    json_t *settings = json_object_get(message->params, "settings");
    if (!json_object_get(settings, SETTINGS_SECTION) && pull(server))
        return;
    server->configuration_call = 0; /* an answer that is on its way is older than this */
    if (json_is_object(settings))
        apply(server, settings);
}

void configuration_answered(Server *server, const Message *response) {
    uint64_t call = (uint64_t)json_integer_value(response->id);
    if (call && call == server->configuration_call && json_is_array(response->params))
        apply(server, json_array_get(response->params, 0));
}
