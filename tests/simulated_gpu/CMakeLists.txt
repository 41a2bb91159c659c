# A model of several kinds of GPU; model.h describes it.
fg_forwarding_egl(simulated_opengl opengl.c model.c hidden_time.c shader_cost.c)
fg_use_headers(simulated_opengl PRIVATE base)
target_link_libraries(simulated_opengl PRIVATE m)

foreach(name model)
  fg_add_test(simulated_gpu/${name} "FRAMEGATE_BUILD=${PROJECT_BINARY_DIR}" "${FG_LUA}" "${FG_BUSTED}"
              --lpath=./?.lua tests/simulated_gpu/${name}_spec.lua)
endforeach()
