#include "conditional/joint_lines.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/random.h"
#include "linear/cholesky.h"
#include "linear/gram.h"

namespace featsift::conditional {
namespace {

constexpr std::size_t kMostJointLines = 1024;
constexpr double kPenalty = 1e-12;
// The share of its variance that the penalty and single precision leave to an exact sum.
constexpr double kExactShare = 2e-9;

constexpr std::size_t kMostComponents = 8;
constexpr std::size_t kColumnsPerComponent = 6;
constexpr int kPowerSteps = 4;

// The inverse of the lines' penalised cross product, by row.
std::vector<std::vector<double>> invert_cross_product(const Dictionary& dictionary,
                                                      Workers& workers) {
  const std::size_t count = dictionary.lines.size();
  const std::size_t panels = count_panels(count);
  const std::size_t side = panels * kPanel;
  PanelCholesky cholesky(side);
  cholesky.add_products(
      dictionary.sample.size(), count,
      [&](std::size_t line, std::size_t begin, std::size_t end, double* out) {
        std::copy_n(dictionary.lines[line].unit.data() + begin, end - begin, out);
      },
      workers);
  for (std::size_t line = 0; line < count; ++line) cholesky(line, line) += kPenalty;
  cholesky.factor(side, workers);
  std::vector<std::vector<double>> solved(panels);
  workers.for_each(panels, [&](std::size_t panel, std::size_t) {
    solved[panel] = cholesky.inverse_panel(panel);
  });
  std::vector<std::vector<double>> inverse(side, std::vector<double>(side));
  workers.for_each(panels, [&](std::size_t right, std::size_t) {
    for (std::size_t left = 0; left < panels; ++left) {
      const Tile tile = multiply_panels(solved[left].data(), solved[right].data(), side);
      for (std::size_t at = 0; at < tile.size(); ++at) {
        inverse[right * kPanel + at / kPanel][left * kPanel + at % kPanel] = tile[at];
      }
    }
  });
  return inverse;
}

void add_column(const std::vector<float>& ranks, double loading, std::vector<float>& scores) {
  const auto factor = static_cast<float>(loading);
  for (std::size_t row = 0; row < ranks.size(); ++row) scores[row] += factor * ranks[row];
}

}  // namespace

std::vector<Partners> find_partners(const Dictionary& dictionary, Workers& workers) {
  const std::size_t count = dictionary.lines.size();
  std::vector<Partners> partners(count);
  if (count < 2 || count > kMostJointLines || count + 10 > dictionary.sample.size())
    return partners;
  const std::vector<std::vector<double>> inverse = invert_cross_product(dictionary, workers);
  const auto freedom = static_cast<double>(dictionary.sample.size() - count);
  const double least_share = -std::expm1(-(2 * std::log(static_cast<double>(count)) + 6) / freedom);
  for (std::size_t line = 0; line < count; ++line) {
    const std::vector<double>& row = inverse[line];
    std::vector<std::pair<double, std::size_t>> clear;
    for (std::size_t other = 0; other < count; ++other) {
      const double share = row[other] * row[other] / (row[line] * inverse[other][other]);
      if (other != line && share > least_share) clear.emplace_back(-share, other);
    }
    std::sort(clear.begin(), clear.end());
    for (const auto& entry : clear) partners[line].lines.push_back(entry.second);
    partners[line].is_exact = !clear.empty() && 1 / row[line] < kExactShare;
  }
  return partners;
}

Components::Components(const Dictionary& dictionary, std::size_t rows, std::uint64_t seed,
                       Workers& workers)
    : dictionary_(dictionary) {
  std::vector<const Line*> numbers;
  for (const Line& line : dictionary.lines) {
    if (!line.ranks.empty()) numbers.push_back(&line);
  }
  const std::size_t count = std::min(kMostComponents, numbers.size() / kColumnsPerComponent);
  loadings_.assign(count, std::vector<double>(dictionary.profiles.size()));
  std::vector<Floats> directions;
  for (int step = 0; step < kPowerSteps; ++step) {
    std::vector<Floats> mixes(count);
    workers.for_each(count, [&](std::size_t index, std::size_t) {
      RandomStream random(seed, index, 2);
      mixes[index].resize(numbers[0]->ranks.size());
      for (const Line* line : numbers) {
        const double loading =
            step == 0 ? random.below(1024) - 511.5 : dot(line->ranks, directions[index]);
        loadings_[index][line->column] = loading;
        add_scaled(line->ranks, loading, mixes[index]);
      }
    });
    directions.clear();
    for (Floats& mix : mixes) {
      orthonormalise(mix, directions);
      directions.push_back(std::move(mix));
    }
  }
  scores_.assign(count, std::vector<float>(rows));
  workers.for_each(count, [&](std::size_t index, std::size_t) {
    for (const Line* line : numbers) {
      add_column(dictionary.profiles[line->column].ranks, loadings_[index][line->column],
                 scores_[index]);
      checkpoint();
    }
  });
}

std::vector<std::vector<float>> Components::without(const std::vector<std::size_t>& columns) const {
  // What is left of a component that lies within the columns is rounding error of their own values.
  constexpr double kLeastShareLeft = 1e-4;
  std::vector<std::vector<float>> kept;
  for (std::size_t index = 0; index < scores_.size(); ++index) {
    const std::vector<double>& loadings = loadings_[index];
    double all = 0;
    double own = 0;
    for (const double loading : loadings) all += loading * loading;
    for (const std::size_t column : columns) own += loadings[column] * loadings[column];
    if (all - own <= kLeastShareLeft * all) continue;
    kept.push_back(scores_[index]);
    for (const std::size_t column : columns) {
      add_column(dictionary_.profiles[column].ranks, -loadings[column], kept.back());
    }
  }
  return kept;
}

}  // namespace featsift::conditional
