/* Instructions on images: sampling, gathering, reading, writing and queries. */
#include "analysis/run/instructions/instructions.h"
#include "analysis/run/machine/finding.h"
#include "analysis/run/machine/invocation.h"
#include "analysis/run/machine/memory.h"
#include "analysis/run/machine/race.h"
#include "analysis/run/machine/sampler.h"

#include <math.h>

/* An operand that is not there has no cells, and reads as zero. */
typedef struct TextureOperands {
    const OpcodeInfo *info;
    Register third; /* the reference, the channel to gather, or the texel to write */
    Register bias, level, gradients[2], offset, offsets, sample, least_level;
    Register color; /* the result, or the part of it that is the texel */
} TextureOperands;

/* One lane's view of an op. It collects the taints of the operands that it reads. */
typedef struct TextureLane {
    Run *run;
    const RunOp *op;
    const TextureOperands *operands;
    uint64_t lane;
    Taint taint;
} TextureLane;

static Scalar read_operand(TextureLane *at, Register from, uint32_t index) {
    Scalar scalar = machine_get(at->run, from, index, at->lane);
    at->taint = taint_join(at->taint, taint_if_undefined(scalar.taint));
    return scalar;
}

static int64_t read_integer(TextureLane *at, Register from, uint32_t index) {
    int64_t value = machine_signed(from, read_operand(at, from, index));
    return value > INT32_MAX ? INT32_MAX : value < INT32_MIN ? INT32_MIN : value;
}

static void make_undefined(TextureLane *at, const char *reason) {
    if (!at->taint)
        at->taint = finding_taint(at->run, TAINT_UNDEFINED, at->op->inst, reason);
}

static double finite_or_undefined(TextureLane *at, double value) {
    if (isfinite(value))
        return value;
    make_undefined(at, "it samples at a coordinate that is infinite or NaN");
    return 0;
}

/* Integer coordinates are signed, though a kernel's types never say so. */
static double read_number(TextureLane *at, Register from, uint32_t index) {
    if (!number_is_float(from.footprint->format))
        return (double)read_integer(at, from, index);
    return machine_number(from.footprint->format, read_operand(at, from, index).bits);
}

/* Handle 0 comes of a load that has been reported. */
static RunImage *read_handle(TextureLane *at, uint32_t index) {
    return image_of(at->run, read_operand(at, op_arg(at->op, 0), index).bits);
}

static void give_color(TextureLane *at, const double color[TEXEL_CHANNELS]) {
    Register to = at->operands->color;
    NumberFormat format = to.footprint->format;
    machine_fill(at->run, at->op->result, at->lane, 0);
    for (uint32_t i = 0; i < TEXEL_CHANNELS; i++) {
        uint64_t bits = number_is_float(format)
                            ? number_from_double(format, color[i], ROUND_NEAREST_EVEN)
                        : fabs(color[i]) < 0x1p63 ? (uint64_t)(int64_t)color[i]
                                                  : 0;
        machine_set(at->run, to, i, at->lane, (Scalar){bits, at->taint});
    }
}

/* Sampling */

static uint32_t coordinate_count(const RunImage *image) {
    return image->dim == SpvDimCube ? 3 : image_axes(image);
}

/* Gives the divisor of a projective coordinate, or 1. */
static double read_coordinates(TextureLane *at, const RunImage *image, double place[3]) {
    Register from = op_arg(at->op, 1);
    uint32_t count = coordinate_count(image);
    double divisor =
        at->operands->info->family == FAMILY_PROJECTIVE_SAMPLE ? read_number(at, from, count) : 1;
    for (uint32_t i = 0; i < 3; i++)
        place[i] = i < count ? finite_or_undefined(at, read_number(at, from, i) / divisor) : 0;
    return divisor;
}

static double implicit_level(TextureLane *at, const SampleRequest *request) {
    double changes[2][3];
    for (unsigned axis = 0; axis < 2; axis++) {
        uint64_t pair[2];
        if (!derivative_lanes(at->run, at->lane, axis, pair)) {
            at->taint = taint_join(at->taint, derivative_taint(at->run));
            return 0;
        }
        double places[2][3];
        for (unsigned i = 0; i < 2; i++) {
            TextureLane neighbour = *at;
            neighbour.lane = pair[i];
            read_coordinates(&neighbour, request->image, places[i]);
            at->taint = neighbour.taint;
        }
        for (unsigned i = 0; i < 3; i++)
            changes[axis][i] = places[1][i] - places[0][i];
    }
    return sampler_level(request, changes[0], changes[1]);
}

