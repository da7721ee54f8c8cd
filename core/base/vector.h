/* Kernels that are written once, compiled for several instruction sets, and chosen at run time.
**
**   VS_INLINE size_t sum_body(const int *numbers, size_t count) { ... }
**   VS_KERNEL(size_t, sum, (const int *numbers, size_t count), return sum_body(numbers, count))
**   ... VS_CHOOSE(sum)(numbers, count) ...
**
** The twins are local to their file. They must give identical results, so keep reals out of
** reductions. -DVS_PORTABLE builds the portable twins alone. */
#ifndef VS_BASE_VECTOR_H
#define VS_BASE_VECTOR_H

#include "base/context.h"

#define VS_TWIN(result, name, parameters, statement)                                               \
  static result name parameters {                                                                  \
    statement;                                                                                     \
  }

#if defined(__x86_64__) && !defined(VS_PORTABLE)

#define VS_AVX2 __attribute__((target("avx2,popcnt,bmi,bmi2")))
#define VS_AVX512 __attribute__((target("avx512bw,avx512vl,avx512vpopcntdq,popcnt,bmi,bmi2")))

#define VS_KERNEL(result, name, parameters, statement)                                             \
  VS_TWIN(result, name##_portable, parameters, statement)                                          \
  VS_AVX2 VS_TWIN(result, name##_avx2, parameters, statement)                                      \
  VS_AVX512 VS_TWIN(result, name##_avx512, parameters, statement)

#define VS_CHOOSE(name)                                                                            \
  (__builtin_cpu_supports("avx512vpopcntdq") && __builtin_cpu_supports("avx512bw") ? name##_avx512 \
   : __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") ? name##_avx2                \
                                                                      : name##_portable)

#else

#define VS_KERNEL(result, name, parameters, statement)                                             \
  VS_TWIN(result, name##_portable, parameters, statement)
#define VS_CHOOSE(name) name##_portable

#endif

#endif
