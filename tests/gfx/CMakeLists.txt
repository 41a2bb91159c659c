# The half of runtime/gfx that checks and records, on the backend that draws nothing. One cmocka
# program for each *_test.c. None of them links OpenGL's backend or a platform, so none needs a driver.
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

add_library(fg_gfx_fixture STATIC fixture.c)
target_include_directories(fg_gfx_fixture PUBLIC ../unit)
target_link_libraries(fg_gfx_fixture PUBLIC fg_gfx_null PkgConfig::CMOCKA)

file(GLOB sources CONFIGURE_DEPENDS *_test.c)
foreach(source IN LISTS sources)
  get_filename_component(program "${source}" NAME_WE)
  string(REGEX REPLACE "_test$" "" name ${program})
  add_executable(gfx_${program} "${source}")
  target_link_libraries(gfx_${program} PRIVATE fg_gfx_fixture)
  add_test(NAME gfx/${name} COMMAND gfx_${program})
endforeach()