static double level_of_detail(TextureLane *at, const SampleRequest *request) {
    const TextureOperands *operands = at->operands;
    double level = finite_or_undefined(at, read_number(at, operands->level, 0));
    if (operands->gradients[0].footprint->cells) {
        double changes[2][3];
        for (unsigned i = 0; i < 6; i++)
            changes[i / 3][i % 3] =
                finite_or_undefined(at, read_number(at, operands->gradients[i / 3], i % 3));
        level = sampler_level(request, changes[0], changes[1]);
    } else if (operands->info->flags & OP_NEEDS_QUAD) {
        level = implicit_level(at, request);
    }
    level += finite_or_undefined(at, read_number(at, operands->bias, 0));
    return operands->least_level.footprint->cells
               ? fmax(level, read_number(at, operands->least_level, 0))
               : level;
}

/* With one level, and one filter for minifying and magnifying, the level of detail is moot. */
static SampleRequest read_request(TextureLane *at, bool needs_level) {
    const TextureOperands *operands = at->operands;
    SampleRequest request = {.image = read_handle(at, 0), .sampler = &read_handle(at, 1)->sampler};
    double divisor = read_coordinates(at, request.image, request.at);
    if (request.image->is_arrayed)
        request.layer = finite_or_undefined(
            at, read_number(at, op_arg(at->op, 1), coordinate_count(request.image)));
    request.compares = operands->info->depth_reference >= 0;
    if (request.compares)
        request.reference = read_number(at, operands->third, 0) / divisor;
    for (uint32_t i = 0; i < 3; i++)
        request.offset[i] = read_integer(at, operands->offset, i);
    if (needs_level || request.image->levels > 1)
        request.level = level_of_detail(at, &request);
    return request;
}

static void gather(TextureLane *at, SampleRequest *request, double color[TEXEL_CHANNELS]) {
    Register offsets = at->operands->offsets;
    uint32_t channel = request->compares ? 0 : (uint32_t)read_integer(at, at->operands->third, 0);
    for (uint32_t corner = 0; corner < TEXEL_CHANNELS; corner++) {
        for (uint32_t i = 0; offsets.footprint->cells && i < 2; i++)
            request->offset[i] = read_integer(at, machine_part(offsets, corner), i);
        color[corner] =
            sampler_gather(at->run, request, offsets.footprint->cells ? 3 : corner, channel);
    }
}

static void sample(Run *run, const RunOp *op, uint64_t lane) {
    enum { SAMPLE_LABOUR = 32 };
    TextureLane at = {run, op, op->data, lane, 0};
    SampleRequest request = read_request(&at, op->code == SpvOpImageQueryLod);
    double color[TEXEL_CHANNELS] = {sampler_level_read(&request), request.level};
    if (!request.image->has_texels)
        memset(color, 0, sizeof color);
    else if (at.operands->info->family == FAMILY_GATHER)
        gather(&at, &request, color);
    else if (op->code != SpvOpImageQueryLod)
        sampler_sample(run, &request, color);
    give_color(&at, color);
    run->labour += SAMPLE_LABOUR;
}

/* Single texels */

