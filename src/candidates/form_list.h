#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "candidates/census.h"
#include "candidates/search_space.h"
#include "core/big_vector.h"

namespace prefilter {

/// One modified form of a peptide at one place in the database.
struct Form {
  Mass mass;
  const Symbol* symbols;
  Place place : 48;
  std::uint64_t symbol_count : 16;
};

inline Form makeForm(Mass mass, std::span<const Symbol> symbols, Place place) {
  return {mass, symbols.data(), place & ((Place{1} << 48) - 1), symbols.size() & 0xFFFFU};
}

/// The forms of a piece, with equal ones not yet merged, in buckets of ascending mass.
struct FormList {
  BigVector<Form> forms;
  /// Bucket i is `forms[bucket_starts[i]]` up to `forms[bucket_starts[i + 1]]`, ordered by place.
  std::vector<std::size_t> bucket_starts;
  /// What the forms point into. A bucket's symbols lie together, so it is sorted within the cache.
  BigVector<Symbol> symbols;

  [[nodiscard]] std::size_t bucketCount() const { return bucket_starts.size() - 1; }
  [[nodiscard]] std::span<Form> bucket(std::size_t index) {
    return {forms.data() + bucket_starts[index], forms.data() + bucket_starts[index + 1]};
  }
};

FormList listForms(const SearchSpace& space, const Census& census, Piece piece, unsigned threads);

}  // namespace prefilter
