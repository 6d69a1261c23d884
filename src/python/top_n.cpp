// The bare engine, for matrices in CSR form.
#include <cstdint>
#include <string>
#include <vector>

#include "prefilter/search.h"
#include "python/bindings.h"
#include "python/python_console.h"

namespace prefilter {
namespace {

template <typename Number>
using Output = nb::ndarray<Number, nb::ndim<2>, nb::c_contig, nb::device::cpu>;

/// Python has checked that the arrays are sound matrices, and made `rows` and `scores` with a line
/// for each query.
void findTopN(const Array<std::uint64_t>& row_offsets, const Array<std::uint32_t>& bins,
              std::uint32_t bin_count, const Array<std::uint64_t>& query_offsets,
              const Array<std::uint32_t>& query_bins, const Array<std::uint16_t>& weights,
              const SearcherOptions& options, const Output<std::int64_t>& rows,
              const Output<std::int32_t>& scores) {
  const PythonConsole::ShowProgress show_nothing = [](double) {};
  const nb::gil_scoped_release no_gil;
  const PythonConsole lets_ctrl_c_through(show_nothing);
  const auto makeQuery = [&](std::size_t index, Query& query) {
    for (std::uint64_t i = query_offsets(index); i < query_offsets(index + 1); ++i)
      query.terms.push_back({query_bins(i), weights(i)});
  };
  const std::vector<HitList> lists =
      Searcher({spanOf(row_offsets), spanOf(bins), bin_count}, options)
          .search(rows.shape(0), makeQuery, rows.shape(1));
  for (std::size_t query = 0; query < lists.size(); ++query) {
    for (std::size_t rank = 0; rank < lists[query].size(); ++rank) {
      rows(query, rank) = lists[query][rank].row;
      scores(query, rank) = lists[query][rank].score;
    }
  }
}

}  // namespace

void bindTopN(nb::module_& module) {
  nb::class_<SearcherOptions>(module, "SearcherOptions")
      .def(nb::init<std::string, unsigned, int>());
  module.def("top_n", findTopN);
  module.attr("MOST_HITS") = kMaxTopHits;
}

}  // namespace prefilter
