#include "io/fasta_reader.h"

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
#include "io/fasta_parser.h"
#include "io/line_reader.h"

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

  template <typename Work>
  void attempt(Work work) {
    try {
      work();
    } catch (const CorruptInput&) {
      failure = std::current_exception();
    }
  }
};

/// Keeps the texts' memory.
void refill(Block& block, LineReader& reader) {
  block.continuation.text.clear();
  block.entries.text.clear();
  block.continuation.first = reader.linesRead() + 1;
  Lines* lines = &block.continuation;
  while (block.continuation.text.size() + block.entries.text.size() < kBytesPerBlock) {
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
        file_{path, decoys.tag, std::max(kLeastBytesToCheck, budget.leftBeside(0))} {}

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
    if (decoys_.mode == DecoyMode::kGenerate ||
        (decoys_.mode == DecoyMode::kAuto && !isOnMany(tagged_, size_.proteins))) {
      size_ += size_;
    }
    if (!fits()) budget_.require(size_.bytes(), "the database alone");
    return std::move(database_);
  }

 private:
  [[nodiscard]] bool fits() const { return size_.bytes() <= file_.most_bytes; }

  /// What so much text seldom exceeds, as far as the budget goes. Unused room takes only addresses.
  [[nodiscard]] DatabaseSize roomFor(std::uint64_t text_bytes) const {
    constexpr std::uint64_t kBytesOfShortEntry = 200;
    const std::uint64_t residues = std::min(text_bytes, file_.most_bytes);
    const std::uint64_t most_proteins =
        (file_.most_bytes - residues) / DatabaseSize::kBytesPerProtein;
    return {std::min(text_bytes / kBytesOfShortEntry, most_proteins), residues};
  }

  std::vector<Block> readRound(std::vector<Block> blocks) {
    blocks.resize(kBlocksPerThread * budget_.threads());
    for (std::size_t i = 0; i < blocks.size(); ++i) {
      Block& block = blocks[i];
      block.attempt([&] { refill(block, lines_); });
      if (block.failure) block.is_last = true;
      if (block.is_last) blocks.resize(i + 1);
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
    const auto closeLast = [&] {
      size_ += last_.size();
      tagged_ += last_.tagged();
      parts.push_back(std::move(last_.proteins()));
    };
    for (Block& block : round) {
      last_.read(block.continuation.text, block.continuation.first);
      if (block.failure) std::rethrow_exception(block.failure);
      if (!block.parser) continue;
      closeLast();
      last_ = *std::exchange(block.parser, std::nullopt);
    }
    if (round.back().is_last) closeLast();
    if (fits()) database_.append(parts, budget_.threads());
  }

  LineReader lines_;
  const DecoyOptions& decoys_;
  const HostBudget& budget_;
  FastaFile file_;
  /// Its last protein may go on in the next block. The members below are of the parsers before it.
  FastaParser last_{file_};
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
