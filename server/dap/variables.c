/* The tree of variables: scopes, and the parts of values. */
#include "analysis/ide/describe.h"
#include "analysis/ide/markup.h"
#include "server/dap/session.h"

enum {
    MAX_SHOWN_SCALARS = 16,
    MAX_LINE = 300,
    MAX_RESULTS = 500,    /* the nearest; any other can be evaluated */
    MAX_CHILDREN = 10000, /* in one response */
};

typedef struct DapChild {
    Str name, path;
    RunValue value;
} DapChild;

typedef ARRAY(DapChild) DapChildren;

uint32_t variables_add_handle(DapSession *session, DapHandle handle) {
    handle.path = str_copy(&session->handle_arena, handle.path.length ? handle.path : STR(""));
    array_push(&session->handles, handle);
    return session->handles.count;
}

const DapHandle *variables_handle(DapRequest *request, const char *key) {
    uint32_t index = dap_number(request->arguments, key) - 1;
    if (index < request->session->handles.count)
        return &request->session->handles.items[index];
    request->problem = str_format(request->arena, "this %s is not of the present stop", key);
    return NULL;
}

bool variables_read_frame(DapRequest *request, DapHandle *frame) {
    if (json_is_integer(json_object_get(request->arguments, "frameId"))) {
        const DapHandle *named = variables_handle(request, "frameId");
        *frame = named ? *named : (DapHandle){0};
        return named;
    }
    uint32_t invocation = request->debugger->stop.invocation;
    InstList stack = run_stack(request->arena, request->debugger->run, invocation);
    *frame = (DapHandle){HANDLE_FRAME, invocation, .inst = stack.count ? stack.items[0] : 0};
    return true;
}

/* Scopes */

/* A pointer parameter stands for what it points to, as a variable does. */
static RunValue value_of(const Debugger *debugger, uint32_t invocation, IdRef id) {
    RunValue value = run_value_of(debugger->run, invocation, id);
    bool is_parameter =
        ir_inst(debugger->ir, ir_definition(debugger->ir, id))->opcode == SpvOpFunctionParameter;
    return is_parameter && run_value_kind(value) == RUN_POINTER ? run_value_pointee(value) : value;
}

static void add_child(DapChildren *children, DapChild child) {
    if (run_value_kind(child.value))
        array_push(children, child);
}

/* Where several have one name, each is shown with its id. */
static void list_locals(DapRequest *request, const DapHandle *parent, DapChildren *children) {
    Debugger *debugger = request->debugger;
    DebugScope scope = scope_at(request->arena, &debugger->breakpoints.places, parent->inst);
    ARRAY_EACH (local, scope.names) {
        Str id = ir_id_name(debugger->ir, local->id), name = local->name;
        if (local->is_shared)
            name = str_format(request->arena, "%.*s (%.*s)", STR_ARG(name), STR_ARG(id));
        add_child(children, (DapChild){name, local->is_shared ? id : name,
                                       value_of(debugger, parent->invocation, local->id)});
    }
}

static void list_results(DapRequest *request, const DapHandle *parent, DapChildren *children) {
    Debugger *debugger = request->debugger;
    DebugScope scope = scope_at(request->arena, &debugger->breakpoints.places, parent->inst);
    for (uint32_t i = 0; i < scope.results.count && i < MAX_RESULTS; i++) {
        IdRef id = ir_inst(debugger->ir, scope.results.items[i])->result;
        Str name = ir_id_name(debugger->ir, id);
        RunValue value = value_of(debugger, parent->invocation, id);
        /* As an expression, a pointer's id may mean what it points to. */
        add_child(children,
                  (DapChild){name, run_value_kind(value) == RUN_POINTER ? STR("") : name, value});
    }
}

/* The path is the id where a local or another global has the same name. */
static void list_globals(DapRequest *request, const DapHandle *parent, DapChildren *children) {
    Debugger *debugger = request->debugger;
    const PlaceRoots *roots = place_globals(&debugger->breakpoints.places);
    DebugScope scope = scope_at(request->arena, &debugger->breakpoints.places, parent->inst);
    Map counts = {0};
    ARRAY_EACH (local, scope.names)
        map_put(&counts, str_hash(local->name), 1);
    ARRAY_EACH (root, *roots)
        map_put(&counts, str_hash(root->name), map_get(&counts, str_hash(root->name)) + 1);
    ARRAY_EACH (root, *roots) {
        DapChild child = {root->name, root->name, value_of(debugger, parent->invocation, root->id)};
        bool is_member = root->member != ANNOTATION_NO_MEMBER;
        if (is_member)
            child.value = run_value_part(child.value, root->member);
        if (map_get(&counts, str_hash(root->name)) > 1) {
            Str id = ir_id_name(debugger->ir, root->id);
            child.name =
                str_format(request->arena, "%.*s (%.*s)", STR_ARG(root->name), STR_ARG(id));
            child.path = is_member ? str_format(request->arena, "%.*s.%.*s", STR_ARG(id),
                                                STR_ARG(root->name))
                                   : id;
        }
        add_child(children, child);
    }
    map_free(&counts);
}

