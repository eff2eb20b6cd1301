#include "analysis/base/arena.h"

#include "analysis/base/memory.h"

#include <assert.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/* Blocks start small because a module may hold one arena for each of thousands of functions. */
enum { SMALLEST_BLOCK = 512, LARGEST_BLOCK = 256 * 1024, ALIGNMENT = sizeof(uint64_t) };

typedef struct ArenaBlock {
    struct ArenaBlock *previous;
    size_t start, end; /* the range of Arena.used that it serves */
    uint64_t data[];
} ArenaBlock;

static void add_block(Arena *arena, size_t bytes) {
    size_t room = arena->used < SMALLEST_BLOCK ? SMALLEST_BLOCK : arena->used;
    if (room > LARGEST_BLOCK)
        room = LARGEST_BLOCK;
    if (room < bytes)
        room = bytes;
    ArenaBlock *block = memory_resize(NULL, 1, sizeof *block + room);
    *block = (ArenaBlock){arena->block, arena->used, arena->used + room};
    arena->block = block;
}

void arena_reserve(Arena *arena, size_t bytes) {
    if (!arena->block || arena->block->end - arena->used < bytes)
        add_block(arena, bytes);
}

static void *take(Arena *arena, size_t count, size_t size) {
    assert(!size || count <= SIZE_MAX / 2 / size);
    size_t bytes = (count * size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    arena_reserve(arena, bytes);
    void *taken = (char *)arena->block->data + (arena->used - arena->block->start);
    arena->used += bytes;
    return taken;
}

void *arena_alloc(Arena *arena, size_t count, size_t size) {
    return memset(take(arena, count, size), 0, count * size);
}

void *arena_copy(Arena *arena, const void *items, size_t count, size_t size) {
    void *copy = take(arena, count, size);
    return count ? memcpy(copy, items, count * size) : copy;
}

void *arena_take(Arena *arena, void *items, size_t count, size_t size) {
    void *copy = arena_copy(arena, items, count, size);
    free(items);
    return copy;
}

void arena_rewind(Arena *arena, size_t mark) {
    assert(mark <= arena->used);
    while (arena->block && arena->block->start >= mark) {
        ArenaBlock *previous = arena->block->previous;
        free(arena->block);
        arena->block = previous;
    }
    arena->used = mark;
}

void arena_free(Arena *arena) {
    arena_rewind(arena, 0);
}
