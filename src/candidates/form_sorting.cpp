#include "candidates/form_sorting.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>
#include <utility>
#include <vector>

#include "core/parallel.h"

namespace prefilter {
namespace {

/// Isomers abound, so the first symbols stand beside the mass and settle most of their ties.
struct FormKey {
  Mass mass;
  std::uint32_t first_symbols;
  std::uint32_t number;
};

FormKey keyOf(const Form& form, std::size_t number) {
  std::uint32_t first_symbols = 0;
  for (std::size_t i = 0; i < sizeof first_symbols; ++i) {
    first_symbols = first_symbols << 8 | (i < form.symbol_count ? form.symbols[i] : 0U);
  }
  return {form.mass, first_symbols, static_cast<std::uint32_t>(number)};
}

/// The forms' keys, counted into groups of ascending mass. Returns where each group ends.
std::vector<std::uint32_t> groupByMass(std::span<const Form> forms, std::span<FormKey> keys) {
  const auto [lightest, heaviest] = std::ranges::minmax(forms, {}, &Form::mass);
  const Mass least = lightest.mass;
  const auto span = static_cast<std::uint64_t>(heaviest.mass - least);
  const auto shift = std::bit_width(span / forms.size());
  const auto groupOf = [&](const Form& form) { return (form.mass - least) >> shift; };

  std::vector<std::uint32_t> next((span >> shift) + 1);
  for (const Form& form : forms) ++next[groupOf(form)];
  std::exclusive_scan(next.begin(), next.end(), next.begin(), 0U);
  for (std::size_t i = 0; i < forms.size(); ++i)
    keys[next[groupOf(forms[i])]++] = keyOf(forms[i], i);
  return next;
}

void sortBucket(std::span<Form> forms) {
  if (forms.empty()) return;
  const std::vector<Form> unsorted(forms.begin(), forms.end());
  const auto isBefore = [&](const FormKey& a, const FormKey& b) {
    if (a.mass != b.mass) return a.mass < b.mass;
    if (a.first_symbols != b.first_symbols) return a.first_symbols < b.first_symbols;
    const std::strong_ordering order = comparePeptides(unsorted[a.number], unsorted[b.number]);
    return order != 0 ? order < 0 : a.number < b.number;
  };
  std::vector<FormKey> keys(forms.size());
  std::uint32_t begin = 0;
  for (const std::uint32_t end : groupByMass(forms, keys)) {
    std::sort(keys.begin() + std::exchange(begin, end), keys.begin() + end, isBefore);
  }
  for (std::size_t i = 0; i < forms.size(); ++i) forms[i] = unsorted[keys[i].number];
}

std::size_t stringLength(const Form& form) { return sizeof(Mass) + form.symbol_count; }

/// A string that sorts as the peptide does: its mass, unsigned and big-endian, then its symbols.
void writeString(const Form& form, std::uint8_t* bytes) {
  const std::uint64_t mass = static_cast<std::uint64_t>(form.mass) ^ (std::uint64_t{1} << 63);
  for (std::size_t i = 0; i < sizeof mass; ++i) {
    bytes[i] = static_cast<std::uint8_t>(mass >> (8 * (sizeof mass - 1 - i)));
  }
  std::copy_n(form.symbols, form.symbol_count, bytes + sizeof mass);
}

/// Hands the sorter as many consecutive buckets at a time as it has room for.
class BucketFeeder {
 public:
  BucketFeeder(FormList& list, unsigned threads, StringSorter& sorter)
      : list_(list), threads_(threads), sorter_(sorter), byte_starts_(list.bucketCount() + 1) {
    parallelFor(list.bucketCount(), threads, [&](std::size_t bucket, unsigned) {
      const auto forms = list.bucket(bucket);
      byte_starts_[bucket + 1] = std::transform_reduce(forms.begin(), forms.end(), std::size_t{0},
                                                       std::plus{}, stringLength);
    });
    std::inclusive_scan(byte_starts_.begin(), byte_starts_.end(), byte_starts_.begin());
  }

  void sortAll() {
    for (std::size_t begin = 0, end = 0; begin < list_.bucketCount(); begin = end) {
      while (end < list_.bucketCount() && fit(begin, end + 1)) ++end;
      if (end == begin) {
        sortBucket(list_.bucket(end++));
      } else {
        reorder(begin, end, findOrder(begin, end));
      }
    }
  }

 private:
  [[nodiscard]] std::size_t formsIn(std::size_t begin, std::size_t end) const {
    return list_.bucket_starts[end] - list_.bucket_starts[begin];
  }
  [[nodiscard]] std::size_t bytesIn(std::size_t begin, std::size_t end) const {
    return byte_starts_[end] - byte_starts_[begin];
  }
  [[nodiscard]] bool fit(std::size_t begin, std::size_t end) const {
    return sorter_.fits(formsIn(begin, end), bytesIn(begin, end));
  }

  BigVector<std::uint32_t> findOrder(std::size_t begin, std::size_t end) {
    BigVector<std::uint8_t> bytes(bytesIn(begin, end));
    BigVector<std::uint32_t> offsets(formsIn(begin, end) + 1);
    offsets[0] = 0;
    parallelFor(end - begin, threads_, [&](std::size_t i, unsigned) {
      std::size_t string = formsIn(begin, begin + i);
      std::size_t offset = bytesIn(begin, begin + i);
      for (const Form& form : list_.bucket(begin + i)) {
        writeString(form, &bytes[offset]);
        offset += stringLength(form);
        offsets[++string] = static_cast<std::uint32_t>(offset);
      }
    });
    // The sort is stable and a bucket starts out by place, so equal peptides stay in that order.
    return sorter_.order({bytes, offsets});
  }

  /// Buckets ascend by mass, so no form leaves its own.
  void reorder(std::size_t begin, std::size_t end, std::span<const std::uint32_t> order) {
    parallelFor(end - begin, threads_, [&](std::size_t i, unsigned) {
      const auto forms = list_.bucket(begin + i);
      const std::vector<Form> unsorted(forms.begin(), forms.end());
      const std::size_t first = formsIn(begin, begin + i);
      for (std::size_t j = 0; j < forms.size(); ++j) forms[j] = unsorted[order[first + j] - first];
    });
  }

  FormList& list_;
  unsigned threads_;
  StringSorter& sorter_;
  std::vector<std::size_t> byte_starts_;
};

}  // namespace

std::strong_ordering comparePeptides(const Form& a, const Form& b) {
  if (a.mass != b.mass) return a.mass <=> b.mass;
  const std::size_t a_count = a.symbol_count;
  const std::size_t b_count = b.symbol_count;
  const int order = std::memcmp(a.symbols, b.symbols, std::min(a_count, b_count));
  return order != 0 ? order <=> 0 : a_count <=> b_count;
}

void sortForms(FormList& list, unsigned threads, StringSorter* sorter) {
  if (sorter != nullptr) {
    BucketFeeder(list, threads, *sorter).sortAll();
  } else {
    parallelFor(list.bucketCount(), threads,
                [&](std::size_t bucket, unsigned) { sortBucket(list.bucket(bucket)); });
  }
}

}  // namespace prefilter
