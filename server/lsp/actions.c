/* Code actions. Editors ask for them at every move of the cursor, so a list holds only titles where
 * the client can ask for the edits later. */
#include "server/lsp/commands.h"

#include "analysis/check/fixes/fixes.h"
#include "analysis/ide/editing/naming.h"
#include "analysis/rewrite/peel/peel.h"
#include "analysis/rewrite/rewrite.h"

#define SUPPORT "textDocument.codeAction."
#define QUICK_FIX "quickfix"
#define REFACTOR "refactor.rewrite"
#define SOURCE "source.spirv"
#define NAME_ALL "Name all numeric ids"

enum {
    TRIGGER_INVOKED = 1,
    /* Up to here, rewriting the whole file is cheap enough for every list. */
    SMALL_FILE_INSTRUCTIONS = 2000,
};

typedef enum { ACTION_INSTRUCTION, ACTION_FILE, ACTION_PEEL, ACTION_NAME, ACTION_TYPES } ActionType;

/* All that it takes to make the edits. It travels to the client and back as `data`. */
typedef struct Action {
    ActionType type;
    uint32_t variant; /* a RewriteKind or a PeelEnd */
    Span span;        /* what to name; or it starts at the instruction or the loop header */
    uint32_t iterations;
} Action;

typedef struct Listing {
    Request *request;
    const json_t *only;
    bool is_lazy;
    bool affords_file; /* edits that cost as much as the file is long may be made */
} Listing;

static TextEdits make_edits(Request *request, Action action) {
    InstRef inst = ir_at_offset(request->ir, action.span.start);
    switch (action.type) {
    case ACTION_INSTRUCTION:
        return rewrite_inst(request->arena, request->module, action.variant, inst);
    case ACTION_FILE:
        return rewrite_file(request->arena, request->module, action.variant);
    case ACTION_PEEL:
        return peel_loop(request->arena, request->module,
                         (Peeling){inst, action.variant, action.iterations})
            .edits;
    default:
        return naming_edits(request->arena, request->module, action.span);
    }
}

/* Kinds are a hierarchy: "refactor" asks for "refactor.rewrite" too. */
static bool is_wanted(const Listing *listing, const char *kind) {
    for (size_t i = 0; i < json_array_size(listing->only); i++) {
        const char *wanted = json_string_value(json_array_get(listing->only, i));
        size_t length = wanted ? strlen(wanted) : 0;
        if (wanted && !strncmp(kind, wanted, length) &&
            (!length || !kind[length] || kind[length] == '.'))
            return true;
    }
    return !json_array_size(listing->only);
}

static void start_action(Writer *out, Str title, const char *kind) {
    writer_object(out, NULL);
    reply_str(out, "title", title);
    writer_text(out, "kind", kind);
}

static void write_command(Request *request, Str title, TextEdits edits) {
    Writer *out = request->out;
    commands_begin(out, NULL, title, APPLY_EDIT);
    reply_workspace_edit(out, NULL, request->client, request->document, edits);
    commands_end(out);
}

static void write_data(Request *request, Action action) {
    Writer *out = request->out;
    writer_object(out, "data");
    reply_str(out, "uri", request->document->uri);
    writer_number(out, "revision", request->document->revision);
    writer_number(out, "type", action.type);
    writer_number(out, "variant", action.variant);
    writer_number(out, "start", action.span.start);
    writer_number(out, "end", action.span.end);
    writer_number(out, "iterations", action.iterations);
    writer_end_object(out);
}

static void write_action(const Listing *listing, Str title, const char *kind, Action action,
                         TextEdits edits) {
    Request *request = listing->request;
    if (commands_replace_actions(request->client)) {
        write_command(request, title, edits);
        return;
    }
    start_action(request->out, title, kind);
    if (listing->is_lazy)
        write_data(request, action);
    else
        reply_workspace_edit(request->out, "edit", request->client, request->document, edits);
    writer_end_object(request->out);
}

static void write_disabled(Request *request, Str title, const char *kind, Str reason) {
    if (!client_has(request->client, SUPPORT "disabledSupport"))
        return;
    start_action(request->out, title, kind);
    writer_object(request->out, "disabled");
    reply_str(request->out, "reason", reason);
    writer_end_object(request->out);
    writer_end_object(request->out);
}

static bool can_apply(const Request *request, TextEdits edits) {
    return edits.count && reply_can_edit(request->document, edits);
}

static void offer(const Listing *listing, Str title, const char *kind, Action action) {
    TextEdits edits = listing->is_lazy ? (TextEdits){0} : make_edits(listing->request, action);
    if (listing->is_lazy || can_apply(listing->request, edits))
        write_action(listing, title, kind, action, edits);
}

