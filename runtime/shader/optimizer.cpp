#include "optimizer.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <spirv-tools/optimizer.hpp>

uint32_t *fg_spirv_optimize(const uint32_t *words, size_t *count, const char *const *passes,
                            char *problem, size_t problem_size) {
  snprintf(problem, problem_size, "out of memory");
  spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_3);
  optimizer.SetMessageConsumer(
      [=](spv_message_level_t, const char *, const spv_position_t &, const char *message) {
        snprintf(problem, problem_size, "%s", message);
      });
  for (; *passes; passes++)
    if (!optimizer.RegisterPassFromFlag(*passes)) return nullptr;
  spvtools::OptimizerOptions options;
  options.set_run_validator(false); // a module is not valid until it is linked
  std::vector<uint32_t> result;
  if (!optimizer.Run(words, *count, &result, options)) return nullptr;
  *count = result.size();
  void *copy = malloc(*count * sizeof *words);
  if (copy) memcpy(copy, result.data(), *count * sizeof *words);
  return static_cast<uint32_t *>(copy);
}
