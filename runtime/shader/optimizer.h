// SPIRV-Tools' optimizer, which has no C interface in the versions that distributions have.
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// `passes` are spirv-opt's flags, and end with NULL. Gives words for the caller to free, or NULL
// with the reason in `problem`.
uint32_t *fg_spirv_optimize(const uint32_t *words, size_t *count, const char *const *passes,
                            char *problem, size_t problem_size);

#ifdef __cplusplus
}
#endif
