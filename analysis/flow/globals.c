#include "analysis/flow/globals.h"

#include "analysis/ir/annotation.h"
#include "analysis/ir/pointer.h"

enum { TOLERATED_GARBAGE = 256 * 1024 };

const Global *globals_get(const Globals *globals, IdRef id) {
    static const Global nothing;
    uint32_t at = map_get(&globals->index, id);
    return at ? &globals->facts.items[at - 1] : &nothing;
}

static Global *entry_of(Globals *globals, IdRef id) {
    uint32_t at = map_get(&globals->index, id);
    if (!at) {
        array_push(&globals->facts, (Global){0});
        at = globals->facts.count;
        map_put(&globals->index, id, at);
    }
    return &globals->facts.items[at - 1];
}

/* Only earlier ids count, so that one pass in the order of the text is enough. */
static const Global *operand_fact(const Globals *globals, InstRef user, IdRef id) {
    bool earlier = ir_is_before(globals->ir, ir_definition(globals->ir, id), user);
    return globals_get(globals, earlier ? id : 0);
}

static Folded fold_operation(Globals *globals, InstRef inst, const Type *type) {
    const Ir *ir = globals->ir;
    Arena scratch = {0};
    U32Array ids = {0}, literals = {0};
    Code code = ir_decode(ir, inst, &ids, &literals);
    const Type **types = ARENA_NEW(&scratch, const Type *, ids.count);
    const Value **values = ARENA_NEW(&scratch, const Value *, ids.count);
    for (uint32_t i = 0; i < ids.count; i++) {
        types[i] = type_of(ir, ids.items[i]);
        values[i] = operand_fact(globals, inst, ids.items[i])->folded.value;
    }
    Operation operation = {.code = code,
                           .mode = globals_mode(globals, inst),
                           .type = type,
                           .count = ids.count,
                           .literal_count = literals.count,
                           .types = types,
                           .values = values,
                           .literals = literals.items};
    Folded folded = fold(&globals->arena, &operation);
    array_free(&ids);
    array_free(&literals);
    arena_free(&scratch);
    return folded;
}

static Folded evaluate(Globals *globals, InstRef inst) {
    const Ir *ir = globals->ir;
    Arena *arena = &globals->arena;
    const Type *type = type_declared(ir, ir_inst(ir, inst)->type);
    unsigned opcode = ir_inst(ir, inst)->opcode;
    /* In a fragment, the function around an instruction may be what is missing. */
    bool may_fold = grammar_is_constant(opcode) || text_origin(ir->text)->has_holes;
    if (!type || !may_fold)
        return (Folded){0};

    Assumes assumes = opcode_has(opcode, OP_SPEC_CONSTANT) ? ASSUMES_SPEC_DEFAULTS : 0;
    switch (opcode) {
    case SpvOpConstantTrue:
    case SpvOpConstantFalse:
    case SpvOpSpecConstantTrue:
    case SpvOpSpecConstantFalse: {
        bool truth = opcode == SpvOpConstantTrue || opcode == SpvOpSpecConstantTrue;
        return (Folded){.value = type->kind == TYPE_BOOL ? value_scalar(arena, type, truth, assumes)
                                                         : NULL};
    }
    case SpvOpConstant:
    case SpvOpSpecConstant:
        return (Folded){.value = value_scalar(arena, type, ir_arg_literal(ir, inst, 0), assumes)};
    case SpvOpConstantNull:
        return (Folded){.value = value_zero(arena, type)};
    default:
        return fold_operation(globals, inst, type);
    }
}

static MemoryMarks memory_of(const Globals *globals, InstRef inst) {
    const Ir *ir = globals->ir;
    MemoryMarks memory = memory_marks_of(ir, ir_inst(ir, inst)->result);
    for (uint32_t i = 1; i < ir_inst(ir, inst)->operand_count; i++) {
        const Operand *operand = &ir_operands(ir, inst)[i];
        if (operand->form == FORM_ID)
            memory |= operand_fact(globals, inst, operand->value)->memory & MEMORY_OF_ANY_PART;
    }
    return memory;
}

