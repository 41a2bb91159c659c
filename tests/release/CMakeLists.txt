# What was released keeps working. Each release has a folder that pins what it added, through public
# ways alone. Add a folder for a new release; never remove or weaken a check in an earlier one.
#
#   *_spec.lua    run under busted, with RELEASE as the folder and RELEASE_PROGRAMS as its programs' folder
#   *_test.lua    users' scripts, run by framegate
#   program.c     a user's program; include/ has that release's headers, unchanged
#   SHA256SUMS    of the files that must never be rewritten

function(fg_release_program release name library)
  set(target release_${release}_${name})
  add_executable(${target} ${release}/program.c)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${release})
  # These come before the library's own folder of headers.
  target_include_directories(${target} PRIVATE ${ARGN})
  target_link_libraries(${target} PRIVATE ${library} EGL OpenGL vulkan_work m)
endfunction()

file(GLOB releases CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" [0-9]*)
foreach(release IN LISTS releases)
  if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/${release}/program.c")
    fg_release_program(${release} static framegate::framegate ${release}/include)
    fg_release_program(${release} shared framegate::shared ${release}/include)
    fg_release_program(${release} recompiled framegate::framegate)
  endif()

  set(environment RELEASE=tests/release/${release} "FRAMEGATE_BUILD=${PROJECT_BINARY_DIR}"
                  "RELEASE_PROGRAMS=${CMAKE_CURRENT_BINARY_DIR}/${release}")
  file(GLOB scripts CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" ${release}/*_test.lua)
  if(scripts)
    fg_add_test(release/${release}/scripts "${environment}" framegate test tests/release/${release})
  endif()

  file(GLOB specs CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" ${release}/*_spec.lua)
  if(FG_SANITIZE)
    list(REMOVE_ITEM specs ${release}/install_spec.lua) # a sanitized build is not one to ship
  endif()
  foreach(spec IN LISTS specs)
    string(REPLACE _spec.lua "" name release/${spec})
    fg_add_test(${name} "${environment}" "${FG_LUA}" "${FG_BUSTED}" --lpath=./?.lua tests/release/${spec})
    if(name MATCHES "/install$")
      set_tests_properties(${name} PROPERTIES RESOURCE_LOCK install)
    endif()
  endforeach()
endforeach()
