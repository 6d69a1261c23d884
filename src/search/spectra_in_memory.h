#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <utility>

#include "base/arithmetic.h"
#include "search/spectrum_store.h"

namespace prefilter {

class SpectraInMemory final : public SpectraInput {
 public:
  explicit SpectraInMemory(std::shared_ptr<const SpectrumList> list) : list_(std::move(list)) {}

  Piece next(unsigned /*worker*/) override {
    const std::span piece = rest_.first(std::min(rest_.size(), kSpectraPerPiece));
    rest_ = rest_.subspan(piece.size());
    at_end_ = rest_.empty();
    return [piece, counts = at_end_ ? list_->counts : SpectrumCounts()] {
      SpectrumList list{{piece.begin(), piece.end()}, counts};
      for (std::size_t i = 0; i < piece.size(); ++i) list.spectra[i].position = i;
      return list;
    };
  }
  [[nodiscard]] bool atEnd() const override { return at_end_; }
  [[nodiscard]] double fractionRead() const override {
    return 1 - fractionOf(rest_.size(), list_->spectra.size());
  }

 private:
  static constexpr std::size_t kSpectraPerPiece = 64;

  std::shared_ptr<const SpectrumList> list_;
  std::span<const Spectrum> rest_ = list_->spectra;
  bool at_end_ = false;
};

}  // namespace prefilter
