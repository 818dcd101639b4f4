tourlab_add_layer(USES core/kernels core/support)
if(NOT TOURLAB_CUDA_KERNELS)
  return()
endif()

file(GLOB sources CONFIGURE_DEPENDS *.cu)
add_library(cuda_kernels STATIC ${sources})
set_target_properties(cuda_kernels PROPERTIES CUDA_STANDARD 20 UNITY_BUILD OFF)
target_compile_options(cuda_kernels PRIVATE --expt-relaxed-constexpr)
# Searched last, so that nvcc's own headers are not mixed with those of another version.
target_compile_options(cuda_kernels PRIVATE "-Xcompiler=-idirafter${cublas_v2_HEADERS}")
# The runtime and cuBLAS are those that LibTorch loads.
target_link_libraries(cuda_kernels PRIVATE "${CUBLAS_LIBRARY}" "${CUDA_RUNTIME}")
target_link_libraries(core_kernels_cuda INTERFACE cuda_kernels)
