#include "server/core/report.h"

#include "analysis/flow/uniformity/uniformity.h"
#include "server/core/embedded.h"
#include "server/core/state.h"

enum {
    SLICE_NANOSECONDS = 400000,
    INSTRUCTIONS_AT_A_TIME = 800,
    /* In milliseconds. The requests with which an editor follows a change should find the server
     * free. */
    CHECK_DELAY = 1,
    VALIDATOR_DELAY = 300,
    ANSWER_DELAY = 10,
    /* In a smaller module, all the checks together take a few milliseconds. */
    LONG_MODULE = 20000,
};

struct Reporter {
    Server *server;
    Timer *timer;
    Validator validator;
    Document *validated; /* one at a time */
};

Reporter *report_start(Server *server) {
    Reporter *reporter = memory_zeroed(1, sizeof *reporter);
    Waker waker = {server->host.wake, server->host.data};
    *reporter = (Reporter){.server = server,
                           .timer = timer_new(server->host.loop, waker),
                           .validator = {.loop = server->host.loop, .waker = waker}};
    return reporter;
}

void report_stop(Reporter *reporter) {
    validator_stop(&reporter->validator);
    timer_free(reporter->timer);
    free(reporter);
}

/* The documents whose checkers speak for an open one: its regions, or itself. */
static Documents modules_of(Server *server, Document *const *document) {
    return (*document)->host ? embedded_regions(server, *document) : (Documents){document, 1};
}

static void publish(Server *server, Document *document, Documents modules) {
    Map seen = {0};
    struct DocumentShown *shown = &document->shown;
    *shown = (struct DocumentShown){.is_set = true};
    Writer params = {0};
    writer_object(&params, NULL);
    reply_str(&params, "uri", document->uri);
    writer_json(&params, "version", json_integer(document->version));
    if (document->report.has_errors_first && modules.count)
        writer_bool(&params, "isIncomplete", true);
    writer_array(&params, "diagnostics");
    ARRAY_EACH (module, modules) {
        const HostRegion *region = (*module)->region.of;
        Diagnostics diagnostics = checker_diagnostics((*module)->checker);
        ARRAY_EACH (diagnostic, diagnostics)
            if (!region || region_shows(region, diagnostic, &seen))
                reply_diagnostic(&params, NULL, &server->client, *module, diagnostic);
        shown->has_errors |= checker_has_errors((*module)->checker);
        shown->has_analysed |= checker_has_analysed((*module)->checker);
    }
    map_free(&seen);
    writer_end_array(&params);
    writer_end_object(&params);
    server_notify(server, "textDocument/publishDiagnostics", &params);
}

void report_cancel(Reporter *reporter, const Document *document) {
    if (!reporter->validated ||
        (reporter->validated != document && document_file(reporter->validated) != document))
        return;
    validator_stop(&reporter->validator);
    reporter->validated = NULL;
}

/* An editor shows a binary as text under the binary's own name, and saves it by its header. */
static bool is_open_binary(Str uri) {
    return str_has_ending((Str){uri.data, strcspn(uri.data, "?#")}, ".spv");
}

static bool is_long(const Document *document) {
    return !document->host && ir_count(checker_ir(document->checker)) >= LONG_MODULE;
}

void report_schedule(Reporter *reporter, Document *document) {
    const Server *server = reporter->server;
    report_cancel(reporter, document);
    bool can_fade =
        client_lists_number(&server->client, "textDocument.publishDiagnostics.tagSupport.valueSet",
                            REPLY_TAG_UNNECESSARY);
    checker_restart(document->checker,
                    (CheckOptions){.environment = document_settings(document)->environment,
                                   .ignored = document_settings(document)->ignored,
                                   .keeps_version = is_open_binary(document->uri),
                                   .fade = can_fade});
    bool has_errors_first = document->shown.is_set && is_long(document);
    uint64_t now = clock_nanoseconds();
    document->report =
        (struct DocumentReport){.stage = REPORT_CHECKING,
                                .changed_at = now / NANOSECONDS_IN_MILLISECOND,
                                .due = now + CHECK_DELAY * NANOSECONDS_IN_MILLISECOND,
                                .has_errors_first = has_errors_first};
}

void report_again(Reporter *reporter, Document *document) {
    ARRAY_EACH (region, document->regions)
        (*region)->report.stage = REPORT_OUTDATED;
    report_schedule(reporter, document);
}

void report_withdraw(Reporter *reporter, Document *document) {
    report_cancel(reporter, document);
    publish(reporter->server, document, (Documents){0});
}

/* True once all of the module's own checks are done. */
static bool check_until(Server *server, Document *module, uint64_t deadline) {
    struct DocumentReport *report = &module->report;
    if (report->stage == REPORT_OUTDATED && clock_nanoseconds() < deadline)
        embedded_enter(server, module);
    while (report->stage == REPORT_CHECKING && clock_nanoseconds() < deadline) {
        if (!checker_advance(module->checker, INSTRUCTIONS_AT_A_TIME) ||
            (!is_long(module) && !uniformity_advance(module->module, INSTRUCTIONS_AT_A_TIME)))
            continue;
        bool validates =
            document_settings(module)->validates && checker_needs_validator(module->checker);
        report->stage = validates ? REPORT_VALIDATING : REPORT_DONE;
    }
    return report->stage == REPORT_VALIDATING || report->stage == REPORT_DONE;
}

