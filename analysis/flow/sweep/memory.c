/* Variables, loads and stores. */
#include "analysis/flow/built_ins.h"
#include "analysis/flow/sweep/path.h"
#include "analysis/flow/sweep/sweep.h"
#include "analysis/ir/annotation.h"
#include "analysis/ir/pointer.h"

enum { MAX_PARAMETERS = 255 };

/* Variables */

uint32_t sweep_variable_of(const Sweep *sweep, NodeRef root) {
    Code code = node_at(&sweep->graph, root)->code;
    if (code == NODE_LOCAL)
        return node_literals(&sweep->graph, root)[0];
    if (code != NODE_GLOBAL || !sweep->context->globals.followed.count)
        return NO_VARIABLE;
    IdRef id = node_literals(&sweep->graph, root)[0];
    uint32_t followed = globals_get(&sweep->context->globals, id)->followed;
    return followed ? followed - 1 : NO_VARIABLE;
}

IdRef sweep_name_of(const Sweep *sweep, NodeRef root) {
    Code code = node_at(&sweep->graph, root)->code;
    if (code != NODE_LOCAL && code != NODE_GLOBAL)
        return 0;
    IdRef id = node_literals(&sweep->graph, root)[code == NODE_LOCAL];
    return code == NODE_LOCAL ||
                   ir_inst(sweep->ir, ir_definition(sweep->ir, id))->opcode == SpvOpVariable
               ? id
               : 0;
}

static bool is_global(const Sweep *sweep, uint32_t variable) {
    return variable < sweep->context->globals.followed.count;
}

NodeRef sweep_typed(Sweep *sweep, uint32_t variable, NodeRef held) {
    if (!held || node_at(&sweep->graph, held)->type || !is_global(sweep, variable))
        return held;
    const uint32_t id = sweep->context->globals.followed.items[variable];
    const Type *type = type_pointee(sweep->ir, type_of(sweep->ir, id));
    return node_intern(&sweep->graph, &(Expression){NODE_CONTENTS, 0, type, &held, &id, 1, 1}, 0,
                       NULL);
}

NodeRef sweep_contents(Sweep *sweep, uint32_t variable) {
    if (variable == NO_VARIABLE)
        return 0;
    return sweep_typed(sweep, variable, locals_get(&sweep->store, sweep->locals, variable));
}

void sweep_set_contents(Sweep *sweep, uint32_t variable, NodeRef contents) {
    if (variable != NO_VARIABLE && locals_get(&sweep->store, sweep->locals, variable))
        sweep->locals = locals_set(&sweep->store, sweep->locals, variable, contents);
}

void sweep_forget_globals(Sweep *sweep, const GlobalSet *globals) {
    NodeRef unknown = global_set_is_empty(globals) ? 0 : sweep_opaque(sweep, NULL);
    GLOBAL_SET_EACH (number, globals)
        sweep_set_contents(sweep, number, unknown);
}

/* What a write through a pointer does to the variables that it may reach under another name. What
 * happens through one parameter may happen to what any of them points to. */
static void disturb_aliases(Sweep *sweep, NodeRef root, uint32_t variable, bool escapes) {
    const Globals *globals = &sweep->context->globals;
    if (globals_may_be_followed(globals, node_at(&sweep->graph, root)->type) &&
        !sweep_name_of(sweep, root))
        sweep_forget_globals(sweep, &globals->all_followed);
    if (is_global(sweep, variable) || variable >= sweep->parameter_end)
        return;
    for (uint32_t other = globals->followed.count; other < sweep->parameter_end; other++) {
        NodeRef held = sweep_contents(sweep, other);
        if (held)
            sweep_set_contents(sweep, other,
                               escapes ? 0
                                       : sweep_opaque(sweep, node_at(&sweep->graph, held)->type));
    }
}

/* A global is followed on, since a later write through the lost pointer forgets them all. */
void sweep_escape(Sweep *sweep, NodeRef pointer) {
    NodeRef root = memory_path_root(&sweep->graph, pointer);
    uint32_t variable = sweep_variable_of(sweep, root);
    disturb_aliases(sweep, root, variable, true);
    sweep_set_contents(sweep, variable, is_global(sweep, variable) ? sweep_opaque(sweep, NULL) : 0);
}

/* Declarations */

static bool is_entered_once(const Sweep *sweep) {
    return sweep->block == 1 &&
           (!sweep->cfg->block_count || !sweep->cfg->blocks[1].predecessors.count);
}

