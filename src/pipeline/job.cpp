#include "pipeline/job.h"

#include <sys/stat.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>

#include "output/output_file.h"
#include "output/text.h"

namespace prefilter {
namespace {

using Inode = std::pair<dev_t, ino_t>;

std::optional<Inode> inodeOf(const std::string& path) {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  return Inode(status.st_dev, status.st_ino);
}

}  // namespace

void checkOutputs(const Job& job) {
  if (!job.idxml_paths.empty() && job.idxml_paths.size() != job.spectra_paths.size()) {
    throw InvalidOption(concat("-out needs one file for each of -in, but there are ",
                               job.idxml_paths.size(), " for ", job.spectra_paths.size()));
  }

  if (std::ranges::count(job.idxml_paths, "") > 0)
    throw InvalidOption("-out has an empty file name");

  // An input is known by its inode, under any name. An output may have none yet.
  std::map<std::optional<Inode>, std::string> inputs{{inodeOf(job.database_path), "-database"}};
  for (const std::string& path : job.spectra_paths) inputs[inodeOf(path)] = "-in";
  inputs.erase(std::nullopt);
  std::map<std::filesystem::path, std::string> outputs;

  const auto check = [&](const std::string& path, const std::string& option) {
    if (path.empty()) return;
    const auto clashWith = [&](const std::string& other) {
      return InvalidOption(concat(option, " would replace '", path, "', a file of ", other));
    };
    const auto input = inputs.find(inodeOf(path));
    if (input != inputs.end()) throw clashWith(input->second);
    const OutputFile never_committed(path);
    std::error_code error;
    const auto [output, is_new] = outputs.try_emplace(
        std::filesystem::weakly_canonical(std::filesystem::absolute(path), error), option);
    if (error) throw CannotWrite(path, error.message());
    if (!is_new) throw clashWith(output->second);
  };
  for (const std::string& path : job.idxml_paths) check(path, "-out");
  check(job.tsv_path, "-out_tsv");
  check(job.pin_path, "-out_pin");
  check(job.fasta_path, "-out_fasta");
  check(job.report_path, "-out_report");
}

}  // namespace prefilter
