find_program(FG_BUSTED busted REQUIRED)

# With these, Mesa gives zink on lavapipe: an in-order GPU, where llvmpipe is like a tile-based one.
set(FG_ZINK LIBGL_ALWAYS_SOFTWARE=1 MESA_LOADER_DRIVER_OVERRIDE=zink GALLIUM_DRIVER=zink
            XDG_RUNTIME_DIR=${PROJECT_BINARY_DIR})

function(fg_add_test name environment command)
  if(FG_SANITIZE)
    if(TARGET ${command})
      set(command $<TARGET_FILE:${command}>)
    endif()
    list(PREPEND command "${PROJECT_SOURCE_DIR}/cmake/sanitized.sh")
    if(name MATCHES ^cli/) # these crash workers on purpose, and expect the signal's name
      list(APPEND environment ASAN_OPTIONS=handle_segv=0)
    endif()
  endif()
  add_test(NAME ${name} COMMAND ${command} ${ARGN} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
  set_tests_properties(${name} PROPERTIES TIMEOUT 400
                       ENVIRONMENT "FRAMEGATE=$<TARGET_FILE:framegate>;${environment}")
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

# The same on Vulkan, where OpenGL has no driver. Any message from the validation layers fails.
set(on_vulkan "LUA_PATH=tests/gpu/?.lua" __EGL_VENDOR_LIBRARY_FILENAMES=/dev/null XDG_RUNTIME_DIR=${PROJECT_BINARY_DIR})
set(lavapipe VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
             VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT)
set(swiftshader VK_ICD_FILENAMES=/usr/lib/chromium/vk_swiftshader_icd.json)
file(GLOB examples CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" ../scripts/examples/*_test.lua)
set(lavapipe_examples scripts/examples/what_if) # their many rounds are slow on SwiftShader
foreach(driver lavapipe swiftshader)
  set(environment "${on_vulkan};${${driver}}")
  fg_add_test(gpu/${driver} "${environment}" framegate test --api vulkan tests/gpu tests/files)
  # Their budgets have limits for software under the name of llvmpipe. In async mode, noise in
  # three frames can look like overlap.
  fg_add_test(examples/${driver} "${environment}" framegate test --api vulkan --device-key llvmpipe
              --frames 3 --warmup 1 --timer serial ${examples} ${${driver}_examples})
  set_tests_properties(gpu/${driver} examples/${driver} PROPERTIES
                       FAIL_REGULAR_EXPRESSION "Validation (Error|Warning|Performance)")
endforeach()

foreach(name budget_file clients devices draws layer scenes shader_statistics)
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
