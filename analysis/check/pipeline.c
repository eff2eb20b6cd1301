/* The rules are those of "Shader Interfaces" in the Vulkan specification. What it forbids but does
 * no harm, such as an input that is never read, is let pass. */
#include "analysis/check/pipeline.h"

#include "analysis/check/findings.h"
#include "analysis/ir/entry_point.h"
#include "analysis/ir/place.h"

enum { COMPONENTS = 4, GRAPHICS_STAGES = 5, MAX_TYPES_COMPARED = 4096 };

typedef struct PipelineStage {
    Findings *findings;
    const char *file;
    InstRef entry_point; /* 0 if the pipeline has no such stage */
} PipelineStage;

typedef struct BoundResource {
    PipelineStage stage;
    IdRef variable;
    uint32_t kinds; /* a bit for each ResourceKind that would serve its stage */
} BoundResource;

typedef struct Pipeline {
    PipelineStage stages[GRAPHICS_STAGES];
    ARRAY(BoundResource) resources;
    Map bindings; /* from a set and a binding to an index of `resources`, plus one */
} Pipeline;

static uint32_t model_of(PipelineStage stage) {
    return (uint32_t)ir_arg_literal(stage.findings->ir, stage.entry_point, 0);
}

static const char *stage_name(PipelineStage stage) {
    return grammar_enumerant_name("ExecutionModel", model_of(stage));
}

static const char *variable_name(PipelineStage stage, IdRef variable, const Varying *varying) {
    const Ir *ir = stage.findings->ir;
    Layouts *layouts = findings_layouts(stage.findings);
    Builder name = {0};
    bool is_member = varying && varying->block;
    if (!is_member || !layout_is_anonymous(layouts, variable)) {
        place_write(&name, layouts, (Place){.id = variable, .is_memory = true});
        builder_text(&name, is_member ? "." : "");
    }
    if (is_member)
        builder_add(
            &name,
            layout_members(layouts, type_declared(ir, varying->block))[varying->member].identifier);
    return builder_finish(&name, &stage.findings->arena).data;
}

/* A related location cannot lie in another file, so the message names that. */
static void report(PipelineStage stage, IdRef variable, Str message, PipelineStage other,
                   InstRef cause, const char *remark) {
    Findings *findings = stage.findings;
    if (other.findings != findings)
        message = str_format(&findings->arena, "%s (%s:%u)", message.data, other.file,
                             ir_line_number(other.findings->ir, cause));
    Diagnostic *diagnostic = findings_add(
        findings, CHECK_INTERFACE_MISMATCH,
        findings_at_inst(findings, ir_definition(findings->ir, variable)), "%s", message.data);
    if (other.findings == findings)
        findings_relate_inst(findings, diagnostic, cause, remark);
}

/* Inputs and outputs */

/* The types are of two modules. A length that is not known fits any. */
static bool are_alike(const Type *a, const Type *b, uint32_t *compared) {
    if (!a || !b || ++*compared > MAX_TYPES_COMPARED)
        return true;
    bool has_open_length = type_is_array(a) && (!a->count || !b->count);
    if (a->kind != b->kind || (a->count != b->count && !has_open_length))
        return false;
    if (type_is_scalar(a))
        return a->format.width == b->format.width && a->format.encoding == b->format.encoding;
    for (uint32_t i = 0; a->kind == TYPE_STRUCT && i < a->count; i++)
        if (!are_alike(a->members[i], b->members[i], compared))
            return false;
    return are_alike(a->element, b->element, compared);
}

/* Of a location that it takes. A 64-bit number takes two. */
static uint32_t components_of(const Type *type) {
    const Type *inner = type_innermost(type);
    if (inner->kind == TYPE_MATRIX)
        inner = inner->element;
    return type_bits(inner) ? type_lane_count(inner) * (inner->format.width > 32 ? 2 : 1)
                            : COMPONENTS;
}

/* An input may take only some components of a vector. */
static bool fits(const Varying *output, const Varying *input) {
    if (output->location != input->location)
        return false;
    if (!type_bits(output->type) || !type_bits(input->type))
        return output->component == input->component &&
               are_alike(output->type, input->type, &(uint32_t){0});
    return are_alike(type_lane(output->type), type_lane(input->type), &(uint32_t){0}) &&
           input->component + components_of(input->type) <=
               output->component + components_of(output->type);
}

