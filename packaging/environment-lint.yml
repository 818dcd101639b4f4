# The formatter and linter that `make lint` installs into .deps/lint.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - clang-tools=22.1.0
  # The compiler's own headers, such as stddef.h.
  - clang-22=22.1.0
  - ruff=0.16.9
