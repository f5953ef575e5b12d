#include "physics/solver/solver.h"

#ifdef __AVX2__
#define GR_LANES 8
#include "physics/solver/kernel.h"

const gr_kernel gr_kernel_avx2 = GR_KERNEL;
#else
const gr_kernel gr_kernel_avx2 = {0};
#endif
