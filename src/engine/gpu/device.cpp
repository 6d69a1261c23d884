#include "engine/gpu/device.h"

#include <algorithm>

#include "kernels/cuda_check.h"
#include "kernels/search/tile_search.h"

namespace prefilter::gpu {
namespace {

std::string cudaRelease(int version) {
  return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

int countDevices() {
  int driver = 0;
  check(cudaDriverGetVersion(&driver), "report its driver");
  if (driver == 0) throw EngineError("no NVIDIA driver was found");

  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorNoDevice) throw EngineError("no NVIDIA GPU was found");
  if (status == cudaErrorInsufficientDriver) {
    throw EngineError("the NVIDIA driver supports CUDA " + cudaRelease(driver) +
                      ", and this build needs CUDA " + cudaRelease(CUDART_VERSION));
  }
  check(status, "start");
  return count;
}

}  // namespace

void selectDevice(int device) { check(cudaSetDevice(device), "start"); }

int currentDevice() {
  int device = 0;
  check(cudaGetDevice(&device), "name itself");
  return device;
}

cudaDeviceProp openDevice(int device) {
  const int count = countDevices();
  if (device < 0 || device >= count) {
    throw EngineError("there is no GPU " + std::to_string(device) + "; the highest is " +
                      std::to_string(count - 1));
  }
  selectDevice(device);
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, device), "describe itself");
  return properties;
}

std::size_t memoryBudget(const EngineSettings& settings) {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total), "report its memory");
  // The rest is for kernels that are yet to be loaded, and for what the allocator rounds up.
  const std::size_t usable = free - free / 8;
  return settings.gpu_memory_bytes == 0 ? usable : std::min(usable, settings.gpu_memory_bytes);
}

std::string probe(const EngineSettings& settings) {
  const cudaDeviceProp properties = openDevice(settings.gpu_device);
  std::string name = properties.name;
  if (!kernelsRunOnCurrentDevice()) {
    throw EngineError("this build has no code for the " + name + " (compute capability " +
                      std::to_string(properties.major) + "." + std::to_string(properties.minor) +
                      ")");
  }
  return name;
}

}  // namespace prefilter::gpu
