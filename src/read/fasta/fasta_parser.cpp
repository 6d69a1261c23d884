#include "read/fasta/fasta_parser.h"

#include <algorithm>
#include <utility>

#include "base/errors.h"
#include "base/text.h"
#include "base/unicode.h"
#include "peptides/proteins/decoys.h"

namespace prefilter {
namespace {

bool isResidue(char c) { return isLetter(c) || c == kChainEnd; }

bool isOnlyCapitals(std::string_view line) {
  // With no early exit, the loop is vectorised.
  unsigned char highest = 0;
  for (const char c : line) highest = std::max(highest, static_cast<unsigned char>(c - 'A'));
  return highest <= 'Z' - 'A';
}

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

}  // namespace

void FastaParser::read(std::string_view lines, std::size_t first_line) {
  for (line_ = first_line; !lines.empty(); ++line_) {
    const std::size_t end = lines.find('\n');
    if (end > 0) readLine(lines.substr(0, end));
    lines.remove_prefix(end + 1);
  }
}

void FastaParser::fail(const std::string& cause) const { throw CorruptInput(file_->path, cause); }

void FastaParser::readLine(std::string_view line) {
  if (line.front() == '>') {
    has_header_ = true;
    startProtein(trimmed(line.substr(1)));
  } else if (line.front() == ';' || line.front() == '#') {
    readComment(line.front(), trimmed(line.substr(1)));
  } else {
    readSequence(line);
  }
}

void FastaParser::startProtein(std::string_view line) {
  Protein protein = splitHeader(fromUtf8OrLatin1(line));
  accession_ = protein.accession;
  if (accession_.empty()) {
    fail(concat("the header at line ", line_, " has no accession"));
  }
  length_ = 0;
  doubtful_line_ = 0;
  tagged_ += looksLikeDecoy(accession_, file_->decoy_tag) ? 1 : 0;
  size_.addHeader(accession_.size(), protein.description.size());
  if (fits()) proteins_.add(std::move(protein), {});
}

void FastaParser::readComment(char mark, std::string_view text) {
  // In the format's first version, a comment took the place of the first header.
  const bool may_be_header = mark == ';' && !has_header_;
  if (may_be_header && first_comment_.empty()) first_comment_ = text;
  if (length_ > 0 && (may_be_header || text.starts_with('>'))) {
    doubtful_line_ = line_;
  }
}

void FastaParser::readSequence(std::string_view line) {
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
  if (fits()) proteins_.extendLast(residues);
}

std::string_view FastaParser::residuesOf(std::string_view line) {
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

}  // namespace prefilter
