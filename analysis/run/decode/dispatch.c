/* The entry point, and how its invocations divide into workgroups and subgroups. */
#include "analysis/ir/calls.h"
#include "analysis/run/decode/functions.h"

bool run_supports(uint32_t model) {
    return model == SpvExecutionModelVertex || model == SpvExecutionModelFragment ||
           model == SpvExecutionModelGLCompute || model == SpvExecutionModelKernel;
}

/* An entry point goes by its name or, where two have one name, by its function's id. */
static InstRef find_entry(RunDecoder *decoder) {
    const Ir *ir = decoder->ir;
    Str wanted = decoder->inputs->entry;
    InstList preamble = ir_preamble(ir);
    InstRef found = 0;
    uint32_t matches = 0;
    Builder all = {0};
    ARRAY_EACH (inst, preamble) {
        if (ir_inst(ir, *inst)->opcode == SpvOpMemoryModel)
            decoder->run->has_narrow_pointers =
                ir_arg_literal(ir, *inst, 0) == SpvAddressingModelPhysical32;
        if (ir_inst(ir, *inst)->opcode != SpvOpEntryPoint)
            continue;
        Str name = ir_string(&decoder->run->arena, ir, ir_arg(ir, *inst, 2)),
            id = ir_id_name(ir, ir_arg_id(ir, *inst, 1));
        builder_format(&all, "%s%.*s (%.*s)", all.length ? ", " : "", STR_ARG(name), STR_ARG(id));
        if (!wanted.length || str_equal(wanted, name) || str_equal(wanted, id)) {
            found = *inst;
            decoder->run->entry_name =
                wanted.length ? str_copy(&decoder->run->arena, wanted) : name;
            matches++;
        }
    }
    if (!all.length)
        decoder_fail(decoder, "the module has no entry point");
    else if (!matches)
        decoder_refuse_inputs(decoder, "no entry point is named '%.*s'; there is %s",
                              STR_ARG(wanted), all.data);
    else if (matches > 1)
        decoder_refuse_inputs(decoder, "choose an entry point, by its name or its id: %s",
                              all.data);
    builder_free(&all);
    return found;
}

void dispatch_choose_entry(RunDecoder *decoder) {
    const Ir *ir = decoder->ir;
    Run *run = decoder->run;
    RunDispatch *dispatch = &run->dispatch;
    decoder->inst = dispatch->entry_point = find_entry(decoder);
    dispatch->model = (uint32_t)ir_arg_literal(ir, decoder->inst, 0);
    InstRef function = calls_function_named(ir, ir_arg_id(ir, decoder->inst, 1));
    if (!run_supports(dispatch->model))
        decoder_fail(
            decoder,
            "a run takes vertex, fragment and compute entry points and kernels, and this is %s",
            grammar_enumerant_name("ExecutionModel", dispatch->model));
    if (!function || !functions_has_body(ir, function))
        decoder_fail(decoder, "the entry point names no function with a body");
    if (function != ir_sound_definition(ir, ir_inst(ir, function)->result))
        decoder_fail(decoder, "the entry point's function has no sound definition");
    if (ir_first_hiding_ids(ir)) {
        decoder->inst = ir_first_hiding_ids(ir);
        decoder_fail(decoder, "this instruction cannot be read");
    }
    array_push(&decoder->functions, function);
    run->is_kernel = dispatch->model == SpvExecutionModelKernel;
    decoder->has_workgroup_layout =
        ir_declares_capability(ir, SpvCapabilityWorkgroupMemoryExplicitLayoutKHR);
    decoder->modes = mode_of_entry_point(ir, ir_inst(ir, function)->result);
}

/* Gives whether the module states the size. */
static bool read_modes(RunDecoder *decoder, uint64_t size[3]) {
    const Ir *ir = decoder->ir;
    Run *run = decoder->run;
    bool is_stated = decoder->workgroup_size;
    IR_EACH_ANNOTATION (target, ir, ir_inst(ir, decoder->functions.items[0])->result) {
        InstRef inst = target->inst;
        uint64_t mode = ir_arg_literal(ir, inst, 1);
        if (ir_info(ir, inst)->section != SECTION_EXECUTION_MODES)
            continue;
        run->has_square_quads |= mode == SpvExecutionModeDerivativeGroupQuadsNV;
        if (mode == SpvExecutionModeSubgroupSize && !decoder->inputs->subgroup_size)
            run->dispatch.subgroup_size = (uint32_t)ir_arg_literal(ir, inst, 2);
        is_stated |= mode == SpvExecutionModeLocalSize || mode == SpvExecutionModeLocalSizeId;
        for (uint32_t axis = 0; axis < 3; axis++) {
            if (mode == SpvExecutionModeLocalSize)
                size[axis] = ir_arg_literal(ir, inst, axis + 2);
            else if (mode == SpvExecutionModeLocalSizeId)
                decoder_constant(decoder, ir_arg_id(ir, inst, axis + 2), &size[axis]);
        }
    }
    for (uint32_t axis = 0; decoder->workgroup_size && axis < 3; axis++)
        size[axis] =
            machine_get(run, decoder_value(decoder, decoder->workgroup_size), axis, 0).bits;
    return is_stated;
}

