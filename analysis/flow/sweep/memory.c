/* Loads and stores. A pointer's node is a variable, or one access chain into a variable; a store
 * to part of a local is an insertion into its whole value, and a load an extraction. */
#include "analysis/flow/sweep/sweep.h"
#include "analysis/ir/annotation.h"
#include "analysis/ir/pointer.h"

typedef struct MemoryPath {
    NodeRef root;
    uint32_t count;
    uint32_t fixed; /* how many of the first indices are exact */
    /* A physical pointer may run past the end of an inner array, into any other part. */
    bool may_stray;
    const Type *type; /* of what it points to; null if the indices do not fit */
    /* An object and its new part come first, for an insertion. */
    NodeRef args[2 + TYPE_MAX_DEPTH];
    uint32_t literals[TYPE_MAX_DEPTH];
} MemoryPath;

enum { FIRST_INDEX = 2, MAX_PARAMETERS = 255, MAX_INSERTIONS_PASSED = 16 };

static NodeRef root_of(const Graph *graph, NodeRef pointer) {
    pointer = node_at(graph, pointer)->number;
    return node_at(graph, pointer)->code == SpvOpAccessChain ? node_args(graph, pointer)[0]
                                                             : pointer;
}

static const Type *pointee_of(const Sweep *sweep, NodeRef pointer) {
    return type_pointee(sweep->ir, node_at(&sweep->graph, pointer)->type);
}

static void locate(const Sweep *sweep, NodeRef pointer, MemoryPath *place) {
    const Graph *graph = &sweep->graph;
    place->root = root_of(graph, pointer);
    place->count = place->root == pointer ? 0 : node_at(graph, pointer)->arg_count - 1U;
    place->fixed = 0;
    place->may_stray = false;
    place->type = pointee_of(sweep, place->root);
    for (uint32_t i = 0; i < place->count && place->type; i++) {
        NodeRef index = place->args[FIRST_INDEX + i] = node_args(graph, pointer)[1 + i];
        bool is_exact = node_at(graph, index)->code == NODE_CONSTANT;
        int64_t at = node_index(node_at(graph, index)->value);
        place->may_stray |= i && !is_exact && sweep->context->globals.has_addresses;
        if (at < 0 || !type_member(place->type, (uint64_t)at)) {
            place->type =
                is_exact || place->type->kind == TYPE_STRUCT ? NULL : place->type->element;
            continue;
        }
        place->literals[i] = (uint32_t)at;
        place->fixed += place->fixed == i && is_exact;
        place->type = type_member(place->type, (uint64_t)at);
    }
    if (place->may_stray)
        place->fixed = 0;
}

static NodeRef number_of(Sweep *sweep, const Expression *expression) {
    NodeRef node = node_apply(&sweep->graph, expression);
    return node_at(&sweep->graph, node)->number;
}

static NodeRef extract_fixed(Sweep *sweep, NodeRef whole, const MemoryPath *place) {
    if (!place->fixed)
        return whole;
    const Type *type = node_at(&sweep->graph, whole)->type;
    for (uint32_t i = 0; i < place->fixed; i++)
        type = type_member(type, place->literals[i]);
    return number_of(sweep, &(Expression){SpvOpCompositeExtract, 0, type, &whole, place->literals,
                                          1, place->fixed});
}

/* Extracts from `object`, or inserts `part` into it, at the indices that are not exact. */
static NodeRef access_dynamic(Sweep *sweep, NodeRef object, NodeRef part, MemoryPath *place) {
    uint32_t leading = part ? 2 : 1;
    NodeRef *args = place->args + FIRST_INDEX + place->fixed - leading;
    args[0] = part;
    args[leading - 1] = object;
    return number_of(
        sweep, &(Expression){.code = part ? NODE_INSERT_DYNAMIC : NODE_EXTRACT_DYNAMIC,
                             .type = part ? node_at(&sweep->graph, object)->type : place->type,
                             .args = args,
                             .arg_count = leading + place->count - place->fixed});
}

typedef enum { PATHS_MAY_MEET, PATHS_EQUAL, PATHS_APART } Paths;

/* How the indices of a dynamic insertion stand to those of the place that are not exact. */
static Paths compare_paths(const Graph *graph, NodeRef insertion, const MemoryPath *place) {
    const NodeRef *written = node_args(graph, insertion) + FIRST_INDEX;
    const NodeRef *read = place->args + FIRST_INDEX + place->fixed;
    uint32_t write_count = node_at(graph, insertion)->arg_count - FIRST_INDEX;
    uint32_t read_count = place->count - place->fixed;
    bool are_equal = write_count == read_count;
    for (uint32_t i = 0; i < write_count && i < read_count; i++) {
        const Node *a = node_at(graph, written[i]), *b = node_at(graph, read[i]);
        if (a->code == NODE_CONSTANT && b->code == NODE_CONSTANT &&
            node_index(a->value) != node_index(b->value))
            return PATHS_APART;
        are_equal &= a == b;
    }
    return are_equal ? PATHS_EQUAL : PATHS_MAY_MEET;
}

