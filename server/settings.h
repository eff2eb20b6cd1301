/* What a person has chosen under "spirv-analyzer". */
#pragma once
#include "analysis/base/str.h"
#include "analysis/ide/options.h"

#include <jansson.h>

typedef struct ValidatorSettings {
    bool enable;
    bool relax_block_layout, uniform_buffer_standard_layout, scalar_block_layout;
    bool workgroup_scalar_block_layout, skip_block_layout, relax_logical_pointer;
    bool relax_struct_store, before_hlsl_legalization, allow_local_size_id;
} ValidatorSettings;

typedef struct Settings {
    HintOptions hints;
    LensOptions lenses;
    ValidatorSettings validator;
    char target_env[32]; /* a name that spirv-val takes, or empty */
} Settings;

Settings settings_default(void);
/* Applies the members of `section` to the settings. Appends a sentence to `problems` for each that
 * has an unusable value, and leaves that setting as it was. */
void settings_read(Settings *settings, json_t *section, Builder *problems);
