#include "conditional/whitening.h"

#include <algorithm>
#include <cstddef>

#include "base/parallel.h"
#include "linear/cholesky.h"

namespace featsift::conditional {
namespace {

PanelCholesky factor_covariance(const std::vector<Predicted>& targets, double least_variance) {
  const std::size_t rows = targets[0].values.size();
  const auto count = static_cast<double>(rows);
  // Correlations are shrunk, as they are noisy and a factor's levels add up to 1.
  const double kept = std::max(0.98 - static_cast<double>(targets.size()) / count, 0.0);
  PanelCholesky covariance(targets.size());
  for (std::size_t left = 0; left < targets.size(); ++left) {
    for (std::size_t right = 0; right <= left; ++right) {
      checkpoint();
      double sum = 0;
      for (std::size_t row = 0; row < rows; ++row) {
        sum += (targets[left].values[row] - targets[left].predictions[row]) *
               (targets[right].values[row] - targets[right].predictions[row]);
      }
      covariance(left, right) =
          left == right ? std::max(sum / count, least_variance) : kept * sum / count;
    }
  }
  Workers serial(1, [](double) {});
  covariance.factor(count_panels(targets.size()) * kPanel, serial);
  return covariance;
}

}  // namespace

std::vector<float> whiten(const std::vector<Predicted>& targets, double least_variance) {
  const PanelCholesky cholesky = factor_covariance(targets, least_variance);
  const std::size_t width = targets.size();
  const std::size_t vectors = 2 * targets[0].values.size();
  std::vector<float> whitened(vectors * width);
  std::vector<double> panel(count_panels(width) * kPanel * kPanel);
  for (std::size_t first = 0; first < vectors; first += kPanel) {
    if (first % 1024 == 0) checkpoint();
    const std::size_t lanes = std::min(kPanel, vectors - first);
    for (std::size_t at = 0; at < width; ++at) {
      for (std::size_t lane = 0; lane < lanes; ++lane) {
        const Predicted& target = targets[at];
        panel[at * kPanel + lane] =
            (lane % 2 == 0 ? target.values : target.predictions)[(first + lane) / 2];
      }
    }
    for (std::size_t block = 0; block < count_panels(width); ++block) {
      cholesky.solve(panel.data(), block);
    }
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      for (std::size_t at = 0; at < width; ++at) {
        whitened[(first + lane) * width + at] = static_cast<float>(panel[at * kPanel + lane]);
      }
    }
  }
  return whitened;
}

}  // namespace featsift::conditional
