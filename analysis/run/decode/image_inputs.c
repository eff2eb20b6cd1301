/* The properties of images and samplers, to and from data. */
#include "analysis/run/decode/gifts.h"
#include "analysis/run/machine/image.h"
#include "analysis/run/machine/memory.h"
#include "analysis/run/machine/view.h"

#include <math.h>

enum { MAX_EXTENT = 1 << 27 };

static const char *const filters[] = {"nearest", "linear", NULL};
static const char *const wrappings[] = {"repeat", "mirror", "clamp", "border", "mirror-once", NULL};
static const char *const truths[] = {"false", "true", NULL};
/* By RunSampler.passes_if. */
static const char *const comparisons[] = {"never",         "less",    "equal",
                                          "less-equal",    "greater", "not-equal",
                                          "greater-equal", "always",  NULL};

typedef struct ImageReader {
    RunDecoder *decoder;
    RunImage *image;
    const Datum *texels;
    bool has_size, is_srgb;
} ImageReader;

static void refuse(ImageReader *reader, const Datum *datum, const char *problem) {
    decoder_refuse_inputs(reader->decoder, "%.*s%s%.*s %s", STR_ARG(reader->image->name),
                          datum->name.length ? ": " : "", STR_ARG(datum->name), problem);
}

static uint32_t read_choice(ImageReader *reader, const Datum *datum, const char *const *choices) {
    Builder problem = {0};
    for (uint32_t i = 0; choices[i]; i++)
        if (datum->kind == DATUM_TEXT && str_equal(datum->text, str_of(choices[i])))
            return i;
    for (uint32_t i = 0; choices[i]; i++)
        builder_format(&problem, "%s%s",
                       !i               ? "is one of "
                       : choices[i + 1] ? ", "
                                        : " and ",
                       choices[i]);
    refuse(reader, datum, problem.data);
    builder_free(&problem);
    return 0;
}

/* Gives how many there are, from 1 to `most`, or 0 if the datum is anything else. */
static uint32_t read_numbers(const Datum *datum, NumberFormat format, double *numbers,
                             uint32_t most) {
    DatumWords words = {0};
    bool fits = gifts_words(datum, &words) && words.count <= most;
    for (uint32_t i = 0; fits && i < words.count; i++) {
        uint64_t bits = 0;
        fits = gifts_parse(words.items[i], format, &bits);
        numbers[i] = machine_number(format, bits);
    }
    uint32_t count = fits ? words.count : 0;
    array_free(&words);
    return count;
}

static void read_color(ImageReader *reader, const Datum *datum, double color[TEXEL_CHANNELS]) {
    memcpy(color, (double[]){0, 0, 0, 1}, TEXEL_CHANNELS * sizeof *color);
    NumberFormat format =
        reader->image->is_typed ? reader->image->format : (NumberFormat){NUMBER_FLOAT, 64};
    if (!read_numbers(datum, format, color, TEXEL_CHANNELS))
        refuse(reader, datum,
               number_is_float(format) ? "takes a colour of one to four numbers"
                                       : "takes a colour of one to four integers of its type");
}

static void read_counts(ImageReader *reader, const Datum *datum, uint32_t *counts,
                        uint32_t wanted) {
    double numbers[3] = {0};
    bool fits = read_numbers(datum, NUMBER_WORD, numbers, wanted) == wanted;
    for (uint32_t i = 0; fits && i < wanted; i++) {
        fits = numbers[i] >= 1 && numbers[i] <= MAX_EXTENT;
        counts[i] = fits ? (uint32_t)numbers[i] : 1;
    }
    if (!fits)
        refuse(reader, datum,
               str_format(&reader->decoder->run->arena, "takes %u number%s from 1 to %u", wanted,
                          wanted > 1 ? "s" : "", MAX_EXTENT)
                   .data);
}

static bool read_sampler_property(ImageReader *reader, const Datum *item) {
    RunSampler *sampler = &reader->image->sampler;
    if (str_equal(item->name, STR("filter")))
        sampler->is_linear = read_choice(reader, item, filters);
    else if (str_equal(item->name, STR("mipmap")))
        sampler->blends_levels = read_choice(reader, item, filters);
    else if (str_equal(item->name, STR("wrap")))
        sampler->wrap = (Wrapping)read_choice(reader, item, wrappings);
    else if (str_equal(item->name, STR("compare")))
        sampler->passes_if = read_choice(reader, item, comparisons);
    else if (str_equal(item->name, STR("border")))
        read_color(reader, item, sampler->border);
    else
        return false;
    return true;
}

