#include "analysis/run/machine/image.h"

#include "analysis/run/machine/memory.h"

#include <math.h>

enum { DEFAULT_EXTENT = 256, DEFAULT_VOLUME_EXTENT = 64, DEFAULT_SAMPLES = 4 };

/* A format's name spells its layout, as "Rg16Snorm" does. */
static void read_format(RunImage *image, uint32_t format) {
    memset(image->channel_bits, 32, sizeof image->channel_bits);
    const char *name = grammar_enumerant_name("ImageFormat", format);
    size_t channels = strcspn(name, "0123456789");
    if (!name[channels] || channels > TEXEL_CHANNELS)
        return;
    char *suffix = NULL;
    long bits = strtol(name + channels, &suffix, 10);
    for (size_t i = 0; i < TEXEL_CHANNELS; i++)
        image->channel_bits[i] = i < channels ? (uint8_t)(bits < 32 ? bits : 32) : 0;
    if (format == SpvImageFormatR11fG11fB10f)
        memcpy(image->channel_bits, (uint8_t[]){11, 11, 10, 0}, TEXEL_CHANNELS);
    else if (channels == 3)
        image->channel_bits[3] = 2;
    image->channel = *suffix == 'f'        ? CHANNEL_FLOAT
                     : *suffix == 'S'      ? CHANNEL_SNORM
                     : strchr(suffix, 'i') ? CHANNEL_INTEGER
                                           : CHANNEL_UNORM;
    /* An access extends a texel as its format does, be that by its type or by SignExtend. */
    if (image->channel == CHANNEL_INTEGER && !number_is_float(image->format))
        image->format.encoding = *suffix == 'u' ? NUMBER_UNSIGNED : NUMBER_SIGNED;
}

static void read_type(RunImage *image, const Ir *ir, InstRef inst) {
    const Type *sampled = type_declared(ir, ir_arg_id(ir, inst, 0));
    image->has_texels = true;
    image->is_typed = type_is_scalar(sampled);
    image->format =
        (NumberFormat){type_is(sampled, TYPE_INT) ? sampled->format.encoding : NUMBER_FLOAT, 32};
    image->dim = (uint32_t)ir_arg_literal(ir, inst, 1);
    image->is_arrayed = ir_arg_literal(ir, inst, 3);
    image->is_multisampled = ir_arg_literal(ir, inst, 4);
    read_format(image, (uint32_t)ir_arg_literal(ir, inst, 6));
    for (uint32_t axis = 0; axis < image_axes(image); axis++)
        image->size[axis] = image->dim == SpvDim3D       ? DEFAULT_VOLUME_EXTENT
                            : image->dim == SpvDimBuffer ? RUN_DEFAULT_LENGTH
                                                         : DEFAULT_EXTENT;
    image->layers = image->dim == SpvDimCube ? CUBE_FACES : 1;
    image->samples = image->is_multisampled ? DEFAULT_SAMPLES : 1;
}

uint32_t image_add(Run *run, const Type *type, IdRef variable, Str name) {
    const Ir *ir = run->ir;
    RunImage *image = ARENA_NEW(&run->arena, RunImage, 1);
    *image = (RunImage){.name = name,
                        .variable = variable,
                        .sampler = {.is_linear = true,
                                    .blends_levels = true,
                                    .passes_if = OP_IF_LESS | OP_IF_EQUAL},
                        .size = {1, 1, 1},
                        .levels = 1};
    InstRef inst = type ? ir_definition(ir, type->id) : 0;
    image->has_sampler = ir_inst(ir, inst)->opcode != SpvOpTypeImage;
    if (ir_inst(ir, inst)->opcode == SpvOpTypeSampledImage)
        inst = ir_sound_definition(ir, ir_arg_id(ir, inst, 0));
    array_push(&run->images, image);
    if (ir_inst(ir, inst)->opcode == SpvOpTypeImage) {
        read_type(image, ir, inst);
        image->object =
            memory_add(run, (RunObject){.storage = SpvStorageClassImage,
                                        .is_read_only = ir_arg_literal(ir, inst, 5) == 1,
                                        .footprint = &footprint_nothing,
                                        .name = name,
                                        .image = run->images.count - 1});
        image_resize(run, image);
    }
    return run->images.count - 1;
}

uint32_t image_axes(const RunImage *image) {
    return image->dim == SpvDim3D                                 ? 3
           : image->dim == SpvDim1D || image->dim == SpvDimBuffer ? 1
                                                                  : 2;
}

uint32_t image_extent(const RunImage *image, uint32_t axis, int64_t level) {
    uint32_t extent = level >= 0 && level < 32 ? image->size[axis] >> level : 0;
    return extent ? extent : 1;
}

