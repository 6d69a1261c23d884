// cuSPARSE is loaded when one of its engines is first asked for, so nobody else needs to have it.
#pragma once

#include <cusparse.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <type_traits>

#include "engine/engine.h"
#include "engine/gpu/stream.h"

/// The cuSPARSE function of this name. Throws EngineError if the library cannot be loaded.
#define PREFILTER_CUSPARSE(name) ::prefilter::gpu::cusparse::function<decltype(&(name)), #name>()

namespace prefilter::gpu::cusparse {

/// Like gpu::probe(), and also fails if cuSPARSE is missing.
std::string probe(const EngineSettings& settings);

void* findSymbol(const char* name);

/// A string literal as a template argument.
template <std::size_t size>
struct SymbolName {
  // NOLINTNEXTLINE(modernize-avoid-c-arrays): the type of a literal
  consteval SymbolName(const char (&literal)[size]) : text(std::to_array(literal)) {}
  std::array<char, size> text;
};

template <typename Pointer, SymbolName name>
Pointer function() {
  static const auto pointer = reinterpret_cast<Pointer>(findSymbol(name.text.data()));
  return pointer;
}

/// Throws EngineError unless `status` is success. `action` completes "cuSPARSE failed to ...".
void check(cusparseStatus_t status, const char* action);

template <typename Handle, typename Argument = Handle>
using Owner = std::unique_ptr<std::remove_pointer_t<Handle>, cusparseStatus_t (*)(Argument)>;

using Context = Owner<cusparseHandle_t>;
using SparseMatrix = Owner<cusparseSpMatDescr_t, cusparseConstSpMatDescr_t>;
using Vector = Owner<cusparseDnVecDescr_t, cusparseConstDnVecDescr_t>;
using Matrix = Owner<cusparseDnMatDescr_t, cusparseConstDnMatDescr_t>;
using SpGemmState = Owner<cusparseSpGEMMDescr_t>;

struct CsrArrays {
  std::uint32_t rows = 0;
  std::uint32_t columns = 0;
  std::uint32_t entries = 0;
  const std::uint32_t* offsets = nullptr;
  const std::uint32_t* indices = nullptr;
  const void* values = nullptr;
};

inline constexpr cusparseOperation_t kAsIs = CUSPARSE_OPERATION_NON_TRANSPOSE;

Context makeContext(const Stream& stream);
SparseMatrix describeCsr(const CsrArrays& arrays, cudaDataType type);
Vector describeVector(std::uint32_t size, void* values, cudaDataType type);
Matrix describeRowMajorFloats(std::uint32_t rows, std::uint32_t columns, std::size_t stride,
                              void* values);
SpGemmState makeSpGemmState();

}  // namespace prefilter::gpu::cusparse
