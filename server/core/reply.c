#include "server/core/reply.h"

void reply_position(Writer *out, const char *key, Document *document, uint32_t offset) {
    writer_position(out, key, document_position(document, offset));
}

void reply_range(Writer *out, const char *key, Document *document, Span span) {
    writer_range(out, key, document_range(document, span));
}

void reply_location(Writer *out, const char *key, Document *document, Span span) {
    writer_object(out, key);
    reply_str(out, "uri", document->uri);
    reply_range(out, "range", document, span);
    writer_end_object(out);
}

void reply_markup(Writer *out, const char *key, bool markdown, Str text) {
    writer_object(out, key);
    writer_text(out, "kind", markdown ? "markdown" : "plaintext");
    reply_str(out, "value", text);
    writer_end_object(out);
}

static void write_edit(Writer *out, const char *key, Document *document, TextEdit edit) {
    writer_object(out, key);
    reply_range(out, "range", document, edit.span);
    /* One edit can hold a copy of a loop that is most of the file. */
    writer_begin_string(out, "newText");
    for (Str rest = edit.text; rest.length && pace_tick(module_ir(document->module)->pace);) {
        const char *feed = memchr(rest.data, '\n', rest.length);
        size_t length = feed ? (size_t)(feed - rest.data) + 1 : rest.length;
        writer_characters(out, rest.data, length);
        rest = str_slice(rest, length, rest.length);
    }
    writer_end_string(out);
    writer_end_object(out);
}

bool reply_can_edit(const Document *document, TextEdits edits) {
    Arena arena = {0};
    bool can =
        !document->region.of || !region_host_edits(&arena, document->region.of, edits).refusal;
    arena_free(&arena);
    return can;
}

void reply_text_edit(Writer *out, const char *key, Document *document, TextEdit edit) {
    if (!document->region.of) {
        write_edit(out, key, document, edit);
        return;
    }
    Arena arena = {0};
    TextEdits quoted = region_typed_edit(&arena, document->region.of, edit).edits;
    if (quoted.count)
        write_edit(out, key, document->region.file, quoted.items[0]);
    arena_free(&arena);
}

void reply_text_edits(Writer *out, const char *key, Document *document, TextEdits edits) {
    Arena arena = {0};
    if (document->region.of) {
        HostEdits quoted = region_host_edits(&arena, document->region.of, edits);
        if (quoted.refusal)
            document->region.refusal = quoted.refusal;
        edits = quoted.edits;
        document = document->region.file;
    }
    writer_array(out, key);
    ARRAY_EACH (edit, edits)
        if (pace_tick(module_ir(document->module)->pace))
            write_edit(out, NULL, document, *edit);
    writer_end_array(out);
    arena_free(&arena);
}

void reply_workspace_edit(Writer *out, const char *key, const Client *client, Document *document,
                          TextEdits edits) {
    writer_object(out, key);
    if (client_has(client, "workspace.workspaceEdit.documentChanges")) {
        writer_array(out, "documentChanges");
        writer_object(out, NULL);
        writer_object(out, "textDocument");
        reply_str(out, "uri", document->uri);
        writer_json(out, "version", json_integer(document->version));
        writer_end_object(out);
        reply_text_edits(out, "edits", document, edits);
        writer_end_object(out);
        writer_end_array(out);
    } else {
        writer_object(out, "changes");
        writer_key(out, document->uri.data, document->uri.length);
        reply_text_edits(out, NULL, document, edits);
        writer_end_object(out);
    }
    writer_end_object(out);
}

static void reply_related(Writer *out, Document *document, const Diagnostic *diagnostic) {
    writer_array(out, "relatedInformation");
    for (uint32_t i = 0; i < diagnostic->related_count; i++) {
        writer_object(out, NULL);
        reply_location(out, "location", document, diagnostic->related[i].span);
        reply_str(out, "message", diagnostic->related[i].message);
        writer_end_object(out);
    }
    writer_end_array(out);
}

/* The assembly in a test or in a text is often wrong on purpose. A script's has to run. */
static Severity severity_in(const Document *document, Severity severity) {
    bool is_lenient =
        document->region.of && host_language(document->region.file->host) != HOST_AMBER;
    return is_lenient && severity < SEVERITY_NOTE ? SEVERITY_NOTE : severity;
}

void reply_diagnostic(Writer *out, const char *key, const Client *client, Document *document,
                      const Diagnostic *diagnostic) {
    const CheckKind *kind = diagnostic_kind(diagnostic->code);
    writer_object(out, key);
    reply_range(out, "range", document, diagnostic->span);
    writer_number(out, "severity", severity_in(document, kind->severity));
    writer_text(out, "code", kind->code);
    writer_text(out, "source", kind->from_validator ? "spirv-val" : "spirv-analyzer");
    reply_str(out, "message", diagnostic->message);
    if (kind->severity == SEVERITY_FADED) {
        writer_array(out, "tags");
        writer_number(out, NULL, REPLY_TAG_UNNECESSARY);
        writer_end_array(out);
    }
    if (diagnostic->related_count &&
        client_has(client, "textDocument.publishDiagnostics.relatedInformation"))
        reply_related(out, document, diagnostic);
    writer_end_object(out);
}
