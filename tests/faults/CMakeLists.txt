# Timer faults from end to end: framegate on a real driver, behind a libEGL.so.1 that spoils it.
find_library(FG_REAL_EGL libEGL.so.1 REQUIRED)

# fg_forwarding_egl(TARGET SOURCE...). Not instrumented: it may be preloaded into any program.
function(fg_forwarding_egl name)
  add_library(${name} SHARED ${ARGN} "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/forwarding_egl.c")
  set_target_properties(${name} PROPERTIES OUTPUT_NAME EGL SUFFIX .so.1)
  target_compile_definitions(${name} PRIVATE REAL_EGL="${FG_REAL_EGL}")
  target_include_directories(${name} PRIVATE "${CMAKE_CURRENT_FUNCTION_LIST_DIR}")
  target_include_directories(${name} SYSTEM PRIVATE "${FG_GLAD_DIR}/include")
  target_compile_options(${name} PRIVATE -fno-sanitize=all)
  target_link_options(${name} PRIVATE -fno-sanitize=all LINKER:-Bsymbolic)
  target_link_libraries(${name} PRIVATE ${CMAKE_DL_LIBS})
  add_dependencies(${name} fg_glad)
endfunction()
fg_forwarding_egl(faulty_egl faulty_egl.c)

set(llvmpipe GALLIUM_DRIVER=llvmpipe)
set(zink GALLIUM_DRIVER=zink MESA_LOADER_DRIVER_OVERRIDE=zink
         "XDG_RUNTIME_DIR=${CMAKE_CURRENT_BINARY_DIR}")
foreach(driver llvmpipe zink)
  add_test(NAME faults/${driver}
           COMMAND "${CMAKE_COMMAND}" -E env LIBGL_ALWAYS_SOFTWARE=1 ${${driver}}
                   "FRAMEGATE=$<TARGET_FILE:framegate>" "FAULTY_EGL_DIR=$<TARGET_FILE_DIR:faulty_egl>"
                   "${FG_LUA}" "${FG_BUSTED}" timer_spec.lua
           WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
  # The timer check compares times, which other tests would disturb.
  set_tests_properties(faults/${driver} PROPERTIES RUN_SERIAL TRUE TIMEOUT 300)
endforeach()

pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
add_executable(gl_loads_test gl_loads_test.c)
target_include_directories(gl_loads_test PRIVATE .. "${PROJECT_SOURCE_DIR}/examples")
target_link_libraries(gl_loads_test PRIVATE fg_timers EGL OpenGL PkgConfig::CMOCKA)
fg_add_test(faults/gl_loads "LIBGL_ALWAYS_SOFTWARE=1;GALLIUM_DRIVER=llvmpipe" gl_loads_test)

# Not instrumented: it runs before a sanitizer is ready.
add_library(faulty_allocator MODULE allocator.c)
target_compile_options(faulty_allocator PRIVATE -fno-sanitize=all)
target_link_options(faulty_allocator PRIVATE -fno-sanitize=all)
target_link_libraries(faulty_allocator PRIVATE ${CMAKE_DL_LIBS})
fg_add_test(faults/allocation "LD_PRELOAD=$<TARGET_FILE:faulty_allocator>"
            framegate test tests/faults/allocation_test.lua)