/* Gives the address of the texel. One that is out of bounds is tainted so. */
static Scalar locate_texel(TextureLane *at, const RunImage *image) {
    const TextureOperands *operands = at->operands;
    Register from = op_arg(at->op, 1);
    uint32_t axes = image_axes(image), offset = 0;
    TexelAt texel = {.level = read_integer(at, operands->level, 0),
                     .sample = read_integer(at, operands->sample, 0)};
    for (uint32_t i = 0; i < axes; i++) {
        texel.at[i] = read_integer(at, from, i) + read_integer(at, operands->offset, i);
        if (image->dim == SpvDimSubpassData)
            texel.at[i] += invocation_pixel(at->run, at->lane, i);
    }
    if (image->is_arrayed || image->dim == SpvDimCube)
        texel.layer = read_integer(at, from, axes);
    if (image_offset(image, texel, &offset) || at->taint)
        return (Scalar){memory_address(image->object, offset), at->taint};
    Builder reason = {0};
    for (uint32_t i = 0; i < axes; i++)
        builder_format(&reason, "%s%lld", i ? ", " : "texel (", (long long)texel.at[i]);
    builder_char(&reason, ')');
    const char *const words[] = {"layer", "level", "sample"};
    const int64_t indices[] = {texel.layer, texel.level, texel.sample};
    const uint32_t counts[] = {image->layers, image->levels, image->samples};
    for (unsigned i = 0; i < COUNT_OF(words); i++)
        if (indices[i])
            builder_format(&reason, ", %s %lld of %u,", words[i], (long long)indices[i], counts[i]);
    builder_format(&reason, " of %.*s, whose size is ", STR_ARG(image->name));
    for (uint32_t i = 0; i < axes; i++)
        builder_format(&reason, "%s%u", i ? " x " : "", image_extent(image, i, texel.level));
    Taint taint = finding_taint(at->run, TAINT_OUT_OF_BOUNDS, at->op->inst, reason.data);
    builder_free(&reason);
    return (Scalar){0, taint};
}

static void read_texel(Run *run, const RunOp *op, uint64_t lane) {
    TextureLane at = {run, op, op->data, lane, 0};
    const RunImage *image = read_handle(&at, 0);
    double color[TEXEL_CHANNELS] = {0};
    Scalar address = image->has_texels ? locate_texel(&at, image) : (Scalar){0};
    RunObject *object = &run->objects.items[image->object];
    /* An image of one colour gets no cells for being read. */
    if (address.taint)
        memory_find(run, (Scalar){0, address.taint}, TEXEL_BYTES, lane, false);
    else if (image->has_texels)
        image_read(run, image, (uint32_t)address.bits, color);
    if (image->has_texels && !address.taint && object->is_watched)
        race_access(run, object, (uint32_t)address.bits, CELL_BYTES, lane, 0);
    at.taint = 0;
    give_color(&at, color);
}

static void write_texel(Run *run, const RunOp *op, uint64_t lane) {
    Register texel = ((const TextureOperands *)op->data)->third;
    TextureLane at = {run, op, op->data, lane, 0};
    RunImage *image = read_handle(&at, 0);
    if (!image->has_texels)
        return;
    if (!image->is_typed && !run->objects.items[image->object].cells &&
        texel.footprint->format.width)
        image->format.encoding = number_is_float(texel.footprint->format)
                                     ? NUMBER_FLOAT
                                     : texel.footprint->format.encoding;
    Spot spot = memory_find(run, locate_texel(&at, image), TEXEL_BYTES, lane, true);
    if (spot.object && spot.object->is_watched)
        race_access(run, spot.object, spot.offset, CELL_BYTES, lane, ACCESS_WRITES);
    for (uint32_t i = 0; spot.object && i < TEXEL_CHANNELS; i++) {
        Scalar channel = machine_get(run, texel, i, lane);
        if (channel.taint && image->channel_bits[i])
            finding_output(run, channel, texel.footprint->format, lane, image->name);
        spot.cells[spot.offset / CELL_BYTES + i] =
            image_encode(image, i, machine_number(texel.footprint->format, channel.bits));
    }
}

/* Its first argument points to the handle. */
static void point_to_texel(Run *run, const RunOp *op, uint64_t lane) {
    static const Footprint handle_footprint = {.kind = RUN_IMAGE, .size = CELL_BYTES};
    TextureLane at = {run, op, op->data, lane, 0};
    Spot spot = memory_find(run, machine_get(run, op_arg(op, 0), 0, lane), CELL_BYTES, lane, false);
    const RunImage *image = image_of(run, memory_read(run, spot, 0, &handle_footprint, 0).bits);
    machine_set(run, op->result, 0, lane,
                image->has_texels ? locate_texel(&at, image) : (Scalar){0});
}

