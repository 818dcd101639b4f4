# The arithmetic is in core/kernels and the libraries, so -O3 would only lengthen the build.
add_compile_options(-O2)
foreach(layer backend model decoding learning)
  add_subdirectory(${layer})
endforeach()
tourlab_add_layer(USES core/neural/learning PRIVATE tourlab::torch)
