#include "server/core/running/picture.h"

#include "server/host/file.h"

#include <png.h>

enum { MAX_PIXELS = 4096 * 4096 };

static const char *decode(Arena *arena, Str bytes, Datum *pixels) {
    png_image image = {.version = PNG_IMAGE_VERSION};
    if (!png_image_begin_read_from_memory(&image, bytes.data, bytes.length))
        return str_format(arena, "it is no PNG: %s", image.message).data;
    if ((uint64_t)image.width * image.height > MAX_PIXELS) {
        png_image_free(&image);
        return "it has more pixels than 4096 x 4096";
    }
    image.format = PNG_FORMAT_RGBA;
    image.flags |= PNG_IMAGE_FLAG_16BIT_sRGB; /* so that 16 bits are only scaled */
    size_t size = PNG_IMAGE_SIZE(image);
    char *data = ARENA_NEW(arena, char, size);
    if (!png_image_finish_read(&image, NULL, data, 0, NULL))
        return str_format(arena, "it is damaged: %s", image.message).data;
    *pixels =
        (Datum){DATUM_PIXELS, .text = {data, size}, .width = image.width, .height = image.height};
    return NULL;
}

const char *picture_load(Arena *arena, const char *path, Datum *pixels) {
    Builder bytes = {0};
    const char *failure = file_read(path, &bytes);
    if (!failure)
        failure = decode(arena, builder_view(&bytes), pixels);
    builder_free(&bytes);
    return failure;
}
