file(GLOB cuda_bindings CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" cuda_*.cpp)
tourlab_add_layer(USES core/kernels/cpu core/kernels/cuda core/config PRIVATE tourlab::torch DNNL::dnnl
  EXCLUDE ${cuda_bindings})

if(TOURLAB_CUDA_KERNELS)
  target_sources(core_neural_backend PRIVATE ${cuda_bindings})
elseif(TOURLAB_TESTS)
  # Compiled but not linked, so that CI checks them without a CUDA toolkit.
  add_library(cuda_bindings OBJECT ${cuda_bindings})
  target_link_libraries(cuda_bindings PRIVATE tourlab::torch tourlab::runtime)
  target_compile_options(cuda_bindings PRIVATE -O0)
endif()
