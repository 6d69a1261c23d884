// SpGEMM's workspace grows with the number of matches, which nobody knows in advance. The product
// gets a fixed one, and where that proves too small it multiplies half of the rows at a time.
#include "base/arithmetic.h"
#include "engine/gpu/buffers.h"
#include "engine/gpu/prefix_sum.h"
#include "engine/gpu/products/cusparse_library.h"
#include "engine/gpu/products/product_engine.h"
#include "kernels/products/columns.h"
#include "kernels/products/csr_conversion.h"

namespace prefilter::gpu::cusparse {
namespace {

// cuSPARSE 12.6 asks for 12 bytes per entry, and on tryptic peptides for up to 3 more per column.
constexpr std::size_t kLeastWorkspaceBytes = std::size_t{4} << 20;
constexpr std::size_t kWorkspaceBytesPerEntry = 12;
constexpr std::size_t kWorkspaceBytesPerEntryAndColumn = 4;
constexpr std::size_t kWorkspaceAlignment = 512;

/// The arrays of a CSR matrix of floats.
struct CsrBuffers {
  static std::size_t bytesFor(std::size_t rows, std::size_t columns) {
    return (rows + 1 + 2 * rows * columns) * sizeof(std::uint32_t);
  }

  /// Has room for the matrix to be full.
  void reserve(std::size_t rows, std::size_t columns) {
    offsets.reserve(rows + 1);
    indices.reserve(rows * columns);
    values.reserve(rows * columns);
  }

  DeviceBuffer<std::uint32_t> offsets;
  DeviceBuffer<std::uint32_t> indices;
  DeviceBuffer<float> values;
};

class SpGemm final : public Product {
 public:
  SpGemm() : Product({SparseColumns::kMostColumns, Layout::kRowMajor, kFloatRange}) {}

  [[nodiscard]] std::size_t bytesFor(const StepShape& shape) const override {
    return shape.entries * sizeof(float) + (shape.rows + 1) * sizeof(std::uint32_t) +
           shape.bins * sizeof(SparseColumns::Mask) + exclusiveSumScratchBytes(shape.bins + 1) +
           CsrBuffers::bytesFor(shape.bins, shape.columns) +
           CsrBuffers::bytesFor(shape.rows, shape.columns) + workspaceBytes(shape);
  }

  void allocate(const StepShape& shape, const Stream& stream) override {
    shape_ = shape;
    context_ = makeContext(stream);
    ones_.reserve(shape.entries);
    fillWithOnes(ones_.data(), shape.entries, stream.get());
    part_offsets_.reserve(shape.rows + 1);
    queries_.reserve(shape.bins, shape.columns);
    result_.reserve(shape.rows, shape.columns);
    // cuSPARSE's prefix sums read values here that it never wrote, which initcheck would report.
    workspace_.assignZeros(workspaceBytes(shape), stream);
  }

  void multiply(const CsrTile& tile, const ColumnBlock& block, const SumMatrix& sums,
                const Stream& stream) override {
    gpu::check(cudaMemsetAsync(sums.values, 0, tile.rowCount() * sums.stride * sizeof(*sums.values),
                               stream.get()),
               "clear memory");
    const SparseMatrix queries = makeSparse(block, stream);
    multiplyPart({tile, queries, block.columnCount(), sums, stream},
                 {.rows = {0, tile.rowCount()}, .first_entry = 0, .entries = tile.entry_count});
  }

 private:
  struct Step {
    const CsrTile& tile;
    const SparseMatrix& queries;
    std::uint32_t column_count;
    const SumMatrix& sums;
    const Stream& stream;
  };

  /// Some rows of a tile, counted from its first.
  struct Part {
    RowRange rows;
    std::uint32_t first_entry;
    std::uint32_t entries;

    [[nodiscard]] std::uint32_t rowCount() const { return rows.end - rows.begin; }
  };

  static std::size_t workspaceBytes(const StepShape& shape) {
    return kLeastWorkspaceBytes +
           (kWorkspaceBytesPerEntry + kWorkspaceBytesPerEntryAndColumn * shape.columns) *
               shape.entries;
  }

  SparseMatrix makeSparse(const ColumnBlock& block, const Stream& stream) {
    masks_.assignZeros(shape_.bins, stream);
    queries_.offsets.assignZeros(shape_.bins + 1, stream);
    const SparseColumns sparse{masks_.data(), queries_.offsets.data(), queries_.indices.data(),
                               queries_.values.data()};
    countSparseColumns(block, sparse, stream.get());
    const std::uint32_t entries = prefix_sum_(queries_.offsets, shape_.bins, stream);
    fillSparseColumns(block, sparse, stream.get());
    return describeCsr(
        {shape_.bins, block.columnCount(), entries, sparse.offsets, sparse.columns, sparse.weights},
        CUDA_R_32F);
  }

