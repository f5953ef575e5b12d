#include "physics/solver/solver.h"

#ifdef __AVX512F__
#define GR_LANES 16
#include "physics/solver/kernel.h"

const gr_kernel gr_kernel_avx512 = GR_KERNEL;
#else
const gr_kernel gr_kernel_avx512 = {0};
#endif
