#pragma once

#include <memory>
#include <string>

#include "options/next/stated_search.h"

namespace prefilter {

/// What the next engine must know of a reduced database.
struct DatabaseToSearch {
  std::string path;
  std::string decoy_tag;
  /// Then it must not be cleaved.
  bool holds_peptides = false;
};

/// A search engine, as its parameter file sets it up.
class NextEngine {
 public:
  virtual ~NextEngine() = default;

  [[nodiscard]] virtual std::string name() const = 0;
  [[nodiscard]] virtual StatedSearch search() const = 0;
  /// The file's text, changed to search this database with its decoys and no others. Throws
  /// InvalidOption if the format cannot hold the path or the tag.
  [[nodiscard]] virtual std::string copyFor(const DatabaseToSearch& database) const = 0;
  /// For a user who changes the file by hand.
  [[nodiscard]] virtual std::string decoySettings(const std::string& tag) const = 0;
  [[nodiscard]] virtual bool findsTagAsSuffix() const { return false; }
};

// Each takes the file's text, and returns null if that is another engine's. They and search() throw
// CorruptInput.
std::unique_ptr<NextEngine> asCometParameters(const std::string& path, const std::string& text);
std::unique_ptr<NextEngine> asFraggerParameters(const std::string& path, const std::string& text);
std::unique_ptr<NextEngine> asSageParameters(const std::string& path, const std::string& text);

}  // namespace prefilter
