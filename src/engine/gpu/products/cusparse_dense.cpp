#include "engine/gpu/products/cusparse_library.h"
#include "engine/gpu/products/dense_product.h"
#include "engine/gpu/products/product_engine.h"
#include "kernels/products/csr_conversion.h"

namespace prefilter::gpu::cusparse {
namespace {

// Two of the type combinations that cuSPARSE documents. It computes in the type of the sums.
struct Float32 {
  using Weight = float;
  using Sum = float;
  static constexpr cudaDataType kWeightType = CUDA_R_32F;
  static constexpr cudaDataType kSumType = CUDA_R_32F;
  static constexpr ExactRange kExactRange = kFloatRange;
};

struct Int8 {
  using Weight = std::int8_t;
  using Sum = std::int32_t;
  static constexpr cudaDataType kWeightType = CUDA_R_8I;
  static constexpr cudaDataType kSumType = CUDA_R_32I;
  static constexpr ExactRange kExactRange = kInt8Range;
};

/// What SpMV and SpMM have in common: a context, a tile's values and a small workspace.
template <typename Types>
class CusparseProduct : public DenseProduct<typename Types::Weight> {
 public:
  using Weight = Types::Weight;
  using Base = DenseProduct<Weight>;

  CusparseProduct(std::uint32_t most_columns, Layout layout)
      : Base({most_columns, layout, Types::kExactRange,
              Types::kSumType == CUDA_R_32F ? SumType::kFloat : SumType::kInteger}) {}

  [[nodiscard]] std::size_t bytesFor(const StepShape& shape) const final {
    return Base::bytesFor(shape) + shape.entries * sizeof(Weight) + workspaceBytes(shape);
  }

  void allocate(const StepShape& shape, const Stream& stream) final {
    Base::allocate(shape, stream);
    context_ = makeContext(stream);
    bin_count_ = shape.bins;
    ones_.reserve(shape.entries);
    fillWithOnes(ones_.data(), shape.entries, stream.get());
    workspace_.reserve(workspaceBytes(shape));
  }

 protected:
  [[nodiscard]] std::uint32_t binCount() const { return bin_count_; }

  /// `sums = tile * weights`, by the pair of functions and the algorithm of SpMV or of SpMM.
  /// `operations` says for each operand that takes one that it is not transposed.
  template <typename... Operations>
  void run(auto size_workspace, auto product, auto algorithm, const CsrTile& tile,
           const auto& weights, const auto& sums, Operations... operations) {
    const SparseMatrix matrix = describeCsr(
        {tile.rowCount(), bin_count_, tile.entry_count, tile.offsets, tile.bins, ones_.data()},
        Types::kWeightType);
    const typename Types::Sum one = 1;
    const typename Types::Sum zero = 0;
    const auto call = [&](auto function, auto* last_argument) {
      check(function(context_.get(), operations..., &one, matrix.get(), weights.get(), &zero,
                     sums.get(), Types::kSumType, algorithm, last_argument),
            "multiply");
    };
    std::size_t bytes = 0;
    call(size_workspace, &bytes);
    workspace_.reserve(bytes);
    call(product, workspace_.data());
  }

 private:
  /// cuSPARSE states no bound, so this is an allowance. run() makes room if it asks for more.
  static std::size_t workspaceBytes(const StepShape& shape) {
    return (std::size_t{shape.entries} + shape.rows) / 4 + 4096;
  }

  Context context_{nullptr, nullptr};
  std::uint32_t bin_count_ = 0;
  DeviceBuffer<Weight> ones_;
  DeviceBuffer<std::byte> workspace_;
};

template <typename Types>
class SpMv final : public CusparseProduct<Types> {
 public:
  SpMv() : CusparseProduct<Types>(/*most_columns=*/16, Layout::kColumnMajor) {}

 private:
  void multiplyDense(const CsrTile& tile, const DenseMatrix<typename Types::Weight>& weights,
                     std::uint32_t column_count, const SumMatrix& sums,
                     const Stream& /*stream*/) override {
    for (std::uint32_t column = 0; column < column_count; ++column) {
      this->run(PREFILTER_CUSPARSE(cusparseSpMV_bufferSize), PREFILTER_CUSPARSE(cusparseSpMV),
                CUSPARSE_SPMV_CSR_ALG1, tile,
                describeVector(this->binCount(), weights.at(0, column), Types::kWeightType),
                describeVector(tile.rowCount(), sums.at(0, column), Types::kSumType), kAsIs);
    }
  }
};

class SpMm final : public CusparseProduct<Float32> {
 public:
  SpMm() : CusparseProduct(/*most_columns=*/32, Layout::kRowMajor) {}

 private:
  void multiplyDense(const CsrTile& tile, const DenseMatrix<float>& weights,
                     std::uint32_t column_count, const SumMatrix& sums,
                     const Stream& /*stream*/) override {
    // The second algorithm is the one meant for row-major operands.
    run(PREFILTER_CUSPARSE(cusparseSpMM_bufferSize), PREFILTER_CUSPARSE(cusparseSpMM),
        CUSPARSE_SPMM_CSR_ALG2, tile,
        describeRowMajorFloats(binCount(), column_count, weights.stride, weights.values),
        describeRowMajorFloats(tile.rowCount(), column_count, sums.stride, sums.values), kAsIs,
        kAsIs);
  }
};

}  // namespace

std::unique_ptr<Product> makeSpMv() { return std::make_unique<SpMv<Float32>>(); }
std::unique_ptr<Product> makeIntegerSpMv() { return std::make_unique<SpMv<Int8>>(); }
std::unique_ptr<Product> makeSpMm() { return std::make_unique<SpMm>(); }

}  // namespace prefilter::gpu::cusparse