static NodeRef extract(Sweep *sweep, NodeRef whole, MemoryPath *place) {
    const Graph *graph = &sweep->graph;
    NodeRef object = extract_fixed(sweep, whole, place);
    if (place->fixed == place->count)
        return object;
    for (int i = 0;
         i < MAX_INSERTIONS_PASSED && node_at(graph, object)->code == NODE_INSERT_DYNAMIC; i++) {
        Paths paths = compare_paths(graph, object, place);
        if (paths == PATHS_EQUAL)
            return node_args(graph, object)[0];
        /* With addresses, a later index of either path may undo what an earlier one sets apart. */
        if (paths == PATHS_MAY_MEET || sweep->context->globals.has_addresses)
            break;
        object = node_args(graph, object)[1];
    }
    return access_dynamic(sweep, object, 0, place);
}

static NodeRef insert(Sweep *sweep, NodeRef whole, NodeRef part, MemoryPath *place) {
    if (place->fixed < place->count)
        part = access_dynamic(sweep, extract_fixed(sweep, whole, place), part, place);
    if (!place->fixed)
        return part;
    return number_of(sweep,
                     &(Expression){SpvOpCompositeInsert, 0, node_at(&sweep->graph, whole)->type,
                                   (NodeRef[]){part, whole}, place->literals, 2, place->fixed});
}

/* What a followed local holds; 0 for any other node. */
static NodeRef contents_of(const Sweep *sweep, NodeRef root) {
    if (node_at(&sweep->graph, root)->code != NODE_LOCAL)
        return 0;
    return locals_get(&sweep->store, sweep->locals, node_literals(&sweep->graph, root)[0]);
}

static void set_contents(Sweep *sweep, NodeRef root, NodeRef contents) {
    sweep->locals =
        locals_set(&sweep->store, sweep->locals, node_literals(&sweep->graph, root)[0], contents);
}

/* What happens through one parameter may happen to what any of them points to. */
static void disturb_parameters(Sweep *sweep, NodeRef root, bool escapes) {
    if (node_at(&sweep->graph, root)->code != NODE_LOCAL ||
        node_literals(&sweep->graph, root)[0] >= sweep->parameter_count)
        return;
    for (uint32_t other = 0; other < sweep->parameter_count; other++) {
        NodeRef held = locals_get(&sweep->store, sweep->locals, other);
        if (held)
            sweep->locals =
                locals_set(&sweep->store, sweep->locals, other,
                           escapes ? 0 : sweep_opaque(sweep, node_at(&sweep->graph, held)->type));
    }
}

void sweep_escape(Sweep *sweep, NodeRef pointer) {
    NodeRef root = root_of(&sweep->graph, pointer);
    disturb_parameters(sweep, root, true);
    if (contents_of(sweep, root))
        set_contents(sweep, root, 0);
}

static bool may_declare(const Sweep *sweep, const Type *type) {
    return sweep->block == 1 && !sweep->cfg->blocks[1].predecessors.count &&
           type->kind == TYPE_POINTER && type->storage == SpvStorageClassFunction;
}

