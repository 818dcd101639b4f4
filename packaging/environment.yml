# The libraries that packaging/setup.sh installs into .deps/env.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - libtorch=2.13.0=cpu_generic*
  - libopenblas=0.3.34=openmp*
  - llvm-openmp=23.1
  - onednn=3.13
  - libhwy=1.4.0
  - highs=1.15.1
  - nanoflann=1.6.1
  - cli11=2.7.2
  - tomlplusplus=3.3.0
  - nlohmann_json=3.12.0
  - fmt=12.1.0
  - indicators=2.3
  - libzip=1.12.1
  - zlib=1.3.2
  - expat=2.8.5
  - icu=78.3
  - libboost-headers=1.91.0
  - reproc-cpp=14.2
  - giflib=6.1
  - libimagequant=2.17
