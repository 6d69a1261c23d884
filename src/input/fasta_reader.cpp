#include "input/fasta_reader.h"

#include <optional>
#include <utility>

#include "common/ascii.h"
#include "input/line_reader.h"
#include "openms/fasta_parser.h"
#include "output/text.h"

namespace prefilter {
namespace {

bool isResidue(char c) { return (upperCase(c) >= 'A' && upperCase(c) <= 'Z') || c == kChainEnd; }

std::string_view accessionOf(std::string_view header) {
  return header.substr(0, header.find_first_of(" \t\v"));
}

/// Checks a file's lines, and passes on those that are not comments.
class Scanner {
 public:
  using Visit = std::function<void(std::string_view)>;

  Scanner(const std::string& path, Visit on_header, Visit on_sequence)
      : lines_(path), on_header_(std::move(on_header)), on_sequence_(std::move(on_sequence)) {}

  /// Returns the number of residues.
  std::uint64_t scan() {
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
    return residues_before_ + length_;
  }

 private:
  [[noreturn]] void fail(const std::string& cause) const {
    throw CorruptInput(lines_.file().path(), cause);
  }

  void startProtein(std::string_view header) {
    accession_ = accessionOf(header);
    if (accession_.empty())
      fail(concat("the header at line ", lines_.linesRead(), " has no accession"));
    residues_before_ += std::exchange(length_, 0);
    doubtful_line_ = 0;
    on_header_(header);
  }

  void readComment(char mark, std::string_view text) {
    // In the format's first version, a comment took the place of the first header.
    const bool may_be_header = mark == ';' && !has_header_;
    if (may_be_header && first_comment_.empty()) first_comment_ = text;
    if (length_ > 0 && (may_be_header || text.starts_with('>')))
      doubtful_line_ = lines_.linesRead();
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
    std::size_t length = length_;
    for (const char c : line) {
      if (isResidue(c)) {
        ++length;
      } else if (!isBlank(c)) {
        fail(concat("the sequence of '", accession_, "' has ",
                    c > ' ' && c <= '~' ? concat('\'', c, '\'') : "a character", " at position ",
                    length + 1, "; only the letters A to Z and * can stand there"));
      }
    }
    length_ = length;
    on_sequence_(line);
  }

  LineReader lines_;
  Visit on_header_;
  Visit on_sequence_;
  bool has_header_ = false;
  std::string first_comment_;
  /// Of a comment that may be meant as a header, so that no sequence may follow it.
  std::size_t doubtful_line_ = 0;
  std::string accession_;
  std::size_t length_ = 0;
  std::uint64_t residues_before_ = 0;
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

DatabaseSize measureFasta(const std::string& path,
                          const std::function<void(std::string_view)>& visit) {
  DatabaseSize size;
  const auto countProtein = [&](std::string_view header) {
    const std::string_view accession = accessionOf(header);
    size.addHeader(accession.size(), header.size() - accession.size());
    visit(accession);
  };
  size.residues = Scanner(path, countProtein, [](std::string_view) {}).scan();
  return size;
}

ProteinDatabase readFasta(const std::string& path, const Warn& warn, DatabaseSize room) {
  ProteinDatabase database;
  database.reserve(room);
  FastaParser parser([&](Protein protein) { database.add(std::move(protein), {}); },
                     [&](std::string residues) {
                       for (char& c : residues) c = upperCase(c);
                       database.extendLast(residues);
                     });
  const auto addHeader = [&](std::string_view header) { parser.addHeader(header); };
  const auto addSequence = [&](std::string_view line) { parser.addSequence(line); };
  Scanner(path, addHeader, addSequence).scan();
  parser.flush();
  warnOfRepeatedAccessions(database, warn);
  return database;
}

}  // namespace prefilter
