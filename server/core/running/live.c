#include "server/core/running/live.h"

#include "analysis/ide/outcome.h"
#include "server/core/embedded.h"
#include "server/core/running/run_inputs.h"
#include "server/core/state.h"
#include "server/host/file.h"
#include "server/host/path.h"

enum {
    SLICE_NANOSECONDS = 400000,
    STEPS_AT_A_TIME = 2000,
    /* Decoding cannot be resumed. A longer module therefore waits for its checks and for a pause in
     * typing, and starts over if a message comes; but not for ever. */
    MAX_INTERRUPTIONS = 8,
    MAX_EAGER_INSTRUCTIONS = 4000,
    TYPING_PAUSE = 500, /* milliseconds */
    MAX_WATCHED_BYTES = 1 << 20,
    MAX_TITLE = 200,
};

typedef struct LiveRun {
    Document *file;
    uint32_t region; /* its id, in a host file */
    Builder entry;
    uint32_t invocation;

    Arena arena;     /* of the inputs */
    bool has_inputs; /* false when they are to be read again */
    Str inputs_text; /* as they were read */
    Str inputs_problem;
    RunInputs inputs;

    uint64_t revision; /* of the file, when the rest was made; 0 when that is out of date */
    Run *run;
    unsigned interruptions; /* in a row */
    bool has_ended;
    RunView view; /* once it has ended, unless it could not start */
    Builder title;
} LiveRun;

typedef struct UnsavedInputs {
    Builder path, text;
} UnsavedInputs;

struct LiveRuns {
    ARRAY(LiveRun *) runs;
    ARRAY(UnsavedInputs) unsaved;
    Timer *timer;
};

LiveRuns *live_new(Server *server) {
    LiveRuns *runs = memory_zeroed(1, sizeof *runs);
    runs->timer = timer_new(server->host.loop, (Waker){server->host.wake, server->host.data});
    return runs;
}

static void discard_run(LiveRun *live) {
    run_view_close(&live->view);
    if (live->run)
        run_free(live->run);
    builder_free(&live->title);
    live->view = (RunView){0};
    live->run = NULL;
    live->has_ended = false;
}

static void free_run(LiveRun *live) {
    discard_run(live);
    builder_free(&live->entry);
    arena_free(&live->arena);
    free(live);
}

static void free_unsaved(UnsavedInputs *unsaved) {
    builder_free(&unsaved->path);
    builder_free(&unsaved->text);
}

void live_free(LiveRuns *runs) {
    ARRAY_EACH (live, runs->runs)
        free_run(*live);
    ARRAY_EACH (unsaved, runs->unsaved)
        free_unsaved(unsaved);
    array_free(&runs->runs);
    array_free(&runs->unsaved);
    timer_free(runs->timer);
    free(runs);
}

static LiveRun **find(const Server *server, const Document *document) {
    ARRAY_EACH (live, server->live->runs)
        if ((*live)->file == document_file(document))
            return live;
    return NULL;
}

static bool is_stale(const LiveRun *live) {
    return live->revision != live->file->revision || !live->has_inputs;
}

/* Telling the client */

/* The module is null once the run is off. */
static void announce(Server *server, const LiveRun *live, Document *module) {
    SkippedSpans skipped =
        module && live->view.run ? run_view_skipped(&live->view) : (SkippedSpans){0};
    Writer params = {0};
    writer_object(&params, NULL);
    reply_str(&params, "uri", live->file->uri);
    writer_json(&params, "version", json_integer(live->file->version));
    writer_text(&params, "state", !module ? "off" : live->view.run ? "ended" : "failed");
    if (module)
        reply_str(&params, "title", builder_view(&live->title));
    writer_array(&params, "skipped");
    ARRAY_EACH (span, skipped)
        reply_range(&params, NULL, module, *span);
    writer_end_array(&params);
    writer_end_object(&params);
    array_free(&skipped);
    server_notify(server, "spirv/runChanged", &params);
    server_refresh_hints(server);
    server_refresh_lenses(server);
}