/* SpvStorageClassMax for anything but a variable. */
static uint64_t storage_of(const Ir *ir, InstRef inst) {
    return ir_inst(ir, inst)->opcode == SpvOpVariable ? ir_arg_literal(ir, inst, 0)
                                                      : SpvStorageClassMax;
}

/* NonWritable only says that nothing writes through this variable. Restrict adds that nothing
 * reaches its memory through another. */
static bool is_read_only(const Globals *globals, InstRef inst, MemoryMarks memory) {
    const Ir *ir = globals->ir;
    uint64_t storage = storage_of(ir, inst);
    if (memory & (MEMORY_CHANGING | MEMORY_ALIASED))
        return false;
    if (storage == SpvStorageClassStorageBuffer || memory & MEMORY_BUFFER_BLOCK) {
        const Type *block = type_pointee(ir, type_of(ir, ir_inst(ir, inst)->result));
        block = type_innermost(block);
        memory |= block ? operand_fact(globals, inst, block->id)->memory : 0;
        return storage != SpvStorageClassMax && memory & MEMORY_NON_WRITABLE &&
               memory & MEMORY_RESTRICT && !(memory & MEMORY_COHERENT);
    }
    return storage == SpvStorageClassInput || storage == SpvStorageClassUniform ||
           storage == SpvStorageClassUniformConstant || storage == SpvStorageClassPushConstant;
}

static bool is_arbitrary(const Globals *globals, InstRef inst) {
    const Ir *ir = globals->ir;
    unsigned opcode = ir_inst(ir, inst)->opcode;
    bool found = opcode == SpvOpUndef;
    for (uint32_t i = 0; grammar_is_constant(opcode) && i < ir_arg_count(ir, inst); i++)
        found |= operand_fact(globals, inst, ir_arg_id(ir, inst, i))->is_arbitrary;
    return found;
}

static bool can_follow(const Globals *globals, InstRef inst, MemoryMarks memory) {
    const Ir *ir = globals->ir;
    IdRef id = ir_inst(ir, inst)->result;
    uint64_t storage = storage_of(ir, inst);
    if (storage != SpvStorageClassPrivate &&
        !(storage == SpvStorageClassOutput && globals->has_own_outputs))
        return false;
    const Type *held = type_pointee(ir, type_of(ir, id));
    return held && held->kind != TYPE_OTHER && type_of(ir, id)->storage == storage &&
           !(memory & MEMORY_OF_ANY_PART) && !globals->has_addresses && !globals->hides_ids &&
           !annotation_has(ir, id, SpvDecorationLinkageAttributes);
}

static void follow(Globals *globals, InstRef variable, Global *global) {
    uint32_t number = globals->followed.count;
    if (number == MAX_FOLLOWED_GLOBALS)
        return;
    array_push(&globals->followed, ir_inst(globals->ir, variable)->result);
    global->followed = (uint16_t)(number + 1);
    global_set_add(&globals->all_followed, number);
    if (storage_of(globals->ir, variable) == SpvStorageClassOutput)
        global_set_add(&globals->followed_outputs, number);
}

/* Adds to what holds for the whole module. That is right only during globals_rebuild, which any
 * change to such a global therefore brings about. */
static void track(Globals *globals, InstRef inst, Global *global) {
    const Ir *ir = globals->ir;
    if (can_follow(globals, inst, global->memory))
        follow(globals, inst, global);
    else if (global->memory & MEMORY_ALIASED &&
             storage_of(ir, inst) == SpvStorageClassUniformConstant)
        globals->has_aliased_image = true;
    else if (global->is_built_in && global->built_in == SpvBuiltInWorkgroupSize &&
             grammar_is_constant(ir_inst(ir, inst)->opcode))
        array_push(&globals->workgroup_sizes, ir_inst(ir, inst)->result);
    else
        return;
    global->is_tracked = true;
}

