// SSE2 or NEON. On x86 it is only for processors that lack AVX2.
#define GR_LANES 4
#ifdef __x86_64__
#define GR_SMALL_LANES 1
#endif
#include "physics/solver/kernel.h"

const gr_kernel gr_kernel_128 = GR_KERNEL;
