# The Python readers that `make readers` installs into .deps/readers.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - tensorboard=2.20.0
  - numpy
