# The fixed clock is a library of its own, so that a program without one calls libc directly.
set(FG_CLOCK_NAME libframegate-clock.so CACHE INTERNAL "")
file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(fg_clock MODULE ${sources})
set_target_properties(fg_clock PROPERTIES OUTPUT_NAME framegate-clock C_VISIBILITY_PRESET hidden
                      LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
fg_use_headers(fg_clock PRIVATE base inject)
# Fortified headers would define some of the hooked functions themselves.
target_compile_options(fg_clock PRIVATE -O2 -U_FORTIFY_SOURCE -ftls-model=initial-exec ${FG_PRELOAD_NO_SANITIZE})
target_link_options(fg_clock PRIVATE ${FG_PRELOAD_NO_SANITIZE} LINKER:--no-undefined)
target_link_libraries(fg_clock PRIVATE ${CMAKE_DL_LIBS} pthread)
