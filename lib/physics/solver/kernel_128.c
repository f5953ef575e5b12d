// SSE2 or NEON.
#define GR_LANES 4
#include "physics/solver/kernel.h"

const gr_kernel gr_kernel_128 = GR_KERNEL;
