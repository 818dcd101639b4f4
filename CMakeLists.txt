cmake_minimum_required(VERSION 3.24)
project(TourLab VERSION 0.4.0 LANGUAGES C CXX)

option(TOURLAB_GUI "Build the window; without it, the command line needs no Qt" ON)
option(TOURLAB_TESTS "Build the tests and benchmarks" ON)
option(TOURLAB_CUDA_KERNELS "Build the CUDA kernels, with nvcc; without them, a GPU runs the ATen definitions" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
# moc needs only headers, so a Qt layer need not wait for the layers that it links.
set(CMAKE_AUTOGEN_ORIGIN_DEPENDS OFF)
# Parsing the headers of LibTorch, Qt and the standard library takes longer than compiling a typical file, so a
# target's files are compiled together. Names with internal linkage must therefore be unique in their directory.
option(CMAKE_UNITY_BUILD "Compile each target as one translation unit" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:-Wall;-Wextra;-Wshadow;-fno-math-errno>")
# GCC treats a file in a unity build as a header, and would warn about its members of internal types.
add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-subobject-linkage>")
include_directories("${PROJECT_SOURCE_DIR}")

include(cmake/Dependencies.cmake)
include(cmake/Layers.cmake)

add_subdirectory(core)
if(TOURLAB_GUI)
  add_subdirectory(ui)
endif()
add_subdirectory(app)
include(packaging/Install.cmake)
if(TOURLAB_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