void live_start(Server *server, Document *module, Str entry, uint32_t invocation) {
    if (!find(server, module)) {
        LiveRun *added = memory_zeroed(1, sizeof *added);
        added->file = document_file(module);
        added->invocation = RUN_EVERY_INVOCATION;
        array_push(&server->live->runs, added);
    }
    LiveRun *live = *find(server, module);
    if (live->region != module->region.id ||
        (entry.length && !str_equal(entry, builder_view(&live->entry)))) {
        builder_truncate(&live->entry, 0);
        builder_add(&live->entry, entry);
        live->invocation = RUN_EVERY_INVOCATION;
    }
    live->region = module->region.id;
    /* The choice may be why it could not start. */
    if (invocation != RUN_EVERY_INVOCATION || (live->has_ended && !live->view.run))
        live->invocation = invocation;
    live->has_inputs = false;
    live->revision = 0;
    server_refresh_lenses(server);
}

void live_stop(Server *server, const Document *document) {
    LiveRun **live = find(server, document);
    if (!live)
        return;
    announce(server, *live, NULL);
    free_run(*live);
    *live = server->live->runs.items[--server->live->runs.count];
}

LiveStatus live_status(const Server *server, const Document *module) {
    LiveRun **found = find(server, module);
    if (!found || (*found)->region != module->region.id)
        return (LiveStatus){0};
    const LiveRun *live = *found;
    bool is_fresh = live->has_ended && !is_stale(live);
    return (LiveStatus){true, is_fresh ? builder_view(&live->title) : STR("Running…"),
                        builder_view(&live->entry),
                        is_fresh && live->view.run ? &live->view : NULL};
}

/* Inputs */

const char *live_inputs_path(Arena *arena, const Document *document) {
    const char *path = path_of_uri(arena, document->uri);
    return path ? str_format(arena, "%s" INPUTS_ENDING, path).data : NULL;
}

static UnsavedInputs *find_unsaved(const Server *server, const char *path) {
    ARRAY_EACH (unsaved, server->live->unsaved)
        if (!strcmp(unsaved->path.data, path))
            return unsaved;
    return NULL;
}

/* The text is empty if there is no such file. Returns why it cannot be read, or null. */
static const char *read_text(const Server *server, const char *path, Builder *text) {
    const UnsavedInputs *unsaved = path ? find_unsaved(server, path) : NULL;
    if (unsaved)
        builder_add(text, builder_view(&unsaved->text));
    return !unsaved && path && file_kind(path) == FILE_REGULAR ? file_read(path, text) : NULL;
}

static void read_inputs(const Server *server, LiveRun *live) {
    arena_free(&live->arena);
    InputsReader reader = {.arena = &live->arena};
    const char *path = live_inputs_path(&live->arena, live->file);
    Builder text = {0};
    const char *failure = read_text(server, path, &text);
    live->inputs_text = builder_finish(&text, &live->arena);
    if (failure)
        reader.problem = str_format(&live->arena, "%s cannot be read: %s", path, failure);
    else if (live->inputs_text.length)
        inputs_add_text(&reader, path, live->inputs_text);
    live->inputs = inputs_finish(&reader);
    /* The folder would fill the lens. */
    size_t folder =
        path && str_starts_with(reader.problem, str_of(path)) ? path_folder(path).length : 0;
    live->inputs_problem =
        folder ? str_slice(reader.problem, folder, reader.problem.length) : reader.problem;
    live->inputs.traces = live->has_inputs = true;
    if (live->entry.length)
        live->inputs.entry = builder_view(&live->entry);
    if (live->invocation != RUN_EVERY_INVOCATION)
        live->inputs.invocation = live->invocation;
}

static void look_at_inputs(Server *server, LiveRun *live) {
    Arena arena = {0};
    Builder text = {0};
    read_text(server, live_inputs_path(&arena, live->file), &text);
    if (!str_equal(builder_view(&text), live->inputs_text)) {
        live->has_inputs = false;
        server->host.wake(server->host.data);
    }
    builder_free(&text);
    arena_free(&arena);
}

void live_inputs_changed(Server *server, Message *message) {
    LiveRuns *runs = server->live;
    Arena arena = {0};
    Str uri = request_string(message->params, "uri"), text;
    const char *path = uri.length ? path_of_uri(&arena, uri) : NULL;
    UnsavedInputs *old = path ? find_unsaved(server, path) : NULL;
    if (old) {
        free_unsaved(old);
        *old = runs->unsaved.items[--runs->unsaved.count];
    }
    if (path && message_text(message, message->params, &text.data, &text.length)) {
        UnsavedInputs unsaved = {0};
        builder_text(&unsaved.path, path);
        builder_add(&unsaved.text, text);
        array_push(&runs->unsaved, unsaved);
    }
    arena_free(&arena);
    ARRAY_EACH (live, runs->runs)
        look_at_inputs(server, *live);
}

