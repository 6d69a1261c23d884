#include "options/chemistry/enzyme_rule.h"

#include <algorithm>
#include <string_view>
#include <utility>

#include "base/errors.h"
#include "base/text.h"
#include "options/nearest_names.h"

namespace prefilter {
namespace {

// What CleavageRule holds.
constexpr int kResiduesBefore = 2;
constexpr int kResiduesAfter = 1;
constexpr std::size_t kLongestRule = 1000;

[[noreturn]] void refuseRule(std::string_view rule, std::string_view why) {
  throw InvalidOption(concat("-enzyme_rule ", inQuotes(rule), ' ', why));
}

/// The residues that a part of a rule concerns, counted from where it starts.
struct Reach {
  /// The most that it matches.
  int width = 0;
  /// What it looks at, with `end` left out.
  int begin = 0;
  int end = 0;

  void follow(Reach next) {
    *this = {width + next.width, std::min(begin, width + next.begin),
             std::max(end, width + next.end)};
  }
  void allow(Reach other) {
    *this = {std::max(width, other.width), std::min(begin, other.begin), std::max(end, other.end)};
  }
};

/// Reads how far a rule looks. No trial could tell, since `(?<=ENLYFQ)` would hardly ever show in
/// one.
class ReachReader {
 public:
  explicit ReachReader(std::string_view rule) : rule_(rule), rest_(rule) {}

  Reach whole() {
    const Reach reach = alternatives();
    if (!rest_.empty()) refuseRule(rule_, "has a ')' too many");
    return reach;
  }

 private:
  bool take(std::string_view start) {
    if (!rest_.starts_with(start)) return false;
    rest_.remove_prefix(start.size());
    return true;
  }

  std::string_view takeUpTo(char close) {
    const std::size_t end = rest_.find(close);
    if (end == std::string_view::npos) refuseRule(rule_, concat("lacks a '", close, '\''));
    return std::exchange(rest_, rest_.substr(end + 1)).substr(0, end);
  }

  Reach alternatives() {
    Reach reach = sequence();
    while (take("|")) reach.allow(sequence());
    return reach;
  }

  Reach sequence() {
    Reach reach;
    while (!rest_.empty() && rest_.front() != '|' && rest_.front() != ')') {
      const Reach one = element();
      const int times = take("{") ? toNumber<int>(takeUpTo('}')).value_or(0) : 1;
      if (times < 1 || times > kResiduesBefore)
        refuseRule(rule_, "repeats more than two residues, or no fixed number");
      for (int i = 0; i < times; ++i) reach.follow(one);
      if (reach.width > static_cast<int>(kLongestRule)) refuseRule(rule_, "is too long");
    }
    return reach;
  }

  Reach group() {
    const Reach inner = alternatives();
    if (!take(")")) refuseRule(rule_, "lacks a ')'");
    return inner;
  }

  Reach element() {
    if (take("(?<=") || take("(?<!")) {
      const Reach inner = group();
      return {0, inner.begin - inner.width, inner.end - inner.width};
    }
    if (take("(?=") || take("(?!")) {
      const Reach inner = group();
      return {0, inner.begin, inner.end};
    }
    if (take("(?:") || take("(")) return group();
    if (take("[")) {
      takeUpTo(']');
    } else if (!take(".") && !take("\\w")) {
      if (rest_.front() < 'A' || rest_.front() > 'Z') {
        refuseRule(
            rule_,
            concat("may have capital letters, [...], '.', '|', groups and look-arounds, but not ",
                   inQuotes(rest_)));
      }
      rest_.remove_prefix(1);
    }
    return {1, 0, 1};
  }

  std::string_view rule_;
  std::string_view rest_;
};

/// Cuts one text that holds every three letters. Returns how many of them have a cut.
std::size_t tabulate(const std::string& rule, const FindCuts& find_cuts, CleavageRule& table) {
  std::string text;
  for (const char second_before : std::string_view("*ABCDEFGHIJKLMNOPQRSTUVWXYZ")) {
    for (char before = 'A'; before <= 'Z'; ++before) {
      for (char after = 'A'; after <= 'Z'; ++after) text.append({second_before, before, after});
    }
  }
  std::size_t count = 0;
  for (const std::size_t cut : find_cuts(rule, text)) {
    if (cut % 3 != 2) continue;
    table.allow(text[cut - 2], text[cut - 1], text[cut]);
    ++count;
  }
  return count;
}

}  // namespace

CleavageRule cleavageOf(const std::string& rule, const FindCuts& find_cuts) {
  CleavageRule table;
  tabulate(rule, find_cuts, table);
  return table;
}

CleavageRule cleavageOfUsersRule(const std::string& rule, const FindCuts& find_cuts) {
  if (rule.size() > kLongestRule)
    refuseRule(rule, concat("is longer than the limit of ", kLongestRule, " characters"));
  const Reach reach = ReachReader(rule).whole();
  if (reach.width > 0 || reach.begin == reach.end) {
    refuseRule(rule, "must match the place of a cut and no residue, as '(?<=[KF])(?!P)' does");
  }
  if (reach.begin < -kResiduesBefore || reach.end > kResiduesAfter) {
    refuseRule(rule, "looks further than the limit of two residues before a cut and one after it");
  }
  CleavageRule table;
  if (tabulate(rule, find_cuts, table) == 0) refuseRule(rule, "never cuts");
  return table;
}

}  // namespace prefilter
