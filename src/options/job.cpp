#include "options/job.h"

#include <array>
#include <ctime>
#include <filesystem>

namespace prefilter {

std::string Job::shownPath(const std::string& path) const {
  return test_mode ? std::filesystem::path(path).filename().string() : path;
}

std::string Job::shownDate() const {
  if (test_mode) return "1999-12-31T23:59:59";
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%FT%T", localtime_r(&now, &local))};
}

std::vector<std::string> Job::shownPaths(std::vector<std::string> paths) const {
  for (std::string& path : paths) path = shownPath(path);
  return paths;
}

LabelledTexts Job::outputFiles() const {
  LabelledTexts files;
  for (const std::string& path : hit_paths) files.emplace_back("-out", path);
  for (const auto& [option, path] : kOutputPaths)
    files.emplace_back(std::string("-") + option, this->*path);
  std::erase_if(files, [](const auto& file) { return file.second.empty(); });
  return files;
}

Settings Job::searchSettings() const {
  Settings limited = settings;
  if (!listsHits()) limited.max_total_hits = 0;
  limited.chemistry.has_linker = crosslinks.has_value();
  return limited;
}

}  // namespace prefilter
