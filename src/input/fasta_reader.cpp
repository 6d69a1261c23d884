#include "input/fasta_reader.h"

#include <optional>
#include <utility>

#include "input/line_reader.h"
#include "openms/fasta_parser.h"
#include "output/text.h"

namespace prefilter {
namespace {

bool isBlank(char c) { return c == ' ' || c == '\t'; }
bool isLowerCase(char c) { return c >= 'a' && c <= 'z'; }
bool isResidue(char c) { return (c >= 'A' && c <= 'Z') || isLowerCase(c) || c == kChainEnd; }

std::string_view accessionOf(std::string_view header) {
  return header.substr(0, header.find_first_of(" \t\v"));
}

/// Returns `length` plus the residues of a further line of the protein's sequence.
std::size_t countResidues(std::string_view line, std::size_t length, std::string_view accession,
                          const std::string& path) {
  for (const char c : line) {
    if (isResidue(c)) {
      ++length;
    } else if (!isBlank(c)) {
      throw CorruptInput(
          path, concat("the sequence of '", accession, "' has ",
                       c > ' ' && c <= '~' ? concat('\'', c, '\'') : "a character", " at position ",
                       length + 1, "; only the letters A to Z and * can stand there"));
    }
  }
  return length;
}

/// Calls `on_header(header)` and `on_sequence(line)` for the lines that are not comments, once they
/// are checked. Returns the number of residues.
template <typename OnHeader, typename OnSequence>
std::uint64_t scan(const std::string& path, OnHeader on_header, OnSequence on_sequence) {
  LineReader lines(path);
  std::string accession;
  std::size_t length = 0;
  std::uint64_t residues = 0;
  const auto startProtein = [&](std::string_view header) {
    accession = accessionOf(header);
    if (accession.empty()) {
      throw CorruptInput(path,
                         concat("the header at line ", lines.linesRead(), " has no accession"));
    }
    residues += std::exchange(length, 0);
    on_header(header);
  };

  // In the format's first version, a comment took the place of the first header.
  std::string first_comment;
  bool has_header = false;
  // The line of a comment that may be meant as a header, so that no sequence may follow it.
  std::size_t doubtful_line = 0;
  while (const std::optional<std::string_view> line = lines.next()) {
    if (line->empty()) continue;
    const std::string_view rest = trimmed(line->substr(1));
    if (line->front() == ';' || line->front() == '#') {
      const bool may_be_header = line->front() == ';' && !has_header;
      if (may_be_header && first_comment.empty()) first_comment = rest;
      if (length > 0 && (may_be_header || rest.starts_with('>'))) doubtful_line = lines.linesRead();
    } else if (line->front() == '>') {
      has_header = true;
      doubtful_line = 0;
      startProtein(rest);
    } else {
      if (accession.empty() && first_comment.empty()) {
        throw CorruptInput(path, "it is not FASTA: a line starting with '>' must come first");
      }
      if (doubtful_line != 0) {
        throw CorruptInput(path, concat("the comment at line ", doubtful_line,
                                        " looks like a header; start it with '>', or remove it"));
      }
      if (accession.empty()) startProtein(first_comment);
      length = countResidues(*line, length, accession, path);
      on_sequence(*line);
    }
  }
  if (accession.empty()) throw CorruptInput(path, "it holds no proteins");
  return residues + length;
}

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
  size.residues = scan(path, countProtein, [](std::string_view) {});
  return size;
}

ProteinDatabase readFasta(const std::string& path, const Warn& warn, DatabaseSize room) {
  ProteinDatabase database;
  database.reserve(room);
  FastaParser parser([&](Protein protein) { database.add(std::move(protein), {}); },
                     [&](std::string residues) {
                       for (char& c : residues) {
                         if (isLowerCase(c)) c = static_cast<char>(c - 'a' + 'A');
                       }
                       database.extendLast(residues);
                     });
  scan(
      path, [&](std::string_view header) { parser.addHeader(header); },
      [&](std::string_view line) { parser.addSequence(line); });
  parser.flush();
  warnOfRepeatedAccessions(database, warn);
  return database;
}

}  // namespace prefilter
