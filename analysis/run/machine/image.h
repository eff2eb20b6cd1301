/* Images and samplers. A handle in a register is an index into Run.images, where 0 is none.
 * Texels lie in an object, four cells each, level after level and layer after layer. */
#pragma once
#include "analysis/run/machine/machine.h"

enum { TEXEL_CHANNELS = 4, TEXEL_BYTES = TEXEL_CHANNELS * CELL_BYTES, CUBE_FACES = 6 };

typedef enum { WRAP_REPEAT, WRAP_MIRROR, WRAP_CLAMP, WRAP_BORDER, WRAP_MIRROR_ONCE } Wrapping;

typedef struct RunSampler {
    bool is_linear, blends_levels, is_unnormalized;
    Wrapping wrap;
    OpcodeFlags passes_if; /* how the reference must relate to the texel: OP_IF_LESS and the like */
    double border[TEXEL_CHANNELS];
} RunSampler;

/* How a declared image format holds a channel. */
typedef enum {
    CHANNEL_ANY,
    CHANNEL_FLOAT,
    CHANNEL_UNORM,
    CHANNEL_SNORM,
    CHANNEL_INTEGER
} ChannelKind;

typedef struct RunImage {
    Str name;
    IdRef variable;
    bool has_texels, has_sampler;
    RunSampler sampler;
    uint32_t dim; /* a SpvDim */
    bool is_arrayed, is_multisampled;
    bool is_typed;       /* a kernel's image takes the type of what is first written to it */
    NumberFormat format; /* of a cell */
    ChannelKind channel;
    uint8_t channel_bits[TEXEL_CHANNELS];      /* 0 for a channel that the format lacks */
    uint32_t size[3], layers, levels, samples; /* a cube has six layers */
    double color[TEXEL_CHANNELS];              /* of every texel, until the object has cells */
    uint32_t object;
} RunImage;

typedef struct TexelAt {
    int64_t at[3], layer, level, sample;
} TexelAt;

/* Adds an image, a sampler or both, as the type says, and gives its handle. */
uint32_t image_add(Run *run, const Type *type, IdRef variable, Str name);
static inline RunImage *image_of(const Run *run, uint64_t handle) {
    return run->images.items[handle < run->images.count ? handle : 0];
}
/* Call after changing its extent. False if it is too large. */
bool image_resize(Run *run, RunImage *image);

/* How many coordinates address a texel within a layer. */
uint32_t image_axes(const RunImage *image);
uint32_t image_extent(const RunImage *image, uint32_t axis, int64_t level);
uint64_t image_level_texels(const RunImage *image, int64_t level);
/* False if it is out of bounds. */
bool image_offset(const RunImage *image, TexelAt texel, uint32_t *offset);
/* "shadowMap at (3, 4)". */
void image_write_texel(Builder *out, const RunImage *image, uint32_t offset);

/* A channel's bits, rounded as the image's format rounds it. */
uint32_t image_encode(const RunImage *image, uint32_t channel, double value);
/* Fills cells with its colour. */
void image_paint(const RunImage *image, Cell *cells, uint64_t count);
void image_read(const Run *run, const RunImage *image, uint32_t offset,
                double texel[TEXEL_CHANNELS]);