static bool is_read(const Ir *ir, IdRef variable) {
    IR_EACH_USE (use, ir, variable)
        if (ir_inst(ir, use->inst)->function && !(ir_inst(ir, use->inst)->flags & INST_DEBUG))
            return true;
    return false;
}

static const char *type_name(PipelineStage stage, const Type *type) {
    Builder name = {0};
    type_write(&name, stage.findings->ir, type->id);
    const char *safe = findings_escape(stage.findings, builder_view(&name), name.length);
    builder_free(&name);
    return safe;
}

static void check_input(PipelineStage from, const Varying *output, PipelineStage to,
                        const Varying *input) {
    Arena *arena = &to.findings->arena;
    const char *name = variable_name(to, input->variable, input);
    const char *place = input->component
                            ? findings_format(to.findings, "location %u, component %u",
                                              input->location, input->component)
                            : findings_format(to.findings, "location %u", input->location);
    if (!output) {
        report(to, input->variable,
               str_format(arena, "%s reads %s, where the %s stage has no output", name, place,
                          stage_name(from)),
               from, from.entry_point, "the stage before");
        return;
    }
    const char *is = NULL, *was = NULL;
    if (!fits(output, input)) {
        is = type_name(to, input->type);
        was = type_name(from, output->type);
    } else if (output->is_patch != input->is_patch) {
        is = input->is_patch ? "per patch" : "per vertex";
        was = output->is_patch ? "per patch" : "per vertex";
    } else if (model_of(to) == SpvExecutionModelFragment && !input->is_flat &&
               (output->is_flat || (output->is_linear && !input->is_linear))) {
        /* Only the fragment stage's choice counts, so one that is made there alone is fine. */
        is = input->is_linear ? "noperspective" : "smooth";
        was = output->is_flat ? "flat" : "noperspective";
    }
    if (is)
        report(to, input->variable,
               str_format(arena, "%s at %s is %s, but the %s stage's %s is %s", name, place, is,
                          stage_name(from), variable_name(from, output->variable, output), was),
               from, ir_definition(from.findings->ir, output->variable), "the output");
}

static void check_varyings(PipelineStage from, PipelineStage to) {
    Varyings outputs =
        entry_point_varyings(from.findings->ir, from.entry_point, SpvStorageClassOutput);
    Varyings inputs = entry_point_varyings(to.findings->ir, to.entry_point, SpvStorageClassInput);
    Map fed = {0}; /* from a location and a component to an index of `outputs`, plus one */
    bool is_complete = true;
    for (uint32_t i = 0; i < outputs.count; i++) {
        const Varying *output = &outputs.items[i];
        uint32_t end = output->component + components_of(output->type);
        /* A wide vector of 64-bit numbers takes two locations, and may leave half of the second. */
        uint32_t period = end > COMPONENTS ? 2 : 1;
        is_complete &= output->locations != 0;
        for (uint32_t at = 0; at < output->locations || !at; at++)
            for (uint32_t part = output->component;
                 part < end - at % period * COMPONENTS && part < COMPONENTS; part++)
                map_put(&fed, map_pair(output->location + at, part), i + 1);
    }
    ARRAY_EACH (input, inputs) {
        uint32_t found = map_get(&fed, map_pair(input->location, input->component));
        if ((found || is_complete) && is_read(to.findings->ir, input->variable))
            check_input(from, found ? &outputs.items[found - 1] : NULL, to, input);
    }
    map_free(&fed);
    array_free(&outputs);
    array_free(&inputs);
}

/* Bindings */

/* A combined image sampler also serves a shader that wants either half. */
static uint32_t kinds_that_serve(ResourceKind kind) {
    bool is_half = kind == RESOURCE_SAMPLER || kind == RESOURCE_SAMPLED_IMAGE;
    return 1U << kind | (is_half ? 1U << RESOURCE_COMBINED_IMAGE_SAMPLER : 0);
}