/* Values */

static bool is_indexed(RunValue value) {
    RunValueKind kind = run_value_kind(value);
    return kind == RUN_ARRAY || kind == RUN_RUNTIME_ARRAY || kind == RUN_MATRIX ||
           (kind == RUN_VECTOR && run_value_count(value) > strlen("xyzw"));
}

static Str path_of_part(Arena *arena, const DapHandle *parent, Str name) {
    if (!parent->path.length || run_value_kind(parent->value) == RUN_POINTER)
        return STR("");
    return str_format(arena, "%s%s%.*s", parent->path.data, is_indexed(parent->value) ? "" : ".",
                      STR_ARG(name));
}

static DapChild part_of(Arena *arena, const DapHandle *parent, uint32_t index) {
    Str name = is_indexed(parent->value) ? str_format(arena, "[%u]", index)
               : run_value_kind(parent->value) == RUN_VECTOR
                   ? (Str){&"xyzw"[index], 1}
                   : run_value_part_name(parent->value, index);
    return (DapChild){name, path_of_part(arena, parent, name),
                      run_value_part(parent->value, index)};
}

/* All the children but the elements of an array, which may be millions. */
static DapChildren named_children(DapRequest *request, const DapHandle *parent) {
    DapChildren children = {0};
    if (parent->kind == HANDLE_LOCALS)
        list_locals(request, parent, &children);
    else if (parent->kind == HANDLE_RESULTS)
        list_results(request, parent, &children);
    else if (parent->kind == HANDLE_GLOBALS)
        list_globals(request, parent, &children);
    add_child(&children, (DapChild){STR("*"), STR(""), run_value_pointee(parent->value)});
    for (uint32_t i = 0; !is_indexed(parent->value) && i < run_value_count(parent->value); i++)
        add_child(&children, part_of(request->arena, parent, i));
    return children;
}

Str variables_child_path(DapRequest *request, const DapHandle *parent, Str name) {
    Str path = is_indexed(parent->value) && name.length ? path_of_part(request->arena, parent, name)
                                                        : STR("");
    DapChildren children = named_children(request, parent);
    ARRAY_EACH (child, children)
        if (str_equal(child->name, name))
            path = child->path;
    array_free(&children);
    return path;
}

void variables_write_structure(DapRequest *request, DapHandle value) {
    Writer *out = request->body;
    const Type *type = run_value_type(value.value);
    uint32_t count = run_value_count(value.value);
    bool has_children = count || run_value_kind(run_value_pointee(value.value));
    if (type) {
        Builder name = {0};
        describe_type(&name, request->debugger->ir, type->id, MAX_LINE);
        reply_str(out, "type", builder_view(&name));
        builder_free(&name);
    }
    value.kind = HANDLE_VALUE;
    writer_number(out, "variablesReference",
                  has_children ? variables_add_handle(request->session, value) : 0);
    if (is_indexed(value.value))
        writer_number(out, "indexedVariables", count);
}

static void write_child(DapRequest *request, DapHandle handle, DapChild child) {
    Writer *out = request->body;
    Builder value = {0}, line = {0};
    run_value_write(&value, child.value, MAX_SHOWN_SCALARS);
    markup_line(&line, builder_view(&value), MAX_LINE);
    writer_object(out, NULL);
    reply_str(out, "name", child.name);
    reply_str(out, "value", builder_view(&line));
    if (child.path.length)
        reply_str(out, "evaluateName", child.path);
    handle.value = child.value;
    handle.path = child.path;
    variables_write_structure(request, handle);
    writer_end_object(out);
    builder_free(&value);
    builder_free(&line);
}

void variables_answer(DapRequest *request) {
    const DapHandle *found = variables_handle(request, "variablesReference");
    if (!found)
        return;
    DapHandle parent = *found;
    DapChildren named = named_children(request, &parent);
    bool has_elements = is_indexed(parent.value);
    uint32_t total = has_elements ? run_value_count(parent.value) : named.count,
             first = dap_number(request->arguments, "start"),
             count = dap_number(request->arguments, "count");
    if (str_equal(request_string(request->arguments, "filter"),
                  str_of(has_elements ? "named" : "indexed")))
        total = 0;
    count = count && count < MAX_CHILDREN ? count : MAX_CHILDREN;
    writer_array(request->body, "variables");
    for (uint32_t i = first; i < total && i - first < count; i++)
        write_child(request, parent,
                    has_elements ? part_of(request->arena, &parent, i) : named.items[i]);
    writer_end_array(request->body);
    array_free(&named);
}