void sweep_declare_globals(Sweep *sweep) {
    const Globals *globals = &sweep->context->globals;
    NodeRef unknown =
        globals->followed.count && is_entered_once(sweep) ? sweep_opaque(sweep, NULL) : 0;
    if (globals->followed.count)
        sweep->locals = locals_fill(&sweep->store, globals->followed.count, unknown);
    sweep->parameter_end = globals->followed.count;
    ARRAY_EACH (input, sweep->links.inputs) {
        if (input->slot < MAX_SUMMARY_PARAMETERS)
            continue;
        uint32_t number = input->slot - MAX_SUMMARY_PARAMETERS;
        const Type *type =
            type_pointee(sweep->ir, type_of(sweep->ir, globals->followed.items[number]));
        sweep_set_contents(
            sweep, number,
            sweep_known(sweep, type, parts_copy(&sweep->graph.arena, input->value, UINT32_MAX)));
    }
}

/* A new variable ends the life of older versions of the locals, such as a call keeps. */
static bool may_declare(const Sweep *sweep, const Type *type) {
    return is_entered_once(sweep) && !sweep->calls.count && type->kind == TYPE_POINTER &&
           type->storage == SpvStorageClassFunction;
}

static NodeRef declare(Sweep *sweep, InstRef inst, const Type *type, NodeRef contents) {
    const Ir *ir = sweep->ir;
    const Globals *globals = &sweep->context->globals;
    const Type *pointee = type_declared(ir, type->pointee);
    if (!pointee || globals_may_change(globals, ir_inst(ir, inst)->result))
        contents = 0;
    else if (node_at(&sweep->graph, contents)->type != pointee)
        contents = sweep_opaque(sweep, pointee);
    const uint32_t names[] = {sweep->store.variable_count, ir_inst(ir, inst)->result};
    sweep->locals = locals_declare(&sweep->store, sweep->locals, contents);
    Mode mode = globals_mode(globals, inst);
    return node_intern(&sweep->graph, &(Expression){NODE_LOCAL, mode, type, NULL, names, 0, 2}, 1,
                       NULL);
}

static NodeRef initial_contents(Sweep *sweep, IdRef variable, IdRef initializer) {
    NodeRef contents = sweep_operand(sweep, initializer);
    return annotation_has(sweep->ir, variable, SpvDecorationRelaxedPrecision)
               ? sweep_relaxed(sweep, contents)
               : contents;
}

NodeRef sweep_variable(Sweep *sweep, InstRef inst, const Type *type) {
    if (!may_declare(sweep, type))
        return 0;
    const uint32_t variable = sweep->store.variable_count;
    Expression unset = {NODE_UNSET, 0, type_declared(sweep->ir, type->pointee), NULL, &variable,
                        0,          1};
    IdRef initializer = ir_arg_id(sweep->ir, inst, 1);
    return declare(sweep, inst, type,
                   initializer
                       ? initial_contents(sweep, ir_inst(sweep->ir, inst)->result, initializer)
                       : node_intern(&sweep->graph, &unset, 1, NULL));
}

/* What every caller passes for the parameter; 0 if they do not agree on a value of this type. */
static NodeRef passed_by_all(Sweep *sweep, InstRef parameter, const Type *type) {
    const Ir *ir = sweep->ir;
    const Inputs *inputs = &sweep->links.inputs;
    if (!inputs->count || ir_inst(ir, parameter)->block ||
        ir_index(ir, parameter) - ir_index(ir, sweep->function) > MAX_PARAMETERS)
        return 0;
    uint32_t slot = 0;
    for (InstRef inst = sweep->function; inst != parameter; inst = ir_next(ir, inst))
        slot += ir_inst(ir, inst)->opcode == SpvOpFunctionParameter;
    ARRAY_EACH (input, *inputs)
        if (input->slot == slot && slot < MAX_SUMMARY_PARAMETERS && input->value->type == type)
            return sweep_known(sweep, type,
                               parts_copy(&sweep->graph.arena, input->value, UINT32_MAX));
    return 0;
}

