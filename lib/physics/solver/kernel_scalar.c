#define GR_LANES 1
#include "physics/solver/kernel.h"

const gr_kernel gr_kernel_scalar = GR_KERNEL;