static void check_binding(Pipeline *pipeline, PipelineStage stage, IdRef variable) {
    const Ir *ir = stage.findings->ir;
    ResourceKind kind = entry_point_resource_kind(ir, variable);
    Decoration decoration =
        annotation_find(ir, variable, ANNOTATION_NO_MEMBER, SpvDecorationBinding);
    if (!decoration.inst || kind == RESOURCE_OTHER)
        return;
    uint32_t binding = (uint32_t)annotation_parameter(ir, decoration);
    uint32_t set = (uint32_t)annotation_parameter(
        ir, annotation_find(ir, variable, ANNOTATION_NO_MEMBER, SpvDecorationDescriptorSet));
    if (!map_get(&pipeline->bindings, map_pair(set, binding))) {
        array_push(&pipeline->resources, (BoundResource){stage, variable, 0});
        map_put(&pipeline->bindings, map_pair(set, binding), pipeline->resources.count);
    }
    BoundResource *first =
        &pipeline->resources.items[map_get(&pipeline->bindings, map_pair(set, binding)) - 1];
    /* One stage that gives a binding two kinds means to, as with mutable descriptors. */
    if (first->stage.findings == stage.findings && first->stage.entry_point == stage.entry_point)
        first->kinds |= kinds_that_serve(kind);
    if (first->kinds & kinds_that_serve(kind))
        return;
    const Ir *other = first->stage.findings->ir;
    report(stage, variable,
           str_format(&stage.findings->arena,
                      "set %u, binding %u is the %s %s, but the %s stage's %s %s", set, binding,
                      entry_point_resource_name(kind), variable_name(stage, variable, NULL),
                      stage_name(first->stage),
                      entry_point_resource_name(entry_point_resource_kind(other, first->variable)),
                      variable_name(first->stage, first->variable, NULL)),
           first->stage, ir_definition(other, first->variable), "the other resource");
}

/* Stages */

/* Null for a stage that has no neighbours. */
static PipelineStage *slot_of(Pipeline *pipeline, uint32_t model) {
    if (model == SpvExecutionModelMeshEXT || model == SpvExecutionModelMeshNV)
        model = SpvExecutionModelVertex;
    return model <= SpvExecutionModelFragment ? &pipeline->stages[model] : NULL;
}

static Str add_stage(Arena *arena, Pipeline *pipeline, PipelineStage stage) {
    PipelineStage *slot = slot_of(pipeline, model_of(stage));
    if (slot && slot->entry_point)
        return str_format(arena,
                          "a pipeline cannot have both the %s stage at %s:%u and the %s stage at "
                          "%s:%u",
                          stage_name(*slot), slot->file,
                          ir_line_number(slot->findings->ir, slot->entry_point), stage_name(stage),
                          stage.file, ir_line_number(stage.findings->ir, stage.entry_point));
    if (slot)
        *slot = stage;
    return (Str){0};
}

static void check_bindings(Pipeline *pipeline, PipelineStage stage, const CallGraph *calls) {
    const Ir *ir = stage.findings->ir;
    U32Array resources =
        entry_point_resources(ir, calls, entry_point_function(ir, stage.entry_point));
    ARRAY_EACH (variable, resources)
        check_binding(pipeline, stage, *variable);
    array_free(&resources);
}

Str pipeline_check(Arena *arena, const PipelineModule *modules, uint32_t count) {
    Pipeline pipeline = {0};
    ARRAY(PipelineStage) stages = {0};
    Str problem = {0};
    bool is_whole = true;
    for (uint32_t i = 0; i < count; i++) {
        Findings *findings = checker_findings(modules[i].checker);
        bool is_sound = !findings->errors && !ir_is_fragment(findings->ir);
        InstList preamble = is_sound ? ir_preamble(findings->ir) : (InstList){0};
        is_whole &= is_sound;
        ARRAY_EACH (inst, preamble)
            if (entry_point_function(findings->ir, *inst))
                array_push(&stages, (PipelineStage){findings, modules[i].name, *inst});
    }
    ARRAY_EACH (stage, stages)
        problem = problem.length ? problem : add_stage(arena, &pipeline, *stage);
    CallGraph calls = {0};
    for (uint32_t i = 0; i < stages.count && !problem.length; i++) {
        if (!i || stages.items[i].findings != stages.items[i - 1].findings) {
            calls_graph_free(&calls);
            calls = calls_graph(stages.items[i].findings->ir);
        }
        check_bindings(&pipeline, stages.items[i], &calls);
    }
    /* A module that is left out may hold a stage between two of the others. */
    PipelineStage before = {0};
    for (unsigned i = 0; i < GRAPHICS_STAGES && is_whole && !problem.length; i++) {
        if (!pipeline.stages[i].entry_point)
            continue;
        if (before.entry_point)
            check_varyings(before, pipeline.stages[i]);
        before = pipeline.stages[i];
    }
    calls_graph_free(&calls);
    array_free(&stages);
    array_free(&pipeline.resources);
    map_free(&pipeline.bindings);
    return problem;
}
