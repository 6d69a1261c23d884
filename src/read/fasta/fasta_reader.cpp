#include "read/fasta/fasta_reader.h"

#include <algorithm>
#include <cstdint>
#include <exception>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "base/background_work.h"
#include "base/parallel.h"
#include "base/text.h"
#include "read/fasta/fasta_parser.h"
#include "read/line_reader.h"

namespace prefilter {
namespace {

// A smaller database fits where a thread's buffers will be. It is left to the plan of partitions,
// which names a budget that holds the peptides too.
constexpr std::uint64_t kLeastBytesToCheck = 48 * kMebibyte;

constexpr std::size_t kBytesPerBlock = kMebibyte;
// With only one, a round is over before its threads have spread over the cores.
constexpr std::size_t kBlocksPerThread = 4;

struct Lines {
  std::string text;
  std::size_t first = 0;

  /// Keeps the memory for the next round, unless a long line has swollen it.
  void clear() {
    text.clear();
    if (text.capacity() > 2 * kBytesPerBlock) text.shrink_to_fit();
  }
};

/// A stretch of a file that can be parsed by itself.
struct Block {
  /// Before the first header. They belong to an earlier block's last protein.
  Lines continuation;
  Lines entries;
  /// Of `entries`, if there are any.
  std::optional<FastaParser> parser;
  /// It waits for the block's turn, so that the first fault is named whatever the threads.
  std::exception_ptr failure;
  bool is_last = false;

  [[nodiscard]] std::size_t bytes() const { return continuation.text.size() + entries.text.size(); }

  template <typename Work>
  void attempt(Work work) {
    try {
      work();
    } catch (...) {
      failure = std::current_exception();
    }
  }
};

void refill(Block& block, LineReader& reader) {
  block.continuation.clear();
  block.entries.clear();
  block.continuation.first = reader.linesRead() + 1;
  Lines* lines = &block.continuation;
  while (block.bytes() < kBytesPerBlock) {
    const std::optional<std::string_view> line = reader.next();
    block.is_last = !line;
    if (!line) return;
    if (lines != &block.entries && line->starts_with('>')) {
      lines = &block.entries;
      lines->first = reader.linesRead();
    }
    lines->text.append(*line).push_back('\n');
  }
}

/// Reads in rounds of blocks. One round is parsed while the next is read.
class FastaReader {
 public:
  FastaReader(const std::string& path, const DecoyOptions& decoys, const HostBudget& budget)
      : lines_(path),
        decoys_(decoys),
        budget_(budget),
        most_bytes_(std::max(kLeastBytesToCheck, budget.leftBeside(0))),
        file_{path, decoys.tag, most_bytes_} {}

  ProteinDatabase read() {
    // Room for decoys too, so that the tables never stand twice while they grow.
    database_.reserve(roomFor(2 * lines_.file().size()));
    std::vector<Block> round = readRound({});
    for (std::vector<Block> spare; !round.back().is_last;) {
      BackgroundWork<std::vector<Block>> next(budget_.threads() > 1,
                                              [&] { return readRound(std::move(spare)); });
      parse(round);
      spare = std::exchange(round, next.get());
    }
    parse(round);

    if (size_.proteins == 0) throw CorruptInput(file_.path, "it holds no proteins");
    const bool gets_decoys =
        decoys_.mode == DecoyMode::kGenerate ||
        (decoys_.mode == DecoyMode::kAuto && !isOnMany(tagged_, size_.proteins));
    if (gets_decoys) size_ += size_;
    if (!fits()) budget_.require(size_.bytes(), "the database alone");
    return std::move(database_);
  }

 private:
  [[nodiscard]] bool fits() const { return size_.bytes() <= most_bytes_; }

  /// What so much text seldom exceeds, as far as the budget goes. Unused room takes only addresses.
  [[nodiscard]] DatabaseSize roomFor(std::uint64_t text_bytes) const {
    constexpr std::uint64_t kBytesOfShortEntry = 200;
    const std::uint64_t residues = std::min(text_bytes, file_.bytes_left);
    const std::uint64_t most_proteins =
        (file_.bytes_left - residues) / DatabaseSize::kBytesPerProtein;
    return {std::min(text_bytes / kBytesOfShortEntry, most_proteins), residues};
  }

  std::vector<Block> readRound(std::vector<Block> blocks) {
    blocks.resize(kBlocksPerThread * budget_.threads());
    for (std::size_t i = 0, bytes = 0; i < blocks.size(); ++i) {
      Block& block = blocks[i];
      block.attempt([&] { refill(block, lines_); });
      if (block.failure) block.is_last = true;
      // A block ends only with a line, so a few can hold a whole round's text.
      bytes += block.bytes();
      if (block.is_last || bytes >= blocks.size() * kBytesPerBlock) blocks.resize(i + 1);
    }
    return blocks;
  }

  void parse(std::vector<Block>& round) {
    parallelFor(round.size(), budget_.threads(), [&](std::size_t i, unsigned /*worker*/) {
      Block& block = round[i];
      if (block.entries.text.empty()) return;
      FastaParser& parser = block.parser.emplace(file_);
      parser.proteins().reserve(roomFor(block.entries.text.size()));
      block.attempt([&] { parser.read(block.entries.text, block.entries.first); });
    });

    std::vector<ProteinDatabase> parts;
    const auto closeParser = [&] {
      size_ += open_parser_.size();
      file_.bytes_left = most_bytes_ - std::min(most_bytes_, size_.bytes());
      tagged_ += open_parser_.tagged();
      parts.push_back(std::move(open_parser_.proteins()));
    };
    for (Block& block : round) {
      open_parser_.read(block.continuation.text, block.continuation.first);
      if (block.failure) std::rethrow_exception(block.failure);
      if (!block.parser) continue;
      closeParser();
      open_parser_ = std::move(*block.parser);
      block.parser.reset();
    }
    if (round.back().is_last) closeParser();
    if (fits()) database_.append(parts, budget_.threads());
  }

  LineReader lines_;
  const DecoyOptions& decoys_;
  const HostBudget& budget_;
  std::uint64_t most_bytes_;
  FastaFile file_;
  /// Its last protein may go on in the next block. The members below are of the parsers before it.
  FastaParser open_parser_{file_};
  ProteinDatabase database_;
  DatabaseSize size_;
  std::uint64_t tagged_ = 0;
};

void warnOfRepeatedAccessions(const ProteinDatabase& database, const Warn& warn) {
  std::size_t repeats = 0;
  std::string_view first;
  for (std::size_t i = 0; i < database.size(); ++i) {
    if (database.firstWithAccessionOf(i) != i && repeats++ == 0) {
      first = database.protein(i).accession;
    }
  }
  if (repeats == 0) return;
  warn(concat("the database repeats accessions, first '", first, "' (", repeats,
              " in all); every sequence is searched"));
}

}  // namespace

ProteinDatabase readFasta(const std::string& path, const DecoyOptions& decoys,
                          const HostBudget& budget, const Warn& warn) {
  ProteinDatabase database = FastaReader(path, decoys, budget).read();
  warnOfRepeatedAccessions(database, warn);
  return database;
}

}  // namespace prefilter
