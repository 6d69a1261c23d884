#include "command/file_checks.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <filesystem>
#include <map>
#include <optional>
#include <string_view>
#include <system_error>
#include <utility>
#include <variant>

#include "base/text.h"
#include "write/output_file.h"
#include "write/outputs.h"

namespace prefilter {
namespace {

namespace fs = std::filesystem;

constexpr std::array kCompressedExtensions{"gz", "bz2", "xz", "zst", "zip", "7z", "lz4", "tgz"};
/// Not "txt" or "xml", nor "dat" or "out", which workflow systems give to any file.
constexpr std::array kExtensionsOfFormats{
    // OpenMS's.
    "dta", "dta2d", "mzData", "mzXML", "featureXML", "idXML", "consensusXML", "mgf", "ini",
    "toppas", "trafoXML", "mzML", "cachedMzML", "ms2", "pepXML", "protXML", "mzid", "mzq", "qcML",
    "mzQC", "gelML", "traML", "msp", "omssaXML", "mascotXML", "png", "fid", "tsv", "mzTab",
    "peplist", "hardkloer", "kroenik", "fasta", "edta", "csv", "obo", "html", "analysisXML", "xsd",
    "psq", "mrm", "sqMass", "pqp", "ms", "osw", "psms", "pin", "paramXML", "novor", "xquestXML",
    "specXML", "raw", "exe", "idparquet", "featureparquet", "consensusparquet",
    // Spectral libraries.
    "blib", "sptxt", "splib", "spidx", "pepidx", "dlib", "elib", "speclib", "mzSpecLib", "ssl",
    "sky", "skyd",
    // Results of searches.
    "mzIdentML", "pout", "sqt", "msf", "pdResult", "omx", "oms", "psdb", "cpsx", "sf3",
    // Spectra and sequences.
    "mzMLb", "mz5", "imzML", "ms1", "cms2", "bms2", "apl", "pkl", "wiff", "wiff2", "tdf", "baf",
    "peff", "fastq",
    // Tables, databases and documents.
    "parquet", "pq", "arrow", "feather", "orc", "avro", "xlsx", "xls", "ods", "json", "jsonl",
    "yaml", "yml", "toml", "sqlite", "sqlite3", "db3", "duckdb", "h5", "hdf", "hdf5", "h5ad", "npy",
    "npz", "pickle", "rds", "RData", "mat", "pdf", "doc", "docx", "md", "svg", "jpg", "jpeg",
    "tar"};

constexpr std::array kInnerExtensions{".pep", ".prot", ".xquest", ".spec"};

/// Further extensions of the formats that some output has, each with the usual one.
constexpr auto kSynonyms = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"fa", "fasta"}, {"faa", "fasta"}, {"fas", "fasta"}, {"htm", "html"}});

using Inode = std::pair<dev_t, ino_t>;

/// Only an ordinary file can be damaged; a terminal or /dev/null may be named twice.
std::optional<Inode> inodeOf(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return Inode(status.st_dev, status.st_ino);
}

void checkExtension(const NamedFile& file) {
  std::string extension = fs::path(file.path).extension();
  extension.erase(0, 1);
  // As in hits.pep.xml.
  if (const std::string inner = fs::path(file.path).stem().extension();
      equalIgnoringCase(extension, "xml") && std::ranges::count(kInnerExtensions, inner) > 0)
    extension = inner.substr(1) + "XML";
  const auto isAmong = [&](const auto& extensions) {
    return std::ranges::any_of(
        extensions, [&](std::string_view one) { return equalIgnoringCase(one, extension); });
  };
  if (isAmong(kCompressedExtensions)) {
    throw InvalidOption(concat('-', file.option, " cannot be '", file.path,
                               "': outputs are not compressed; leave out '.", extension, '\''));
  }
  const auto* const synonym = std::ranges::find_if(
      kSynonyms, [&](const auto& one) { return equalIgnoringCase(one.first, extension); });
  if (synonym != kSynonyms.end()) extension = synonym->second;
  if (file.formats.empty() || isAmong(file.formats) || !isAmong(kExtensionsOfFormats)) return;
  throw InvalidOption(concat('-', file.option, " cannot be '", file.path,
                             "', which names another format; it writes ",
                             joined(file.formats, ", ")));
}

/// It is replaced as a whole, and so must hold nothing else.
void checkParquetFolder(const std::string& path) {
  std::error_code error;
  const auto isTable = [](const fs::directory_entry& entry) {
    return entry.path().extension() == ".parquet" && entry.is_regular_file();
  };
  if (fs::exists(path, error) &&
      (!std::ranges::all_of(fs::directory_iterator(path, error), isTable) || error))
    throw CannotWrite(path, "it is there already, and is no folder of Parquet tables");
  const OutputFile never_committed(destinationOf(path) += ".part");
}

}  // namespace

void checkForClashes(std::span<const NamedFile> files, const Warn& warn) {
  // A file is known by its inode, under any name. An output may have none yet.
  std::map<std::variant<Inode, fs::path>, const NamedFile*> seen;
  for (const bool outputs : {false, true}) {
    for (const NamedFile& file : files) {
      std::error_code ignored;
      const std::optional<Inode> inode = inodeOf(file.path);
      if (file.is_output != outputs || file.path.empty() ||
          (!inode && fs::exists(file.path, ignored)))
        continue;
      const auto [entry, is_new] = inode ? seen.try_emplace(*inode, &file)
                                         : seen.try_emplace(destinationOf(file.path), &file);
      if (is_new) continue;
      const std::string& other = entry->second->option;
      if (outputs)
        throw InvalidOption(
            concat('-', file.option, " would replace '", file.path, "', a file of -", other));
      if (inode && other == file.option)
        warn(concat('-', other, " names the file '", file.path,
                    "' twice, so all that is in it counts twice"));
    }
  }
}

void checkInput(const NamedFile& file) {
  using enum UnusableInput::Cause;
  struct stat status {};
  if (stat(file.path.c_str(), &status) != 0 || access(file.path.c_str(), R_OK) != 0) {
    const int error = errno;
    throw UnusableInput(error == EACCES ? kUnreadable : kMissing, file,
                        std::generic_category().message(error));
  }
  if (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode)) {
    throw UnusableInput(kUnreadable, file,
                        "it is a pipe, but an input is read more than once; save it as an ordinary "
                        "file, gzipped if you like");
  }
  if (!S_ISDIR(status.st_mode) && status.st_size == 0) {
    throw UnusableInput(
        kEmpty, file,
        S_ISREG(status.st_mode) ? "it is empty" : "it is a device, not an ordinary file");
  }
}

void checkOutput(const NamedFile& file) {
  if (file.path.empty()) throw InvalidOption(concat('-', file.option, " has an empty file name"));
  checkExtension(file);
  if (isIdParquet(file.path)) {
    checkParquetFolder(file.path);
    return;
  }
  // An output replaces its file, and so would drop what the shell's >> was to keep.
  const std::optional<Inode> inode = inodeOf(file.path);
  if (destinationOf(file.path).native().starts_with("/proc/") ||
      (inode && (inode == inodeOf("/dev/stdout") || inode == inodeOf("/dev/stderr")))) {
    throw CannotWrite(file.path, concat("it is an open stream, not an ordinary file; give -",
                                        file.option, " a file of its own"));
  }
  const OutputFile never_committed(file.path);
}

}  // namespace prefilter
