# The layers that need no driver, one cmocka program for each *_test.c.
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

add_library(fg_fake_timer STATIC fake_timer.c)
target_link_libraries(fg_fake_timer PUBLIC fg_profiler PkgConfig::CMOCKA)

file(GLOB sources CONFIGURE_DEPENDS *_test.c)
foreach(source IN LISTS sources)
  get_filename_component(program "${source}" NAME_WE)
  string(REGEX REPLACE "_test$" "" name ${program})
  add_executable(${program} "${source}")
  target_link_libraries(${program} PRIVATE fg_fake_timer)
  add_test(NAME unit/${name} COMMAND ${program})
endforeach()