/* With logical addressing, nothing but the parameters can reach a local of a caller. */
NodeRef sweep_parameter(Sweep *sweep, InstRef inst, const Type *type) {
    const Globals *globals = &sweep->context->globals;
    if (type->kind != TYPE_POINTER)
        return passed_by_all(sweep, inst, type);
    if (!may_declare(sweep, type) || globals->has_addresses ||
        sweep->parameter_end != sweep->store.variable_count)
        return 0;
    if (sweep->parameter_end == globals->followed.count + MAX_PARAMETERS) {
        sweep->locals = 0;
        return 0;
    }
    sweep->parameter_end++;
    return declare(sweep, inst, type, passed_by_all(sweep, inst, type_pointee(sweep->ir, type)));
}

NodeRef sweep_access_chain(Sweep *sweep, InstRef inst, const Type *type) {
    const Graph *graph = &sweep->graph;
    NodeRef base = sweep_operand(sweep, ir_arg_id(sweep->ir, inst, 0));
    NodeRef args[1 + TYPE_MAX_DEPTH] = {base};
    uint32_t first = 1;
    if (opcode_is(ir_inst(sweep->ir, inst)->opcode, FAMILY_POINTER_CHAIN)) {
        NodeRef element = sweep_operand(sweep, ir_arg_id(sweep->ir, inst, first++));
        if (node_at(graph, element)->code != NODE_CONSTANT ||
            node_index(node_at(graph, element)->value) != 0)
            return 0;
    }
    uint32_t count = 1, added = ir_arg_count(sweep->ir, inst) - first;
    if (!added)
        return base;
    if (node_at(graph, base)->code == SpvOpAccessChain) {
        count = node_at(graph, base)->arg_count;
        memcpy(args, node_args(graph, base), count * sizeof *args);
    }
    if (count + added > COUNT_OF(args) || type->kind != TYPE_POINTER)
        return 0;
    for (uint32_t i = 0; i < added; i++)
        args[count++] = sweep_operand(sweep, ir_arg_id(sweep->ir, inst, first + i));
    NodeRef chain =
        node_apply(&sweep->graph, &(Expression){SpvOpAccessChain, 0, type, args, NULL, count, 0});
    return node_at(graph, chain)->number;
}

/* Loads */

/* What is assumed of the place, laid over `held`; null if nothing is. */
static const Value *pinned_at(Sweep *sweep, IdRef name, const MemoryPath *path, const Value *held) {
    const Globals *globals = &sweep->context->globals;
    if (!path->type || !pins_name(&globals->pins, name))
        return NULL;
    PinnedLoad load = {name, globals_get(globals, name)->is_read_only, memory_path_indices(path),
                       path->type};
    return pins_of_load(&sweep->graph.arena, &globals->pins, load, held);
}

/* A pin only gives the node a value, so that all else that is known of the load still holds. */
static NodeRef load_read_only(Sweep *sweep, NodeRef pointer, const Type *type, MemoryPath *path) {
    Graph *graph = &sweep->graph;
    Expression expression = {SpvOpLoad, 0, type, &pointer, NULL, 1, 0};
    NodeRef node = node_find(graph, &expression);
    if (node)
        return node_at(graph, node)->number;
    IdRef name = node_literals(graph, path->root)[0];
    const Value *value = NULL;
    if (path->type == type) {
        value = parts_extract(&graph->arena,
                              built_in_value(&graph->arena, &sweep->context->globals, name),
                              memory_path_indices(path));
        const Value *pinned = pinned_at(sweep, name, path, value);
        value = pinned ? pinned : value;
    }
    node = node_intern(graph, &expression, 0, value);
    return node_at(graph, node)->number;
}

/* 0 unless it is a global that holds its initialiser throughout. */
static NodeRef fixed_contents(Sweep *sweep, NodeRef root) {
    const Ir *ir = sweep->ir;
    IdRef variable = node_literals(&sweep->graph, root)[0];
    IdRef fixed = globals_fixed_contents(&sweep->context->globals, variable);
    bool fits = fixed && ir_is_global(ir, ir_definition(ir, fixed)) &&
                type_of(ir, fixed) == type_pointee(ir, node_at(&sweep->graph, root)->type);
    return fits ? initial_contents(sweep, variable, fixed) : 0;
}

