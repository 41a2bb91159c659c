# glslang, SPIRV-Tools and SPIRV-Cross as the target fg_shader_compilers. They and the C++ library are
# always linked statically, since loading them would slow the start of every process.
add_library(fg_shader_compilers INTERFACE)

set(archives "")
foreach(name glslang glslang-default-resource-limits SPIRV SPIRV-Tools-opt SPIRV-Tools
             spirv-cross-c spirv-cross-glsl spirv-cross-hlsl spirv-cross-msl spirv-cross-cpp
             spirv-cross-reflect spirv-cross-core)
  find_library(FG_ARCHIVE_${name} lib${name}.a REQUIRED)
  list(APPEND archives "${FG_ARCHIVE_${name}}")
endforeach()
foreach(name MachineIndependent GenericCodeGen OGLCompiler OSDependent) # later glslangs have fewer parts
  find_library(FG_ARCHIVE_${name} lib${name}.a)
  if(FG_ARCHIVE_${name})
    list(APPEND archives "${FG_ARCHIVE_${name}}")
  endif()
endforeach()
target_link_libraries(fg_shader_compilers INTERFACE -Wl,--start-group ${archives} -Wl,--end-group
                      -l:libstdc++.a -static-libgcc m)
# A driver brings a C++ library of its own, and must not find this one.
target_link_options(fg_shader_compilers INTERFACE "LINKER:--exclude-libs,libstdc++.a")

find_path(FG_SPIRV_CROSS_HEADERS spirv_cross_c.h PATH_SUFFIXES spirv_cross REQUIRED)
target_include_directories(fg_shader_compilers SYSTEM INTERFACE "${FG_SPIRV_CROSS_HEADERS}")

# fg_add_cpp(TARGET SOURCE) compiles a file of C++ with the C compiler's own driver. If CMake knew of
# the language, it would link every executable with the shared C++ library.
function(fg_add_cpp target source)
  get_filename_component(name "${source}" NAME_WE)
  separate_arguments(flags NATIVE_COMMAND "${CMAKE_C_FLAGS}")
  add_custom_command(OUTPUT ${name}.o DEPENDS "${source}" VERBATIM
    COMMAND "${CMAKE_C_COMPILER}" ${flags} -x c++ -std=c++17 -O1 -fPIC -Wall -Wextra
            -c "${CMAKE_CURRENT_SOURCE_DIR}/${source}" -o ${name}.o)
  target_sources(${target} PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/${name}.o")
endfunction()