static Global global_of(Globals *globals, InstRef inst) {
    const Ir *ir = globals->ir;
    Global global = {.folded = evaluate(globals, inst), .memory = memory_of(globals, inst)};
    const Value *pinned =
        pins_of_result(&globals->arena, &globals->pins, inst, global.folded.value);
    if (pinned)
        global.folded = (Folded){.value = pinned};
    global.is_read_only = is_read_only(globals, inst, global.memory);
    global.is_arbitrary =
        !(global.folded.value && global.folded.value->complete) && is_arbitrary(globals, inst);
    Decoration built_in =
        annotation_find(ir, ir_inst(ir, inst)->result, ANNOTATION_NO_MEMBER, SpvDecorationBuiltIn);
    global.is_built_in = built_in.inst && !(ir_inst(ir, built_in.inst)->flags & INST_OPAQUE);
    global.built_in = (uint32_t)annotation_parameter(ir, built_in);
    track(globals, inst, &global);
    return global;
}

static void derive(Globals *globals, IdRef id) {
    InstRef inst = ir_sound_definition(globals->ir, id);
    pace_tick(globals->ir->pace);
    Global global =
        inst && ir_is_global(globals->ir, inst) ? global_of(globals, inst) : (Global){0};
    globals->is_outdated |= global.is_tracked || globals_get(globals, id)->is_tracked;
    if (global.folded.value || global.folded.undefined || global.memory || global.is_read_only ||
        global.is_arbitrary || global.is_tracked || map_get(&globals->index, id))
        *entry_of(globals, id) = global;
}

static void collect_asked(const Globals *globals, InstRef inst, U32Array *variables) {
    const Ir *ir = globals->ir;
    for (uint32_t i = 0; i < ir_inst(ir, inst)->operand_count; i++) {
        const Operand *operand = &ir_operands(ir, inst)[i];
        IdRef id = operand->form == FORM_ID ? operand->value : 0;
        IdRef root = ir_inst(ir, pointer_root(ir, id))->result;
        if (globals_get(globals, root)->writes != WRITES_UNKNOWN)
            array_push(variables, root);
    }
}

static void recheck_writes(Globals *globals, const IrChanges *changes, U32Array *changed) {
    U32Array variables = {0};
    ARRAY_EACH (inst, changes->removed)
        collect_asked(globals, *inst, &variables);
    ARRAY_EACH (inst, changes->added)
        collect_asked(globals, *inst, &variables);
    ARRAY_EACH (id, changes->affected)
        IR_EACH_DEFINITION (definition, globals->ir, *id)
            collect_asked(globals, definition->inst, &variables);
    array_sort_unique(&variables);
    ARRAY_EACH (id, variables) {
        uint8_t writes = pointer_is_only_read(globals->ir, *id) ? WRITES_NONE : WRITES_SOME;
        if (writes != globals_get(globals, *id)->writes)
            array_push(changed, *id);
        entry_of(globals, *id)->writes = writes;
    }
    array_free(&variables);
}

void globals_update(Globals *globals, const IrChanges *changes, U32Array *changed) {
    ARRAY_EACH (id, changes->affected)
        derive(globals, *id);
    if (globals->has_asked_writes)
        recheck_writes(globals, changes, changed);
}

static bool has_addresses(const Ir *ir) {
    return ir_declares_capability(ir, SpvCapabilityAddresses) ||
           ir_declares_capability(ir, SpvCapabilityKernel);
}

/* Tessellation control, mesh and task shaders share theirs, and linked code may run in any stage.
 */
static bool has_own_outputs(const Ir *ir) {
    InstList preamble = ir_preamble(ir);
    bool has_entry_point = false;
    ARRAY_EACH (inst, preamble) {
        uint64_t model = ir_arg_literal(ir, *inst, 0);
        if (ir_inst(ir, *inst)->opcode != SpvOpEntryPoint)
            continue;
        if (ir_inst(ir, *inst)->flags & INST_OPAQUE || model > SpvExecutionModelGLCompute ||
            model == SpvExecutionModelTessellationControl)
            return false;
        has_entry_point = true;
    }
    return has_entry_point && !ir_declares_capability(ir, SpvCapabilityLinkage);
}

static const Value *constant_value(const void *globals, IdRef id) {
    return globals_get(globals, id)->folded.value;
}

static Workgroup current_workgroup(const Globals *globals) {
    return workgroup_of(globals->ir, (Constants){globals, constant_value},
                        &globals->workgroup_sizes);
}

