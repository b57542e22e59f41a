#include "conditional/ties.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "base/checkpoint.h"

namespace featsift::conditional {
namespace {

// So many rows must bear out a recoding, which chance then gives at most once in 256 times.
constexpr std::size_t kFewestWitnesses = 8;
// These are tried first, which rules out nearly every pair of columns.
constexpr std::size_t kFirstRows = 64;

using Pairs = std::vector<std::pair<double, double>>;

// The source's and the target's values, sorted. A missing value is the greatest.
Pairs sorted_pairs(const Column& target, const Column& source, std::size_t rows) {
  Pairs pairs(rows);
  for (std::size_t row = 0; row < rows; ++row) {
    pairs[row] = {std::min(HUGE_VAL, source[row]), std::min(HUGE_VAL, target[row])};
  }
  std::sort(pairs.begin(), pairs.end());
  return pairs;
}

// 0 if a row refutes a recoding. Otherwise 1, plus the rows that bear it out with any value but the
// most common.
std::size_t count_witnesses(const Pairs& pairs, const Column& target, const Column& source) {
  std::set<bool> directions;
  std::set<double> bands;
  std::map<double, std::size_t> witnesses;
  std::size_t all = 0;
  std::size_t most = 0;
  for (std::size_t at = 1; at < pairs.size(); ++at) {
    const auto [from, value] = pairs[at];
    const auto [last_from, last_value] = pairs[at - 1];
    if (value != last_value && from == last_from) return 0;
    if (value != last_value && source.levels == 0 && std::isfinite(from)) {
      if (target.levels > 0) bands.insert(last_value);
      if (target.levels == 0) directions.insert(value > last_value);
      if (bands.count(value) > 0 || directions.size() > 1) return 0;
    }
    // The first row of a level or band would fit whatever it held.
    if (source.levels > 0 ? from != last_from : target.levels > 0 && value != last_value) continue;
    ++all;
    most = std::max(most, ++witnesses[value]);
  }
  return all - most + 1;
}

bool are_tied(const Profile& first, const Profile& second, std::size_t rows) {
  const auto has_two_values = [](const Profile& own) {
    return own.lines.size() == 1 && !own.can_bend();
  };
  if (!has_two_values(first) || !has_two_values(second)) {
    return is_recoding(*first.column, *second.column, rows) ||
           is_recoding(*second.column, *first.column, rows);
  }
  std::set<std::pair<bool, bool>> seen;
  for (std::uint32_t row = 0; row < rows && seen.size() < 4; ++row) {
    double values[2] = {1, 1};
    first.lines[0].multiply(&row, 1, &values[0]);
    second.lines[0].multiply(&row, 1, &values[1]);
    seen.emplace(values[0] > 0, values[1] > 0);
  }
  return seen.size() < 4;
}

}  // namespace

bool is_recoding(const Column& target, const Column& source, std::size_t rows) {
  const auto witnesses = [&](std::size_t count) {
    return count_witnesses(sorted_pairs(target, source, count), target, source);
  };
  return witnesses(std::min(rows, kFirstRows)) > 0 && witnesses(rows) > kFewestWitnesses;
}

std::vector<std::vector<std::size_t>> tied_parts(const std::vector<std::size_t>& group,
                                                 const std::vector<Profile>& profiles,
                                                 std::size_t rows) {
  std::vector<std::vector<std::size_t>> parts;
  for (const std::size_t column : group) {
    if (profiles[column].lines.empty()) continue;
    const auto is_tied = [&](std::size_t other) {
      checkpoint();
      return are_tied(profiles[column], profiles[other], rows);
    };
    std::vector<std::size_t> joined;
    for (auto part = parts.begin(); part != parts.end();) {
      const bool joins = std::any_of(part->begin(), part->end(), is_tied);
      if (joins) joined.insert(joined.end(), part->begin(), part->end());
      part = joins ? parts.erase(part) : part + 1;
    }
    joined.push_back(column);
    parts.push_back(std::move(joined));
  }
  return parts;
}

}  // namespace featsift::conditional
