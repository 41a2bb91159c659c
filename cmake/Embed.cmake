# fg_embed(TARGET TABLE NAME FILE [NAME FILE]...) builds files into a target, as a table of
# fg_embedded_file. The assembler reads them, which is far quicker than compiling arrays.
function(fg_embed target table)
  set(blocks "")
  set(rows "")
  set(files "")
  set(pairs ${ARGN})
  while(pairs)
    list(POP_FRONT pairs name file)
    string(MAKE_C_IDENTIFIER "${table}_${name}" symbol)
    string(APPEND blocks
      "__asm__(\".pushsection .rodata\\n${symbol}: .incbin \\\"${file}\\\"\\n"
      "${symbol}_end: .byte 0\\n.popsection\");\n"
      "__attribute__((visibility(\"hidden\"))) extern const char ${symbol}[], ${symbol}_end[];\n")
    string(APPEND rows "  {\"${name}\", ${symbol}, ${symbol}_end},\n")
    list(APPEND files "${file}")
  endwhile()
  set(source "${CMAKE_CURRENT_BINARY_DIR}/${table}.c")
  file(CONFIGURE OUTPUT "${source}" @ONLY CONTENT
    "#include \"base/embedded.h\"\n${blocks}const fg_embedded_file ${table}[] = {\n${rows}  {0}};\n")
  set_source_files_properties("${source}" PROPERTIES OBJECT_DEPENDS "${files}")
  target_sources(${target} PRIVATE "${source}")
endfunction()

# Appends to `pairs` each file under `folder` that matches `pattern`, named `prefix` plus its path.
function(fg_embed_folder pairs folder pattern prefix)
  file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE "${folder}" "${folder}/${pattern}")
  foreach(name IN LISTS names)
    list(APPEND ${pairs} "${prefix}${name}" "${folder}/${name}")
  endforeach()
  set(${pairs} "${${pairs}}" PARENT_SCOPE)
endfunction()

# The same as fg_embed for Lua modules, which are built in as bytecode.
function(fg_embed_lua target table)
  set(compiler "${PROJECT_SOURCE_DIR}/cmake/compile_lua.lua")
  set(pairs ${ARGN})
  set(compiled_pairs "")
  while(pairs)
    list(POP_FRONT pairs name file)
    set(compiled "${CMAKE_CURRENT_BINARY_DIR}/${table}/${name}c")
    cmake_path(GET compiled PARENT_PATH folder)
    file(MAKE_DIRECTORY "${folder}")
    add_custom_command(OUTPUT "${compiled}" DEPENDS "${file}" "${compiler}" VERBATIM
                       COMMAND "${FG_LUA}" "${compiler}" "${name}" "${file}" "${compiled}")
    list(APPEND compiled_pairs "${name}" "${compiled}")
  endwhile()
  fg_embed(${target} ${table} ${compiled_pairs})
endfunction()
