# The layers that need no driver, one cmocka program for each file.
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

add_library(fg_fake_timer STATIC fake_timer.c)
target_link_libraries(fg_fake_timer PUBLIC fg_profiler PkgConfig::CMOCKA)

foreach(name handles paths properties recorder samples stream ticks timer_faults)
  add_executable(${name}_test ${name}_test.c)
  target_link_libraries(${name}_test PRIVATE fg_fake_timer)
  add_test(NAME unit/${name} COMMAND ${name}_test)
endforeach()
