/* How the client gets at the assembly and the embedded files. One that is not on disk has the
 * sourceReference of its number plus one. */
#include "analysis/ide/markup.h"
#include "server/dap/session.h"
#include "server/host/file.h"
#include "server/host/path.h"

enum { MAX_NAME = 200 };

static Str line_of(const Text *text, uint32_t line) {
    Str bytes = text_view(text, text_line(text, line)), mark = STR(TEXT_BYTE_ORDER_MARK);
    return str_starts_with(bytes, mark) ? str_slice(bytes, mark.length, bytes.length) : bytes;
}

/* An embedded file is empty where it had a #line directive. */
static bool holds_text(const char *path, Str embedded) {
    Builder bytes = {0};
    bool is_same = file_kind(path) == FILE_REGULAR && !file_read(path, &bytes) && bytes.length;
    if (is_same) {
        Text *ours = text_copy(embedded), *theirs = text_copy(builder_view(&bytes));
        for (uint32_t i = 0; is_same && i < text_line_count(ours); i++)
            is_same = !line_of(ours, i).length || str_equal(line_of(ours, i), line_of(theirs, i));
        text_free(ours);
        text_free(theirs);
    }
    builder_free(&bytes);
    return is_same;
}

static Str last_name(Str path) {
    size_t start = path.length;
    while (start && path.data[start - 1] != '/' && path.data[start - 1] != '\\')
        start--;
    return str_slice(path, start, path.length);
}

/* The file on disk stands for the embedded one only while it reads the same. A module must not
 * make the program contact another machine. */
static Str locate(DapSession *session, const EmbeddedFile *file) {
    Str folder = path_folder(session->program.data);
    Str candidates[] = {
        path_root_length(file->name) && !path_has_machine(file->name)
            ? file->name
            : str_format(&session->arena, "%.*s%s", STR_ARG(folder), file->name.data),
        str_format(&session->arena, "%.*s%s", STR_ARG(folder), last_name(file->name).data),
    };
    for (size_t i = 0; i < COUNT_OF(candidates); i++)
        if (holds_text(candidates[i].data, file->text))
            return candidates[i];
    return STR("");
}

void sources_locate(DapSession *session, Str assembly_path) {
    array_push(&session->paths, assembly_path);
    ARRAY_EACH (file, session->debugger->lines.files)
        array_push(&session->paths, locate(session, file));
}

static bool find_reference(const DapSession *session, const json_t *object, uint32_t *file) {
    *file = dap_number(object, "sourceReference") - 1;
    return *file < session->paths.count;
}

bool sources_find(const DapSession *session, const json_t *source, uint32_t *file) {
    if (dap_number(source, "sourceReference"))
        return find_reference(session, source, file);
    Str path = request_string(source, "path");
    for (*file = 0; path.length && *file < session->paths.count; ++*file) {
        Str own = session->paths.items[*file];
        if (own.length && (str_equal(own, path) || file_is_same(own.data, path.data)))
            return true;
    }
    return false;
}

void sources_write_place(Writer *out, const DapSession *session, InstRef inst) {
    const Debugger *debugger = session->debugger;
    LineEntry line = debugger->lines.entries[inst];
    if (!debugger->shows_source || !line.file)
        line = (LineEntry){LINES_ASSEMBLY, .number = ir_line_number(debugger->ir, inst)};
    Str path = session->paths.items[line.file];
    Builder name = {0};
    markup_line(
        &name,
        last_name(line.file ? debugger->lines.files.items[line.file - 1].name : session->program),
        MAX_NAME);
    builder_text(&name, line.file || path.length ? "" : ".spvasm");
    writer_object(out, "source");
    reply_str(out, "name", builder_view(&name));
    if (path.length) {
        reply_str(out, "path", path);
    } else {
        writer_number(out, "sourceReference", line.file + 1);
        writer_text(out, "origin", line.file ? "embedded in the module" : "disassembled");
    }
    writer_end_object(out);
    writer_number(out, "line", line.number - 1 + session->first_line);
    writer_number(out, "column", session->first_column);
    builder_free(&name);
}

void sources_answer(DapRequest *request) {
    const Debugger *debugger = request->debugger;
    uint32_t file = 0;
    if (!sources_find(request->session, json_object_get(request->arguments, "source"), &file) &&
        !find_reference(request->session, request->arguments, &file)) {
        request->problem = STR("there is no such source");
        return;
    }
    Builder text = {0};
    if (file == LINES_ASSEMBLY)
        text_append(debugger->ir->text, (Span){0, text_length(debugger->ir->text)}, &text);
    else
        builder_add(&text, debugger->lines.files.items[file - 1].text);
    reply_str(request->body, "content", builder_view(&text));
    builder_free(&text);
}
