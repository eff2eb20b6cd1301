/* A hash map from 64-bit keys to 32-bit values, where 0 means absent. A zeroed Map is empty. */
#pragma once
#include <stdint.h>

typedef struct Map {
    struct MapSlot *slots;
    uint32_t count, capacity;
} Map;

uint32_t map_get(const Map *map, uint64_t key);
void map_put(Map *map, uint64_t key, uint32_t value);
void map_free(Map *map);

static inline uint64_t map_pair(uint32_t high, uint32_t low) {
    return (uint64_t)high << 32 | low;
}

/* Stirs `word` into a running hash. */
static inline uint32_t map_mix(uint32_t hash, uint64_t word) {
    uint64_t mixed = (word ^ map_pair(hash, hash)) * UINT64_C(0x9E3779B97F4A7C15);
    return (uint32_t)((mixed ^ mixed >> 29) * UINT64_C(0xBF58476D1CE4E5B9) >> 32);
}

/* The same for a digest that is wide enough to stand for what it was made of. */
static inline uint64_t map_stir(uint64_t digest, uint64_t word) {
    uint32_t high = map_mix((uint32_t)(digest >> 32) + 1, word ^ digest << 32);
    return map_pair(high, map_mix((uint32_t)digest, word + map_pair(high, 1)));
}