static NodeRef declare(Sweep *sweep, InstRef inst, const Type *type, NodeRef contents) {
    const Ir *ir = sweep->ir;
    const Globals *globals = &sweep->context->globals;
    const Type *pointee = type_declared(ir, type->pointee);
    uint8_t memory = globals_get(globals, type->id)->memory |
                     globals_memory_marks(ir, ir_inst(ir, inst)->result);
    if (!pointee || memory & MEMORY_CHANGING)
        contents = 0;
    else if (node_at(&sweep->graph, contents)->type != pointee)
        contents = sweep_opaque(sweep, pointee);
    const uint32_t variable = sweep->store.variable_count;
    sweep->locals = locals_declare(&sweep->store, sweep->locals, contents);
    Mode mode = mode_of(ir, &globals->modes, inst);
    return node_intern(&sweep->graph, &(Expression){NODE_LOCAL, mode, type, NULL, &variable, 0, 1},
                       1, NULL);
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

/* With logical addressing, nothing but the parameters can reach a local of a caller. */
NodeRef sweep_parameter(Sweep *sweep, InstRef inst, const Type *type) {
    if (!may_declare(sweep, type) || sweep->context->globals.has_addresses ||
        sweep->parameter_count != sweep->store.variable_count)
        return 0;
    if (sweep->parameter_count == MAX_PARAMETERS) {
        sweep->locals = 0;
        return 0;
    }
    sweep->parameter_count++;
    return declare(sweep, inst, type, 0);
}

NodeRef sweep_access_chain(Sweep *sweep, InstRef inst, const Type *type) {
    const Graph *graph = &sweep->graph;
    NodeRef base = sweep_operand(sweep, ir_arg_id(sweep->ir, inst, 0));
    NodeRef args[1 + TYPE_MAX_DEPTH] = {base};
    uint32_t first = 1;
    if (pointer_has_element(ir_inst(sweep->ir, inst)->opcode)) {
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
    return number_of(sweep, &(Expression){SpvOpAccessChain, 0, type, args, NULL, count, 0});
}

static NodeRef load_global(Sweep *sweep, NodeRef pointer, const Type *type, MemoryPath *place) {
    Globals *globals = &sweep->context->globals;
    IdRef variable = node_literals(&sweep->graph, place->root)[0];
    IdRef fixed = globals_fixed_contents(globals, variable);
    if (fixed && place->type && ir_is_global(sweep->ir, ir_definition(sweep->ir, fixed)) &&
        type_of(sweep->ir, fixed) == pointee_of(sweep, place->root))
        return extract(sweep, initial_contents(sweep, variable, fixed), place);
    return globals_get(globals, variable)->is_read_only
               ? number_of(sweep, &(Expression){SpvOpLoad, 0, type, &pointer, NULL, 1, 0})
               : 0;
}

static NodeRef load(Sweep *sweep, NodeRef pointer, const Type *type) {
    MemoryPath place;
    locate(sweep, pointer, &place);
    if (node_at(&sweep->graph, place.root)->code == NODE_GLOBAL)
        return load_global(sweep, pointer, type, &place);
    NodeRef contents = contents_of(sweep, place.root);
    return contents && place.type == type ? extract(sweep, contents, &place) : 0;
}

/* A store can hand on what another local held before any store. */
static bool is_unset(const Sweep *sweep, NodeRef root) {
    const Graph *graph = &sweep->graph;
    NodeRef contents = contents_of(sweep, root);
    return node_at(graph, contents)->code == NODE_UNSET &&
           node_literals(graph, contents)[0] == node_literals(graph, root)[0];
}

NodeRef sweep_load(Sweep *sweep, InstRef inst, const Type *type) {
    if (pointer_is_volatile_access(sweep->ir, inst))
        return 0;
    NodeRef pointer = sweep_operand(sweep, ir_arg_id(sweep->ir, inst, 0));
    NodeRef loaded = load(sweep, pointer, type);
    sweep->records.items[sweep->records.count - 1].reads_unset =
        loaded && is_unset(sweep, root_of(&sweep->graph, pointer)) &&
        !sweep->blocks[sweep->block].deadness.is_dead;
    return loaded;
}

/* 0 if it is not known, as after the start or the end of a lifetime. */
static NodeRef stored_by(Sweep *sweep, InstRef inst, const Type *type) {
    unsigned opcode = ir_inst(sweep->ir, inst)->opcode;
    if (!type || (opcode != SpvOpStore && opcode != SpvOpCopyMemory))
        return 0;
    NodeRef source = sweep_operand(sweep, ir_arg_id(sweep->ir, inst, 1));
    if (opcode == SpvOpCopyMemory)
        source = load(sweep, source, type);
    return node_at(&sweep->graph, source)->type == type ? source : 0;
}

void sweep_store(Sweep *sweep, InstRef inst) {
    NodeRef pointer = sweep_operand(sweep, ir_arg_id(sweep->ir, inst, 0));
    /* It is being typed, and could turn out to be a store to anything. */
    if (!node_at(&sweep->graph, pointer)->type)
        sweep->locals = 0;
    MemoryPath place;
    locate(sweep, pointer, &place);
    NodeRef contents = contents_of(sweep, place.root);
    NodeRef part = contents ? stored_by(sweep, inst, place.type) : 0;
    disturb_parameters(sweep, place.root, false);
    if (!contents)
        return;
    if (!part) {
        set_contents(sweep, place.root, sweep_opaque(sweep, pointee_of(sweep, place.root)));
        return;
    }
    if (node_at(&sweep->graph, place.root)->mode & MODE_RELAXED_PRECISION)
        part = sweep_relaxed(sweep, part);
    set_contents(sweep, place.root, insert(sweep, contents, part, &place));
}
