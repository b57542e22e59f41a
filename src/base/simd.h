#ifndef FEATSIFT_BASE_SIMD_H
#define FEATSIFT_BASE_SIMD_H

#include <cstddef>
#include <type_traits>
#include <utility>

// AVX2 is chosen at run time, so the build needs no -m flag. FMA stays off because fusing changes
// results, and Windows is left out because MinGW misaligns spilled AVX registers.
#if defined(__x86_64__) && defined(__GNUC__) && !defined(_WIN32) && !defined(FEATSIFT_NO_SIMD)
#define FEATSIFT_HAS_AVX2 1
#define FEATSIFT_AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))
#else
#define FEATSIFT_HAS_AVX2 0
#endif

namespace featsift {

#if FEATSIFT_HAS_AVX2
inline bool cpu_has_avx2() {
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
}

template <typename Kernel>
FEATSIFT_AVX2 __attribute__((flatten, noinline)) void run_with_avx2(const Kernel& kernel) {
  kernel();
}
#endif

// Runs `kernel`, with all that it inlines compiled a second time for AVX2 where the CPU has it.
template <typename Kernel>
void run_vectorised(const Kernel& kernel) {
#if FEATSIFT_HAS_AVX2
  if (cpu_has_avx2()) return run_with_avx2(kernel);
#endif
  kernel();
}

// Calls `step` with each index as a constant, which unrolls the loop at any optimisation level.
template <typename Step, std::size_t... kIndices>
inline void unroll(std::index_sequence<kIndices...> /*indices*/, const Step& step) {
  (step(std::integral_constant<std::size_t, kIndices>()), ...);
}

}  // namespace featsift

#endif
