# The library that is preloaded into programs. It has its own copies of the layers below it, built
# to export nothing, and to need nothing but libc whatever the flags of the rest.
set(FG_PRELOAD_NAME libframegate-preload.so CACHE INTERNAL "")
set(every_call "${CMAKE_CURRENT_BINARY_DIR}/include/glad/gl.h")
add_custom_command(OUTPUT "${every_call}"
  COMMAND "${FG_GLAD}" --quiet --reproducible --out-path . --api gl:compatibility=4.6,gles2=3.2
          --merge c --mx
  COMMENT "Generating the prototypes of all OpenGL calls" VERBATIM)
set(inputs "${CMAKE_CURRENT_SOURCE_DIR}/generate.lua" "${CMAKE_CURRENT_SOURCE_DIR}/calls.lua"
    "${PROJECT_SOURCE_DIR}/runtime/counters/groups.lua"
    "${PROJECT_SOURCE_DIR}/runtime/counters/prototypes.lua" "${every_call}"
    "${FG_GLAD_DIR}/include/glad/gl.h")
file(GLOB more_rules CONFIGURE_DEPENDS *_calls.lua)
add_custom_command(OUTPUT hook_table.c hook_numbers.h
                   COMMAND "${FG_LUA}" ${inputs} hook_table.c hook_numbers.h ${more_rules}
                   DEPENDS fg_glad ${inputs} ${more_rules} VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS *.c)
list(TRANSFORM FG_CORE_SOURCES PREPEND ../ OUTPUT_VARIABLE borrowed)
add_library(fg_preload MODULE ${sources} ${borrowed} hook_table.c hook_numbers.h)
set_target_properties(fg_preload PROPERTIES OUTPUT_NAME framegate-preload C_VISIBILITY_PRESET hidden
                      LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
fg_use_headers(fg_preload PRIVATE base profiler timers inject)
target_include_directories(fg_preload PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_include_directories(fg_preload SYSTEM PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/include")
# The dlsym hook is only right as a tail call, which takes optimisation.
target_compile_options(fg_preload PRIVATE -O2 -foptimize-sibling-calls -fno-sanitize=all)
target_link_options(fg_preload PRIVATE -fno-sanitize=all LINKER:-Bsymbolic LINKER:--no-undefined)
target_link_libraries(fg_preload PRIVATE ${CMAKE_DL_LIBS} pthread)
