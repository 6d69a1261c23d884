#include "io/fasta_reader.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "base/text.h"
#include "io/line_reader.h"
#include "io/unicode.h"

namespace prefilter {
namespace {

bool isResidue(char c) { return (upperCase(c) >= 'A' && upperCase(c) <= 'Z') || c == kChainEnd; }

bool isOnlyCapitals(std::string_view line) {
  // With no early exit, the loop is vectorised.
  unsigned char highest = 0;
  for (const char c : line) highest = std::max(highest, static_cast<unsigned char>(c - 'A'));
  return highest <= 'Z' - 'A';
}

// A smaller database fits where a thread's buffers will be. It is left to the plan of partitions,
// which names a budget that holds the peptides too.
constexpr std::uint64_t kLeastBytesToCheck = 48 * kMebibyte;

/// Editors and web pages put the no-break space and its kin where a blank was typed.
bool isAnySpace(char32_t c) {
  return c == ' ' || c == '\t' || c == '\v' || c == '\f' || c == 0x85 || c == 0xA0 || c == 0x1680 ||
         (c >= 0x2000 && c <= 0x200B) || c == 0x2028 || c == 0x2029 || c == 0x202F || c == 0x205F ||
         c == 0x3000;
}

/// The first word of a header in UTF-8, and all that follows the space after it.
Protein splitHeader(std::string_view header) {
  std::string accession;
  while (!header.empty()) {
    const char32_t c = takeCharacter(header);
    if (!isAnySpace(c)) {
      appendCharacter(accession, c);
    } else if (!accession.empty()) {
      break;
    }
  }
  return {std::move(accession), std::string(header)};
}

class FastaReader {
 public:
  FastaReader(const std::string& path, const DecoyOptions& decoys, const HostBudget& budget)
      : lines_(path),
        decoys_(decoys),
        budget_(budget),
        most_bytes_(std::max(kLeastBytesToCheck, budget.leftBeside(0))) {}

  ProteinDatabase read() {
    // Room for decoys too, so that the residues never stand twice while they grow.
    database_.reserveResidues(std::min(2 * lines_.file().size(), most_bytes_));
    while (const std::optional<std::string_view> line = lines_.next()) {
      if (line->empty()) continue;
      if (line->front() == '>') {
        has_header_ = true;
        startProtein(trimmed(line->substr(1)));
      } else if (line->front() == ';' || line->front() == '#') {
        readComment(line->front(), trimmed(line->substr(1)));
      } else {
        readSequence(*line);
      }
    }
    if (accession_.empty()) fail("it holds no proteins");
    if (decoys_.mode == DecoyMode::kGenerate ||
        (decoys_.mode == DecoyMode::kAuto && !isOnMany(tagged_, size_.proteins))) {
      size_ = {2 * size_.proteins, 2 * size_.residues, 2 * size_.header_bytes};
    }
    if (!fits()) budget_.require(size_.bytes(), "the database alone");
    return std::move(database_);
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const {
    throw CorruptInput(lines_.file().path(), cause);
  }

  /// Once it does not, the rest is only measured, to name the budget that would do.
  [[nodiscard]] bool fits() const { return size_.bytes() <= most_bytes_; }

  void startProtein(std::string_view line) {
    Protein protein = splitHeader(fromUtf8OrLatin1(line));
    accession_ = protein.accession;
    if (accession_.empty()) {
      fail(concat("the header at line ", lines_.linesRead(), " has no accession"));
    }
    length_ = 0;
    doubtful_line_ = 0;
    tagged_ += looksLikeDecoy(accession_, decoys_.tag) ? 1 : 0;
    size_.addHeader(accession_.size(), protein.description.size());
    if (fits()) database_.add(std::move(protein), {});
  }

  void readComment(char mark, std::string_view text) {
    // In the format's first version, a comment took the place of the first header.
    const bool may_be_header = mark == ';' && !has_header_;
    if (may_be_header && first_comment_.empty()) first_comment_ = text;
    if (length_ > 0 && (may_be_header || text.starts_with('>'))) {
      doubtful_line_ = lines_.linesRead();
    }
  }

  void readSequence(std::string_view line) {
    if (accession_.empty()) {
      if (first_comment_.empty()) fail("it is not FASTA: a line starting with '>' must come first");
      startProtein(first_comment_);
    }
    if (doubtful_line_ != 0) {
      fail(concat("the comment at line ", doubtful_line_,
                  " looks like a header; start it with '>', or remove it"));
    }
    const std::string_view residues = isOnlyCapitals(line) ? line : residuesOf(line);
    length_ += residues.size();
    size_.residues += residues.size();
    if (fits()) database_.extendLast(residues);
  }

  /// Valid until the next call.
  std::string_view residuesOf(std::string_view line) {
    residues_.clear();
    const std::string text = fromUtf8OrLatin1(line);
    for (std::string_view rest = text; !rest.empty();) {
      const char c = rest.front();
      if (isResidue(c)) {
        residues_ += upperCase(c);
        rest.remove_prefix(1);
      } else if (!isAnySpace(takeCharacter(rest))) {
        // A zero byte would end the message.
        std::ranges::replace(accession_, '\0', '?');
        fail(concat("the sequence of '", accession_, "' has ",
                    c > ' ' && c <= '~' ? concat('\'', c, '\'') : "a character", " at position ",
                    length_ + residues_.size() + 1,
                    "; only the letters A to Z and * can stand there"));
      }
    }
    return residues_;
  }

  LineReader lines_;
  const DecoyOptions& decoys_;
  const HostBudget& budget_;
  std::uint64_t most_bytes_;
  ProteinDatabase database_;
  DatabaseSize size_;
  std::uint64_t tagged_ = 0;
  bool has_header_ = false;
  std::string first_comment_;
  /// Of a comment that may be meant as a header, so that no sequence may follow it.
  std::size_t doubtful_line_ = 0;
  std::string accession_;
  std::size_t length_ = 0;
  /// Of the current line.
  std::string residues_;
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
