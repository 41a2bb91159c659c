pkg_search_module(LUA REQUIRED IMPORTED_TARGET lua5.4 lua-5.4 lua54 lua>=5.4.3)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(SQLITE REQUIRED IMPORTED_TARGET sqlite3)
find_path(FG_CSV_HEADERS csv.h REQUIRED)
find_library(FG_CSV_LIBRARY csv REQUIRED)
find_file(FG_ARGPARSE argparse.lua REQUIRED PATHS /usr/share/lua /usr/local/share/lua
          PATH_SUFFIXES 5.4 5.3 5.1)

file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(fg_bindings OBJECT ${sources})
target_include_directories(fg_bindings PUBLIC .)
add_executable(framegate main.c)
target_link_libraries(framegate PRIVATE fg_bindings)
set_target_properties(framegate PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
target_compile_definitions(fg_bindings PRIVATE FG_VERSION="${PROJECT_VERSION}" $<$<BOOL:${FG_SANITIZE}>:FG_SANITIZE>)
target_compile_options(fg_bindings PRIVATE -fno-plt) # recording a draw makes dozens of calls into Lua
target_link_libraries(fg_bindings PUBLIC fg_gfx_gl fg_gfx_vulkan fg_render fg_assets fg_platform fg_os fg_timers
                      fg_radv PkgConfig::LUA PkgConfig::JANSSON PkgConfig::SQLITE)
target_include_directories(fg_bindings SYSTEM PRIVATE "${FG_CSV_HEADERS}" "${FG_SPIRV_CROSS_HEADERS}")
target_link_libraries(fg_bindings PUBLIC "${FG_CSV_LIBRARY}")

fg_embed(fg_bindings fg_schema_files results "${PROJECT_SOURCE_DIR}/schema/results.schema.json")
set(lua_files framegate/argparse.lua "${FG_ARGPARSE}")
fg_embed_folder(lua_files "${PROJECT_SOURCE_DIR}/scripts/framegate" "*.lua" framegate/)
fg_embed_folder(lua_files "${PROJECT_SOURCE_DIR}/scenes" "*.lua" framegate/scenes/)
fg_embed_lua(fg_bindings fg_lua_files ${lua_files})

# The executable finds the preloaded library by a relative path. For when it is alone, it has a copy.
file(RELATIVE_PATH preload_folder "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}/framegate")
set_source_files_properties(preload.c PROPERTIES COMPILE_DEFINITIONS
  "FG_PRELOAD_NAME=\"${FG_PRELOAD_NAME}\";FG_CLOCK_NAME=\"${FG_CLOCK_NAME}\";FG_PRELOAD_FOLDER=\"${preload_folder}\";FG_SANITIZER_RUNTIME=\"${FG_SANITIZER_RUNTIME}\"")
add_dependencies(fg_bindings fg_preload fg_clock)
fg_embed(fg_bindings fg_preload_files ${FG_PRELOAD_NAME} "${PROJECT_BINARY_DIR}/${FG_PRELOAD_NAME}"
         ${FG_CLOCK_NAME} "${PROJECT_BINARY_DIR}/${FG_CLOCK_NAME}" framegate_layer.json "${FG_LAYER_MANIFEST}")
