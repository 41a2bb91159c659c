add_library(fake_nvml SHARED fake_nvml.c)
set_target_properties(fake_nvml PROPERTIES OUTPUT_NAME nvidia-ml SOVERSION 1)

set(environment "FAKE_NVML_FOLDER=$<TARGET_FILE_DIR:fake_nvml>" "GAMES=${PROJECT_BINARY_DIR}/tests/programs")
foreach(name budget commands watch)
  fg_add_test(memory/${name} "${environment}" "${FG_LUA}" "${FG_BUSTED}"
              --lpath=./?.lua tests/memory/${name}_spec.lua)
endforeach()
