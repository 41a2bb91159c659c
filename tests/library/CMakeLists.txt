pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
find_program(FG_GLSLANG glslangValidator REQUIRED)
set(examples "${PROJECT_SOURCE_DIR}/examples")
add_custom_command(OUTPUT work.spv.h DEPENDS "${examples}/setup/work.comp" VERBATIM
  COMMAND "${FG_GLSLANG}" --quiet -V --vn work_spirv -o work.spv.h "${examples}/setup/work.comp")
add_custom_target(library_shader DEPENDS work.spv.h)

function(fg_library_program name source)
  add_executable(library_${name} ${source})
  add_dependencies(library_${name} library_shader)
  set_target_properties(library_${name} PROPERTIES OUTPUT_NAME ${name})
  target_include_directories(library_${name} PRIVATE "${examples}" .. "${CMAKE_CURRENT_BINARY_DIR}")
  target_link_libraries(library_${name} PRIVATE framegate::framegate m ${ARGN})
endfunction()
fg_library_program(gl_example "${examples}/gl.c" EGL OpenGL)
fg_library_program(vulkan_example "${examples}/vulkan.c" vulkan)
fg_library_program(engine engine.c EGL OpenGL)
fg_library_program(gl_test gl_test.c EGL OpenGL PkgConfig::CMOCKA)
fg_library_program(vulkan_test vulkan_test.c vulkan PkgConfig::CMOCKA)
# These reach the static library's calls and the test's, but not the driver's.
target_link_options(library_gl_test PRIVATE "LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc")

fg_add_test(library/gl "LIBGL_ALWAYS_SOFTWARE=1;GALLIUM_DRIVER=llvmpipe" library_gl_test)
fg_add_test(library/gl-zink "${FG_ZINK}" library_gl_test *never*) # slow there, and no driver's matter
fg_add_test(library/vulkan "XDG_RUNTIME_DIR=${PROJECT_BINARY_DIR};VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation"
            library_vulkan_test)
set_tests_properties(library/vulkan PROPERTIES FAIL_REGULAR_EXPRESSION "Validation (Error|Warning)")

set(specs capture runner)
if(NOT FG_SANITIZE)
  list(APPEND specs package windows)
endif()
foreach(name IN LISTS specs)
  fg_add_test(library/${name} "FRAMEGATE_BUILD=${PROJECT_BINARY_DIR}" "${FG_LUA}" "${FG_BUSTED}"
              --lpath=./?.lua tests/library/${name}_spec.lua)
endforeach()
if(package IN_LIST specs)
  set_tests_properties(library/package PROPERTIES RESOURCE_LOCK install)
endif()

# They compare the times of sections.
set_tests_properties(library/gl library/gl-zink library/vulkan PROPERTIES RUN_SERIAL TRUE)
