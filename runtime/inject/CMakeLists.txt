# The library that is preloaded into programs. It has its own copies of the layers below it, built
# to export nothing, and to need nothing but libc, unless it is built under the sanitizers.
set(FG_PRELOAD_NAME libframegate-preload.so CACHE INTERNAL "")
set(every_call "${CMAKE_CURRENT_BINARY_DIR}/include/glad/gl.h")
add_custom_command(OUTPUT "${every_call}"
  COMMAND "${FG_GLAD}" --quiet --reproducible --out-path . --api gl:compatibility=4.6,gles2=3.2
          --merge c --mx
  COMMENT "Generating the prototypes of all OpenGL calls" VERBATIM)
set(inputs "${CMAKE_CURRENT_SOURCE_DIR}/generate.lua" "${every_call}" "${FG_GLAD_DIR}/include/glad/gl.h")
file(GLOB more_rules CONFIGURE_DEPENDS *_calls.lua)
add_custom_command(OUTPUT hook_table.c hook_numbers.h
                   COMMAND ${FG_GENERATE} ${inputs} hook_table.c hook_numbers.h ${more_rules}
                   DEPENDS fg_glad ${inputs} calls.lua parameters.lua ${more_rules} ${FG_GENERATOR_MODULES}
                   VERBATIM)

# It is the Vulkan layer too. Its hooks come from Vulkan's registry.
find_file(FG_VULKAN_REGISTRY vk.xml REQUIRED HINTS "${FG_VULKAN_HEADERS}/.." PATHS /usr /usr/local
          PATH_SUFFIXES share/vulkan/registry)
set(inputs "${CMAKE_CURRENT_SOURCE_DIR}/vulkan/generate.lua" "${FG_VULKAN_REGISTRY}"
    "${FG_VULKAN_HEADERS}/vulkan/vulkan_core.h")
add_custom_command(OUTPUT vulkan_calls.c vulkan_calls.h
                   COMMAND ${FG_GENERATE} ${inputs} vulkan_calls.c vulkan_calls.h
                   DEPENDS ${inputs} vulkan/calls.lua ${FG_GENERATOR_MODULES} VERBATIM)
set(FG_LAYER_MANIFEST "${CMAKE_CURRENT_SOURCE_DIR}/vulkan/framegate_layer.json" CACHE INTERNAL "")
configure_file("${FG_LAYER_MANIFEST}" "${PROJECT_BINARY_DIR}/vulkan/implicit_layer.d/framegate_layer.json" COPYONLY)

file(GLOB sources CONFIGURE_DEPENDS *.c vulkan/*.c)
list(APPEND sources ../timers/vulkan_api.c vulkan_calls.c vulkan_calls.h)
list(TRANSFORM FG_CORE_SOURCES PREPEND ../ OUTPUT_VARIABLE borrowed)
add_library(fg_preload MODULE ${sources} ${borrowed} hook_table.c hook_numbers.h)
set_target_properties(fg_preload PROPERTIES OUTPUT_NAME framegate-preload C_VISIBILITY_PRESET hidden
                      LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
fg_use_headers(fg_preload PRIVATE base profiler timers inject)
target_include_directories(fg_preload PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_include_directories(fg_preload SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/include" "${FG_VULKAN_HEADERS}")
# The dlsym hook is only right as a tail call, which takes optimisation.
target_compile_options(fg_preload PRIVATE -O2 -foptimize-sibling-calls ${FG_PRELOAD_NO_SANITIZE})
target_link_options(fg_preload PRIVATE ${FG_PRELOAD_NO_SANITIZE} LINKER:-Bsymbolic LINKER:--no-undefined)
target_link_options(fg_preload PRIVATE LINKER:-z,nodelete) # Vulkan's loader unloads a layer with its instance
target_link_libraries(fg_preload PRIVATE ${CMAKE_DL_LIBS} pthread)
