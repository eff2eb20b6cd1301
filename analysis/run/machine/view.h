/* Makes the views of value.h. `registers` points at one lane's slot 0, and its slots are `width`
 * apart. It may be null, and private memory then has no value. */
#pragma once
#include "analysis/run/machine/machine.h"

RunValue view_register(const Run *run, Register value, const Cell *registers, uint32_t width);
RunValue view_object(const Run *run, uint32_t index, const Footprint *footprint,
                     const Cell *registers, uint32_t width);
/* Null unless the value is a handle. */
const struct RunImage *view_image(RunValue value);