static bool read_image_property(ImageReader *reader, const Datum *item) {
    RunImage *image = reader->image;
    if (str_equal(item->name, STR("color"))) {
        read_color(reader, item, image->color);
    } else if (str_equal(item->name, STR("texels"))) {
        reader->texels = item;
    } else if (str_equal(item->name, STR("srgb"))) {
        reader->is_srgb = read_choice(reader, item, truths);
    } else if (str_equal(item->name, STR("size"))) {
        read_counts(reader, item, image->size, image_axes(image));
        reader->has_size = true;
    } else if (str_equal(item->name, STR("levels"))) {
        read_counts(reader, item, &image->levels, 1);
    } else if (image->is_arrayed && str_equal(item->name, STR("layers"))) {
        read_counts(reader, item, &image->layers, 1);
        image->layers *= image->dim == SpvDimCube ? CUBE_FACES : 1;
    } else if (image->is_multisampled && str_equal(item->name, STR("samples"))) {
        read_counts(reader, item, &image->samples, 1);
    } else {
        return false;
    }
    return true;
}

static void set_texel(const RunImage *image, Cell *cells, uint64_t index,
                      const double color[TEXEL_CHANNELS]) {
    for (uint32_t i = 0; i < TEXEL_CHANNELS; i++)
        cells[index * TEXEL_CHANNELS + i] = image_encode(image, i, color[i]);
}

/* Each texel of a level is the average of those that it covers in the level before. */
static void average_level(const Run *run, const RunImage *image, Cell *cells, uint32_t level,
                          uint64_t first) {
    for (uint64_t index = 0; index < image_level_texels(image, level); index++) {
        double sum[TEXEL_CHANNELS] = {0}, color[TEXEL_CHANNELS];
        uint32_t corners = 1U << image_axes(image), offset = 0;
        for (uint32_t corner = 0; corner < corners; corner++) {
            TexelAt texel = {.level = level - 1};
            uint64_t rest = index / image->samples;
            for (uint32_t axis = 0; axis < 3; rest /= image_extent(image, axis++, level))
                if (image_extent(image, axis, level - 1) > 1)
                    texel.at[axis] = (int64_t)(rest % image_extent(image, axis, level) * 2 +
                                               (corner >> axis & 1));
            texel.layer = (int64_t)rest;
            image_offset(image, texel, &offset);
            image_read(run, image, offset, color);
            for (uint32_t i = 0; i < TEXEL_CHANNELS; i++)
                sum[i] += color[i] / corners;
        }
        set_texel(image, cells, first + index, sum);
    }
}

/* Levels that are not given are made by averaging. */
static void read_texels(ImageReader *reader, Cell *cells) {
    const RunImage *image = reader->image;
    const Datum *texels = reader->texels;
    bool is_pixels = texels->kind == DATUM_PIXELS;
    uint64_t count = is_pixels ? texels->text.length / TEXEL_CHANNELS : texels->count, total = 0;
    uint32_t level = 0;
    while (level < image->levels && total < count)
        total += image_level_texels(image, level++);
    if (total != count || !count || texels->kind == DATUM_RECORD) {
        refuse(reader, texels,
               str_format(&reader->decoder->run->arena,
                          "must be a list of %llu texels to fit the size, or of whole levels",
                          (unsigned long long)image_level_texels(image, 0))
                   .data);
        return;
    }
    double scale = number_is_float(image->format) ? UINT8_MAX : 1, color[TEXEL_CHANNELS];
    for (uint64_t index = 0; index < count && decoder_is_sound(reader->decoder); index++) {
        for (uint32_t i = 0; is_pixels && i < TEXEL_CHANNELS; i++)
            color[i] = (uint8_t)texels->text.data[index * TEXEL_CHANNELS + i] / scale;
        if (!is_pixels)
            read_color(reader, &texels->items[index], color);
        for (uint32_t i = 0; reader->is_srgb && i < 3; i++)
            color[i] =
                color[i] <= 0.04045 ? color[i] / 12.92 : pow((color[i] + 0.055) / 1.055, 2.4);
        set_texel(image, cells, index, color);
    }
    for (; level < image->levels; total += image_level_texels(image, level++))
        average_level(reader->decoder->run, image, cells, level, total);
}

