# Each layer follows the layers that it uses.
foreach(layer support problem formats config data solvers kernels neural evaluation run training analysis sweep)
  add_subdirectory(${layer})
endforeach()

# These spend their time in the other layers, so further optimisation would only lengthen the build.
foreach(layer config evaluation training sweep)
  target_compile_options(core_${layer} PRIVATE -O1)
endforeach()
