#include "server/core/entry_points_json.h"

#include "analysis/flow/facts.h"
#include "analysis/ir/entry_point.h"
#include "analysis/ir/names.h"
#include "analysis/ir/place.h"
#include "server/core/reply.h"

enum { MAX_SCALARS_IN_DEFAULT = 1 };

typedef struct InterfaceDump {
    Writer *out;
    Module *module;
    const Ir *ir;
    Layouts layouts;
    CallGraph calls;
    U32Array spec_constants;
} InterfaceDump;

static void write_type(InterfaceDump *dump, const Type *type) {
    if (!type)
        return;
    Builder name = {0};
    type_write(&name, dump->ir, type->id);
    reply_str(dump->out, "type", builder_view(&name));
    builder_free(&name);
}

static void write_decorations(InterfaceDump *dump, IdRef id, uint32_t member) {
    static const struct {
        SpvDecoration kind;
        const char *key;
    } rows[] = {{SpvDecorationDescriptorSet, "set"}, {SpvDecorationBinding, "binding"},
                {SpvDecorationSpecId, "specId"},     {SpvDecorationOffset, "offset"},
                {SpvDecorationIndex, "index"},       {SpvDecorationBuiltIn, "builtIn"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Decoration found = annotation_find(dump->ir, id, member, rows[i].kind);
        uint32_t value = (uint32_t)annotation_parameter(dump->ir, found);
        if (found.inst && rows[i].kind == SpvDecorationBuiltIn)
            writer_text(dump->out, rows[i].key, grammar_enumerant_name("BuiltIn", value));
        else if (found.inst)
            writer_number(dump->out, rows[i].key, value);
    }
}

/* Opens the object of a variable or a constant, or of a member of the struct `block`. */
static void open_item(InterfaceDump *dump, IdRef id, const Type *type, IdRef block,
                      uint32_t member) {
    const Ir *ir = dump->ir;
    writer_object(dump->out, NULL);
    reply_str(dump->out, "id", ir_id_name(ir, id));
    Str name = block ? layout_members(&dump->layouts, type_declared(ir, block))[member].name
                     : names_in_source(&dump->layouts.arena, ir, id);
    if (name.length)
        reply_str(dump->out, "name", name);
    if (block)
        writer_number(dump->out, "member", member);
    write_type(dump, type);
    write_decorations(dump, block ? block : id, block ? member : ANNOTATION_NO_MEMBER);
}

static void write_built_ins(InterfaceDump *dump, IdRef variable) {
    const Type *held = place_type_held(dump->ir, variable), *inner = type_innermost(held);
    if (annotation_has(dump->ir, variable, SpvDecorationBuiltIn)) {
        open_item(dump, variable, held, 0, 0);
        writer_end_object(dump->out);
    }
    for (uint32_t i = 0; type_is(inner, TYPE_STRUCT) && i < inner->count; i++) {
        if (!layout_members(&dump->layouts, inner)[i].built_in.length)
            continue;
        open_item(dump, variable, inner->members[i], inner->id, i);
        writer_end_object(dump->out);
    }
}

static void write_varyings(InterfaceDump *dump, const char *key, InstRef entry_point,
                           uint32_t storage) {
    Writer *out = dump->out;
    writer_array(out, key);
    Varyings varyings = entry_point_varyings(dump->ir, entry_point, storage);
    ARRAY_EACH (varying, varyings) {
        open_item(dump, varying->variable, varying->type, varying->block, varying->member);
        writer_number(out, "location", varying->location);
        writer_number(out, "component", varying->component);
        if (varying->is_flat || varying->is_linear)
            writer_text(out, "interpolation", varying->is_flat ? "flat" : "noperspective");
        if (varying->is_patch)
            writer_bool(out, "patch", true);
        writer_end_object(out);
    }
    array_free(&varyings);
    for (uint32_t i = ENTRY_POINT_FIRST_VARIABLE; i < ir_arg_count(dump->ir, entry_point); i++) {
        IdRef variable = ir_arg_id(dump->ir, entry_point, i);
        const Type *pointer = type_of(dump->ir, variable);
        if (type_is(pointer, TYPE_POINTER) && pointer->storage == storage)
            write_built_ins(dump, variable);
    }
    writer_end_array(out);
}

static void write_members(InterfaceDump *dump, const Type *block) {
    const Member *members = layout_members(&dump->layouts, block);
    writer_array(dump->out, "members");
    for (uint32_t i = 0; i < block->count; i++) {
        writer_object(dump->out, NULL);
        if (members[i].name.length)
            reply_str(dump->out, "name", members[i].name);
        write_type(dump, block->members[i]);
        if (members[i].offset != LAYOUT_UNKNOWN)
            writer_number(dump->out, "offset", members[i].offset);
        writer_end_object(dump->out);
    }
    writer_end_array(dump->out);
}

static void write_resources(InterfaceDump *dump, InstRef function) {
    const Ir *ir = dump->ir;
    U32Array resources = entry_point_resources(ir, &dump->calls, function);
    writer_array(dump->out, "resources");
    ARRAY_EACH (variable, resources) {
        const Type *held = place_type_held(ir, *variable);
        open_item(dump, *variable, held, 0, 0);
        writer_text(dump->out, "kind",
                    entry_point_resource_name(entry_point_resource_kind(ir, *variable)));
        if (type_is(type_innermost(held), TYPE_STRUCT))
            write_members(dump, type_innermost(held));
        writer_end_object(dump->out);
    }
    writer_end_array(dump->out);
    array_free(&resources);
}

static void write_spec_constants(InterfaceDump *dump) {
    writer_array(dump->out, "specConstants");
    ARRAY_EACH (id, dump->spec_constants) {
        open_item(dump, *id, type_of(dump->ir, *id), 0, 0);
        Builder text = {0};
        value_write(&text, facts_of(dump->module, ir_definition(dump->ir, *id)).value,
                    MAX_SCALARS_IN_DEFAULT);
        reply_str(dump->out, "value", builder_view(&text));
        builder_free(&text);
        writer_end_object(dump->out);
    }
    writer_end_array(dump->out);
}

static void write_entry_point(InterfaceDump *dump, InstRef entry_point, InstRef function) {
    const Ir *ir = dump->ir;
    Writer *out = dump->out;
    uint32_t model = (uint32_t)ir_arg_literal(ir, entry_point, 0);
    writer_break(out);
    writer_object(out, NULL);
    reply_str(out, "name", ir_string(&dump->layouts.arena, ir, ir_arg(ir, entry_point, 2)));
    writer_text(out, "stage", grammar_enumerant_name("ExecutionModel", model));
    reply_str(out, "function", ir_id_name(ir, ir_inst(ir, function)->result));
    Workgroup workgroup =
        globals_workgroup_of(facts_globals(dump->module), ir_inst(ir, function)->result);
    if (workgroup_is_in_model(model) && workgroup.size[0]) {
        writer_array(out, "workgroupSize");
        for (unsigned i = 0; i < WORKGROUP_DIMENSIONS; i++)
            writer_number(out, NULL, workgroup.size[i]);
        writer_end_array(out);
    }
    write_varyings(dump, "inputs", entry_point, SpvStorageClassInput);
    write_varyings(dump, "outputs", entry_point, SpvStorageClassOutput);
    write_resources(dump, function);
    write_spec_constants(dump);
    writer_end_object(out);
}

void entry_points_json_write(Writer *out, Module *module) {
    const Ir *ir = module_ir(module);
    InterfaceDump dump = {out, module, ir, {.ir = ir}, calls_graph(ir), {0}};
    for (InstRef inst = ir_at_index(ir, 0);
         inst && !ir_inst(ir, inst)->function && pace_tick(ir->pace); inst = ir_next(ir, inst)) {
        IdRef id = ir_inst(ir, inst)->result;
        if (opcode_has(ir_inst(ir, inst)->opcode, OP_SPEC_CONSTANT) &&
            annotation_has(ir, id, SpvDecorationSpecId))
            array_push(&dump.spec_constants, id);
    }
    writer_array(out, "entryPoints");
    InstList preamble = ir_preamble(ir);
    ARRAY_EACH (inst, preamble)
        if (entry_point_function(ir, *inst) && pace_tick(ir->pace))
            write_entry_point(&dump, *inst, entry_point_function(ir, *inst));
    writer_end_array(out);
    layout_free(&dump.layouts);
    calls_graph_free(&dump.calls);
    array_free(&dump.spec_constants);
}