static void offer_fixes(Request *request) {
    Writer *out = request->out;
    Fixes fixes = fixes_in(request->arena, request->document->checker, request->span);
    ARRAY_EACH (fix, fixes) {
        if (!reply_can_edit(request->document, fix->edits))
            continue;
        if (commands_replace_actions(request->client)) {
            write_command(request, fix->title, fix->edits);
            continue;
        }
        start_action(out, fix->title, QUICK_FIX);
        if (fix->preferred && client_has(request->client, SUPPORT "isPreferredSupport"))
            writer_bool(out, "isPreferred", true);
        writer_array(out, "diagnostics");
        reply_diagnostic(out, NULL, request->client, request->document, &fix->diagnostic);
        writer_end_array(out);
        reply_workspace_edit(out, "edit", request->client, request->document, fix->edits);
        writer_end_object(out);
    }
}

static void offer_rewrites(const Listing *listing, InstRef inst) {
    Request *request = listing->request;
    for (RewriteKind kind = 0; kind < REWRITE_KINDS; kind++) {
        Str title = rewrite_title(request->arena, request->module, kind, inst);
        if (title.length)
            offer(listing, title, REFACTOR,
                  (Action){ACTION_INSTRUCTION, kind, ir_span(request->ir, inst), 0});
    }
}

static void offer_peeling(const Listing *listing, InstRef header, PeelEnd end) {
    static const uint32_t offered_iterations[] = {1, 2, 4};
    Request *request = listing->request;
    const char *which = end == PEEL_FIRST ? "first" : "last";
    Str title = str_format(request->arena, "Peel the %s iteration", which);
    Str refusal = peel_refusal(request->arena, request->module, (Peeling){header, end, 1});
    if (refusal.length)
        write_disabled(request, title, REFACTOR,
                       str_format(request->arena, "Cannot peel this loop: %.*s", STR_ARG(refusal)));
    for (size_t i = 0; i < COUNT_OF(offered_iterations) && !refusal.length; i++) {
        uint32_t iterations = offered_iterations[i];
        if (iterations > 1)
            title = str_format(request->arena, "Peel the %s %u iterations", which, iterations);
        offer(listing, title, REFACTOR,
              (Action){ACTION_PEEL, end, ir_span(request->ir, header), iterations});
    }
}

static Action name_all(const Request *request) {
    return (Action){.type = ACTION_NAME, .span = {0, text_length(request->ir->text)}};
}

static void offer_naming(const Listing *listing) {
    Request *request = listing->request;
    uint32_t count = naming_count(request->module, request->span, 2);
    if (count)
        offer(listing, count == 1 ? STR("Name this id") : STR("Name the selected numeric ids"),
              REFACTOR, (Action){.type = ACTION_NAME, .span = request->span});
    if (count && (listing->is_lazy || listing->affords_file))
        offer(listing, STR(NAME_ALL), REFACTOR, name_all(request));
}

typedef struct FileAction {
    const char *title, *kind, *if_idle;
} FileAction;

static bool is_named(const Listing *listing, const char *kind) {
    for (size_t i = 0; i < json_array_size(listing->only); i++) {
        const char *wanted = json_string_value(json_array_get(listing->only, i));
        if (wanted && !strcmp(wanted, kind))
            return true;
    }
    return false;
}

/* Only making the edits tells whether there are any. If there are none, a client that asked for
 * this very action is told why. */
static void offer_on_file(const Listing *listing, FileAction row, Action action) {
    Request *request = listing->request;
    if (!is_wanted(listing, row.kind))
        return;
    TextEdits edits = make_edits(request, action);
    if (can_apply(request, edits)) {
        write_action(listing, str_of(row.title), row.kind, action, edits);
    } else if (is_named(listing, row.kind)) {
        Str refusal = rewrite_refusal(request->arena, request->ir);
        write_disabled(request, str_of(row.title), row.kind,
                       refusal.length ? refusal : str_of(row.if_idle));
    }
}

static void offer_file_actions(const Listing *listing) {
    static const FileAction rewrites[REWRITE_KINDS] = {
        [REWRITE_FOLD] = {"Fold all constants", SOURCE ".fold", "There is nothing to fold."},
        [REWRITE_SIMPLIFY] = {"Apply all simplifications", SOURCE ".simplify",
                              "There is nothing to simplify."},
        [REWRITE_REUSE] = {"Reuse all equal values", SOURCE ".cse", "No value is computed twice."},
        [REWRITE_REMOVE] = {"Remove all dead instructions", SOURCE ".dce",
                            "There is nothing to remove."},
    };
    for (RewriteKind kind = 0; kind < REWRITE_KINDS; kind++)
        offer_on_file(listing, rewrites[kind], (Action){.type = ACTION_FILE, .variant = kind});
    /* A list of every kind has it as a refactoring, at a numbered id. */
    if (!is_wanted(listing, REFACTOR))
        offer_on_file(listing,
                      (FileAction){NAME_ALL, SOURCE ".name", "No numbered id can be named."},
                      name_all(listing->request));
}

