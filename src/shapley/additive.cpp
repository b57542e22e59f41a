#include "shapley/additive.h"

#include <algorithm>
#include <utility>

#include "permutation/linear_predictor.h"

namespace featsift {
namespace {

const LinearPredictor* as_linear(const Fit& fit) {
  return dynamic_cast<const LinearPredictor*>(fit.model->predictor.get());
}

bool is_additive(const Fit& fit) {
  const LinearPredictor* linear = as_linear(fit);
  if (linear == nullptr || !fit.model->output.is_linear()) return false;
  return std::all_of(fit.model->groups.begin(), fit.model->groups.end(), [&](const auto& columns) {
    const std::vector<SplitTerm> terms = linear->design().split_by(columns);
    return std::all_of(terms.begin(), terms.end(),
                       [](const SplitTerm& term) { return term.fixed.empty(); });
  });
}

// The donors' total weight in each stratum.
std::vector<double> donor_weights(const Strata& strata) {
  std::vector<double> totals(strata.count());
  for (std::size_t row = 0; row < strata.rows.size(); ++row) {
    totals[strata.of_row[row]] += strata.weight(row);
  }
  return totals;
}

class ClosedForm {
 public:
  explicit ClosedForm(const Scorer& scorer)
      : scorer_(scorer), strata_(scorer.donors().strata(0)), totals_(donor_weights(strata_)) {}

  // For each row of the table, what some columns add to one output, less its mean over the donors.
  std::vector<double> effect(const Fit& fit, const ColumnSet& columns, std::size_t output) const {
    const LinearPredictor& linear = *as_linear(fit);
    const RowSample all_rows{strata_.rows.size(), {}, {}};
    std::vector<double> sums(all_rows.count);
    for (const SplitTerm& split : linear.design().split_by(columns)) {
      const double coefficient = linear.coefficients(split.term)[output];
      const std::vector<double> values =
          linear.design().product(split.moved, all_rows, 0, all_rows.count);
      for (std::size_t row = 0; row < sums.size(); ++row) sums[row] += coefficient * values[row];
    }
    return centred(std::move(sums), fit);
  }

  std::vector<double> all_effects(const Fit& fit, std::size_t output) const {
    std::vector<double> sums(strata_.rows.size());
    for (std::size_t row = 0; row < sums.size(); ++row) {
      sums[row] = as_linear(fit)->own_sum(row, output);
    }
    return centred(std::move(sums), fit);
  }

  // Adds the share of each of a fit's rows in one column, and what each donor does to their sum by
  // moving the means.
  void add(const Fit& fit, std::size_t column, const std::vector<double>& own,
           const std::vector<double>& all, double* influence) const {
    const Truth& truth = scorer_.truth();
    std::vector<double> own_slopes(totals_.size());
    std::vector<double> all_slopes(totals_.size());
    for (std::size_t position = fit.begin; position < fit.end; ++position) {
      const std::size_t row = scorer_.donors().receivers()[position];
      const double weight = truth.weight(position) / static_cast<double>(truth.width);
      const double residual =
          truth.values[column * truth.rows + position] - scorer_.baseline().at(position, column);
      const double slope = weight * (2 * residual + all[row]);
      influence[row] += own[row] * slope;
      own_slopes[strata_.of_row[row]] += slope;
      all_slopes[strata_.of_row[row]] += weight * own[row];
    }
    for (std::size_t row = strata_.first_donor; row < own.size(); ++row) {
      const std::size_t stratum = strata_.of_row[row];
      influence[row] -= strata_.weight(row) / totals_[stratum] *
                        (own[row] * own_slopes[stratum] + all[row] * all_slopes[stratum]);
    }
  }

 private:
  std::vector<double> centred(std::vector<double> sums, const Fit& fit) const {
    // Measured from one of its own rows, an effect that is constant in a stratum is exactly 0.
    std::vector<double> origins(totals_.size());
    std::vector<double> means(totals_.size());
    for (std::size_t stratum = 0; stratum < origins.size(); ++stratum) {
      origins[stratum] = sums[strata_.rows[strata_.starts[stratum]]];
    }
    for (std::size_t row = 0; row < sums.size(); ++row) {
      const std::size_t stratum = strata_.of_row[row];
      sums[row] -= origins[stratum];
      means[stratum] += strata_.weight(row) * sums[row];
    }
    for (std::size_t row = 0; row < sums.size(); ++row) {
      const std::size_t stratum = strata_.of_row[row];
      sums[row] = fit.model->output.scale() * (sums[row] - means[stratum] / totals_[stratum]);
    }
    return sums;
  }

  const Scorer& scorer_;
  const Strata& strata_;
  std::vector<double> totals_;
};

}  // namespace

bool has_closed_form(const std::vector<Fit>& fits, const Scorer& scorer) {
  const auto is_squared = [&](Loss loss) {
    return loss == Loss::kSquared ||
           (loss == Loss::kBrier && scorer.truth().kind != PredictionKind::kProbabilities);
  };
  return scorer.truth().cell_weights.empty() &&
         std::all_of(scorer.losses().begin(), scorer.losses().end(), is_squared) &&
         std::all_of(fits.begin(), fits.end(), is_additive);
}

void share_additive(const std::vector<Fit>& fits, const std::vector<std::size_t>& players,
                    ScoredColumns scored, Scorer& scorer, Workers& workers) {
  const ClosedForm form(scorer);
  std::vector<std::vector<double>> all_effects;  // by fit and column
  for (const Fit& fit : fits) {
    for (std::size_t column = 0; column < scored.count; ++column) {
      all_effects.push_back(form.all_effects(fit, scored.first + column));
    }
  }
  const std::size_t rows = scorer.donors().table_rows();
  workers.for_each(players.size(), [&](std::size_t player, std::size_t /*worker*/) {
    std::vector<double> influence(rows * scorer.losses().size());
    auto all = all_effects.begin();
    for (const Fit& fit : fits) {
      const ColumnSet& columns = fit.model->groups[players[player]];
      for (std::size_t column = 0; column < scored.count; ++column) {
        form.add(fit, column, form.effect(fit, columns, scored.first + column), *all++,
                 influence.data());
      }
      checkpoint();
    }
    for (std::size_t at = rows; at < influence.size(); ++at) influence[at] = influence[at - rows];
    scorer.set_influence(players[player], std::move(influence));
  });
}

}  // namespace featsift
