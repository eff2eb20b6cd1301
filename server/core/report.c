#include "server/core/report.h"

#include "server/core/state.h"

enum {
    SLICE_NANOSECONDS = 400000,
    INSTRUCTIONS_AT_A_TIME = 200,
    /* An editor follows a change with requests, which should find the server free. Beyond that,
     * checks wait as long as they last took, so that typing in a huge file leaves a core idle. */
    LEAST_CHECK_DELAY = 15,
    MAX_CHECK_DELAY = 250,
    VALIDATOR_DELAY = 300,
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

static void publish(Server *server, Document *document, Diagnostics diagnostics) {
    Writer params = {0};
    writer_object(&params, NULL);
    reply_str(&params, "uri", document->uri);
    writer_json(&params, "version", json_integer(document->version));
    writer_array(&params, "diagnostics");
    ARRAY_EACH (diagnostic, diagnostics)
        reply_diagnostic(&params, NULL, &server->client, document, diagnostic);
    writer_end_array(&params);
    writer_end_object(&params);
    server_notify(server, "textDocument/publishDiagnostics", &params);
}

void report_cancel(Reporter *reporter, const Document *document) {
    if (reporter->validated != document)
        return;
    validator_stop(&reporter->validator);
    reporter->validated = NULL;
}

void report_schedule(Reporter *reporter, Document *document) {
    const Server *server = reporter->server;
    report_cancel(reporter, document);
    bool can_fade =
        client_lists_number(&server->client, "textDocument.publishDiagnostics.tagSupport.valueSet",
                            REPLY_TAG_UNNECESSARY);
    checker_restart(document->checker,
                    (CheckOptions){.environment = server->settings.environment, .fade = can_fade});
    uint64_t delay = LEAST_CHECK_DELAY + document->report.nanoseconds / 1000000;
    uint64_t time = clock_milliseconds();
    document->report = (struct DocumentReport){
        .stage = REPORT_CHECKING,
        .changed_at = time,
        .due = time + (delay < MAX_CHECK_DELAY ? delay : MAX_CHECK_DELAY),
    };
}

void report_withdraw(Reporter *reporter, Document *document) {
    report_cancel(reporter, document);
    publish(reporter->server, document, (Diagnostics){0});
}

static void check_slice(Server *server, Document *document) {
    struct DocumentReport *report = &document->report;
    uint64_t start = clock_nanoseconds();
    bool is_done = false;
    while (!is_done && clock_nanoseconds() - start < SLICE_NANOSECONDS)
        is_done = checker_advance(document->checker, INSTRUCTIONS_AT_A_TIME);
    report->nanoseconds += clock_nanoseconds() - start;
    if (!is_done)
        return;
    publish(server, document, checker_diagnostics(document->checker));
    bool validates = server->settings.validates && !checker_has_errors(document->checker);
    report->stage = validates ? REPORT_VALIDATING : REPORT_DONE;
    report->due = report->changed_at + VALIDATOR_DELAY;
}

/* The child is not kept, since it would hold on to its memory. */
static bool take_verdict(Reporter *reporter) {
    Document *document = reporter->validated;
    if (!document || !validator_take(&reporter->validator, document->checker))
        return false;
    report_cancel(reporter, document);
    document->report.stage = REPORT_DONE;
    publish(reporter->server, document, checker_diagnostics(document->checker));
    return true;
}

static void start_validation(Reporter *reporter, Document *document) {
    reporter->validated = document;
    validator_ask(&reporter->validator, document->checker, reporter->server->settings.validator);
}

bool report_step(Reporter *reporter) {
    if (take_verdict(reporter))
        return true;
    uint64_t time = clock_milliseconds(), next = UINT64_MAX;
    Document *chosen = NULL; /* the last to change is the one that the person looks at */
    ARRAY_EACH (open, reporter->server->documents) {
        const struct DocumentReport *report = &(*open)->report;
        if (report->stage == REPORT_DONE ||
            (report->stage == REPORT_VALIDATING && reporter->validated))
            continue;
        if (report->due > time)
            next = report->due < next ? report->due : next;
        else if (!chosen || (*open)->revision > chosen->revision)
            chosen = *open;
    }
    if (chosen && chosen->report.stage == REPORT_CHECKING)
        check_slice(reporter->server, chosen);
    else if (chosen)
        start_validation(reporter, chosen);
    else if (next != UINT64_MAX)
        timer_set(reporter->timer, next - time);
    return chosen;
}
