# The installed tree. Its files name each other by relative paths alone, so it can be moved.
set(data "${CMAKE_INSTALL_DATADIR}/framegate")
set(generated "${PROJECT_BINARY_DIR}/install")

set_target_properties(framegate PROPERTIES EXPORT_NAME cli)
install(TARGETS framegate EXPORT framegate)
install(TARGETS fg_preload fg_clock DESTINATION "${CMAKE_INSTALL_LIBDIR}/framegate")
install(FILES "${FG_LAYER_MANIFEST}" DESTINATION "${CMAKE_INSTALL_LIBDIR}/framegate/vulkan/implicit_layer.d")
install(DIRECTORY types schema scenes scripts/examples DESTINATION "${data}")
install(DIRECTORY examples/ DESTINATION "${data}/library-examples")
install(DIRECTORY docs TYPE DOC)
install(FILES README.md TYPE DOC)
# What the manual links to.
install(DIRECTORY schema TYPE DOC)
install(FILES scripts/examples/bloom_test.lua scripts/examples/counts_test.lua
        DESTINATION "${CMAKE_INSTALL_DOCDIR}/scripts/examples")
install(DIRECTORY scripts/examples/qt DESTINATION "${CMAKE_INSTALL_DOCDIR}/scripts/examples")

file(RELATIVE_PATH bin_from_selftest "${CMAKE_INSTALL_FULL_DATADIR}/framegate/selftest"
     "${CMAKE_INSTALL_FULL_BINDIR}")
configure_file(cmake/selftest.sh "${generated}/selftest" @ONLY)
install(PROGRAMS "${generated}/selftest" DESTINATION "${data}/selftest" RENAME run)
install(DIRECTORY tests/gpu tests/bench DESTINATION "${data}/selftest" PATTERN "vulkan_layer.lua" EXCLUDE PATTERN "*.c" EXCLUDE
        PATTERN "*.cpp" EXCLUDE PATTERN "*.h" EXCLUDE PATTERN "*.sh" EXCLUDE)
install(TARGETS bench_bare bench_bare_vulkan bench_game bench_frame_turns DESTINATION "${data}/selftest/bench/support")

function(fg_install_completion shell folder name)
  set(script "${generated}/completion.${shell}")
  add_custom_command(OUTPUT "${script}" COMMAND framegate completion ${shell} > "${script}"
                     DEPENDS framegate VERBATIM)
  add_custom_target(completion_${shell} ALL DEPENDS "${script}")
  install(FILES "${script}" DESTINATION "${CMAKE_INSTALL_DATADIR}/${folder}" RENAME ${name})
endfunction()
if(NOT CMAKE_CROSSCOMPILING)
  fg_install_completion(bash bash-completion/completions framegate)
  fg_install_completion(zsh zsh/vendor-completions _framegate)
  fg_install_completion(fish fish/vendor_completions.d framegate.fish)
endif()

# The notice comes from the system's package, as the code that it covers does.
function(fg_install_license name)
  string(TOUPPER "FG_LICENSE_${name}" path)
  find_file(${path} NAMES copyright LICENSE COPYING PATHS /usr/share/doc /usr/share/licenses
            PATH_SUFFIXES ${ARGN} NO_DEFAULT_PATH)
  if(${path})
    file(REAL_PATH "${${path}}" notice)
    install(FILES "${notice}" DESTINATION "${CMAKE_INSTALL_DOCDIR}/licenses" RENAME ${name}.txt)
  else()
    install(CODE "message(WARNING \"The licence of ${name} was not found; set ${path} to its file.\")")
  endif()
endfunction()
fg_install_license(DejaVu fonts-dejavu-core dejavu-sans-fonts ttf-dejavu)
fg_install_license(argparse lua-argparse)
fg_install_license(cglm libcglm-dev cglm)
fg_install_license(glad python3-glad glad)
fg_install_license(glslang glslang-dev glslang)
fg_install_license(SPIRV-Cross spirv-cross)
fg_install_license(SPIRV-Tools spirv-tools)
if(FG_STATIC)
  fg_install_license(Lua liblua5.4-dev lua)
  fg_install_license(Jansson libjansson-dev jansson)
  fg_install_license(stb libstb-dev stb)
  fg_install_license(SQLite libsqlite3-dev sqlite)
endif()
