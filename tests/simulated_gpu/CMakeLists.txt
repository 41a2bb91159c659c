# A model of several kinds of GPU; model.h describes it.
fg_forwarding_egl(simulated_opengl opengl.c model.c hidden_time.c shader_cost.c)
fg_use_headers(simulated_opengl PRIVATE base)
target_link_libraries(simulated_opengl PRIVATE m)

add_executable(simulated_vulkan vulkan_engine.c vulkan.c model.c)
fg_use_headers(simulated_vulkan PRIVATE base profiler library)
target_link_libraries(simulated_vulkan PRIVATE framegate::framegate m)

foreach(name model overlap scene_draws targets shipped)
  fg_add_test(simulated_gpu/${name} "FRAMEGATE_BUILD=${PROJECT_BINARY_DIR}" "${FG_LUA}" "${FG_BUSTED}"
              --lpath=./?.lua tests/simulated_gpu/${name}_spec.lua)
endforeach()
# In serial mode, a busy machine adds to every section.
set_tests_properties(simulated_gpu/targets simulated_gpu/shipped PROPERTIES RUN_SERIAL TRUE)
