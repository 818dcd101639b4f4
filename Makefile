# Each target installs what is missing and then calls a CMake preset.

# A Python with PyTorch, and the eager script that `make bench` times beside TourLab, if both are at hand.
BASELINE_PYTHON ?= python3
BASELINE_SCRIPT ?= ../shared/baseline/eager.py
FUZZ_SECONDS ?= 120

.PHONY: program run test lint format bench fuzz slurm readers package package-test gpu address thread screenshots everything configure

program: configure
	cmake --build --preset program

run: program
	build/bin/tourlab

test: everything
	ctest --preset release

package: program
	packaging/setup.sh package
	cpack --config build/CPackConfig.cmake -B build
	packaging/archive/pack build

# As root: uses the package, the archive and the source in new Debian roots.
SUITES ?= bullseye sid
package-test: package
	packaging/setup.sh package-test
	tests/outside/package "$$(ls -t build/tourlab_*.deb | head -n 1)"
	tests/outside/archive "$$(ls -t build/tourlab-*.tar.xz | head -n 1)" $(SUITES)
	tests/outside/source

# The command line alone, on the LibTorch of the Python at hand: build-gpu/bin/tourlab.
TORCH ?= $(shell python3 -c 'import torch; print(torch.__path__[0])')
CUDA_KERNELS ?= OFF
gpu:
	packaging/setup.sh gpu
	cmake --preset gpu --log-level=WARNING -DTOURLAB_TORCH="$(TORCH)" -DTOURLAB_CUDA_KERNELS=$(CUDA_KERNELS)
	cmake --build --preset gpu

lint: everything
	packaging/setup.sh lint
	.ci/lint

format:
	packaging/setup.sh lint
	git ls-files -z '*.cpp' '*.h' '*.cu' '*.cuh' | xargs -0 .deps/lint/bin/clang-format -i

bench: everything
	tests/benchmarks/run "$(BASELINE_PYTHON)" "$(BASELINE_SCRIPT)"

fuzz:
	packaging/setup.sh fuzz
	cmake --preset fuzz --log-level=WARNING
	cmake --build --preset fuzz
	mkdir -p build-fuzz/corpus
	build-fuzz/bin/fuzz_readers -max_total_time=$(FUZZ_SECONDS) -timeout=5 -max_len=2048 \
	  -dict=tests/fuzz/words.dict -artifact_prefix=build-fuzz/ build-fuzz/corpus tests/fuzz/seeds

# Checks against outside programs: a two-node Slurm on loopback, and readers of the exported files.
slurm readers: program
	packaging/setup.sh $@
	tests/outside/$@ build/bin/tourlab

# The tests under AddressSanitizer, and those of the queue and the controls under ThreadSanitizer.
address thread:
	packaging/setup.sh
	cmake --preset $@ --log-level=WARNING
	cmake --build --preset $@
	ctest --preset $@

screenshots: everything
	build/bin/screenshots docs/images -platform offscreen

everything: configure
	cmake --build --preset everything

configure:
	packaging/setup.sh
	cmake --preset release --log-level=WARNING
