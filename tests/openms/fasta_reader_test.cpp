// Files of several blocks. The tool's tests have the small ones, as users save them.
#include <gtest/gtest.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <random>
#include <string>
#include <vector>

#include "base/errors.h"
#include "base/text.h"
#include "read/fasta/fasta_reader.h"

namespace prefilter {
namespace {

class LargeFasta : public testing::Test {
 protected:
  static constexpr std::size_t kProteins = 9'000;
  static constexpr std::size_t kAccessions = 8'000;
  static constexpr std::size_t kLongProtein = 4'000;
  static constexpr std::size_t kUnwrappedProtein = 6'000;

  void SetUp() override {
    std::mt19937 random(1);
    for (std::size_t i = 0; i < kProteins; ++i) {
      // Each of two spans a whole round of one thread's blocks.
      const bool is_long = i == kLongProtein || i == kUnwrappedProtein;
      std::string sequence(is_long ? 8'500'000 : random() % 900, 'A');
      for (char& residue : sequence) residue = static_cast<char>('A' + random() % 26);
      std::string entry = concat(">P", i % kAccessions, " number ", i, "\r\n");
      const std::size_t width = i == kUnwrappedProtein ? sequence.size() : 60;
      for (std::size_t first = 0; first < sequence.size(); first += width) {
        append(entry, sequence.substr(first, width), random() % 50 == 0 ? "\n\n# note\n" : "\n");
      }
      sequences_.push_back(std::move(sequence));
      entries_.push_back(std::move(entry));
    }
  }

  void TearDown() override { std::filesystem::remove(path_); }

  ProteinDatabase read(unsigned threads) {
    std::ofstream file(path_, std::ios::binary);
    for (const std::string& entry : entries_) file << entry;
    file.close();
    Settings settings;
    settings.searcher.threads = threads;
    settings.host_memory_bytes = 4096 * kMebibyte;
    return readFasta(path_, {}, HostBudget(settings), [](const std::string&) {});
  }

  void expectFault(const std::string& cause) {
    for (const unsigned threads : {1, 2, 16}) {
      try {
        read(threads);
        ADD_FAILURE() << "no error";
      } catch (const CorruptInput& error) {
        EXPECT_PRED_FORMAT2(testing::IsSubstring, cause, error.what());
      }
    }
  }

  [[nodiscard]] std::size_t firstLineOf(std::size_t entry) const {
    std::size_t line = 1;
    for (std::size_t i = 0; i < entry; ++i) line += std::ranges::count(entries_[i], '\n');
    return line;
  }

  std::vector<std::string> sequences_;
  std::vector<std::string> entries_;

 private:
  std::string path_ = concat(testing::TempDir(), "large-fasta-", getpid());
};

TEST_F(LargeFasta, GivesItsProteinsInOrderOnAnyThreads) {
  for (const unsigned threads : {1, 2, 3, 16}) {
    const ProteinDatabase database = read(threads);
    ASSERT_EQ(database.size(), kProteins);
    std::string residues(1, kChainEnd);
    for (std::size_t i = 0; i < kProteins; ++i) {
      ASSERT_EQ(database.protein(i).accession, concat('P', i % kAccessions));
      ASSERT_EQ(database.protein(i).description, concat("number ", i));
      ASSERT_EQ(database.firstWithAccessionOf(i), i % kAccessions);
      ASSERT_EQ(database.startOf(i), residues.size());
      append(residues, sequences_[i], kChainEnd);
    }
    EXPECT_TRUE(database.residues() == residues);
  }
}

TEST_F(LargeFasta, NamesItsFirstFaultOnAnyThreads) {
  entries_.back() += std::string(17 * kMebibyte, 'A');
  expectFault("is longer than the limit");
  entries_[8'000] = ">\nAAA\n";
  expectFault(concat("the header at line ", firstLineOf(8'000), " has no accession"));
  entries_[kLongProtein] += "#>P\nAAA\n";
  expectFault(concat("the comment at line ", firstLineOf(kLongProtein + 1) - 2, " looks like"));
  entries_[kLongProtein].insert(entries_[kLongProtein].rfind('#'), "AA?\n");
  expectFault("'P4000' has '?' at position 8500003");
}

}  // namespace
}  // namespace prefilter