/* A picture holds the layers, or the slices of a volume, one below the other. */
static void infer_size(ImageReader *reader) {
    RunImage *image = reader->image;
    const Datum *texels = reader->texels;
    uint32_t width = texels->kind == DATUM_PIXELS ? texels->width
                                                  : texels->count / image->layers / image->samples;
    uint32_t height =
        texels->kind == DATUM_PIXELS && image_axes(image) > 1 ? texels->height / image->layers : 1;
    memcpy(image->size, (uint32_t[]){width ? width : 1, height ? height : 1, 1},
           sizeof image->size);
}

static void lay_out(ImageReader *reader, const Datum *datum) {
    Run *run = reader->decoder->run;
    RunImage *image = reader->image;
    if (reader->texels && !reader->has_size)
        infer_size(reader);
    uint32_t most_levels =
        32 - (uint32_t)__builtin_clz(image->size[0] | image->size[1] | image->size[2]);
    RunObject *object = &run->objects.items[image->object];
    run->bytes -= object->cells ? object->size / CELL_BYTES * sizeof(Cell) : 0;
    free(object->cells);
    object->cells = NULL;
    if (image->levels > most_levels)
        refuse(reader, datum, "has more levels than its size allows");
    else if (image->dim == SpvDimCube && image->size[0] != image->size[1])
        refuse(reader, datum, "is a cube, whose six faces must be square");
    else if (!image_resize(run, image) || (reader->texels && !memory_cells(run, object)))
        refuse(reader, datum, "is too large");
    else if (reader->texels)
        read_texels(reader, object->cells);
}

void gifts_give_image(RunDecoder *decoder, uint32_t handle, const Datum *datum) {
    ImageReader reader = {decoder, image_of(decoder->run, handle), NULL, false, false};
    RunImage *image = reader.image;
    Datum whole = *datum;
    whole.name = (Str){"", 0};
    if (datum->kind == DATUM_RECORD) {
        ARRAY_EACH (item, *datum)
            if (!(image->has_texels && read_image_property(&reader, item)) &&
                !(image->has_sampler && read_sampler_property(&reader, item)))
                refuse(&reader, item, "is none of its properties; the template lists them");
    } else if (!image->has_texels) {
        refuse(&reader, &whole, "is a sampler, and takes only properties");
    } else if (datum->kind == DATUM_PIXELS) {
        reader.texels = &whole;
    } else {
        read_color(&reader, &whole, image->color);
    }
    if (image->has_texels && decoder_is_sound(decoder))
        lay_out(&reader, &whole);
}

/* Describing */

typedef ARRAY(Datum) DatumList;

static void add_text(DatumList *items, const char *name, const char *text) {
    array_push(items, (Datum){.name = str_of(name), .text = str_of(text)});
}

static void add_numbers(Arena *arena, DatumList *items, const char *name, const double *numbers,
                        uint32_t count) {
    Datum *list = ARENA_NEW(arena, Datum, count);
    for (uint32_t i = 0; i < count; i++)
        list[i].text = str_format(arena, "%.10g", numbers[i]);
    array_push(items, count > 1 ? (Datum){DATUM_LIST, str_of(name), .items = list, .count = count}
                                : (Datum){DATUM_TEXT, str_of(name), .text = list->text});
}

Datum run_image_properties(Arena *arena, RunValue value) {
    const RunImage *image = view_image(value);
    DatumList items = {0};
    if (image && image->has_texels) {
        add_numbers(arena, &items, "color", image->color, TEXEL_CHANNELS);
        add_numbers(arena, &items, "size",
                    (double[]){image->size[0], image->size[1], image->size[2]}, image_axes(image));
        uint32_t layers = image->layers / (image->dim == SpvDimCube ? CUBE_FACES : 1);
        if (image->is_arrayed)
            add_numbers(arena, &items, "layers", (double[]){layers}, 1);
        add_numbers(arena, &items, image->is_multisampled ? "samples" : "levels",
                    (double[]){image->is_multisampled ? image->samples : image->levels}, 1);
    }
    if (image && image->has_sampler) {
        add_text(&items, "filter", filters[image->sampler.is_linear]);
        add_text(&items, "mipmap", filters[image->sampler.blends_levels]);
        add_text(&items, "wrap", wrappings[image->sampler.wrap]);
        add_text(&items, "compare", comparisons[image->sampler.passes_if]);
    }
    return (Datum){DATUM_RECORD, .items = ARENA_TAKE(arena, items), .count = items.count};
}
