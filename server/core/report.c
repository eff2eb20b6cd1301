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
    uv_timer_t timer;
    Validation *validation; /* one at a time */
    Document *validated;
};

Reporter *report_start(Server *server) {
    Reporter *reporter = memory_zeroed(1, sizeof *reporter);
    reporter->server = server;
    (void)uv_timer_init(server->host.loop, &reporter->timer);
    reporter->timer.data = reporter;
    return reporter;
}

static void free_reporter(uv_handle_t *timer) {
    free(timer->data);
}

void report_stop(Reporter *reporter) {
    validator_cancel(reporter->validation);
    uv_close((uv_handle_t *)&reporter->timer, free_reporter);
}

static void wake(const Reporter *reporter) {
    reporter->server->host.wake(reporter->server->host.data);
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
    validator_cancel(reporter->validation);
    reporter->validation = NULL;
    reporter->validated = NULL;
}

static uint64_t now(const Reporter *reporter) {
    uv_update_time(reporter->timer.loop);
    return uv_now(reporter->timer.loop);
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
    uint64_t time = now(reporter);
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
    uint64_t start = uv_hrtime();
    bool is_done = false;
    while (!is_done && uv_hrtime() - start < SLICE_NANOSECONDS)
        is_done = checker_advance(document->checker, INSTRUCTIONS_AT_A_TIME);
    report->nanoseconds += uv_hrtime() - start;
    if (!is_done)
        return;
    publish(server, document, checker_diagnostics(document->checker));
    bool validates = server->settings.validates && !checker_has_errors(document->checker);
    report->stage = validates ? REPORT_VALIDATING : REPORT_DONE;
    report->due = report->changed_at + VALIDATOR_DELAY;
}

static void take_verdict(void *data, const Verdict *verdict) {
    Reporter *reporter = data;
    Document *document = reporter->validated;
    reporter->validation = NULL;
    reporter->validated = NULL;
    document->report.stage = REPORT_DONE;
    checker_add_verdict(document->checker, verdict);
    if (reporter->server->phase == PHASE_RUNNING)
        publish(reporter->server, document, checker_diagnostics(document->checker));
    wake(reporter);
}

static void start_validation(Reporter *reporter, Document *document) {
    reporter->validated = document;
    reporter->validation = validator_start(
        reporter->timer.loop, document_text(document), checker_target(document->checker),
        reporter->server->settings.validator, take_verdict, reporter);
}

static void on_timer(uv_timer_t *timer) {
    wake(timer->data);
}

bool report_step(Reporter *reporter) {
    uint64_t time = now(reporter), next = UINT64_MAX;
    Document *chosen = NULL; /* the last to change is the one that the person looks at */
    ARRAY_EACH (open, reporter->server->documents) {
        const struct DocumentReport *report = &(*open)->report;
        if (report->stage == REPORT_DONE ||
            (report->stage == REPORT_VALIDATING && reporter->validation))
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
        (void)uv_timer_start(&reporter->timer, on_timer, next - time, 0);
    return chosen;
}
