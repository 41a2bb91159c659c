pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
set(examples "${PROJECT_SOURCE_DIR}/examples")

function(fg_library_program name source)
  add_executable(library_${name} ${source})
  set_target_properties(library_${name} PROPERTIES OUTPUT_NAME ${name})
  target_include_directories(library_${name} PRIVATE "${examples}" ..)
  target_link_libraries(library_${name} PRIVATE framegate::framegate m ${ARGN})
endfunction()
fg_library_program(gl_example "${examples}/gl.c" EGL OpenGL)
fg_library_program(vulkan_example "${examples}/vulkan.c" vulkan_work)
fg_library_program(engine engine.c EGL OpenGL)
fg_library_program(vulkan_engine vulkan_engine.c vulkan_work)
fg_library_program(gl_test gl_test.c EGL OpenGL PkgConfig::CMOCKA)
fg_library_program(vulkan_test vulkan_test.c vulkan_work PkgConfig::CMOCKA)
# These reach the static library's calls and the test's, but not the driver's.
target_link_options(library_gl_test PRIVATE "LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc")

fg_add_test(library/gl "LIBGL_ALWAYS_SOFTWARE=1;GALLIUM_DRIVER=llvmpipe" library_gl_test)
fg_add_test(library/gl-zink "${FG_ZINK}" library_gl_test *never*) # slow there, and no driver's matter
fg_add_test(library/vulkan-calls "XDG_RUNTIME_DIR=${PROJECT_BINARY_DIR};VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation"
            library_vulkan_test)
set_tests_properties(library/vulkan-calls PROPERTIES FAIL_REGULAR_EXPRESSION "Validation (Error|Warning)")

set(specs capture runner vulkan)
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
set_tests_properties(library/gl library/gl-zink library/vulkan-calls PROPERTIES RUN_SERIAL TRUE)
