# Sources include headers as "LAYER/name.h". With runtime/ itself on the include path, any layer could
# include any other. So each layer's folder is linked into a folder of its own, and a target gets only
# the folders of the layers that it may use.

# fg_use_headers(TARGET PUBLIC|PRIVATE LAYER...)
function(fg_use_headers target scope)
  if(CMAKE_HOST_WIN32) # making a link takes a privilege there
    target_include_directories(${target} ${scope} "${PROJECT_SOURCE_DIR}/runtime")
    return()
  endif()
  foreach(layer IN LISTS ARGN)
    set(folder "${PROJECT_BINARY_DIR}/layers/${layer}")
    file(MAKE_DIRECTORY "${folder}")
    file(CREATE_LINK "${PROJECT_SOURCE_DIR}/runtime/${layer}" "${folder}/${layer}" SYMBOLIC)
    target_include_directories(${target} ${scope} "${folder}")
  endforeach()
endfunction()

# fg_layer(NAME LIBRARY...) makes runtime/NAME/*.c the library fg_NAME. It sees its own headers and
# those of the libraries that it names.
function(fg_layer name)
  file(GLOB sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/runtime/${name}/*.c")
  add_library(fg_${name} STATIC ${sources})
  target_link_libraries(fg_${name} PUBLIC ${ARGN})
  fg_use_headers(fg_${name} PUBLIC ${name})
endfunction()