/* The instruction at the cursor, or else the one on its line; 0 if the line has none. */
static InstRef inst_near(const Ir *ir, uint32_t offset) {
    Span line = text_line_at(ir->text, offset);
    InstRef inst = ir_at_offset(ir, offset);
    if (inst && ir_span(ir, inst).end > line.start)
        return inst;
    inst = ir_at_offset(ir, line.end);
    return inst && ir_span(ir, inst).start >= line.start ? inst : 0;
}

static void offer_refactorings(const Listing *listing) {
    Request *request = listing->request;
    InstRef ref = inst_near(request->ir, request->span.start);
    const Inst *inst = ir_inst(request->ir, ref);
    if (ref)
        offer_rewrites(listing, ref);
    if ((inst->opcode == SpvOpLabel || inst->opcode == SpvOpLoopMerge) &&
        peel_is_header(request->module, inst->block)) {
        offer_peeling(listing, inst->block, PEEL_FIRST);
        offer_peeling(listing, inst->block, PEEL_LAST);
    }
    offer_naming(listing);
}

static void list_actions(Request *request) {
    const json_t *context = json_object_get(request->params, "context");
    Listing listing = {
        .request = request,
        .only = json_object_get(context, "only"),
        .is_lazy = !commands_replace_actions(request->client) &&
                   client_has(request->client, SUPPORT "dataSupport") &&
                   client_lists(request->client, SUPPORT "resolveSupport.properties", "edit"),
    };
    listing.affords_file =
        ir_count(request->ir) <= SMALL_FILE_INSTRUCTIONS || json_array_size(listing.only) ||
        json_integer_value(json_object_get(context, "triggerKind")) == TRIGGER_INVOKED;
    writer_array(request->out, NULL);
    if (is_wanted(&listing, QUICK_FIX))
        offer_fixes(request);
    if (is_wanted(&listing, REFACTOR))
        offer_refactorings(&listing);
    if (listing.affords_file)
        offer_file_actions(&listing);
    writer_end_array(request->out);
}

static uint32_t read_number(const json_t *data, const char *key) {
    json_int_t number = json_integer_value(json_object_get(data, key));
    return number < 0 || number > UINT32_MAX ? UINT32_MAX : (uint32_t)number;
}

static bool read_action(const Request *request, const json_t *data, Action *action) {
    *action = (Action){read_number(data, "type"),
                       read_number(data, "variant"),
                       {read_number(data, "start"), read_number(data, "end")},
                       read_number(data, "iterations")};
    bool peels = action->type == ACTION_PEEL;
    return action->type < ACTION_TYPES &&
           (peels ? action->variant <= PEEL_LAST && action->iterations
                  : action->variant < REWRITE_KINDS) &&
           action->span.start <= action->span.end &&
           action->span.end <= text_length(request->ir->text);
}

static void resolve_action(Request *request) {
    const json_t *data = json_object_get(request->params, "data");
    if (!data) {
        writer_json(request->out, NULL, json_deep_copy(request->params));
        return;
    }
    uint64_t revision = (uint64_t)json_integer_value(json_object_get(data, "revision"));
    if (!request_select_revision(request, json_object_get(data, "uri"), revision)) {
        request_fail(request, RPC_CONTENT_MODIFIED, "the text has changed since this was offered");
        return;
    }
    Action action;
    if (!read_action(request, data, &action)) {
        request_fail(request, RPC_INVALID_PARAMS, "the data is not that of a code action");
        return;
    }
    Writer *out = request->out;
    writer_object(out, NULL);
    json_t *members = (json_t *)request->params;
    for (void *at = json_object_iter(members); at; at = json_object_iter_next(members, at)) {
        const char *key = json_object_iter_key(at);
        if (strcmp(key, "edit") != 0) {
            writer_key(out, key, strlen(key));
            writer_json(out, NULL, json_incref(json_object_iter_value(at)));
        }
    }
    reply_workspace_edit(out, "edit", request->client, request->document,
                         make_edits(request, action));
    writer_end_object(out);
}

static const Method methods[] = {
    {"textDocument/codeAction", NEEDS_RANGE, list_actions},
    {"codeAction/resolve", NEEDS_ITEM, resolve_action},
    {"workspace/executeCommand", NEEDS_NOTHING, commands_execute},
    {0},
};

/* LSP allows the options only to a client that knows code action literals. */
static void write_capabilities(Writer *out, const Client *client) {
    commands_capability(out, client);
    if (!client_get(client, SUPPORT "codeActionLiteralSupport")) {
        writer_bool(out, "codeActionProvider", true);
        return;
    }
    writer_json(out, "codeActionProvider",
                json_pack("{s[sss]sb}", "codeActionKinds", QUICK_FIX, REFACTOR, SOURCE,
                          "resolveProvider", true));
}

const Area actions_area = {methods, write_capabilities};
