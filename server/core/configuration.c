/* Where the settings come from: the options of "initialize", and over those the workspace's. */
#include "server/core/report.h"
#include "server/core/state.h"

#define SECTION "spirv-analyzer"

static Settings read_over(Server *server, Settings settings, json_t *section) {
    Builder problems = {0};
    settings_read(&settings, section, &problems);
    if (problems.length)
        server_show(server, SHOW_WARNING, builder_view(&problems));
    builder_free(&problems);
    return settings;
}

static json_t *section_of(json_t *settings) {
    json_t *section = json_object_get(settings, SECTION);
    return section ? section : settings;
}

void configuration_initialize(Server *server, json_t *options) {
    server->initial_settings = read_over(server, settings_default(), section_of(options));
    server->settings = server->initial_settings;
}

static void refresh(Server *server, const char *capability, const char *method) {
    if (client_has(&server->client, capability))
        server_ask(server, method, &(Writer){0});
}

static void apply(Server *server, json_t *section) {
    Settings old = server->settings;
    const Settings *now = &server->settings;
    server->settings = read_over(server, server->initial_settings, section);
    if (memcmp(&old.hints, &now->hints, sizeof old.hints) != 0)
        refresh(server, "workspace.inlayHint.refreshSupport", "workspace/inlayHint/refresh");
    if (memcmp(&old.lenses, &now->lenses, sizeof old.lenses) != 0)
        refresh(server, "workspace.codeLens.refreshSupport", "workspace/codeLens/refresh");
    if (memcmp(&old.validator, &now->validator, sizeof old.validator) != 0 ||
        old.validates != now->validates || old.environment != now->environment)
        ARRAY_EACH (document, server->documents)
            report_again(server->reporter, *document);
}

static void ask(Server *server, const char *method, json_t *params) {
    Writer out = {0};
    writer_json(&out, NULL, params);
    server_ask(server, method, &out);
}

static bool pull(Server *server) {
    if (!client_has(&server->client, "workspace.configuration"))
        return false;
    ask(server, "workspace/configuration", json_pack("{s:[{s:s}]}", "items", "section", SECTION));
    server->configuration_call = server->last_call;
    return true;
}

void configuration_subscribe(Server *server, Message *message) {
    (void)message;
    if (client_has(&server->client, "workspace.didChangeConfiguration.dynamicRegistration"))
        ask(server, "client/registerCapability",
            json_pack("{s:[{s:s,s:s,s:{s:s}}]}", "registrations", "id", "settings", "method",
                      "workspace/didChangeConfiguration", "registerOptions", "section", SECTION));
    (void)pull(server);
}

void configuration_changed(Server *server, Message *message) {
    json_t *settings = json_object_get(message->params, "settings");
    if (!json_object_get(settings, SECTION) && pull(server))
        return;
    server->configuration_call = 0; /* an answer that is on its way is older than this */
    if (json_is_object(settings))
        apply(server, section_of(settings));
}

void configuration_answered(Server *server, const Message *response) {
    uint64_t call = (uint64_t)json_integer_value(response->id);
    if (call && call == server->configuration_call && json_is_array(response->params))
        apply(server, json_array_get(response->params, 0));
}