uint64_t image_level_texels(const RunImage *image, int64_t level) {
    uint64_t texels = (uint64_t)image->layers * image->samples;
    for (uint32_t axis = 0; axis < 3 && texels < TOO_MANY_BYTES; axis++)
        texels *= image_extent(image, axis, level);
    return texels < TOO_MANY_BYTES ? texels : TOO_MANY_BYTES;
}

bool image_resize(Run *run, RunImage *image) {
    uint64_t bytes = 0;
    for (uint32_t level = 0; level < image->levels; level++)
        bytes += image_level_texels(image, level) * TEXEL_BYTES;
    return memory_grow(run, &run->objects.items[image->object], bytes);
}

bool image_offset(const RunImage *image, TexelAt texel, uint32_t *offset) {
    if ((uint64_t)texel.level >= image->levels || (uint64_t)texel.layer >= image->layers ||
        (uint64_t)texel.sample >= image->samples)
        return false;
    uint64_t index = (uint64_t)texel.layer;
    for (uint32_t axis = 3; axis--;) {
        uint32_t extent = image_extent(image, axis, texel.level);
        if ((uint64_t)texel.at[axis] >= extent)
            return false;
        index = index * extent + (uint64_t)texel.at[axis];
    }
    index = index * image->samples + (uint64_t)texel.sample;
    for (int64_t level = 0; level < texel.level; level++)
        index += image_level_texels(image, level);
    *offset = (uint32_t)(index * TEXEL_BYTES);
    return true;
}

void image_write_texel(Builder *out, const RunImage *image, uint32_t offset) {
    uint32_t index = offset / TEXEL_BYTES / image->samples;
    builder_format(out, "%.*s at ", STR_ARG(image->name));
    for (uint32_t axis = 0; axis < image_axes(image); index /= image->size[axis++])
        builder_format(out, "%s%u", axis ? ", " : "(", index % image->size[axis]);
    if (image->layers > 1)
        builder_format(out, ", %u", index);
    builder_char(out, ')');
}

/* The small formats are halves without a sign, and with fewer bits of fraction. */
static double rounded_float(double value, unsigned bits) {
    const NumberFormat half = {NUMBER_FLOAT, 16};
    if (bits >= 32 || isnan(value))
        return value;
    if (bits == 16)
        return number_to_double(half, number_from_double(half, value, ROUND_NEAREST_EVEN));
    uint64_t kept = number_from_double(half, value > 0 ? value : 0, ROUND_TOWARD_ZERO);
    return number_to_double(half, kept & ~number_mask(15 - bits));
}

uint32_t image_encode(const RunImage *image, uint32_t channel, double value) {
    unsigned bits = image->channel_bits[channel];
    if (!bits) {
        value = channel == TEXEL_CHANNELS - 1;
        bits = 32;
    } else if (image->channel == CHANNEL_FLOAT) {
        value = rounded_float(value, bits);
    } else if (image->channel == CHANNEL_UNORM || image->channel == CHANNEL_SNORM) {
        bool is_signed = image->channel == CHANNEL_SNORM;
        double most = (double)(number_mask(bits) >> is_signed);
        value = isnan(value) ? 0 : nearbyint(fmin(fmax(value, -is_signed), 1) * most) / most + 0.0;
    }
    if (number_is_float(image->format))
        return (uint32_t)number_from_double(image->format, value, ROUND_NEAREST_EVEN);
    uint64_t whole = fabs(value) < 0x1p63 ? (uint64_t)(int64_t)value & number_mask(bits) : 0;
    return (uint32_t)(image->format.encoding == NUMBER_SIGNED ? (uint64_t)number_signed(whole, bits)
                                                              : whole);
}

void image_paint(const RunImage *image, Cell *cells, uint64_t count) {
    Cell color[TEXEL_CHANNELS], any = 0;
    for (uint32_t i = 0; i < TEXEL_CHANNELS; i++)
        any |= color[i] = image_encode(image, i, image->color[i]);
    for (uint64_t i = 0; any && i < count; i++)
        cells[i] = color[i % TEXEL_CHANNELS];
}

void image_read(const Run *run, const RunImage *image, uint32_t offset,
                double texel[TEXEL_CHANNELS]) {
    const Cell *cells = run->objects.items[image->object].cells;
    for (uint32_t i = 0; i < TEXEL_CHANNELS; i++)
        texel[i] = machine_number(image->format, cells ? (uint32_t)cells[offset / CELL_BYTES + i]
                                                       : image_encode(image, i, image->color[i]));
}
