#include "permutation/curve_sink.h"

#include <algorithm>
#include <utility>

#include "base/checkpoint.h"

namespace featsift {
namespace {

constexpr std::uint32_t kInNoBand = UINT32_MAX;

// Moves the values that pass a test to the front, without a branch, and returns their end.
template <typename Test>
double* move_to_front(double* first, const double* last, Test test) {
  double* end = first;
  for (double* at = first; at != last; ++at) {
    const double value = std::exchange(*at, *end);
    *end = value;
    end += test(value) ? 1 : 0;
  }
  return end;
}

// std::nth_element(), whose branches would take longer than a small model's predictions.
void select_nth(double* first, double* wanted, double* last) {
  constexpr int kMostRounds = 40;
  for (int round = 0; round < kMostRounds && last - first > 8; ++round) {
    const auto [low, high] = std::minmax(*first, last[-1]);
    const double pivot = std::clamp(first[(last - first) / 2], low, high);
    double* split = move_to_front(first, last, [=](double value) { return value < pivot; });
    if (split == first) {
      split = move_to_front(first, last, [=](double value) { return value <= pivot; });
      if (wanted < split) return;
    }
    (wanted < split ? last : first) = split;
  }
  std::nth_element(first, wanted, last);
}

// R's default quantile. It reorders `values`, of which the `smallest` may be in front already.
double quantile(std::vector<double>& values, double share, std::size_t smallest) {
  const double place = share * static_cast<double>(values.size() - 1);
  const auto whole = static_cast<std::size_t>(place);
  double* below = values.data() + whole;
  double* last = values.data() + values.size();
  select_nth(values.data() + smallest, below, last);
  double above = below + 1 == last ? *below : below[1];
  for (const double* at = below + 1; at != last; ++at) above = std::min(above, *at);
  return *below + (place - static_cast<double>(whole)) * (above - *below);
}

// The same for sorted pairs of a value and a weight, where each value stands at the middle of its
// weight.
double quantile(const std::vector<std::pair<double, double>>& sorted, double share) {
  const auto gap = [&](std::size_t at) { return sorted[at - 1].second + sorted[at].second; };
  double place = 0;
  for (std::size_t at = 1; at < sorted.size(); ++at) place += share * gap(at);
  for (std::size_t at = 1; at < sorted.size(); ++at) {
    const double below = sorted[at - 1].first;
    if (place <= gap(at)) return below + place / gap(at) * (sorted[at].first - below);
    place -= gap(at);
  }
  return sorted.back().first;
}

CurvePoint quartiles(std::vector<double>& values, const std::vector<double>& weights) {
  if (weights.empty()) {
    const double low = quantile(values, 0.25, 0);
    return {0, low, quantile(values, 0.75, (values.size() - 1) / 4)};
  }
  std::vector<std::pair<double, double>> sorted;
  sorted.reserve(values.size());
  for (std::size_t at = 0; at < values.size(); ++at) sorted.emplace_back(values[at], weights[at]);
  std::sort(sorted.begin(), sorted.end());
  return {0, quantile(sorted, 0.25), quantile(sorted, 0.75)};
}

}  // namespace

CurveSink::CurveSink(Donors given, std::size_t group_count, const Predictions& unshuffled,
                     std::size_t columns, CurveRows rows)
    : Sink(std::move(given), group_count, unshuffled, columns),
      rows_(std::move(rows)),
      place_of_(positions(), kInNoBand),
      totals_(rows_.bands.size()),
      own_means_(outputs() * totals_.size()),
      groups_(group_count) {
  for (std::size_t position = 0; position < positions(); ++position) {
    stratum_of_.push_back(donors().strata(0).of_row[donors().receivers()[position]]);
    totals_[stratum_of_.back()] += weight(position);
  }
  for (std::size_t output = 0; output < outputs(); ++output) {
    for (std::size_t position = 0; position < positions(); ++position) {
      const std::size_t stratum = stratum_of_[position];
      own_means_[output * totals_.size() + stratum] +=
          value(unshuffled, position, output) * weight(position) / totals_[stratum];
    }
  }
  for (const std::vector<std::uint32_t>& band : rows_.bands) {
    for (const std::uint32_t position : band) {
      place_of_[position] = static_cast<std::uint32_t>(band_rows_++);
    }
  }
}

std::size_t CurveSink::open_group_bytes() const {
  std::size_t draws = 0;
  for (std::size_t group = 0; group < groups(); ++group) {
    draws = std::max(draws, donors().draws(group));
  }
  return outputs() * draws * band_rows_ * sizeof(double);
}

void CurveSink::add_unchanged(std::size_t group, std::size_t /*draw*/) {
  count_rows(group, positions());
}

void CurveSink::take(std::size_t group, std::size_t draw, std::size_t first,
                     const Predictions& predictions) {
  Group& state = groups_[group];
  const std::vector<std::size_t>& starts = donors().list_starts(group);
  if (state.sums.empty()) {
    state.sums.resize(outputs() * starts.back());
    state.kept.resize(outputs() * donors().draws(group) * band_rows_);
  }
  const Predictions own = baseline();
  for (std::size_t output = 0; output < outputs(); ++output) {
    double* sums = state.sums.data() + output * starts.back();
    double* kept = state.kept.data() + (output * donors().draws(group) + draw) * band_rows_;
    for (std::size_t at = 0; at < predictions.count; ++at) {
      const std::size_t position = first + at;
      const std::size_t point = starts[stratum_of_[position]] + draw;
      if (point >= starts[stratum_of_[position] + 1]) continue;
      const double change = value(predictions, at, output) - value(own, position, output);
      sums[point] += change * weight(position);
      if (place_of_[position] != kInNoBand) kept[place_of_[position]] = change;
    }
  }
  count_rows(group, predictions.count);
}

void CurveSink::count_rows(std::size_t group, std::size_t rows) {
  Group& state = groups_[group];
  state.added += rows;
  if (state.added < donors().draws(group) * positions() || state.sums.empty()) return;
  state.spread.resize(state.sums.size());
  for (std::size_t output = 0; output < outputs(); ++output) {
    for (std::size_t stratum = 0; stratum < totals_.size(); ++stratum) {
      if (!rows_.bands[stratum].empty()) find_band(group, output, stratum);
    }
  }
  state.kept = std::vector<double>();
}

void CurveSink::find_band(std::size_t group, std::size_t output, std::size_t stratum) {
  Group& state = groups_[group];
  const std::vector<std::uint32_t>& band = rows_.bands[stratum];
  const std::vector<std::size_t>& starts = donors().list_starts(group);
  const std::size_t points = starts[stratum + 1] - starts[stratum];
  const double* kept =
      state.kept.data() + output * donors().draws(group) * band_rows_ + place_of_[band[0]];
  std::vector<double> weights;
  for (std::size_t at = 0; at < band.size() && !rows_.weights.empty(); ++at) {
    weights.push_back(rows_.weights[band[at]]);
  }
  std::vector<double> row_sums(band.size());
  for (std::size_t point = 0; point < points; ++point) {
    for (std::size_t at = 0; at < band.size(); ++at) row_sums[at] += kept[point * band_rows_ + at];
  }
  const double per_point = 1 / static_cast<double>(points);
  std::vector<double> centred(band.size());
  for (std::size_t point = 0; point < points; ++point) {
    for (std::size_t at = 0; at < band.size(); ++at) {
      centred[at] = kept[point * band_rows_ + at] - row_sums[at] * per_point;
    }
    state.spread[output * starts.back() + starts[stratum] + point] = quartiles(centred, weights);
    checkpoint();
  }
}

std::vector<CurvePoint> CurveSink::curves(std::size_t group) const {
  const Group& state = groups_[group];
  const std::vector<std::size_t>& starts = donors().list_starts(group);
  std::vector<CurvePoint> points = state.spread;
  points.resize(outputs() * starts.back());
  for (std::size_t output = 0; output < outputs(); ++output) {
    for (std::size_t stratum = 0; stratum < totals_.size(); ++stratum) {
      const std::size_t begin = output * starts.back() + starts[stratum];
      const std::size_t end = output * starts.back() + starts[stratum + 1];
      const double own = own_means_[output * totals_.size() + stratum];
      double height = 0;
      for (std::size_t at = begin; at < end; ++at) {
        const double change = state.sums.empty() ? 0 : state.sums[at] / totals_[stratum];
        points[at].mean = own + change;
        height += change / static_cast<double>(end - begin);
      }
      for (std::size_t at = begin; at < end; ++at) {
        points[at].low += own + height;
        points[at].high += own + height;
      }
    }
  }
  return points;
}

}  // namespace featsift
