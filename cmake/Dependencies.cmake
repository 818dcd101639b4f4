# Finds every library, and defines tourlab::runtime and tourlab::torch.

find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(hwy REQUIRED)
find_package(highs REQUIRED)
find_package(nanoflann REQUIRED)
find_package(CLI11 REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(indicators REQUIRED)
find_package(reproc++ REQUIRED)
find_package(dnnl REQUIRED)
find_path(BOOST_HEADERS boost/version.hpp REQUIRED)
add_library(tourlab::boost INTERFACE IMPORTED)
target_include_directories(tourlab::boost INTERFACE "${BOOST_HEADERS}")
find_library(ZIP_LIBRARY zip REQUIRED)
find_package(ZLIB REQUIRED)
find_package(EXPAT REQUIRED)
find_package(ICU REQUIRED COMPONENTS i18n uc data)
if(TOURLAB_GUI)
  find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets PrintSupport Svg)
  find_library(GIF_LIBRARY gif REQUIRED)
  find_library(IMAGEQUANT_LIBRARY imagequant REQUIRED)
  find_package(QCustomPlotQt6 REQUIRED)
endif()

# TorchConfig.cmake would add Protobuf and global flags that nothing here needs.
set(TOURLAB_TORCH "" CACHE PATH "A LibTorch to use, such as the directory `torch` of a PyTorch wheel")
find_path(TORCH_HEADERS ATen/ATen.h HINTS "${TOURLAB_TORCH}/include" REQUIRED)
find_library(TORCH_CPU_LIBRARY torch_cpu HINTS "${TOURLAB_TORCH}/lib" REQUIRED)
cmake_path(GET TORCH_CPU_LIBRARY PARENT_PATH torch_libraries)
find_library(C10_LIBRARY c10 HINTS "${torch_libraries}" REQUIRED)
cmake_path(GET ZIP_LIBRARY PARENT_PATH prefix_libraries)

# conda-forge's libraries need the environment's C++ runtime, which is newer than the compiler's.
add_library(tourlab::runtime INTERFACE IMPORTED)
target_link_libraries(tourlab::runtime INTERFACE Threads::Threads fmt::fmt)
if(EXISTS "${prefix_libraries}/libstdc++.so")
  target_link_libraries(tourlab::runtime INTERFACE "${prefix_libraries}/libstdc++.so")
  # With libFuzzer, Clang puts -lstdc++ before every other library, so the search path must select this one.
  if(CMAKE_CXX_FLAGS MATCHES "fuzzer")
    target_link_directories(tourlab::runtime INTERFACE "${prefix_libraries}")
  endif()
endif()

# Linking the OpenMP runtime that LibTorch uses, by path, keeps a second one from loading.
# Without -fopenmp, at::parallel_for would silently run on one thread.
find_library(OPENMP_LIBRARY NAMES omp gomp HINTS "${prefix_libraries}" REQUIRED)
add_library(tourlab::torch INTERFACE IMPORTED)
target_include_directories(tourlab::torch INTERFACE "${TORCH_HEADERS}" "${TORCH_HEADERS}/torch/csrc/api/include")
target_compile_options(tourlab::torch INTERFACE -fopenmp)
# LibTorch's assertions store __FILE__, which must not put the build machine's paths into the program.
target_compile_options(tourlab::torch INTERFACE "-fmacro-prefix-map=${PROJECT_SOURCE_DIR}/="
  "-fmacro-prefix-map=${TORCH_HEADERS}/=")
target_link_libraries(tourlab::torch INTERFACE "${TORCH_CPU_LIBRARY}" "${C10_LIBRARY}" "${OPENMP_LIBRARY}")

# A wheel brings CUDA's headers and libraries, in the directory `nvidia`. Only the kernels need a compiler.
find_library(TORCH_CUDA_LIBRARY torch_cuda PATHS "${torch_libraries}" NO_DEFAULT_PATH)
if(TORCH_CUDA_LIBRARY)
  file(GLOB cuda_homes "${TOURLAB_TORCH}/../nvidia/*" "${torch_libraries}/../targets/*")
  list(APPEND cuda_homes "$ENV{CUDA_HOME}" /usr/local/cuda)
  find_library(C10_CUDA_LIBRARY c10_cuda HINTS "${torch_libraries}" REQUIRED)
  find_library(CUDA_RUNTIME NAMES libcudart.so.13 libcudart.so.12 NAMES_PER_DIR HINTS ${cuda_homes}
    PATH_SUFFIXES lib lib64 REQUIRED)
  find_path(CUDA_RUNTIME_HEADERS cuda_runtime_api.h HINTS ${cuda_homes} PATH_SUFFIXES include REQUIRED)
  find_path(CUDA_CRT_HEADERS crt/host_defines.h HINTS ${cuda_homes} "${TOURLAB_TORCH}/../triton/backends/nvidia"
    PATH_SUFFIXES include REQUIRED)
  target_include_directories(tourlab::torch INTERFACE "${CUDA_RUNTIME_HEADERS}" "${CUDA_CRT_HEADERS}")
  foreach(header cublas_v2 cusparse cusolverDn)
    find_path(${header}_HEADERS ${header}.h HINTS ${cuda_homes} PATH_SUFFIXES include REQUIRED)
    target_include_directories(tourlab::torch INTERFACE "${${header}_HEADERS}")
  endforeach()
  # cuda_fp16.h, which cuBLAS's header includes, needs this one.
  find_path(CUDA_TARGET_HEADERS nv/target HINTS ${cuda_homes} PATH_SUFFIXES include include/cccl REQUIRED)
  target_include_directories(tourlab::torch INTERFACE "${CUDA_TARGET_HEADERS}")
  target_compile_definitions(tourlab::torch INTERFACE TOURLAB_CUDA)
  target_link_libraries(tourlab::torch INTERFACE "${TORCH_CUDA_LIBRARY}" "${C10_CUDA_LIBRARY}" "${CUDA_RUNTIME}")

  if(TOURLAB_CUDA_KERNELS)
    find_program(CMAKE_CUDA_COMPILER nvcc PATHS "$ENV{CUDA_HOME}" /usr/local/cuda PATH_SUFFIXES bin REQUIRED)
    # The last architecture also gets PTX, which the driver compiles for later ones.
    set(CMAKE_CUDA_ARCHITECTURES "80-real;90" CACHE STRING "The GPU architectures of the CUDA kernels")
    set(CMAKE_CUDA_RUNTIME_LIBRARY None)
    enable_language(CUDA)
    # CMake knows these flags only from version 3.25.2.
    set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
    set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
    find_library(CUBLAS_LIBRARY NAMES libcublas.so.13 libcublas.so.12 NAMES_PER_DIR HINTS ${cuda_homes}
      PATH_SUFFIXES lib lib64 REQUIRED)
    target_compile_definitions(tourlab::torch INTERFACE TOURLAB_CUDA_KERNELS)
  endif()
elseif(TOURLAB_CUDA_KERNELS)
  message(FATAL_ERROR "TOURLAB_CUDA_KERNELS needs a LibTorch with CUDA; set TOURLAB_TORCH")
endif()
