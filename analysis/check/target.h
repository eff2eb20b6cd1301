/* The environment and the version of SPIR-V that a module is checked against. */
#pragma once
#include "analysis/syntax/text.h"

/* Versions are encoded as in a module's header. */
#define TARGET_VERSION(minor) (UINT32_C(0x10000) | (uint32_t)(minor) << 8)
#define TARGET_MINOR(version) ((unsigned)((version) >> 8 & 0xFF))
#define TARGET_NEWEST TARGET_VERSION(6)

typedef struct Environment {
    const char *name; /* as spirv-val takes it */
    uint32_t version; /* the newest that it takes, which is the one that spirv-as writes for it */
} Environment;

/* Null past the last. */
const Environment *target_environment_at(uint32_t index);
/* Null if there is none of exactly that name. */
const Environment *target_environment(Str name);
/* The environment without further rules, such as "spv1.3"; null for an unknown version. */
const Environment *target_universal(uint32_t version);

/* The version of an API's environment is only a ceiling, while that of a universal one is exact. */
static inline bool target_is_api(const Environment *environment) {
    return environment != target_universal(environment->version);
}

typedef enum {
    TARGET_FROM_OPTION,
    TARGET_FROM_SCRIPT,
    TARGET_FROM_HEADER,
    TARGET_INFERRED
} TargetOrigin;

typedef struct Target {
    const Environment *environment;
    uint32_t version; /* the environment's, unless the header's wins */
    TargetOrigin origin;
} Target;

/* "option", "script", "header" or "inferred". */
const char *target_origin_name(TargetOrigin origin);

typedef struct VersionHeader {
    Span span;        /* of the "1.3" in "; Version: 1.3"; empty if there is no header */
    uint32_t version; /* 0 if there is no header, or it names no known version */
} VersionHeader;

/* Looks in the comments before `end`, where the first instruction starts. */
VersionHeader target_header(const Text *text, uint32_t end);
