// The engines that are a plain sparse product, and the products that they can be made of.
#pragma once

#include <memory>

#include "engine/engine.h"
#include "engine/gpu/products/product.h"
#include "engine/matrix.h"

namespace prefilter::gpu {

using ProductMaker = std::unique_ptr<Product> (*)();

/// An engine around a plain sparse product, which visits every entry of the tiles it multiplies.
std::unique_ptr<Engine> makeProductEngine(const CheckedMatrix& matrix,
                                          const EngineSettings& settings,
                                          ProductMaker make_product);

/// The same in the form of the engine table.
template <ProductMaker make_product>
std::unique_ptr<Engine> makeEngineAround(const CheckedMatrix& matrix,
                                         const EngineSettings& settings) {
  return makeProductEngine(matrix, settings, make_product);
}

/// These run on this project's own kernels, in integers that hold every weight and sum.
std::unique_ptr<Product> makeSegmentedScan();
std::unique_ptr<Product> makeCsrVectorRow();
std::unique_ptr<Product> makeCsrVectorColumn();

}  // namespace prefilter::gpu

namespace prefilter::gpu::cusparse {

/// One query at a time, in float32.
std::unique_ptr<Product> makeSpMv();
/// The same with int8 inputs and int32 sums.
std::unique_ptr<Product> makeIntegerSpMv();
/// A row-major block of queries at a time, in float32.
std::unique_ptr<Product> makeSpMm();

/// cuSPARSE's product with a sparse block of queries, in float32.
std::unique_ptr<Product> makeSpGemm();

}  // namespace prefilter::gpu::cusparse