static Document *next_to_validate(Documents modules) {
    ARRAY_EACH (module, modules)
        if ((*module)->report.stage == REPORT_VALIDATING)
            return *module;
    return NULL;
}

/* The early list lacks what the analyses find. So it is not sent if it would only take warnings off
 * the screen, and say nothing of errors. */
static void check_errors_until(Server *server, Document *document, uint64_t deadline) {
    while (!checker_advance_errors(document->checker, INSTRUCTIONS_AT_A_TIME))
        if (clock_nanoseconds() >= deadline)
            return;
    if (checker_has_errors(document->checker) || document->shown.has_errors ||
        !document->shown.has_analysed)
        publish(server, document, modules_of(server, &document));
    document->report.has_errors_first = false;
}

static void check_slice(Server *server, Document *document) {
    struct DocumentReport *report = &document->report;
    /* Not every editor watches the project's file. */
    if (!report->has_begun)
        configuration_refresh(server, &document, 1);
    report->has_begun = true;
    uint64_t deadline = clock_nanoseconds() + SLICE_NANOSECONDS;
    if (report->has_errors_first) {
        check_errors_until(server, document, deadline);
        return;
    }
    Documents modules = modules_of(server, &document);
    bool is_done = true;
    for (uint32_t i = 0; i < modules.count && is_done; i++)
        is_done = check_until(server, modules.items[i], deadline);
    if (!is_done)
        return;
    publish(server, document, modules);
    report->stage = next_to_validate(modules) ? REPORT_VALIDATING : REPORT_DONE;
    report->seeks_divergence = true;
}

/* Hints say which branches diverge only once that is found. The diagnostics of a long module do not
 * wait for it, unless a check needs it. */
static void hint_slice(Server *server, Document *document) {
    struct DocumentReport *report = &document->report;
    Documents modules = modules_of(server, &document);
    uint64_t deadline = clock_nanoseconds() + SLICE_NANOSECONDS;
    ARRAY_EACH (module, modules)
        while (!uniformity_advance((*module)->module, INSTRUCTIONS_AT_A_TIME))
            if (clock_nanoseconds() >= deadline)
                return;
    bool has_new_hints = false;
    ARRAY_EACH (module, modules)
        has_new_hints |= uniformity_take_news((*module)->module);
    if (has_new_hints)
        server_refresh_hints(server);
    report->seeks_divergence = false;
    /* Starting a process takes time in proportion to the server's memory, so that too waits for the
     * requests with which an editor follows diagnostics. */
    uint64_t paused = report->changed_at + VALIDATOR_DELAY;
    uint64_t answered = clock_milliseconds() + ANSWER_DELAY;
    report->due = (paused > answered ? paused : answered) * NANOSECONDS_IN_MILLISECOND;
}

/* Asks about the next module of the file. After the last, the child is not kept, since it would
 * hold on to its memory. */
static void validate_next(Reporter *reporter, Document *document) {
    Server *server = reporter->server;
    Documents modules = modules_of(server, &document);
    reporter->validated = next_to_validate(modules);
    if (reporter->validated) {
        validator_ask(&reporter->validator, reporter->validated->checker, (Str){0},
                      document->settings.validator);
        return;
    }
    validator_stop(&reporter->validator);
    document->report.stage = REPORT_DONE;
    publish(server, document, modules);
}

static bool take_verdict(Reporter *reporter) {
    Document *module = reporter->validated;
    if (!module || !validator_take(&reporter->validator, module->checker))
        return false;
    module->report.stage = REPORT_DONE;
    validate_next(reporter, document_file(module));
    return true;
}

bool report_step(Reporter *reporter) {
    if (take_verdict(reporter))
        return true;
    uint64_t time = clock_nanoseconds(), next = UINT64_MAX;
    Document *chosen = NULL; /* the last to change is the one that the person looks at */
    ARRAY_EACH (open, reporter->server->documents) {
        const struct DocumentReport *report = &(*open)->report;
        bool has_work = report->stage == REPORT_VALIDATING ? !reporter->validated
                                                           : report->stage != REPORT_DONE;
        if (!has_work && !report->seeks_divergence)
            continue;
        if (report->due > time)
            next = report->due < next ? report->due : next;
        else if (!chosen || (*open)->revision > chosen->revision)
            chosen = *open;
    }
    if (chosen && chosen->report.stage == REPORT_CHECKING)
        check_slice(reporter->server, chosen);
    else if (chosen && chosen->report.seeks_divergence)
        hint_slice(reporter->server, chosen);
    else if (chosen)
        validate_next(reporter, chosen);
    else if (next != UINT64_MAX)
        timer_set(reporter->timer, (next - time) / NANOSECONDS_IN_MILLISECOND + 1);
    return chosen;
}
