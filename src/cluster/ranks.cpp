#include "cluster/ranks.h"

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "base/columns.h"
#include "base/value_sort.h"

namespace featsift {
namespace {

struct alignas(128) Scratch {
  ValueSorter sorter;
  std::vector<TaggedValue> items;
};

std::vector<double> rank_values(const Column& column, std::size_t rows, Scratch& scratch) {
  std::vector<TaggedValue>& items = scratch.items;
  items.clear();
  const auto stored = static_cast<std::uint32_t>(column.stored);
  for (std::uint32_t at = 0; at < stored; ++at) {
    const double value = stored_value(column, at);
    if (!std::isnan(value)) items.push_back({value, at, 1});
  }
  // One item past the stored values stands for all that a sparse column omits.
  if (column.sparse) items.push_back({0, stored, static_cast<std::uint32_t>(rows) - stored});
  scratch.sorter.sort(items);

  std::vector<double> ranks(column.stored + 1, kMissing);
  double below = 0;
  for (std::size_t begin = 0, end = 0; begin < items.size(); begin = end) {
    double tied = 0;
    for (; end < items.size() && items[end].value == items[begin].value; ++end) {
      tied += items[end].count;
    }
    for (std::size_t at = begin; at < end; ++at) ranks[items[at].tag] = below + tied / 2;
    below += tied;
  }
  const double rank_of_zero = column.sparse ? ranks.back() : 0;
  for (double& rank : ranks) rank -= rank_of_zero;
  return ranks;
}

}  // namespace

std::vector<std::vector<double>> rank_columns(Table& table, Workers& workers) {
  std::vector<std::vector<double>> ranks(table.columns.size());
  std::vector<Scratch> scratch(workers.threads());
  for_each_column(table.rows, ranks.size(), workers, [&](std::size_t at, std::size_t worker) {
    Column& column = table.columns[at];
    if (column.levels > 0) return;
    ranks[at] = rank_values(column, table.rows, scratch[worker]);
    column.reals = ranks[at].data();
    column.integers = nullptr;
  });
  return ranks;
}

}  // namespace featsift
