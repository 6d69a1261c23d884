#include "kernels/products/columns.h"

#include "kernels/launch.cuh"

namespace prefilter::gpu {
namespace {

/// Calls `visit(bin, column, weight)` for the terms of this thread block's column.
template <typename Visit>
__device__ void forEachTerm(const ColumnBlock& block, Visit visit) {
  const std::uint32_t column = blockIdx.x;
  const QueryEntry entry = block.entries[block.queries[column / block.digits.count]];
  for (std::uint32_t i = threadIdx.x; i < entry.term_count; i += blockDim.x) {
    const Term term = block.terms[entry.first_term + i];
    visit(term.bin, column, block.digits.of(term.weight, column % block.digits.count));
  }
}

std::size_t threadsFor(const ColumnBlock& block) {
  return std::size_t{block.columnCount()} * kBlockThreads;
}

template <typename Weight>
__global__ void scatterKernel(ColumnBlock block, Scatter what, DenseMatrix<Weight> dense) {
  forEachTerm(block, [&](std::uint32_t bin, std::uint32_t column, std::uint32_t weight) {
    *dense.at(bin, column) = static_cast<Weight>(what == Scatter::kWeights ? weight : 0);
  });
}

__global__ void countKernel(ColumnBlock block, SparseColumns sparse) {
  forEachTerm(block, [&](std::uint32_t bin, std::uint32_t column, std::uint32_t /*weight*/) {
    atomicOr(&sparse.masks[bin], SparseColumns::Mask{1} << column);
    atomicAdd(&sparse.offsets[bin], 1);
  });
}

__global__ void fillKernel(ColumnBlock block, SparseColumns sparse) {
  forEachTerm(block, [&](std::uint32_t bin, std::uint32_t column, std::uint32_t weight) {
    const SparseColumns::Mask earlier = (SparseColumns::Mask{1} << column) - 1;
    const std::uint32_t position = sparse.offsets[bin] + __popcll(sparse.masks[bin] & earlier);
    sparse.columns[position] = column;
    sparse.weights[position] = static_cast<float>(weight);
  });
}

}  // namespace

template <typename Weight>
void scatterColumns(const ColumnBlock& block, Scatter what, const DenseMatrix<Weight>& dense,
                    cudaStream_t stream) {
  launchThreads(scatterKernel<Weight>, threadsFor(block), stream, block, what, dense);
}

template void scatterColumns(const ColumnBlock&, Scatter, const DenseMatrix<float>&, cudaStream_t);
template void scatterColumns(const ColumnBlock&, Scatter, const DenseMatrix<std::int8_t>&,
                             cudaStream_t);
template void scatterColumns(const ColumnBlock&, Scatter, const DenseMatrix<std::uint16_t>&,
                             cudaStream_t);

void countSparseColumns(const ColumnBlock& block, const SparseColumns& sparse,
                        cudaStream_t stream) {
  launchThreads(countKernel, threadsFor(block), stream, block, sparse);
}

void fillSparseColumns(const ColumnBlock& block, const SparseColumns& sparse, cudaStream_t stream) {
  launchThreads(fillKernel, threadsFor(block), stream, block, sparse);
}

}  // namespace prefilter::gpu
