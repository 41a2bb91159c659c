# Known work on Vulkan, for tests and benchmarks. Linking `vulkan_work` gives its headers and shaders.
find_program(FG_GLSLANG glslangValidator)
if(NOT FG_GLSLANG)
  return()
endif()

set(headers "")
foreach(source "${PROJECT_SOURCE_DIR}/examples/setup/work.comp" cover.vert work.frag history.comp)
  cmake_path(ABSOLUTE_PATH source)
  cmake_path(GET source FILENAME name)
  string(REPLACE .comp "" name ${name}) # as the example names it
  string(MAKE_C_IDENTIFIER ${name} symbol)
  set(options "")
  if(name STREQUAL history)
    set(options -e keep_history --source-entrypoint main)
  endif()
  if(name STREQUAL work.frag)
    set(options -g)
  endif()
  add_custom_command(OUTPUT ${name}.spv.h DEPENDS "${source}" VERBATIM
    COMMAND "${FG_GLSLANG}" --quiet -V ${options} --vn ${symbol}_spirv -o ${name}.spv.h "${source}")
  list(APPEND headers ${name}.spv.h)
endforeach()
add_custom_target(vulkan_work_shaders DEPENDS ${headers})

add_library(vulkan_work INTERFACE)
add_dependencies(vulkan_work vulkan_work_shaders)
target_include_directories(vulkan_work INTERFACE . "${PROJECT_SOURCE_DIR}/examples" "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(vulkan_work INTERFACE vulkan)

add_executable(bench_vulkan_accuracy EXCLUDE_FROM_ALL ../bench/vulkan_accuracy.c)
set_target_properties(bench_vulkan_accuracy PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_link_libraries(bench_vulkan_accuracy PRIVATE vulkan_work framegate::framegate m)

# The layer's tests and its benchmark.
foreach(name labelled queues draw_cost varied specialized)
  add_executable(vulkan_${name} ${name}.c)
  set_target_properties(vulkan_${name} PROPERTIES OUTPUT_NAME ${name})
  target_link_libraries(vulkan_${name} PRIVATE vulkan_work pthread)
endforeach()
add_library(vulkan_mock_driver MODULE mock_driver.c)
target_compile_options(vulkan_mock_driver PRIVATE -Wno-cast-function-type -fno-sanitize=all)
add_library(vulkan_crashing_radv MODULE crashing_radv.c)
target_compile_options(vulkan_crashing_radv PRIVATE -Wno-cast-function-type -fno-sanitize=all)
target_link_libraries(vulkan_crashing_radv PRIVATE ${CMAKE_DL_LIBS})
file(GENERATE OUTPUT mock_driver.json CONTENT
  [[{ "file_format_version": "1.0.0", "ICD": { "library_path": "$<TARGET_FILE:vulkan_mock_driver>", "api_version": "1.1.0" } }]])
if(NOT FG_TESTS)
  set_target_properties(vulkan_labelled vulkan_queues vulkan_draw_cost vulkan_varied vulkan_specialized vulkan_mock_driver
                        vulkan_crashing_radv PROPERTIES EXCLUDE_FROM_ALL TRUE)
endif()

if(FG_TESTS)
  find_library(FG_LINK_VULKAN libvulkan.so.1 REQUIRED)
  add_library(vulkan_several_gpus MODULE several_gpus.c)
  set_target_properties(vulkan_several_gpus PROPERTIES OUTPUT_NAME vulkan SUFFIX .so.1
                        LIBRARY_OUTPUT_DIRECTORY several_gpus)
  target_compile_definitions(vulkan_several_gpus PRIVATE REAL_VULKAN="${FG_LINK_VULKAN}")
  target_link_libraries(vulkan_several_gpus PRIVATE ${CMAKE_DL_LIBS})
endif()
