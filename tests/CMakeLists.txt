find_program(FG_BUSTED busted REQUIRED)

# With these, Mesa gives zink on lavapipe: an in-order GPU, where llvmpipe is like a tile-based one.
set(FG_ZINK LIBGL_ALWAYS_SOFTWARE=1 MESA_LOADER_DRIVER_OVERRIDE=zink GALLIUM_DRIVER=zink
            XDG_RUNTIME_DIR=${PROJECT_BINARY_DIR})
# Drivers keep memory until the process ends.
set(FG_TEST_ENVIRONMENT ASAN_OPTIONS=detect_leaks=0:verify_asan_link_order=0)

function(fg_add_test name environment)
  add_test(NAME ${name} COMMAND ${ARGN}
           WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  set_tests_properties(${name} PROPERTIES TIMEOUT 400 ENVIRONMENT
                       "FRAMEGATE=$<TARGET_FILE:framegate>;${FG_TEST_ENVIRONMENT};${environment}")
endfunction()

add_subdirectory(unit)
add_subdirectory(faults)

# Specs run under busted, so that framegate is not the judge of its own verdicts.
file(GLOB specs CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" lua/*_spec.lua cli/*_spec.lua)
foreach(spec IN LISTS specs)
  string(REPLACE _spec.lua "" name ${spec})
  fg_add_test(${name} "" "${FG_LUA}" "${FG_BUSTED}" "--lpath=scripts/?.lua$<SEMICOLON>scripts/?/init.lua$<SEMICOLON>./?.lua" tests/${spec})
endforeach()

fg_add_test(gpu/default "" framegate test tests/gpu)
fg_add_test(gpu/zink "${FG_ZINK}" framegate test tests/gpu)
fg_add_test(gpu/opengl-3.3 MESA_GL_VERSION_OVERRIDE=3.3 framegate test tests/gpu)

# Apart from gpu/, which is installed for bare runners: these need Assimp and Pillow.
fg_add_test(files/default "LUA_PATH=tests/gpu/?.lua" framegate test tests/files)
fg_add_test(files/zink "LUA_PATH=tests/gpu/?.lua;${FG_ZINK}" framegate test tests/files)

foreach(name budget_file clients draws layer shader_statistics)
  fg_add_test(vulkan/${name} "FRAMEGATE_BUILD=${PROJECT_BINARY_DIR};GAMES=${CMAKE_CURRENT_BINARY_DIR}/programs"
              "${FG_LUA}" "${FG_BUSTED}" --lpath=./?.lua tests/vulkan/${name}_spec.lua)
endforeach()

add_subdirectory(memory)
add_subdirectory(programs)
add_subdirectory(install)
add_subdirectory(library)
add_subdirectory(release)
add_subdirectory(simulated_gpu)

# On a busy machine, the timer check may give zink `serial`.
set_tests_properties(cli/devices PROPERTIES RUN_SERIAL TRUE)