void dispatch_decode(RunDecoder *decoder) {
    const RunInputs *inputs = decoder->inputs;
    RunDispatch *dispatch = &decoder->run->dispatch;
    bool has_workgroups = dispatch->model == SpvExecutionModelGLCompute || decoder->run->is_kernel;
    uint64_t size[3] = {1, 1, 1}, count = 1, groups = 1;
    decoder->inst = dispatch->entry_point;
    dispatch->subgroup_size =
        inputs->subgroup_size ? inputs->subgroup_size : RUN_DEFAULT_SUBGROUP_SIZE;
    bool is_free = has_workgroups && !read_modes(decoder, size);
    for (uint32_t axis = 0; axis < 3; axis++) {
        uint32_t wanted = inputs->workgroup_size[axis];
        if (wanted && !is_free && wanted != size[axis])
            decoder_refuse_inputs(decoder, "the entry point decides the size of its workgroup");
        size[axis] = wanted ? wanted : size[axis];
        dispatch->workgroup_size[axis] =
            size[axis] <= MAX_WORKGROUP_SIZE ? (uint32_t)size[axis] : 0;
        dispatch->groups[axis] = inputs->groups[axis] ? inputs->groups[axis] : 1;
        count *= dispatch->workgroup_size[axis];
        groups = groups <= UINT32_MAX ? groups * dispatch->groups[axis] : groups;
    }
    if (!count || count > MAX_WORKGROUP_SIZE)
        decoder_refuse_inputs(decoder, "a workgroup must have from 1 to %u invocations",
                              MAX_WORKGROUP_SIZE);
    else if (groups > INT32_MAX / count)
        decoder_refuse_inputs(decoder, "a run takes at most %u invocations", INT32_MAX);
    if (groups > 1 && dispatch->model == SpvExecutionModelFragment)
        decoder_refuse_inputs(decoder,
                              "a fragment shader runs for one fragment, and has no groups");
    if (!dispatch->subgroup_size || dispatch->subgroup_size > MAX_SUBGROUP_SIZE ||
        dispatch->subgroup_size & (dispatch->subgroup_size - 1))
        decoder_refuse_inputs(decoder, "the size of a subgroup must be a power of two up to %u",
                              MAX_SUBGROUP_SIZE);
    if (decoder->run->has_square_quads && (size[0] | size[1]) % 2)
        decoder_fail(decoder, "quads need a workgroup of even width and height");
    dispatch->count = (uint32_t)count;
    decoder->run->workgroup_count = (uint32_t)groups;
}

/* Races are looked for in units of the smallest scalar that memory may hold. */
static uint32_t finest_grain(const Run *run) {
    uint32_t grain = 2;
    ARRAY_EACH (footprint, run->footprints)
        if (footprint_is_scalar(*footprint) && (*footprint)->size >> 1 < grain)
            grain = (*footprint)->size >> 1;
    return grain;
}

void dispatch_divide(RunDecoder *decoder) {
    Run *run = decoder->run;
    RunDispatch *dispatch = &run->dispatch;
    bool is_fragment = dispatch->model == SpvExecutionModelFragment;
    if (is_fragment && run->needs_quad) {
        dispatch->count = 4;
        if (dispatch->subgroup_size < dispatch->count)
            decoder_refuse_inputs(
                decoder, "the shader needs a quad, so a subgroup must have at least 4 invocations");
    }
    dispatch->invocations = dispatch->count * run->workgroup_count;
    uint32_t last = run->watched;
    ARRAY_EACH (gift, decoder->gifts)
        if (gift->invocation != RUN_EVERY_INVOCATION && gift->invocation > last &&
            !(is_fragment && gift->invocation < 4))
            last = gift->invocation;
    if (last >= dispatch->invocations)
        decoder_refuse_inputs(decoder, "there is no invocation %u; the last is %u", last,
                              dispatch->invocations - 1);
    if (!decoder_is_sound(decoder))
        return;
    run->width =
        dispatch->count < dispatch->subgroup_size ? dispatch->count : dispatch->subgroup_size;
    array_extend_to(&run->subgroups, (dispatch->count + run->width - 1) / run->width);
    run->ordering.grain = finest_grain(run);
    ARRAY_EACH (object, run->objects)
        object->is_watched =
            !is_fragment && dispatch->invocations > 1 && !object->slot && !object->is_read_only;
}