bool globals_are_stale(const Globals *globals) {
    if (globals->is_outdated)
        return true;
    ModuleModes modes = mode_of_module(globals->ir);
    Workgroup workgroup = current_workgroup(globals);
    return memcmp(&modes, &globals->modes, sizeof modes) != 0 ||
           memcmp(&workgroup, &globals->workgroup, sizeof workgroup) != 0 ||
           has_addresses(globals->ir) != globals->has_addresses ||
           has_own_outputs(globals->ir) != globals->has_own_outputs ||
           (ir_first_hiding_ids(globals->ir) != 0) != globals->hides_ids ||
           globals->arena.used > globals->live_bytes * 2 + TOLERATED_GARBAGE;
}

void globals_free(Globals *globals) {
    arena_free(&globals->arena);
    map_free(&globals->index);
    array_free(&globals->facts);
    array_free(&globals->followed);
    array_free(&globals->workgroup_sizes);
    *globals = (Globals){.ir = globals->ir, .pins = globals->pins};
}

void globals_rebuild(Globals *globals) {
    const Ir *ir = globals->ir;
    globals_free(globals);
    globals->modes = mode_of_module(ir);
    globals->has_addresses = has_addresses(ir);
    globals->has_own_outputs = has_own_outputs(ir);
    globals->hides_ids = ir_first_hiding_ids(ir);
    for (InstRef inst = ir_at_index(ir, 0); inst; inst = ir_next(ir, inst))
        if (ir_is_global(ir, inst) && ir_inst(ir, inst)->result)
            derive(globals, ir_inst(ir, inst)->result);
    globals->workgroup = current_workgroup(globals);
    globals->live_bytes = globals->arena.used;
    globals->is_outdated = false;
}

bool globals_may_change(const Globals *globals, IdRef pointer) {
    const Ir *ir = globals->ir;
    IdRef type = ir_inst(ir, ir_definition(ir, pointer))->type;
    return (globals_get(globals, type)->memory | memory_marks_of(ir, pointer)) & MEMORY_CHANGING;
}

OpcodeFlags globals_flags(const Globals *globals, InstRef inst) {
    const Ir *ir = globals->ir;
    OpcodeFlags flags = ir_flags(ir, inst);
    if (!(flags & OP_SAMPLES))
        return flags;
    uint32_t mask = (uint32_t)ir_info(ir, inst)->image_operands;
    bool may_change = globals->has_aliased_image ||
                      ir_arg_literal(ir, inst, mask) &
                          (SpvImageOperandsVolatileTexelMask | SpvImageOperandsNonPrivateTexelMask);
    return may_change ? (flags & ~(OpcodeFlags)OP_PURE) | OP_READS : flags;
}

IdRef globals_fixed_contents(Globals *globals, IdRef variable) {
    const Ir *ir = globals->ir;
    IdRef initializer = ir_arg_id(ir, ir_definition(ir, variable), 1);
    if (!initializer || globals_get(globals, variable)->memory & MEMORY_OF_ANY_PART)
        return 0;
    uint64_t storage = storage_of(ir, ir_sound_definition(ir, variable));
    /* In a shader, the application may overwrite a uniform's initialiser. */
    bool is_constant =
        storage == SpvStorageClassUniformConstant && globals->modes.common & MODE_KERNEL;
    if ((storage != SpvStorageClassPrivate && !is_constant) ||
        annotation_has(ir, variable, SpvDecorationLinkageAttributes))
        return 0;
    if (is_constant || globals->hides_ids)
        return is_constant ? initializer : 0;
    Global *global = entry_of(globals, variable);
    if (global->writes == WRITES_UNKNOWN)
        global->writes = pointer_is_only_read(ir, variable) ? WRITES_NONE : WRITES_SOME;
    globals->has_asked_writes = true;
    return global->writes == WRITES_NONE ? initializer : 0;
}

Workgroup globals_workgroup_of(const Globals *globals, IdRef function) {
    return workgroup_of_function(globals->ir, (Constants){globals, constant_value},
                                 &globals->workgroup_sizes, function);
}
