// The reader of the kernel's memory files takes any text, and a control group never adds memory.
// An input is the files' contents, parted by '|'.
#include <sstream>

#include "base/free_memory.h"
#include "fuzz/fuzz_target.h"

namespace prefilter::test {

void fuzz(std::string_view input) {
  static const ScratchFolder root;
  std::istringstream contents{std::string(input)};
  const auto writeNext = [&](const std::string& name) {
    std::string content;
    std::getline(contents, content, '|');
    root.write(name, content);
  };
  writeNext("proc/meminfo");
  root.write("proc/self/cgroup", "");
  const std::uint64_t of_machine = freeHostBytes(root.path());

  writeNext("proc/self/cgroup");
  for (const std::string name : {"job/memory.max", "job/memory.stat",
                                 "memory/job/memory.limit_in_bytes", "memory/job/memory.stat"}) {
    writeNext("sys/fs/cgroup/" + name);
  }
  expect(freeHostBytes(root.path()) <= of_machine, "a group only takes memory away");
}

}  // namespace prefilter::test
