/* Which API a module that names none is meant for. */
#pragma once
#include "analysis/ir/ir.h"

/* Whether it is a shader that declares something that Vulkan asks for or alone has, and nothing
 * that only OpenGL, OpenCL or a library has. Reads what precedes the first function. */
bool vulkan_is_evident(const Ir *ir);
