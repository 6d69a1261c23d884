// The build includes this before every kernel file.
//
// From compute capability 9.0 on, CUB lets a kernel start while the one before it still runs. The
// merge sort of CUB 3.0 (CUDA 13.0) then reads its partitions before it waits for them, and now and
// then fails or sorts wrongly: https://github.com/NVIDIA/cccl/issues/5297. That version has no
// public switch for it.
#pragma once

#include <cub/version.cuh>

#if CUB_MAJOR_VERSION == 3 && CUB_MINOR_VERSION == 0
#include <cuda/std/__cccl/cuda_capabilities.h>
#undef _CCCL_HAS_PDL
#define _CCCL_HAS_PDL 0
#endif
