#define GR_LANES 1
#include "physics/kernel.h"

const gr_kernel gr_kernel_scalar = GR_KERNEL;
