# Each folder is a library that sees and links only the layers below it.
pkg_check_modules(CGLM REQUIRED cglm)
pkg_check_modules(STB REQUIRED IMPORTED_TARGET GLOBAL stb)

fg_layer(base m ${CMAKE_DL_LIBS})
add_subdirectory(os)
fg_layer(profiler fg_base)
file(GLOB timers CONFIGURE_DEPENDS timers/gl_*.c timers/vulkan_*.c) # Direct3D is the C library's alone
add_library(fg_timers STATIC ${timers})
find_path(FG_VULKAN_HEADERS vulkan/vulkan_core.h HINTS ENV VULKAN_SDK PATH_SUFFIXES include REQUIRED)
target_include_directories(fg_timers SYSTEM PRIVATE "${FG_VULKAN_HEADERS}")
fg_use_headers(fg_timers PUBLIC timers)
target_link_libraries(fg_timers PUBLIC fg_profiler)
fg_layer(counters fg_profiler)
fg_layer(shader fg_base)
target_link_libraries(fg_shader PRIVATE fg_shader_compilers)
fg_add_cpp(fg_shader shader/optimizer.cpp)
fg_layer(gfx fg_counters fg_shader)

# The backends. An API's headers are private to its own, so no code above it can name the API.
add_library(fg_gfx_null STATIC gfx/null/backend.c)
target_link_libraries(fg_gfx_null PUBLIC fg_gfx)

find_program(FG_LUA NAMES lua5.4 lua54 lua REQUIRED)
# Runs a generator, which may require modules of runtime/, such as these.
set(FG_GENERATE "${CMAKE_COMMAND}" -E env
    "LUA_PATH_5_4=${CMAKE_CURRENT_SOURCE_DIR}/?.lua$<SEMICOLON>$<SEMICOLON>" "${FG_LUA}")
