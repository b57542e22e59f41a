#include "linear/calibration.h"

#include <algorithm>

#include "base/checkpoint.h"
#include "linear/reweighting.h"
#include "linear/vectors.h"

namespace featsift {
namespace {

// Scores that predict nothing still keep the rows in their order, for the AUC.
constexpr double kLeastSlope = 1e-3;
// There are few coefficients, so more rows would only cost time.
constexpr std::size_t kEnoughRows = 2000;
constexpr std::size_t kEnoughRowsPerClass = 100;

// The coefficients are each class's intercept, and then one slope for all scores.
struct ScoreTerms : GlmTerms {
  arma::mat times(const arma::mat& coefficients) const override {
    arma::mat result = coefficients.back() * scores;
    return result.each_row() + coefficients.head_rows(scores.n_cols).t();
  }

  arma::mat transposed_times(const arma::mat& residuals) const override {
    const arma::vec along = {dot(scores.memptr(), residuals.memptr(), scores.n_elem)};
    return arma::join_cols(arma::sum(residuals, 0).t(), along);
  }

  arma::mat scores;
};

}  // namespace

ScoreCalibration calibrate_scores(const HeldOutScores& scores, const std::vector<int>& labels,
                                  const std::vector<double>& weights, std::size_t classes) {
  std::vector<std::vector<std::size_t>> members(classes);
  for (std::size_t row = 0; row < labels.size(); ++row) members.at(labels[row]).push_back(row);
  const std::size_t most = std::max(kEnoughRows / classes, kEnoughRowsPerClass);
  std::vector<std::size_t> rows;
  for (const std::vector<std::size_t>& own : members) {
    for (std::size_t taken = std::min(own.size(), most), at = 0; at < taken; ++at) {
      rows.push_back(own[at * own.size() / taken]);
    }
  }
  const auto height = static_cast<arma::uword>(rows.size());
  const auto width = static_cast<arma::uword>(classes);
  GlmTargets targets{arma::mat(height, width), arma::vec(height), true};
  ScoreTerms terms;
  terms.scores.set_size(height, width);
  for (arma::uword at = 0; at < height; ++at) {
    checkpoint();
    terms.scores.row(at) = arma::rowvec(scores(rows[at]));
    const int label = labels[rows[at]];
    const auto count = static_cast<double>(members[label].size());
    targets.weights[at] = weights[rows[at]] * std::max(count / static_cast<double>(most), 1.0);
    // Half a row of each class counts as mislabelled, as under Jeffreys's prior, so that classes
    // that lie apart get a finite slope. Platt's whole row blunts sharp fits.
    const double doubt = width > 1 ? 0.5 / (count + 1) : 0;
    targets.values.row(at).fill(doubt / std::max(width - 1.0, 1.0));
    targets.values(at, label) = 1 - doubt;
  }
  const arma::rowvec means = arma::mean(terms.scores, 0);
  terms.scores.each_row() -= means;
  const double spread = std::max(arma::stddev(arma::vectorise(terms.scores)), 1e-12);
  terms.scores /= spread;
  arma::mat fit = fit_by_reweighting(terms, targets, 0);
  if (fit.back() < kLeastSlope * spread) {
    terms.scores.zeros();
    fit = fit_by_reweighting(terms, targets, 0);
  }
  const double slope = std::max(fit.back() / spread, kLeastSlope);
  const arma::vec intercepts = fit.head_rows(width) - slope * means.t();
  return {slope, {intercepts.begin(), intercepts.end()}};
}

}  // namespace featsift
