#include "physics/constraints/joints.h"

#ifdef __AVX512F__
#define GR_LANES 16
#include "physics/constraints/joint_kernel.h"

const gr_joint_kernel gr_joint_kernel_avx512 = GR_JOINT_KERNEL;
#else
const gr_joint_kernel gr_joint_kernel_avx512 = {0};
#endif
