// The process that compiles pipelines for an AMD chip. Nothing that it does to its environment or
// its driver reaches the process that measures, and neither does a crash.
//
// Its arguments are the driver's library, the chip, and a file of descriptions (description.h),
// each with a zero after it. It writes lines, with tabs between their parts:
//
//   missing   WHY          the library does not load; or
//   unusable  WHY          it has no null device; or
//   compiler  VERSION      and then for each pipeline, in order:
//   shader    STAGES       for each: the VkShaderStageFlags that were compiled into one
//   figure    NAME VALUE   for each figure of that shader
//   problem   WHY          if the pipeline could not be made
//   end
#pragma once

_Noreturn void fg_radv_main(char **arguments);
