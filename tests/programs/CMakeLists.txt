# Unmodified programs: Debian's, and a small game of our own in three shells.
pkg_check_modules(TEST_GLFW REQUIRED IMPORTED_TARGET glfw3)
pkg_check_modules(TEST_SDL REQUIRED IMPORTED_TARGET sdl2)
find_library(FG_LINK_EGL libEGL.so.1 REQUIRED)
find_library(FG_LINK_OPENGL libOpenGL.so.0 REQUIRED)

function(fg_game name shell)
  add_executable(${name} game.c extras.c ${shell}.c)
  target_link_libraries(${name} PRIVATE ${ARGN})
endfunction()
fg_game(glfw_game glfw_shell PkgConfig::TEST_GLFW)
fg_game(sdl_game sdl_shell PkgConfig::TEST_SDL)
fg_game(egl_game egl_shell "${FG_LINK_EGL}" "${FG_LINK_OPENGL}" pthread)
target_compile_definitions(egl_game PRIVATE LINKS_GL)

add_executable(passes passes.c)
target_link_libraries(passes PRIVATE "${FG_LINK_EGL}" "${FG_LINK_OPENGL}")

add_executable(layers layers.c)
target_link_libraries(layers PRIVATE "${FG_LINK_EGL}" "${FG_LINK_OPENGL}" framegate::framegate)

add_executable(holders holders.c)
target_link_libraries(holders PRIVATE "${FG_LINK_EGL}" "${FG_LINK_OPENGL}")

add_executable(contexts contexts.c)
target_link_libraries(contexts PRIVATE PkgConfig::TEST_GLFW "${FG_LINK_OPENGL}" pthread)

add_executable(painter painter.c)
target_link_libraries(painter PRIVATE "${FG_LINK_EGL}" "${FG_LINK_OPENGL}" framegate::framegate)

add_executable(timed timed.c)
target_link_libraries(timed PRIVATE "${FG_LINK_EGL}" "${FG_LINK_OPENGL}" PkgConfig::TEST_SDL pthread)

add_executable(faults faults.c)
target_link_libraries(faults PRIVATE "${FG_LINK_EGL}" "${FG_LINK_OPENGL}")

add_executable(pausing pausing.c)
target_link_libraries(pausing PRIVATE GL X11)

# The game as a plug-in, whose OpenGL libraries the rest of its process does not see.
add_library(game_plugin MODULE game.c extras.c egl_shell.c)
target_compile_definitions(game_plugin PRIVATE LINKS_GL)
target_link_libraries(game_plugin PRIVATE "${FG_LINK_EGL}" "${FG_LINK_OPENGL}" pthread)
add_executable(lookups lookups.c)
target_link_libraries(lookups PRIVATE ${CMAKE_DL_LIBS})

add_library(faulty_gles MODULE faulty_gles.c)
target_compile_options(faulty_gles PRIVATE -fno-sanitize=all)
target_link_options(faulty_gles PRIVATE -fno-sanitize=all)
target_link_libraries(faulty_gles PRIVATE ${CMAKE_DL_LIBS})

add_library(several_gpus MODULE several_gpus.c)
set_target_properties(several_gpus PROPERTIES OUTPUT_NAME EGL SUFFIX .so.1
                      LIBRARY_OUTPUT_DIRECTORY several_gpus)
target_compile_definitions(several_gpus PRIVATE REAL_EGL="${FG_LINK_EGL}")
target_link_libraries(several_gpus PRIVATE ${CMAKE_DL_LIBS})

foreach(name causes errors clock contexts counts compare devices draws failures hooks passes pictures repeat walkthrough windows)
  fg_add_test(programs/${name} "GAMES=${CMAKE_CURRENT_BINARY_DIR};FRAMEGATE_BUILD=${PROJECT_BINARY_DIR}" "${FG_LUA}" "${FG_BUSTED}"
              --lpath=./?.lua tests/programs/${name}_spec.lua)
endforeach()

# Its paced frames must end on time.
set_tests_properties(programs/counts PROPERTIES RUN_SERIAL TRUE)
