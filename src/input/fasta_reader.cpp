#include "input/fasta_reader.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "input/line_reader.h"
#include "output/text.h"

namespace prefilter {
namespace {

Protein proteinOf(std::string_view header, const LineReader& lines) {
  header = trimmed(header);
  const std::string_view accession = header.substr(0, header.find_first_of(" \t\v"));
  if (accession.empty()) {
    throw CorruptInput(lines.file().path(),
                       concat("the header at line ", lines.linesRead(), " has no accession"));
  }
  return {std::string(accession),
          std::string(header.substr(std::min(header.size(), accession.size() + 1)))};
}

/// Calls `on_protein(protein)` for each header, and `on_sequence(line)` for the lines below it.
template <typename OnProtein, typename OnSequence>
void scan(const std::string& path, OnProtein on_protein, OnSequence on_sequence) {
  LineReader lines(path);
  bool has_protein = false;
  // In the format's first version, a comment took the place of the first header.
  std::string first_comment;
  while (const std::optional<std::string_view> line = lines.next()) {
    if (line->empty() || line->front() == '#') continue;
    if (line->front() == ';') {
      if (first_comment.empty()) first_comment = line->substr(1);
    } else if (line->front() == '>') {
      on_protein(proteinOf(line->substr(1), lines));
      has_protein = true;
    } else {
      if (!has_protein && first_comment.empty()) {
        throw CorruptInput(path, "it is not FASTA: a line starting with '>' must come first");
      }
      if (!std::exchange(has_protein, true)) on_protein(proteinOf(first_comment, lines));
      on_sequence(*line);
    }
  }
  if (!has_protein) throw CorruptInput(path, "it holds no proteins");
}

/// Adds a line of residues to the last protein. `scratch` only saves allocations.
void addResidues(std::string_view line, std::string& scratch, ProteinDatabase& database,
                 const std::string& path) {
  scratch.clear();
  for (const char c : line) {
    if ((c >= 'A' && c <= 'Z') || c == kChainEnd) {
      scratch += c;
    } else if (c >= 'a' && c <= 'z') {
      scratch += static_cast<char>(c - 'a' + 'A');
    } else if (c != ' ' && c != '\t') {
      const std::size_t last = database.size() - 1;
      throw CorruptInput(
          path, concat("the sequence of '", database.protein(last).accession, "' has ",
                       c > ' ' && c <= '~' ? concat('\'', c, '\'') : "a character", " at position ",
                       database.sequence(last).size() + scratch.size() + 1,
                       "; only the letters A to Z and * can stand there"));
    }
  }
  database.extendLast(scratch);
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
  const auto countProtein = [&](const Protein& protein) {
    size.add(protein);
    visit(protein.accession);
  };
  scan(path, countProtein, [&](std::string_view line) {
    size.residues += line.size() - std::ranges::count(line, ' ');
  });
  return size;
}

ProteinDatabase readFasta(const std::string& path, const Warn& warn, DatabaseSize room) {
  ProteinDatabase database;
  database.reserve(room);
  std::string scratch;
  scan(
      path, [&](Protein protein) { database.add(std::move(protein), {}); },
      [&](std::string_view line) { addResidues(line, scratch, database, path); });
  warnOfRepeatedAccessions(database, warn);
  return database;
}

}  // namespace prefilter
