#include "crosslinks/link_store.h"

#include <algorithm>

#include "base/parallel.h"
#include "crosslinks/link_error_rates.h"
#include "identify/results/records.h"

namespace prefilter {
namespace {

// A block then gives two megabytes of idXML at most.
constexpr std::size_t kOccurrencesPerBlock = 2000;

}  // namespace

void LinkStore::add(std::size_t file, const SpectrumHeader& header,
                    std::span<const LinkMatch> matches) {
  const Block last = blocks_.empty() ? Block() : blocks_.back();
  if (blocks_.empty() || last.file != file || last.occurrences >= kOccurrencesPerBlock) {
    blocks_.push_back({.file = file, .first_number = size(), .begin = last.begin + last.bytes});
  }
  std::string bytes;
  const auto put = [&](const auto&... fields) { (putField(bytes, fields), ...); };
  visitHeaderFields(header, put);
  put(matches);
  spool_.write(bytes);

  Block& block = blocks_.back();
  block.bytes += bytes.size();
  for (const LinkMatch& match : matches) {
    block.occurrences += peptides_[match.a.row].positions.size() +
                         (match.isSingle() ? 0 : peptides_[match.b.row].positions.size());
  }
  first_links_.push_back(firstLinkOf(matches.front(), peptides_));
  match_count_ += matches.size();
}

std::span<const LinkStore::Block> LinkStore::blocksOf(std::optional<std::size_t> input) const {
  if (!input) return blocks_;
  return std::ranges::equal_range(blocks_, *input, {}, &Block::file);
}

void LinkStore::read(const Block& block, const Visit& visit) const {
  std::string bytes(block.bytes, '\0');
  spool_.read(block.begin, bytes);
  LinkedSpectrum spectrum{.file = block.file, .number = block.first_number};
  for (std::string_view rest = bytes; !rest.empty(); ++spectrum.number) {
    const auto take = [&](auto&... fields) { (takeField(rest, fields), ...); };
    visitHeaderFields(spectrum.header, take);
    take(spectrum.matches);
    spectrum.first = first_links_[spectrum.number];
    visit(spectrum);
  }
}

void LinkStore::forEach(const Visit& visit, std::optional<std::size_t> input) const {
  for (const Block& block : blocksOf(input)) read(block, visit);
}

void LinkStore::format(const Format& format, const std::function<void(std::string_view)>& write,
                       std::optional<std::size_t> input) const {
  const std::span<const Block> blocks = blocksOf(input);
  std::vector<std::string> texts(threads_);
  const auto formatBlock = [&](std::size_t block, unsigned worker) {
    texts[worker].clear();
    read(blocks[block],
         [&](const LinkedSpectrum& spectrum) { format(spectrum, texts[worker], worker); });
  };
  parallelThenInOrder(blocks.size(), threads_, formatBlock,
                      [&](std::size_t, unsigned worker) { write(texts[worker]); });
}

}  // namespace prefilter
