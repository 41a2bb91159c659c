# The C library. It compiles the layers that it shares with the runner once more, as
# position-independent code with hidden symbols, and needs nothing that the runner's build finds.
set(runtime "${PROJECT_SOURCE_DIR}/runtime")
file(GLOB core CONFIGURE_DEPENDS RELATIVE "${runtime}" "${runtime}/profiler/*.c" "${runtime}/timers/gl_*.c")
list(REMOVE_ITEM core profiler/samples.c profiler/stream_reader.c) # only the runner reads frames
list(APPEND core base/array.c base/error.c base/stopwatch.c base/symbols.c)
set(FG_CORE_SOURCES ${core} PARENT_SCOPE) # the preloaded library has them too
file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${runtime}" *.c)
list(REMOVE_ITEM sources library/vulkan.c library/d3d11.c) # added below, where they can be built
list(APPEND sources ${core})
set(headers framegate.h gl.h)

if(NOT FG_VULKAN MATCHES "^(OFF|FALSE|NO|0)$")
  find_path(FG_VULKAN_HEADERS vulkan/vulkan_core.h HINTS ENV VULKAN_SDK PATH_SUFFIXES include Include)
  if(FG_VULKAN_HEADERS)
    set(with_vulkan TRUE)
    file(GLOB vulkan_timers CONFIGURE_DEPENDS RELATIVE "${runtime}" "${runtime}/timers/vulkan_*.c")
    list(REMOVE_ITEM vulkan_timers timers/vulkan_devices.c timers/vulkan_instance.c) # only the runner opens devices
    list(APPEND sources library/vulkan.c ${vulkan_timers})
    list(APPEND headers vulkan.h)
  elseif(FG_VULKAN STREQUAL AUTO)
    message(STATUS "framegate: no Vulkan headers, so no fg_vulkan_create; see FG_VULKAN_HEADERS")
  else()
    message(FATAL_ERROR "FG_VULKAN needs vulkan/vulkan_core.h: set FG_VULKAN_HEADERS to its folder")
  endif()
endif()
if(WIN32)
  list(APPEND sources base/clock.c library/d3d11.c timers/d3d11_timer.c)
  list(APPEND headers d3d11.h)
endif()
list(TRANSFORM sources PREPEND "${runtime}/")
list(TRANSFORM headers PREPEND "${runtime}/include/framegate/")

set(system_libraries "")
if(NOT WIN32)
  set(system_libraries m ${CMAKE_DL_LIBS})
  if(NOT ANDROID)
    list(APPEND system_libraries pthread)
  endif()
endif()

add_library(fg_objects OBJECT EXCLUDE_FROM_ALL ${sources})
set_target_properties(fg_objects PROPERTIES
  C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF)
fg_use_headers(fg_objects PRIVATE base profiler timers library)
target_include_directories(fg_objects PRIVATE "${runtime}/include")
if(with_vulkan)
  target_include_directories(fg_objects SYSTEM PRIVATE "${FG_VULKAN_HEADERS}")
endif()

function(fg_library target kind public_name)
  add_library(${target} ${kind} $<TARGET_OBJECTS:fg_objects>)
  add_library(framegate::${public_name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES OUTPUT_NAME framegate EXPORT_NAME ${public_name})
  target_include_directories(${target} INTERFACE
    "$<BUILD_INTERFACE:${runtime}/include>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
  target_link_libraries(${target} PRIVATE ${system_libraries})
  if(NOT PROJECT_IS_TOP_LEVEL AND NOT FG_INSTALL)
    set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endfunction()
fg_library(fg_static STATIC framegate)
fg_library(fg_shared SHARED shared)
set_target_properties(fg_shared PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)

if(WIN32)
  # Listed apart: with dllexport, a program that links the static library would export them too.
  set(exports "EXPORTS\n")
  foreach(header IN LISTS headers)
    file(READ "${header}" text)
    string(REGEX MATCHALL "\nFG_API [^(\n]+\\([^)]*\\);" declarations "${text}")
    list(TRANSFORM declarations REPLACE ".*[ *](fg_[a-z0-9_]+)\\(.*" "\\1\n")
    string(APPEND exports ${declarations})
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${headers})
  file(CONFIGURE OUTPUT framegate.def CONTENT "${exports}")
  target_sources(fg_shared PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/framegate.def")
  set_target_properties(fg_static PROPERTIES PREFIX lib) # framegate.lib may be the DLL's
else()
  target_compile_definitions(fg_objects PRIVATE "FG_API=__attribute__((visibility(\"default\")))")
endif()
if(MINGW)
  target_link_options(fg_shared PRIVATE -static) # or the DLL would need the compiler's own
endif()

if(FG_INSTALL)
  install(TARGETS fg_static fg_shared EXPORT framegate)
  install(FILES ${headers} DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}/framegate")
  file(RELATIVE_PATH include_from_pc "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig"
       "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
  list(TRANSFORM system_libraries PREPEND -l)
  list(JOIN system_libraries " " private_libraries)
  configure_file("${PROJECT_SOURCE_DIR}/cmake/package/framegate.pc.in" framegate.pc @ONLY)
  install(FILES "${CMAKE_CURRENT_BINARY_DIR}/framegate.pc"
          DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endif()
