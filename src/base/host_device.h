#pragma once

// Marks the functions that both the host and the GPU run.
#ifdef __CUDACC__
#define PREFILTER_HOST_DEVICE __host__ __device__
#else
#define PREFILTER_HOST_DEVICE
#endif
