#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <string>

#include "engine/engine.h"

namespace prefilter::gpu {

/// Makes a GPU the calling thread's current one. Throws EngineError if there is no such GPU.
void selectDevice(int device);

/// The calling thread's current GPU.
int currentDevice();

/// Selects the GPU and returns what it can do.
cudaDeviceProp openDevice(int device);

/// The bytes that an engine may allocate on the current GPU: what the settings allow, and no more
/// than most of what is free.
std::size_t memoryBudget(const EngineSettings& settings);

/// Starts CUDA and names the GPU. Throws EngineError, with the cause, if it cannot run the kernels.
std::string probe(const EngineSettings& settings);

}  // namespace prefilter::gpu
