/* Bump allocation, released all at once or back to a mark. A zeroed Arena is empty. */
#pragma once
#include <stddef.h>

typedef struct Arena {
    struct ArenaBlock *block;
    size_t used; /* by everything so far; this is the mark */
} Arena;

/* Zeroed, and aligned for pointers and 64-bit numbers. Never null. */
void *arena_alloc(Arena *arena, size_t count, size_t size);
void *arena_copy(Arena *arena, const void *items, size_t count, size_t size);
/* The same for items on the heap, which it frees. */
void *arena_take(Arena *arena, void *items, size_t count, size_t size);
/* Makes room for that much, so that what comes next needs no further call of malloc. */
void arena_reserve(Arena *arena, size_t bytes);
/* Releases what was allocated since `used` was `mark`. */
void arena_rewind(Arena *arena, size_t mark);
void arena_free(Arena *arena);

#define ARENA_NEW(arena, Item, count) ((__typeof__(Item) *)arena_alloc(arena, count, sizeof(Item)))
/* A copy of the items of an ARRAY, for returning a result that was collected on the heap. */
#define ARENA_ITEMS(arena, array)                                                                  \
    ((__typeof__((array).items))arena_copy(arena, (array).items, (array).count,                    \
                                           sizeof(__typeof__(*(array).items))))
/* The same in place of array_free. Only the array's count may be read afterwards. */
#define ARENA_TAKE(arena, array)                                                                   \
    ((__typeof__((array).items))arena_take(arena, (array).items, (array).count,                    \
                                           sizeof(__typeof__(*(array).items))))
