/* Opens and frees a run. */
#include "analysis/run/instructions/instructions.h"
#include "analysis/run/machine/image.h"
#include "analysis/run/machine/memory.h"
#include "analysis/run/machine/schedule.h"
#include "analysis/run/machine/trace.h"

enum { SCRATCH_BYTES = 16 << 10 };

/* Slot 0, object 0, handle 0 and origin 0 all stand for none. Until the run starts there is one
 * lane, whose registers are those that every invocation will start with. */
static Run *create(const Ir *ir, const RunInputs *inputs) {
    Run *run = memory_zeroed(1, sizeof *run);
    *run = (Run){.ir = ir,
                 .width = 1,
                 .ids = memory_zeroed(ir->ids.count + 1, sizeof *run->ids),
                 .op_of = memory_zeroed(ir->insts.count + 1, sizeof *run->op_of),
                 .max_steps = inputs->max_steps ? inputs->max_steps : RUN_DEFAULT_MAX_STEPS,
                 .max_bytes = inputs->max_bytes ? inputs->max_bytes : RUN_DEFAULT_MAX_BYTES,
                 .watched = inputs->invocation};
    run->places = ARENA_NEW(&run->arena, Places, 1);
    run->places->layouts.ir = ir;
    run->subgroup = ARENA_NEW(&run->arena, Subgroup, 1);
    run->subgroup->present = run->subgroup->alive = 1;
    machine_activate(run, 1);
    array_push(&run->start, 0);
    run->registers = run->start.items;
    memory_add(run, (RunObject){.footprint = &footprint_nothing});
    image_add(run, NULL, 0, STR("no image"));
    array_push(&run->origins, (Origin){0});
    arena_alloc(&run->scratch, SCRATCH_BYTES, 1);
    arena_rewind(&run->scratch, SCRATCH_KEPT);
    return run;
}

static void decode(Run *run, const RunInputs *inputs) {
    static void (*const stages[])(RunDecoder *) = {
        instructions_index, dispatch_choose_entry, gifts_collect,   globals_decode,
        dispatch_decode,    functions_decode,      dispatch_divide, compute_link,
    };
    RunDecoder decoder = {.run = run, .ir = run->ir, .inputs = inputs};
    for (size_t i = 0; i < COUNT_OF(stages) && decoder_is_sound(&decoder); i++)
        stages[i](&decoder);
    if (run->state == RUN_ABORTED) {
        const RunFinding *last = &run->findings.items[run->findings.count - 1];
        run->problem = (RunProblem){last->message, last->inst};
        run->state = RUN_BAD_INPUTS;
    }
    array_free(&decoder.functions);
    array_free(&decoder.gifts);
    map_free(&decoder.first_gift);
    map_free(&decoder.handlers);
    map_free(&decoder.bindings);
    array_free(&decoder.positions);
    array_free(&decoder.edges);
    map_free(&decoder.edge_index);
    array_free(&decoder.edge_moves);
}

Run *run_open(const Ir *ir, const RunInputs *inputs) {
    Run *run = create(ir, inputs);
    decode(run, inputs);
    if (run->state != RUN_PAUSED) {
        run->findings.count = run->variables.count = run->ops.count = 0;
        return run;
    }
    if (inputs->traces)
        run->trace = trace_new(run);
    schedule_start(run);
    return run;
}

void run_free(Run *run) {
    ARRAY_EACH (object, run->objects) {
        free(object->cells);
        free(object->history);
    }
    ARRAY_EACH (subgroup, run->subgroups) {
        free(subgroup->registers);
        array_free(&subgroup->waiting);
        array_free(&subgroup->frames);
    }
    ARRAY_EACH (registers, run->spare_registers)
        free(*registers);
    trace_free(run->trace);
    array_free(&run->ops);
    array_free(&run->objects);
    array_free(&run->start);
    array_free(&run->fresh);
    array_free(&run->variables);
    array_free(&run->images);
    array_free(&run->built_ins);
    array_free(&run->given);
    array_free(&run->workgroup_objects);
    array_free(&run->output_objects);
    array_free(&run->subgroups);
    array_free(&run->spare_registers);
    array_free(&run->ordering.released);
    array_free(&run->origins);
    array_free(&run->findings);
    array_free(&run->prints);
    map_free(&run->given_to);
    map_free(&run->origin_index);
    map_free(&run->reported);
    free(run->ids);
    free(run->op_of);
    free(run->last_registers);
    map_free(&run->footprint_index);
    array_free(&run->footprints);
    place_free(run->places);
    arena_free(&run->scratch);
    arena_free(&run->arena);
    free(run);
}

RunState run_state(const Run *run) {
    return run->state;
}

RunProblem run_problem(const Run *run) {
    return run->problem;
}
