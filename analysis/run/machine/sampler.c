#include "analysis/run/machine/sampler.h"

#include <math.h>

/* For each face of a cube, the axis of a direction that gives s and the one that gives t, each
 * with its sign. The face itself is twice the major axis, plus one if that is negative. */
static const struct CubeFace {
    uint8_t axis[2];
    int8_t sign[2];
} faces[CUBE_FACES] = {
    {{2, 1}, {-1, -1}}, {{2, 1}, {1, -1}}, {{0, 2}, {1, 1}},
    {{0, 2}, {1, -1}},  {{0, 1}, {1, -1}}, {{0, 1}, {-1, -1}},
};

/* Gives the face, and the place on it from 0 to 1. */
static uint32_t project(const double direction[3], double at[3]) {
    double x = fabs(direction[0]), y = fabs(direction[1]), z = fabs(direction[2]);
    uint32_t major = z >= x && z >= y ? 2 : y >= x, face = 2 * major + (direction[major] < 0);
    for (uint32_t i = 0; i < 2; i++) {
        double along = faces[face].sign[i] * direction[faces[face].axis[i]];
        at[i] = direction[major] != 0 ? 0.5 * along / fabs(direction[major]) + 0.5 : 0.5;
    }
    at[2] = 0;
    return face;
}

/* How many texels a change of the coordinates spans. */
static double span_of(const SampleRequest *request, const double change[3]) {
    const RunImage *image = request->image;
    double at[3], sum = 0;
    uint32_t face = image->dim == SpvDimCube ? project(request->at, at) : 0;
    for (uint32_t i = 0; i < image_axes(image); i++) {
        double moved = change[i];
        if (image->dim == SpvDimCube) {
            double major = request->at[face / 2];
            uint32_t axis = faces[face].axis[i];
            moved =
                major != 0
                    ? 0.5 * (change[axis] - request->at[axis] * change[face / 2] / major) / major
                    : 0;
        }
        sum += moved * moved * image->size[i] * image->size[i];
    }
    return sqrt(sum);
}

double sampler_level(const SampleRequest *request, const double right[3], const double down[3]) {
    return log2(fmax(span_of(request, right), span_of(request, down)));
}

static bool filters(const SampleRequest *request) {
    return number_is_float(request->image->format);
}

double sampler_level_read(const SampleRequest *request) {
    double level = fmin(fmax(request->level, 0), request->image->levels - 1);
    return request->sampler->blends_levels && filters(request) ? level : ceil(level + 0.5) - 1;
}

static int64_t wrapped(Wrapping wrap, int64_t index, int64_t size) {
    int64_t mirrored = index < 0 ? -1 - index : index;
    switch (wrap) {
    case WRAP_REPEAT:
        return (index % size + size) % size;
    case WRAP_MIRROR:
        return mirrored % (2 * size) < size ? mirrored % size : size - 1 - mirrored % size;
    case WRAP_CLAMP:
        return index < 0 ? 0 : index < size ? index : size - 1;
    case WRAP_MIRROR_ONCE:
        return mirrored < size ? mirrored : size - 1;
    default:
        return index;
    }
}

static void read_inside(const Run *run, const SampleRequest *request, TexelAt texel,
                        double color[TEXEL_CHANNELS]) {
    uint32_t offset = 0;
    if (image_offset(request->image, texel, &offset))
        image_read(run, request->image, offset, color);
    else
        memcpy(color, request->sampler->border, sizeof request->sampler->border);
    if (request->compares) {
        double reference = request->reference;
        OpcodeFlags relation = reference < color[0]   ? OP_IF_LESS
                               : reference > color[0] ? OP_IF_GREATER
                                                      : OP_IF_EQUAL;
        color[0] = (request->sampler->passes_if & relation) != 0;
    }
}

/* A texel just past one edge of a face is one of the next face. */
static TexelAt across_edge(TexelAt texel, int64_t size) {
    uint32_t face = (uint32_t)(texel.layer % CUBE_FACES);
    double direction[3], at[3];
    direction[face / 2] = face % 2 ? -1 : 1;
    for (uint32_t i = 0; i < 2; i++) {
        double along = (2 * (double)texel.at[i] + 1) / (double)size - 1;
        direction[faces[face].axis[i]] =
            faces[face].sign[i] * fmin(fmax(along, -1 - 0x1p-30), 1 + 0x1p-30);
    }
    texel.layer += (int64_t)project(direction, at) - face;
    for (uint32_t i = 0; i < 2; i++)
        texel.at[i] = wrapped(WRAP_CLAMP, (int64_t)(at[i] * (double)size), size);
    return texel;
}

