/* Filtering, by the formulas of Vulkan's chapter on image operations, in double precision. */
#pragma once
#include "analysis/run/machine/image.h"

/* Every number in it must be finite, but for the reference. */
typedef struct SampleRequest {
    const RunImage *image;
    const RunSampler *sampler;
    double at[3]; /* coordinates, or a cube's direction */
    double layer;
    double level; /* of detail */
    int64_t offset[3];
    bool compares;
    double reference;
} SampleRequest;

/* The level of detail at which the coordinates change by these amounts from pixel to pixel. */
double sampler_level(const SampleRequest *request, const double right[3], const double down[3]);
/* The level that is read for that level of detail. */
double sampler_level_read(const SampleRequest *request);
void sampler_sample(const Run *run, const SampleRequest *request, double color[TEXEL_CHANNELS]);
/* One channel of one of the four texels that a linear filter reads, in the order of OpImageGather.
 */
double sampler_gather(const Run *run, const SampleRequest *request, uint32_t corner,
                      uint32_t channel);
