set(CMAKE_AUTOMOC ON)
# The window's time is spent in Qt and in core, so further optimisation would only lengthen the build.
add_compile_options(-O1)
# Each layer follows the layers that it uses.
foreach(layer models graphics figures widgets views start train inspect compare sweep analyse shell)
  add_subdirectory(${layer})
endforeach()