file(GLOB FG_GENERATOR_MODULES counters/*.lua)
# Writes API_wrappers.c, from a table of groups and the API's header.
function(fg_generate_wrappers api groups header)
  set(inputs "${CMAKE_CURRENT_SOURCE_DIR}/${groups}" "${header}")
  add_custom_command(OUTPUT ${api}_wrappers.c
                     COMMAND ${FG_GENERATE} "${CMAKE_CURRENT_SOURCE_DIR}/counters/generate_wrappers.lua"
                             ${api} ${inputs} ${api}_wrappers.c
                     DEPENDS ${FG_GENERATOR_MODULES} ${inputs} ${ARGN} VERBATIM)
endfunction()

fg_generate_wrappers(gl counters/groups.lua "${FG_GLAD_DIR}/include/glad/gl.h" fg_glad)
file(GLOB gl_backend CONFIGURE_DEPENDS gfx/gl/*.c)
add_library(fg_gfx_gl STATIC ${gl_backend} gl_wrappers.c)
target_link_libraries(fg_gfx_gl PUBLIC fg_gfx PRIVATE fg_timers fg_glad)

fg_generate_wrappers(vulkan inject/vulkan/calls.lua "${FG_VULKAN_HEADERS}/vulkan/vulkan_core.h")
file(GLOB vulkan_backend CONFIGURE_DEPENDS gfx/vulkan/*.c)
add_library(fg_gfx_vulkan STATIC ${vulkan_backend} vulkan_wrappers.c)
target_include_directories(fg_gfx_vulkan SYSTEM PRIVATE "${FG_VULKAN_HEADERS}")
target_link_libraries(fg_gfx_vulkan PUBLIC fg_gfx PRIVATE fg_timers)

fg_layer(radv fg_gfx_vulkan fg_timers)
target_include_directories(fg_radv SYSTEM PRIVATE "${FG_VULKAN_HEADERS}")

fg_layer(render fg_gfx PkgConfig::STB)
target_include_directories(fg_render SYSTEM PUBLIC ${CGLM_INCLUDE_DIRS}) # inline functions alone
set(render_files "")
fg_embed_folder(render_files "${CMAKE_CURRENT_SOURCE_DIR}/render/shaders" "*" "")
foreach(font DejaVuSans.ttf DejaVuSans-Bold.ttf)
  find_file(FG_FONT_${font} ${font} REQUIRED PATHS /usr/share/fonts /usr/local/share/fonts
            PATH_SUFFIXES truetype/dejavu dejavu dejavu-sans-fonts TTF truetype)
  list(APPEND render_files ${font} "${FG_FONT_${font}}")
endforeach()
fg_embed(fg_render fg_render_files ${render_files})

# Assimp and meshoptimizer are loaded at run time, so only their headers are needed here.
add_library(fg_assets STATIC assets/image.c assets/compressed.c assets/meshopt.c assets/vertices.c)
fg_add_cpp(fg_assets assets/draco.cpp)
find_library(FG_ARCHIVE_draco libdraco.a REQUIRED)
find_library(FG_ARCHIVE_webp libwebp.a REQUIRED)
# In a static build, find_library sees only archives.
find_file(FG_MESHOPT libmeshoptimizer.so REQUIRED PATHS ${CMAKE_C_IMPLICIT_LINK_DIRECTORIES} /usr/local/lib)
execute_process(COMMAND "${CMAKE_OBJDUMP}" -p "${FG_MESHOPT}" OUTPUT_VARIABLE meshopt_headers)
string(REGEX MATCH "libmeshoptimizer\\.so[.0-9a-z]*\n" meshopt_soname "${meshopt_headers}")
string(STRIP "${meshopt_soname}" meshopt_soname)
target_compile_definitions(fg_assets PRIVATE FG_MESHOPT_LIBRARY="${meshopt_soname}")
target_link_libraries(fg_assets PRIVATE "${FG_ARCHIVE_draco}" "${FG_ARCHIVE_webp}" fg_shader_compilers) # the last for its C++ library
fg_use_headers(fg_assets PUBLIC assets)
target_link_libraries(fg_assets PUBLIC fg_gfx PRIVATE PkgConfig::STB)
if(FG_ASSIMP)
  pkg_check_modules(ASSIMP assimp>=5.1)
endif()
if(FG_ASSIMP AND ASSIMP_FOUND)
  string(REGEX MATCH "^[0-9]+" assimp_major "${ASSIMP_VERSION}")
  target_sources(fg_assets PRIVATE assets/importer.c assets/material.c assets/model.c)
  target_include_directories(fg_assets SYSTEM PRIVATE ${ASSIMP_INCLUDE_DIRS} ${CGLM_INCLUDE_DIRS})
  target_compile_definitions(fg_assets PRIVATE FG_ASSIMP_LIBRARY="libassimp.so.${assimp_major}")
else()
  target_sources(fg_assets PRIVATE assets/no_model.c)
endif()

# The window libraries are loaded at run time, so only their headers are needed here.
add_library(fg_platform STATIC platform/platform.c platform/egl.c platform/window.c platform/x_server.c)
fg_use_headers(fg_platform PUBLIC platform)
target_link_libraries(fg_platform PUBLIC fg_base PRIVATE fg_glad)
function(fg_window_platform name package)
  string(TOUPPER ${name} upper)
  if(FG_${upper})
    pkg_check_modules(${upper} ${package})
  endif()
  if(FG_${upper} AND ${upper}_FOUND)
    target_sources(fg_platform PRIVATE platform/${name}.c)
    target_include_directories(fg_platform SYSTEM PRIVATE ${${upper}_INCLUDE_DIRS} "${FG_VULKAN_HEADERS}")
    target_compile_definitions(fg_platform PRIVATE FG_WITH_${upper})
  endif()
endfunction()
fg_window_platform(glfw glfw3>=3.3)
fg_window_platform(sdl sdl2)

add_subdirectory(inject)
add_subdirectory(inject/clock)
