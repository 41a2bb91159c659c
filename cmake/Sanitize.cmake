# AddressSanitizer, UBSan and libFuzzer's coverage for everything that follows. It takes Clang.
set(sanitizers -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all)
add_compile_options(${sanitizers} -gline-tables-only)
# Shared, so that a test can preload an allocator in front of it, and Assimp can throw through it.
execute_process(COMMAND "${CMAKE_C_COMPILER}" -print-runtime-dir OUTPUT_VARIABLE sanitizer_folder
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
add_link_options(${sanitizers} -shared-libsan "LINKER:-rpath,${sanitizer_folder}")
# Here the preloaded libraries are checked too, and the runner preloads the runtime after them.
set(FG_PRELOAD_NO_SANITIZE -fno-sanitize=fuzzer-no-link)
set(FG_SANITIZER_RUNTIME "${sanitizer_folder}/libclang_rt.asan-${CMAKE_SYSTEM_PROCESSOR}.so")
