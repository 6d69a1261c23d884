#include "options/nearest_names.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "base/text.h"

namespace prefilter {
namespace {

constexpr std::size_t kMostSuggestions = 4;
constexpr std::size_t kLongestShownWord = 80;

/// The fewest letters to add, drop, change or swap, whatever their case.
std::size_t editDistance(std::string_view a, std::string_view b) {
  const auto same = [&](std::size_t i, std::size_t j) {
    return upperCase(a[i - 1]) == upperCase(b[j - 1]);
  };
  std::vector table(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  for (std::size_t i = 0; i <= a.size(); ++i) {
    for (std::size_t j = 0; j <= b.size(); ++j) {
      std::size_t& cost = table[i][j] = std::max(i, j);
      if (i == 0 || j == 0) continue;
      cost = std::min(
          {table[i - 1][j] + 1, table[i][j - 1] + 1, table[i - 1][j - 1] + (same(i, j) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j))
        cost = std::min(cost, table[i - 2][j - 2] + 1);
    }
  }
  return table.back().back();
}

/// Users also leave out an option's section, or type only a part of a long name.
std::size_t distanceTo(std::string_view name, std::string_view typed) {
  if (equalIgnoringCase(name, typed)) return 0;
  if (typed.size() >= 3 && containsIgnoringCase(name, typed)) return 1;
  const auto leaf = [](std::string_view whole) { return whole.substr(whole.rfind(':') + 1); };
  return std::min(editDistance(name, typed), editDistance(leaf(name), leaf(typed)) + 2);
}

}  // namespace

std::vector<std::string> nearestNames(std::string_view typed, std::span<const std::string> names) {
  typed = typed.substr(0, kLongestShownWord);
  std::set<std::tuple<std::size_t, std::size_t, std::string>> ranked;
  for (const std::string& name : names) ranked.emplace(distanceTo(name, typed), name.size(), name);

  std::vector<std::string> nearest;
  for (const auto& [distance, length, name] : ranked) {
    const std::size_t farthest = std::min(std::get<0>(*ranked.begin()) + 1, 1 + typed.size() / 3);
    if (distance > farthest || nearest.size() == kMostSuggestions) break;
    nearest.push_back(name);
  }
  return nearest;
}

std::string suggesting(std::span<const std::string> names) {
  std::string text;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::string_view between = i + 1 == names.size() ? " or " : ", ";
    append(text, i == 0 ? "; try " : between, inQuotes(names[i]));
  }
  return text;
}

std::string inQuotes(std::string_view word) {
  std::size_t length = std::min(word.size(), kLongestShownWord);
  // A character of UTF-8 stays whole.
  while (length < word.size() && length > 0 && (word[length] & 0xC0) == 0x80) --length;
  std::string shown(word.substr(0, length));
  std::ranges::replace_if(
      shown, [](unsigned char c) { return c < ' '; }, ' ');
  return concat('\'', shown, length < word.size() ? "...'" : "'");
}

}  // namespace prefilter