/* Past a corner of a cube there is no texel: it is the average of the three that meet there. */
static void read_cube(const Run *run, const SampleRequest *request, TexelAt texel,
                      double color[TEXEL_CHANNELS]) {
    int64_t size = image_extent(request->image, 0, texel.level);
    TexelAt own = texel;
    for (uint32_t i = 0; i < 2; i++)
        own.at[i] = wrapped(WRAP_CLAMP, texel.at[i], size);
    if (own.at[0] == texel.at[0] || own.at[1] == texel.at[1]) {
        read_inside(run, request, across_edge(texel, size), color);
        return;
    }
    read_inside(run, request, own, color);
    for (uint32_t i = 0; i < 2 && filters(request); i++) {
        TexelAt beside = own;
        double other[TEXEL_CHANNELS];
        beside.at[i] = texel.at[i];
        read_inside(run, request, across_edge(beside, size), other);
        for (uint32_t channel = 0; channel < TEXEL_CHANNELS; channel++)
            color[channel] = (color[channel] + other[channel]) / (i ? 3 : 1);
    }
}

static void read_texel(const Run *run, const SampleRequest *request, TexelAt texel,
                       double color[TEXEL_CHANNELS]) {
    const RunImage *image = request->image;
    if (image->dim == SpvDimCube) {
        read_cube(run, request, texel, color);
        return;
    }
    for (uint32_t axis = 0; axis < image_axes(image); axis++)
        texel.at[axis] =
            wrapped(request->sampler->wrap, texel.at[axis], image_extent(image, axis, texel.level));
    read_inside(run, request, texel, color);
}

/* The texel that a nearest filter reads, or the lowest of a linear filter's and how far past it the
 * point lies. */
static TexelAt locate(const SampleRequest *request, int64_t level, bool is_linear,
                      double shares[3]) {
    const RunImage *image = request->image;
    bool is_cube = image->dim == SpvDimCube;
    uint32_t per_layer = is_cube ? CUBE_FACES : 1, last = image->layers / per_layer - 1;
    double at[3] = {request->at[0], request->at[1], request->at[2]};
    TexelAt texel = {.level = level,
                     .layer = (int64_t)fmin(fmax(nearbyint(request->layer), 0), last) * per_layer};
    if (is_cube)
        texel.layer += project(request->at, at);
    for (uint32_t axis = 0; axis < image_axes(image); axis++) {
        uint32_t extent = image_extent(image, axis, level);
        bool is_scaled = !request->sampler->is_unnormalized && image->dim != SpvDimRect;
        double place = fmin(fmax(at[axis] * (is_scaled ? extent : 1), -0x1p52), 0x1p52) -
                       (is_linear ? 0.5 : 0);
        texel.at[axis] = (int64_t)floor(place) + request->offset[axis];
        shares[axis] = is_linear ? place - floor(place) : 0;
        if (is_cube && !is_linear)
            texel.at[axis] = wrapped(WRAP_CLAMP, texel.at[axis], extent);
    }
    return texel;
}

/* Adds the level's colour, times `weight`. */
static void add_level(const Run *run, const SampleRequest *request, int64_t level, double weight,
                      double sum[TEXEL_CHANNELS]) {
    double shares[3] = {0};
    TexelAt lowest =
        locate(request, level, request->sampler->is_linear && filters(request), shares);
    for (uint32_t corner = 0; corner < 1U << image_axes(request->image); corner++) {
        TexelAt texel = lowest;
        double share = weight, color[TEXEL_CHANNELS];
        for (uint32_t axis = 0; axis < 3; axis++) {
            texel.at[axis] += corner >> axis & 1;
            share *= corner >> axis & 1 ? shares[axis] : 1 - shares[axis];
        }
        if (share == 0)
            continue;
        read_texel(run, request, texel, color);
        for (uint32_t channel = 0; channel < TEXEL_CHANNELS; channel++)
            sum[channel] += share * color[channel];
    }
}

void sampler_sample(const Run *run, const SampleRequest *request, double color[TEXEL_CHANNELS]) {
    double level = sampler_level_read(request), beyond = level - floor(level);
    memset(color, 0, TEXEL_CHANNELS * sizeof *color);
    add_level(run, request, (int64_t)level, 1 - beyond, color);
    if (beyond > 0)
        add_level(run, request, (int64_t)level + 1, beyond, color);
}

double sampler_gather(const Run *run, const SampleRequest *request, uint32_t corner,
                      uint32_t channel) {
    double shares[3], color[TEXEL_CHANNELS];
    TexelAt texel = locate(request, (int64_t)sampler_level_read(request), true, shares);
    texel.at[0] += corner == 1 || corner == 2;
    texel.at[1] += corner < 2;
    read_texel(run, request, texel, color);
    return color[channel % TEXEL_CHANNELS];
}
