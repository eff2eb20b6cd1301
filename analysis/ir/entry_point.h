/* What an entry point takes from a pipeline, and gives to it. */
#pragma once
#include "analysis/ir/calls.h"
#include "analysis/ir/type.h"

/* The argument of an OpEntryPoint at which its list of variables starts. */
enum { ENTRY_POINT_FIRST_VARIABLE = 3 };

/* The OpFunction of an OpEntryPoint that can be read; else 0. */
InstRef entry_point_function(const Ir *ir, InstRef inst);
/* Whether variables of this SpvStorageClass are bound or pushed by the application. */
bool entry_point_is_resource(uint32_t storage);
/* The resources that the function and its callees use, in the order of the text. Before SPIR-V 1.4
 * an entry point does not list them. Takes the time to read those functions. The caller frees it.
 */
U32Array entry_point_resources(const Ir *ir, const CallGraph *calls, InstRef function);

/* The types of descriptor that Vulkan binds. */
typedef enum {
    RESOURCE_OTHER,
    RESOURCE_SAMPLER,
    RESOURCE_SAMPLED_IMAGE,
    RESOURCE_COMBINED_IMAGE_SAMPLER,
    RESOURCE_STORAGE_IMAGE,
    RESOURCE_UNIFORM_TEXEL_BUFFER,
    RESOURCE_STORAGE_TEXEL_BUFFER,
    RESOURCE_INPUT_ATTACHMENT,
    RESOURCE_UNIFORM_BUFFER,
    RESOURCE_STORAGE_BUFFER,
    RESOURCE_ACCELERATION_STRUCTURE,
    RESOURCE_PUSH_CONSTANTS,
} ResourceKind;

ResourceKind entry_point_resource_kind(const Ir *ir, IdRef variable);
/* Of an image, a sampler or the like, by its type, which may be null. */
ResourceKind entry_point_opaque_kind(const Ir *ir, const Type *held);
/* Such as "storage buffer". */
const char *entry_point_resource_name(ResourceKind kind);

/* An input or an output that has a location: a variable, or one member of a struct. */
typedef struct Varying {
    IdRef variable;
    IdRef block;      /* the struct, or 0 */
    uint32_t member;  /* of that */
    const Type *type; /* for one vertex, where a stage sees an array of them */
    uint32_t location, component;
    uint32_t locations; /* how many it takes; 0 if that is not known */
    bool is_patch, is_flat, is_linear;
} Varying;

typedef ARRAY(Varying) Varyings;

/* Those of an OpEntryPoint in the Input or the Output storage class. The caller frees them. */
Varyings entry_point_varyings(const Ir *ir, InstRef entry_point, uint32_t storage);
