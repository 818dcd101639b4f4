tourlab_add_layer(USES core/kernels PRIVATE hwy::hwy)

# Highway includes each file again for every instruction set.
set_target_properties(core_kernels_cpu PROPERTIES UNITY_BUILD OFF)

# That leaves AVX-512, AVX2 and SSE2, or NEON. The others add nothing for float32 arithmetic, or have
# vectors of no fixed size, which cannot form the arrays that the kernels keep in registers.
string(JOIN "|" unused_targets HWY_SSSE3 HWY_SSE4 HWY_AVX3_DL HWY_AVX3_ZEN4 HWY_AVX3_SPR HWY_AVX10_2
  HWY_NEON HWY_NEON_BF16 HWY_ALL_SVE HWY_RVV)
target_compile_definitions(core_kernels_cpu PRIVATE "HWY_DISABLED_TARGETS=(${unused_targets})")
target_compile_options(core_kernels_cpu PRIVATE -ffp-contract=fast)
