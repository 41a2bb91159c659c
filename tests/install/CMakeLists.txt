# A sanitized executable is not one to ship.
if(FG_SANITIZE)
  return()
endif()

foreach(name tree packages ctest headless)
  fg_add_test(install/${name} "FRAMEGATE_BUILD=${PROJECT_BINARY_DIR}" "${FG_LUA}" "${FG_BUSTED}"
              --lpath=./?.lua tests/install/${name}_spec.lua)
  # Installing and packing write into the build folder.
  set_tests_properties(install/${name} PROPERTIES RESOURCE_LOCK install)
endforeach()