static NodeRef load(Sweep *sweep, NodeRef pointer, const Type *type) {
    Graph *graph = &sweep->graph;
    const Globals *globals = &sweep->context->globals;
    MemoryPath path;
    memory_path_locate(globals, graph, pointer, &path);
    bool is_of_global = node_at(graph, path.root)->code == NODE_GLOBAL;
    NodeRef whole = is_of_global ? fixed_contents(sweep, path.root) : 0;
    if (!whole && is_of_global &&
        globals_get(globals, node_literals(graph, path.root)[0])->is_read_only)
        return load_read_only(sweep, pointer, type, &path);
    if (!type || path.type != type)
        return 0;
    whole = whole ? whole : sweep_contents(sweep, sweep_variable_of(sweep, path.root));
    NodeRef held = whole ? sweep_after_loop(sweep, memory_path_extract(graph, whole, &path)) : 0;
    const Value *pinned =
        globals->pins.items.count
            ? pinned_at(sweep, sweep_name_of(sweep, path.root), &path, node_at(graph, held)->value)
            : NULL;
    if (!pinned || !held)
        return pinned ? sweep_known(sweep, type, pinned) : held;
    return node_intern(graph,
                       &(Expression){NODE_PINNED, 0, type, (NodeRef[]){held, pointer}, NULL, 2, 0},
                       0, pinned);
}

NodeRef sweep_read(Sweep *sweep, NodeRef pointer) {
    const Type *type = type_pointee(sweep->ir, node_at(&sweep->graph, pointer)->type);
    NodeRef held = type ? load(sweep, pointer, type) : 0;
    return held ? sweep_equal_here(sweep, held) : 0;
}

/* A store can hand on what another local held before any store. */
static bool is_unset(const Sweep *sweep, NodeRef root) {
    const Graph *graph = &sweep->graph;
    if (node_at(graph, root)->code != NODE_LOCAL)
        return false;
    uint32_t variable = node_literals(graph, root)[0];
    NodeRef contents = locals_get(&sweep->store, sweep->locals, variable);
    return node_at(graph, contents)->code == NODE_UNSET &&
           node_literals(graph, contents)[0] == variable;
}

NodeRef sweep_load(Sweep *sweep, InstRef inst, const Type *type) {
    if (pointer_is_volatile_access(sweep->ir, inst))
        return 0;
    NodeRef pointer = sweep_operand(sweep, ir_arg_id(sweep->ir, inst, 0));
    NodeRef loaded = load(sweep, pointer, type);
    sweep->records.items[sweep->records.count - 1].reads_unset =
        loaded && is_unset(sweep, memory_path_root(&sweep->graph, pointer)) &&
        !sweep->blocks[sweep->block].deadness.is_dead;
    return loaded;
}

/* Stores */

static bool is_relaxed(const Sweep *sweep, NodeRef root) {
    const Node *node = node_at(&sweep->graph, root);
    if (node->code == NODE_LOCAL)
        return node->mode & MODE_RELAXED_PRECISION;
    return annotation_has(sweep->ir, sweep_name_of(sweep, root), SpvDecorationRelaxedPrecision);
}

void sweep_write(Sweep *sweep, NodeRef pointer, NodeRef part) {
    Graph *graph = &sweep->graph;
    /* It is being typed, and could turn out to be a store to anything. */
    if (!node_at(graph, pointer)->type)
        sweep->locals = 0;
    MemoryPath path;
    memory_path_locate(&sweep->context->globals, graph, pointer, &path);
    uint32_t variable = sweep_variable_of(sweep, path.root);
    NodeRef contents = sweep_contents(sweep, variable);
    disturb_aliases(sweep, path.root, variable, false);
    if (!contents)
        return;
    if (!path.type || node_at(graph, part)->type != path.type) {
        sweep_set_contents(sweep, variable, sweep_opaque(sweep, node_at(graph, contents)->type));
        return;
    }
    if (is_relaxed(sweep, path.root))
        part = sweep_relaxed(sweep, part);
    sweep_set_contents(sweep, variable, memory_path_insert(graph, contents, part, &path));
}

/* What is stored is not known after the start or the end of a lifetime. */
void sweep_store(Sweep *sweep, InstRef inst) {
    const Ir *ir = sweep->ir;
    unsigned opcode = ir_inst(ir, inst)->opcode;
    NodeRef pointer = sweep_operand(sweep, ir_arg_id(ir, inst, 0)), part = 0;
    bool is_followed =
        sweep_variable_of(sweep, memory_path_root(&sweep->graph, pointer)) != NO_VARIABLE;
    if (is_followed && (opcode == SpvOpStore || opcode == SpvOpCopyMemory))
        part = sweep_operand(sweep, ir_arg_id(ir, inst, 1));
    if (part && opcode == SpvOpCopyMemory)
        part = pointer_is_volatile_access(ir, inst) ? 0 : sweep_read(sweep, part);
    sweep_write(sweep, pointer, part);
}
