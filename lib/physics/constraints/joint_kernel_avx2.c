#include "physics/constraints/joints.h"

#ifdef __AVX2__
#define GR_LANES 8
#include "physics/constraints/joint_kernel.h"

const gr_joint_kernel gr_joint_kernel_avx2 = GR_JOINT_KERNEL;
#else
const gr_joint_kernel gr_joint_kernel_avx2 = {0};
#endif
