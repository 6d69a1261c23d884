#include "engine/gpu/products/cusparse_library.h"

#include <dlfcn.h>

#include "engine/gpu/device.h"

namespace prefilter::gpu::cusparse {
namespace {

/// Looks where the loader does, and then in the toolkit that built this code.
void* openLibrary() {
  const std::string file = "libcusparse.so." + std::to_string(CUSPARSE_VER_MAJOR);
  if (void* const library = dlopen(file.c_str(), RTLD_NOW)) return library;
  const std::string cause = dlerror();
  if (void* const library = dlopen((PREFILTER_CUSPARSE_DIR "/" + file).c_str(), RTLD_NOW)) {
    return library;
  }
  throw EngineError("cuSPARSE could not be loaded (" + cause +
                    "); install it, or add its folder to LD_LIBRARY_PATH");
}

}  // namespace

void* findSymbol(const char* name) {
  static void* const library = openLibrary();
  void* const symbol = dlsym(library, name);
  if (symbol == nullptr) throw EngineError(std::string("this cuSPARSE lacks ") + name);
  return symbol;
}

std::string probe(const EngineSettings& settings) {
  const std::string device = gpu::probe(settings);
  const auto property = [](libraryPropertyType type) {
    int value = 0;
    check(PREFILTER_CUSPARSE(cusparseGetProperty)(type, &value), "report its version");
    return std::to_string(value);
  };
  return device + " with cuSPARSE " + property(MAJOR_VERSION) + "." + property(MINOR_VERSION);
}

void check(cusparseStatus_t status, const char* action) {
  if (status == CUSPARSE_STATUS_SUCCESS) return;
  throw EngineError(std::string("cuSPARSE failed to ") + action + ": " +
                    PREFILTER_CUSPARSE(cusparseGetErrorString)(status));
}

Context makeContext(const Stream& stream) {
  cusparseHandle_t handle = nullptr;
  check(PREFILTER_CUSPARSE(cusparseCreate)(&handle), "start");
  Context context(handle, PREFILTER_CUSPARSE(cusparseDestroy));
  check(PREFILTER_CUSPARSE(cusparseSetStream)(handle, stream.get()), "start");
  return context;
}

SparseMatrix describeCsr(const CsrArrays& arrays, cudaDataType type) {
  // One descriptor type serves inputs and results alike. cuSPARSE writes only to the latter.
  const auto writable = [](const void* array) { return const_cast<void*>(array); };
  cusparseSpMatDescr_t matrix = nullptr;
  check(PREFILTER_CUSPARSE(cusparseCreateCsr)(&matrix, arrays.rows, arrays.columns, arrays.entries,
                                              writable(arrays.offsets), writable(arrays.indices),
                                              writable(arrays.values), CUSPARSE_INDEX_32I,
                                              CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, type),
        "describe a sparse matrix");
  return {matrix, PREFILTER_CUSPARSE(cusparseDestroySpMat)};
}

Vector describeVector(std::uint32_t size, void* values, cudaDataType type) {
  cusparseDnVecDescr_t vector = nullptr;
  check(PREFILTER_CUSPARSE(cusparseCreateDnVec)(&vector, size, values, type), "describe a vector");
  return {vector, PREFILTER_CUSPARSE(cusparseDestroyDnVec)};
}

Matrix describeRowMajorFloats(std::uint32_t rows, std::uint32_t columns, std::size_t stride,
                              void* values) {
  cusparseDnMatDescr_t matrix = nullptr;
  check(PREFILTER_CUSPARSE(cusparseCreateDnMat)(&matrix, rows, columns,
                                                static_cast<std::int64_t>(stride), values,
                                                CUDA_R_32F, CUSPARSE_ORDER_ROW),
        "describe a dense matrix");
  return {matrix, PREFILTER_CUSPARSE(cusparseDestroyDnMat)};
}

SpGemmState makeSpGemmState() {
  cusparseSpGEMMDescr_t state = nullptr;
  check(PREFILTER_CUSPARSE(cusparseSpGEMM_createDescr)(&state), "start a product");
  return {state, PREFILTER_CUSPARSE(cusparseSpGEMM_destroyDescr)};
}

}  // namespace prefilter::gpu::cusparse