static void query(Run *run, const RunOp *op, uint64_t lane) {
    TextureLane at = {run, op, op->data, lane, 0};
    const RunImage *image = read_handle(&at, 0);
    int64_t level = read_integer(&at, op_arg(op, 1), 0);
    uint32_t answer[TEXEL_CHANNELS] = {0};
    for (uint32_t axis = 0; axis < image_axes(image); axis++)
        answer[axis] = image_extent(image, axis, level);
    answer[image_axes(image)] = image->layers / (image->dim == SpvDimCube ? CUBE_FACES : 1);
    if ((uint64_t)level >= image->levels)
        make_undefined(&at, "it asks the size of a level that the image lacks");
    if (op->code == SpvOpImageQueryLevels || op->code == SpvOpImageQuerySamples)
        answer[0] = op->code == SpvOpImageQueryLevels ? image->levels : image->samples;
    for (uint32_t i = 0; i < TEXEL_CHANNELS; i++)
        machine_set(run, op->result, i, lane, (Scalar){answer[i], at.taint});
}

/* Every texel is. */
static void tell_if_resident(Run *run, const RunOp *op, uint64_t lane) {
    machine_set(run, op->result, 0, lane, (Scalar){1, 0});
}

/* Decoding */

/* Operands follow their mask in the order of its bits. False for one that is not known here. */
static bool read_optional_operands(const RunOp *op, TextureOperands *operands) {
    uint32_t mask_at = (uint32_t)operands->info->image_operands;
    Register scope;
    const struct {
        uint32_t bit;
        Register *to;
    } slots[] = {
        {SpvImageOperandsBiasMask, &operands->bias},
        {SpvImageOperandsLodMask, &operands->level},
        {SpvImageOperandsGradMask, &operands->gradients[0]},
        {SpvImageOperandsGradMask, &operands->gradients[1]},
        {SpvImageOperandsConstOffsetMask | SpvImageOperandsOffsetMask, &operands->offset},
        {SpvImageOperandsConstOffsetsMask, &operands->offsets},
        {SpvImageOperandsSampleMask, &operands->sample},
        {SpvImageOperandsMinLodMask, &operands->least_level},
        {SpvImageOperandsMakeTexelAvailableMask, &scope},
        {SpvImageOperandsMakeTexelVisibleMask, &scope},
    };
    uint32_t mask = op_arg(op, mask_at).slot, next = mask_at + 1;
    for (size_t i = 0; i < COUNT_OF(slots); i++)
        *slots[i].to = op_arg(op, mask & slots[i].bit ? next++ : op->count);
    if (mask & SpvImageOperandsOffsetsMask)
        operands->offsets = op_arg(op, next);
    return mask < 2 * SpvImageOperandsOffsetsMask;
}

static void decode_texture(RunDecoder *decoder, RunOp *op) {
    TextureOperands operands = {opcode_info(op->code), op_arg(op, 2)};
    bool is_known = read_optional_operands(op, &operands);
    operands.color = operands.info->flags & OP_SPARSE ? machine_part(op->result, 1) : op->result;
    const Footprint *texel =
        (op->code == SpvOpImageWrite ? operands.third : operands.color).footprint;
    if (op->code == SpvOpImageTexelPointer) {
        operands.sample = operands.third;
        texel = decoder_pointee(decoder, ir_inst(decoder->ir, op->inst)->result, NULL);
        is_known &= texel->size == CELL_BYTES;
    }
    op->data = DECODER_KEEP(decoder, operands);
    /* A channel is one cell. */
    if (!is_known || texel->format.width > 32)
        op->execute = NULL;
}

static const Handler rows[] = {
    {ALL_OF(FAMILY_SAMPLE), decode_texture, sample},
    {ALL_OF(FAMILY_PROJECTIVE_SAMPLE), decode_texture, sample},
    {ALL_OF(FAMILY_GATHER), decode_texture, sample},
    {SpvOpImageQueryLod, decode_texture, sample},
    {ALL_OF(FAMILY_TEXEL_READ), decode_texture, read_texel},
    {SpvOpImageWrite, decode_texture, write_texel},
    {SpvOpImageTexelPointer, decode_texture, point_to_texel},
    {SpvOpImageQuerySize, .each_lane = query},
    {SpvOpImageQuerySizeLod, .each_lane = query},
    {SpvOpImageQueryLevels, .each_lane = query},
    {SpvOpImageQuerySamples, .each_lane = query},
    {SpvOpImageSparseTexelsResident, .each_lane = tell_if_resident},
};

const HandlerTable texture_handlers = {rows, COUNT_OF(rows)};