  void multiplyPart(const Step& step, const Part& part) {
    if (part.entries == 0 || tryToMultiply(step, part)) return;
    if (part.rowCount() == 1) {
      throw EngineError("cuSPARSE's SpGEMM needs more GPU memory, even for a single row");
    }
    const std::uint32_t middle = part.rows.begin + part.rowCount() / 2;
    std::uint32_t first_half = 0;
    part_offsets_.copyTo({&first_half, 1}, step.stream, part.rowCount() / 2);
    multiplyPart(step, {{part.rows.begin, middle}, part.first_entry, first_half});
    multiplyPart(
        step, {{middle, part.rows.end}, part.first_entry + first_half, part.entries - first_half});
  }

  /// Returns false if the workspace is too small. Leaves the part's offsets in `part_offsets_`.
  bool tryToMultiply(const Step& step, const Part& part) {
    rebaseOffsets(step.tile.offsets + part.rows.begin, part.rowCount(), part_offsets_.data(),
                  step.stream.get());
    const SparseMatrix rows =
        describeCsr({part.rowCount(), shape_.bins, part.entries, part_offsets_.data(),
                     step.tile.bins + part.first_entry, ones_.data()},
                    CUDA_R_32F);
    const SparseMatrix result =
        describeCsr({part.rowCount(), step.column_count, 0, result_.offsets.data()}, CUDA_R_32F);
    const SpGemmState state = makeSpGemmState();
    const auto call = [&](auto function, auto... workspace) {
      const float one = 1;
      const float zero = 0;
      return function(context_.get(), kAsIs, kAsIs, &one, rows.get(), step.queries.get(), &zero,
                      result.get(), CUDA_R_32F, CUSPARSE_SPGEMM_DEFAULT, state.get(), workspace...);
    };

    // A phase is called once to learn its needs, and then to run. Its memory stays in use.
    std::size_t used = 0;
    const auto runPhase = [&](auto phase) {
      std::size_t bytes = 0;
      cusparseStatus_t status = call(phase, &bytes, nullptr);
      if (status == CUSPARSE_STATUS_SUCCESS) {
        if (used + bytes > workspaceBytes(shape_)) return false;
        status = call(phase, &bytes, workspace_.data() + used);
        used += roundUp(bytes, kWorkspaceAlignment);
      }
      if (status == CUSPARSE_STATUS_INSUFFICIENT_RESOURCES) return false;
      check(status, "multiply");
      return true;
    };
    if (!runPhase(PREFILTER_CUSPARSE(cusparseSpGEMM_workEstimation)) ||
        !runPhase(PREFILTER_CUSPARSE(cusparseSpGEMM_compute))) {
      return false;
    }
    if (entryCount(result) == 0) return true;

    check(PREFILTER_CUSPARSE(cusparseCsrSetPointers)(result.get(), result_.offsets.data(),
                                                     result_.indices.data(), result_.values.data()),
          "return a product");
    check(call(PREFILTER_CUSPARSE(cusparseSpGEMM_copy)), "return a product");
    scatterSums(
        {part.rowCount(), result_.offsets.data(), result_.indices.data(), result_.values.data()},
        part.rows.begin, step.sums, step.stream.get());
    return true;
  }

  static std::int64_t entryCount(const SparseMatrix& matrix) {
    std::int64_t rows = 0;
    std::int64_t columns = 0;
    std::int64_t entries = 0;
    check(PREFILTER_CUSPARSE(cusparseSpMatGetSize)(matrix.get(), &rows, &columns, &entries),
          "measure a product");
    return entries;
  }

  StepShape shape_;
  Context context_{nullptr, nullptr};
  PrefixSum prefix_sum_;
  DeviceBuffer<float> ones_;
  DeviceBuffer<std::uint32_t> part_offsets_;
  DeviceBuffer<SparseColumns::Mask> masks_;
  CsrBuffers queries_;
  CsrBuffers result_;
  DeviceBuffer<std::byte> workspace_;
};

}  // namespace

std::unique_ptr<Product> makeSpGemm() { return std::make_unique<SpGemm>(); }

}  // namespace prefilter::gpu::cusparse