void live_watch(Server *server) {
    ARRAY_EACH (live, server->live->runs)
        if ((*live)->has_inputs && (*live)->inputs_text.length <= MAX_WATCHED_BYTES)
            look_at_inputs(server, *live);
}

/* Running */

/* Null if the region is gone. */
static Document *module_of(Server *server, const LiveRun *live) {
    Documents regions = live->file->host ? embedded_regions(server, live->file) : (Documents){0};
    ARRAY_EACH (region, regions)
        if ((*region)->region.id == live->region)
            return embedded_enter(server, *region);
    return live->file->host ? NULL : live->file;
}

static void fail(LiveRun *live, uint32_t line, Str problem) {
    builder_text(&live->title, "Cannot run: ");
    if (line)
        builder_format(&live->title, "line %u: ", line);
    markup_line(&live->title, problem, MAX_TITLE);
    live->has_ended = true;
}

static bool is_idle(void *data) {
    Server *server = data;
    if (clock_nanoseconds() - server->last_pause >= server->host.nanoseconds_between_pauses) {
        server->host.catch_up(server->host.data);
        server->last_pause = clock_nanoseconds();
    }
    return !server_has_messages(server);
}

static void open_run(Server *server, LiveRun *live, const Ir *ir) {
    Pacer pacer = {.go_on = is_idle, .data = server};
    RunInputs inputs = live->inputs;
    inputs.pacer = live->interruptions < MAX_INTERRUPTIONS ? &pacer : NULL;
    live->run = run_open(ir, &inputs);
    live->interruptions = pacer.has_stopped ? live->interruptions + 1 : 0;
    RunProblem problem = run_problem(live->run);
    if (pacer.has_stopped)
        live->revision = 0;
    else if (problem.message.length)
        fail(live, problem.inst ? ir_line_number(ir, problem.inst) : 0, problem.message);
}

static void begin(Server *server, LiveRun *live, Document *module) {
    const Ir *ir = module_ir(module->module);
    discard_run(live);
    live->revision = live->file->revision;
    if (!live->has_inputs)
        read_inputs(server, live);
    const Diagnostic *error = outcome_obstacle(module->checker);
    if (error) {
        fail(live, text_line_number(ir->text, error->span.start), error->message);
    } else if (live->inputs_problem.length) {
        fail(live, 0, live->inputs_problem);
    } else {
        open_run(server, live, ir);
    }
}

static void advance(LiveRun *live, const Document *module) {
    uint64_t deadline = clock_nanoseconds() + SLICE_NANOSECONDS;
    while (run_advance(live->run, &(RunUntil){.budget = STEPS_AT_A_TIME}) == RUN_PAUSED)
        if (clock_nanoseconds() >= deadline)
            return;
    live->view = run_view_open(module_ir(module->module), live->run, live->inputs.invocation);
    live->has_ended = true;
    outcome_write_end(&live->title, live->run);
    if (run_is_discarded(live->run))
        builder_text(&live->title, "; the fragment is discarded");
}

/* The checks wake the server themselves. */
static bool must_wait(Server *server, const LiveRun *live) {
    const Document *file = live->file;
    uint64_t now = clock_milliseconds(), due = file->report.changed_at + TYPING_PAUSE;
    if (!file->host && ir_count(module_ir(file->module)) <= MAX_EAGER_INSTRUCTIONS)
        return false;
    if (file->report.stage == REPORT_CHECKING)
        return true;
    if (now < due)
        timer_set(server->live->timer, due - now);
    return now < due;
}

/* A run that has had its slice goes to the back, so that a long one holds up no other. */
bool live_step(Server *server) {
    LiveRuns *runs = server->live;
    for (uint32_t i = 0; i < runs->runs.count; i++) {
        LiveRun *live = runs->runs.items[i];
        if (is_stale(live) ? must_wait(server, live) : live->has_ended)
            continue;
        Document *module = module_of(server, live);
        if (!module) {
            live_stop(server, live->file);
            return true;
        }
        if (is_stale(live))
            begin(server, live, module);
        else
            advance(live, module);
        if (live->has_ended)
            announce(server, live, module);
        for (; i + 1 < runs->runs.count; i++)
            runs->runs.items[i] = runs->runs.items[i + 1];
        runs->runs.items[i] = live;
        return true;
    }
    return false;
}
