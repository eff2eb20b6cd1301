#include "analysis/base/map.h"

#include "analysis/base/memory.h"

#include <stdbool.h>
#include <stdlib.h>

typedef struct MapSlot {
    uint64_t key;
    uint32_t value;
    bool taken;
} MapSlot;

static MapSlot *probe(const Map *map, uint64_t key) {
    uint32_t mask = map->capacity - 1, at = map_mix(0, key) & mask;
    while (map->slots[at].taken && map->slots[at].key != key)
        at = (at + 1) & mask;
    return &map->slots[at];
}

static void grow(Map *map) {
    Map old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : 8;
    map->slots = memory_zeroed(map->capacity, sizeof *map->slots);
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.slots[i].taken)
            *probe(map, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

uint32_t map_get(const Map *map, uint64_t key) {
    return map->capacity ? probe(map, key)->value : 0;
}

void map_put(Map *map, uint64_t key, uint32_t value) {
    if (map->count >= map->capacity / 4 * 3)
        grow(map);
    MapSlot *slot = probe(map, key);
    map->count += !slot->taken;
    *slot = (MapSlot){key, value, true};
}

void map_free(Map *map) {
    free(map->slots);
    *map = (Map){0};
}
