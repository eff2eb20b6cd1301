#include "analysis/ide/debug/scope.h"

#include "analysis/cfg/dom.h"
#include "analysis/ir/names.h"

typedef ARRAY(ScopeName) ScopeNames;

/* A compiler moves every variable to the top of its function, so two loops may each have an "i".
 * The likeliest is in use on both sides of the place, and came into use last. */
static uint64_t rank_variable(const Ir *ir, IdRef id, InstRef at) {
    enum { NOT_YET, NO_LONGER, IN_USE };
    uint32_t first = UINT32_MAX, last = 0, here = ir_index(ir, at);
    IR_EACH_USE (use, ir, id) {
        uint32_t index = ir_index(ir, use->inst);
        first = index < first ? index : first;
        last = index > last ? index : last;
    }
    if (first > here)
        return map_pair(NOT_YET, ~first);
    return last < here ? map_pair(NO_LONGER, last) : map_pair(IN_USE, first);
}

/* The instruction before this one on every path, or 0. */
static InstRef dominator_of(const DebugScope *scope, const Ir *ir, InstRef inst) {
    if (ir_inst(ir, inst)->opcode != SpvOpLabel)
        return ir_inst(ir, inst)->block ? ir_previous(ir, inst) : 0;
    BlockRef parent = dom_parent(scope->cfg->dominators, cfg_block(scope->cfg, inst));
    return scope->cfg->blocks[parent].terminator;
}

/* Only the nearest DebugValue of a variable holds. If that is of a part, the whole is not known. */
static void add_debug_value(Arena *arena, const Ir *ir, InstRef inst, Map *seen,
                            ScopeNames *names) {
    IdRef variable = ir_arg_id(ir, inst, 2);
    if (map_get(seen, variable))
        return;
    map_put(seen, variable, 1);
    InstRef string = names_given_by(ir, ir_arg(ir, inst, 3));
    if (string)
        array_push(names,
                   (ScopeName){names_identifier(arena, ir_string(arena, ir, ir_arg(ir, string, 0))),
                               ir_arg_id(ir, inst, 3), .rank = ir_index(ir, inst)});
}

static void mark_shared(ScopeNames *names) {
    Map counts = {0};
    ARRAY_EACH (name, *names)
        map_put(&counts, str_hash(name->name), map_get(&counts, str_hash(name->name)) + 1);
    ARRAY_EACH (name, *names)
        name->is_shared = map_get(&counts, str_hash(name->name)) > 1;
    map_free(&counts);
}

DebugScope scope_at(Arena *arena, Places *places, InstRef at) {
    const Ir *ir = places->layouts.ir;
    InstRef function = ir_inst(ir, at)->function;
    DebugScope scope = {.places = places, .at = at};
    if (!function)
        return scope;
    scope.cfg = cfg_build(arena, ir, function);
    ScopeNames names = {0};
    U32Array results = {0};
    Map seen = {0};
    const PlaceRoots *locals = place_locals(places, function);
    ARRAY_EACH (root, *locals)
        array_push(&names,
                   (ScopeName){root->name, root->id, .rank = rank_variable(ir, root->id, at)});
    for (InstRef ref = at; (ref = dominator_of(&scope, ir, ref));) {
        const Inst *inst = ir_inst(ir, ref);
        if (names_is_debug(ir, ref, "DebugValue"))
            add_debug_value(arena, ir, ref, &seen, &names);
        if (!inst->type || inst->flags & INST_DEBUG || opcode_is(inst->opcode, FAMILY_VARIABLE) ||
            type_is(type_of(ir, inst->result), TYPE_VOID))
            continue;
        array_push(&results, ref);
        Str name = annotation_name(arena, ir, inst->result, ANNOTATION_NO_MEMBER);
        if (name.length)
            array_push(&names, (ScopeName){names_identifier(arena, name), inst->result,
                                           .rank = ir_index(ir, ref)});
    }
    mark_shared(&names);
    scope.names.items = ARENA_TAKE(arena, names);
    scope.names.count = names.count;
    scope.results = (InstList){ARENA_TAKE(arena, results), results.count};
    map_free(&seen);
    return scope;
}

IdRef scope_find(const DebugScope *scope, Str name) {
    const ScopeName *best = NULL;
    ARRAY_EACH (local, scope->names)
        if (str_equal(local->name, name) && (!best || local->rank > best->rank))
            best = local;
    return best ? best->id : 0;
}

bool scope_may_have(const DebugScope *scope, IdRef id) {
    const Ir *ir = scope->places->layouts.ir;
    InstRef definition = ir_definition(ir, id);
    if (!scope->cfg || ir_is_global(ir, definition) ||
        ir_inst(ir, definition)->function != scope->cfg->function)
        return true;
    return definition != scope->at &&
           dom_inst_dominates(scope->cfg->dominators, ir, definition, scope->at);
}
