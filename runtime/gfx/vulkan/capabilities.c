// An OpenGL driver refuses a shader that asks too much of it. A Vulkan driver may crash instead, so
// the same is checked here.
#include <spirv/unified1/spirv.h>

#include "gfx/vulkan/shader.h"

static VkPhysicalDeviceSubgroupProperties subgroups_of(const fg_vulkan_device *device) {
  VkPhysicalDeviceSubgroupProperties subgroups = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_PROPERTIES};
  VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                     .pNext = &subgroups};
  PFN_vkGetPhysicalDeviceProperties2 get =
      FG_VK_INSTANCE_CALL(&device->handles, vkGetPhysicalDeviceProperties2);
  get(device->handles.physical_device, &all);
  return subgroups;
}

#define ALWAYS(name) \
  { SpvCapability##name, #name, true }
#define WITH(name, feature) \
  { SpvCapability##name, #name, has->feature }
#define SUBGROUPS(name, bit)                                     \
  {                                                              \
    SpvCapabilityGroupNonUniform##name, "GroupNonUniform" #name, \
        operations &VK_SUBGROUP_FEATURE_##bit##_BIT              \
  }

static bool check_capability(const fg_vulkan_device *device, uint32_t capability, fg_error *error) {
  const fg_vulkan_features *has = &device->features;
  VkSubgroupFeatureFlags operations = subgroups_of(device).supportedOperations;
  const struct {
    uint32_t capability;
    const char *name;
    bool is_there;
  } known[] = {
      ALWAYS(Matrix),
      ALWAYS(Shader),
      ALWAYS(Sampled1D),
      ALWAYS(Image1D),
      ALWAYS(SampledBuffer),
      ALWAYS(ImageBuffer),
      ALWAYS(ImageQuery),
      ALWAYS(DerivativeControl),
      ALWAYS(StorageImageExtendedFormats),
      ALWAYS(StorageImageReadWithoutFormat),
      ALWAYS(StorageImageWriteWithoutFormat),
      ALWAYS(GroupNonUniform),
      ALWAYS(DeviceGroup),
      WITH(Geometry, v10.geometryShader),
      WITH(Tessellation, v10.tessellationShader),
      WITH(GeometryPointSize, v10.shaderTessellationAndGeometryPointSize),
      WITH(TessellationPointSize, v10.shaderTessellationAndGeometryPointSize),
      WITH(Float64, v10.shaderFloat64),
      WITH(Int64, v10.shaderInt64),
      WITH(Int16, v10.shaderInt16),
      WITH(ImageGatherExtended, v10.shaderImageGatherExtended),
      WITH(ClipDistance, v10.shaderClipDistance),
      WITH(CullDistance, v10.shaderCullDistance),
      WITH(SampleRateShading, v10.sampleRateShading),
      WITH(InterpolationFunction, v10.sampleRateShading),
      WITH(MinLod, v10.shaderResourceMinLod),
      WITH(MultiViewport, v10.multiViewport),
      WITH(SampledCubeArray, v10.imageCubeArray),
      WITH(ImageCubeArray, v10.imageCubeArray),
      WITH(UniformBufferArrayDynamicIndexing, v10.shaderUniformBufferArrayDynamicIndexing),
      WITH(SampledImageArrayDynamicIndexing, v10.shaderSampledImageArrayDynamicIndexing),
      WITH(StorageBufferArrayDynamicIndexing, v10.shaderStorageBufferArrayDynamicIndexing),
      WITH(StorageImageArrayDynamicIndexing, v10.shaderStorageImageArrayDynamicIndexing),
      WITH(DrawParameters, v11.shaderDrawParameters),
      WITH(MultiView, v11.multiview),
      WITH(StorageBuffer16BitAccess, v11.storageBuffer16BitAccess),
      WITH(UniformAndStorageBuffer16BitAccess, v11.uniformAndStorageBuffer16BitAccess),
      WITH(StorageInputOutput16, v11.storageInputOutput16),
      WITH(VariablePointers, v11.variablePointers),
      WITH(VariablePointersStorageBuffer, v11.variablePointersStorageBuffer),
      WITH(Float16, v12.shaderFloat16),
      WITH(Int8, v12.shaderInt8),
      WITH(Int64Atomics, v12.shaderBufferInt64Atomics),
      WITH(StorageBuffer8BitAccess, v12.storageBuffer8BitAccess),
      WITH(UniformAndStorageBuffer8BitAccess, v12.uniformAndStorageBuffer8BitAccess),
      WITH(ShaderNonUniform, v12.descriptorIndexing),
      WITH(SampledImageArrayNonUniformIndexing, v12.shaderSampledImageArrayNonUniformIndexing),
      WITH(StorageBufferArrayNonUniformIndexing, v12.shaderStorageBufferArrayNonUniformIndexing),
      WITH(VulkanMemoryModel, v12.vulkanMemoryModel),
      WITH(VulkanMemoryModelDeviceScope, v12.vulkanMemoryModelDeviceScope),
      WITH(DemoteToHelperInvocation, v13.shaderDemoteToHelperInvocation),
      SUBGROUPS(Vote, VOTE),
      SUBGROUPS(Arithmetic, ARITHMETIC),
      SUBGROUPS(Ballot, BALLOT),
      SUBGROUPS(Shuffle, SHUFFLE),
      SUBGROUPS(ShuffleRelative, SHUFFLE_RELATIVE),
      SUBGROUPS(Clustered, CLUSTERED),
      SUBGROUPS(Quad, QUAD),
  };
  for (size_t i = 0; i < FG_COUNT(known); i++)
    if (known[i].capability == capability)
      return known[i].is_there ||
             fg_fail(error, FG_UNAVAILABLE,
                     "the shader needs SPIR-V's capability %s, which this device (%s) lacks",
                     known[i].name, device->base.renderer);
  return fg_fail(error, FG_UNAVAILABLE,
                 "the shader needs SPIR-V's capability number %u, which scenes on Vulkan lack",
                 capability);
}

static bool check_limit(uint64_t wanted, uint64_t limit, const char *what, fg_error *error) {
  return wanted <= limit ||
         fg_fail(error, FG_TOO_LARGE, "the shader has %llu %s, past this device's limit of %llu",
                 (unsigned long long)wanted, what, (unsigned long long)limit);
}

static bool check_compute(const VkPhysicalDeviceLimits *limits, const fg_program *program,
                          fg_error *error) {
  static const char *const axes[] = {"as local_size_x", "as local_size_y", "as local_size_z"};
  uint64_t runs = 1;
  for (int axis = 0; axis < 3; axis++) {
    if (!check_limit(program->local_size[axis], limits->maxComputeWorkGroupSize[axis], axes[axis],
                     error))
      return false;
    runs *= program->local_size[axis];
  }
  return check_limit(runs, limits->maxComputeWorkGroupInvocations, "invocations in a group",
                     error) &&
         check_limit(program->shared_size, limits->maxComputeSharedMemorySize,
                     "bytes of shared variables", error);
}

static bool check_resource(const fg_vulkan_device *device, const fg_program_resource *resource,
                           fg_error *error) {
  const VkPhysicalDeviceFeatures *has = &device->features.v10;
  unsigned may_write = 1U << FG_STAGE_COMPUTE;
  if (has->fragmentStoresAndAtomics) may_write |= 1U << FG_STAGE_FRAGMENT;
  if (has->vertexPipelineStoresAndAtomics) may_write |= (1U << FG_STAGE_FRAGMENT) - 1;
  if (resource->writes && (resource->stages & ~may_write))
    return fg_fail(error, FG_UNAVAILABLE,
                   "on this device, only a compute shader can write to \"%s\"", resource->name);
  return resource->kind != FG_DESCRIPTOR_BLOCK ||
         check_limit(resource->block_size, device->limits.maxUniformBufferRange,
                     "bytes in a uniform block", error);
}

bool fg_vulkan_check_program(const fg_vulkan_device *device, const fg_program *program,
                             fg_error *error) {
  const VkPhysicalDeviceLimits *limits = &device->limits;
  for (size_t i = 0; i < program->capabilities.count; i++)
    if (!check_capability(device, program->capabilities.items[i], error)) return false;
  for (size_t i = 0; i < program->resources.count; i++)
    if (!check_resource(device, &program->resources.items[i], error)) return false;
  for (size_t i = 0; i < program->inputs.count; i++) {
    const fg_program_variable *input = &program->inputs.items[i];
    const fg_glsl_type *type = fg_glsl_type_find(input->type);
    uint32_t end = input->location + (type && type->columns > 1 ? (uint32_t)type->columns : 1);
    if (!check_limit(end, limits->maxVertexInputAttributes, "locations of vertex inputs", error))
      return false;
  }
  return check_limit(program->blocks[FG_VALUES_LOOSE].size, limits->maxUniformBufferRange,
                     "bytes of uniforms", error) &&
         check_limit(program->blocks[FG_VALUES_PUSHED].size, limits->maxPushConstantsSize,
                     "bytes of push constants", error) &&
         (!program->stages[FG_STAGE_COMPUTE].words || check_compute(limits, program, error));
}
