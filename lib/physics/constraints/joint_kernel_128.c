// SSE2 or NEON, or plain loops on a processor with neither.
#define GR_LANES 4
#ifdef __x86_64__
#define GR_SMALL_LANES 1
#endif
#include "physics/constraints/joint_kernel.h"

const gr_joint_kernel gr_joint_kernel_128 = GR_JOINT_KERNEL;
