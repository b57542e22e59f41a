#include "linear/glm.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <optional>

#include "base/columns.h"
#include "linear/cholesky.h"
#include "linear/design.h"
#include "linear/reweighting.h"
#include "linear/vectors.h"

namespace featsift {
namespace {

// With more rows than this, finding their basis costs more than it saves.
constexpr std::size_t kMostBasisRows = 1000;

// So many rows of all outputs stay in the first cache.
std::size_t block_rows(const arma::mat& by_row) { return round_up(2048 / by_row.n_cols + 1, 128); }

// Adds t(x) %*% by_row to the first rows of `out`.
void add_column_products(const arma::mat& x, const arma::mat& by_row, arma::mat& out,
                         Workers& workers) {
  constexpr arma::uword kColumns = 8;
  const std::size_t height = block_rows(by_row);
  for_each_column(by_row.n_elem * kColumns, divide_up(x.n_cols, kColumns), workers,
                  [&](arma::uword item, std::size_t) {
                    for (std::size_t begin = 0; begin < x.n_rows; begin += height) {
                      for (arma::uword at = item * kColumns;
                           at < std::min(x.n_cols, (item + 1) * kColumns); ++at) {
                        for (arma::uword output = 0; output < by_row.n_cols; ++output) {
                          out.at(at, output) +=
                              dot(x.colptr(at) + begin, by_row.colptr(output) + begin,
                                  std::min(height, x.n_rows - begin));
                        }
                      }
                    }
                  });
}

// The standardised features and shadows. Numbers are held in full. A factor, with NA as a level, is
// never expanded: its indicators are scaled so that their squared coefficients add up to the
// variance of its effect, as a number's do. Coefficients are in the order of the Design, which has
// the numbers first, but the intercept comes last.
class ShadowedTerms : public GlmTerms {
 public:
  ShadowedTerms(const std::vector<Column>& sources, std::size_t real, const GlmOutcome& outcome,
                const BorutaRound& round, Workers& workers)
      : workers_(workers), rows_(outcome.values.size()), order_(sources.size()) {
    std::iota(order_.begin(), order_.end(), 0);
    const auto is_number = [&](std::size_t index) { return sources[index].levels == 0; };
    const auto count =
        std::stable_partition(order_.begin(), order_.end(), is_number) - order_.begin();
    numbers_.set_size(static_cast<arma::uword>(rows_), static_cast<arma::uword>(count));
    codes_.resize(sources.size() - numbers_.n_cols);
    variables_ = {{rows_, std::vector<Column>(sources.size())},
                  {outcome.values.data(), nullptr, rows_},
                  std::numeric_limits<int>::max()};
    for_each_column(rows_, sources.size(), workers, [&](std::size_t at, std::size_t) {
      std::vector<double> values(rows_);
      sources[order_[at]].read(0, rows_, values.data());
      if (order_[at] >= real) {
        round.write_shadow(order_[at] - real, std::vector(values).data(), rows_, values.data());
      }
      hold(at, values, sources[order_[at]].levels);
    });
    design_.emplace(variables_, all_features(variables_.features), Sample(outcome.weights),
                    workers);
    standardise();
    if (numbers_.n_cols > 2 * rows_ && rows_ <= kMostBasisRows) use_row_basis();
  }

  arma::mat times(const arma::mat& coefficients) const override {
    arma::mat result = arma::repmat(coefficients.tail_rows(1), numbers_.n_rows, 1);
    const std::size_t height = std::min(block_rows(result), divide_up(rows_, workers_.threads()));
    const arma::mat effects = level_effects(coefficients);
    workers_.for_each(divide_up(rows_, height), [&](std::size_t item, std::size_t /*worker*/) {
      const std::size_t begin = item * height;
      const std::size_t count = std::min(height, rows_ - begin);
      for (arma::uword column = 0; column < numbers_.n_cols; ++column) {
        for (arma::uword output = 0; output < result.n_cols; ++output) {
          add_scaled(numbers_.colptr(column) + begin, coefficients.at(column, output),
                     result.colptr(output) + begin, count);
        }
        if (column % 1024 == 0) checkpoint();
      }
      for (std::size_t factor = 0; factor < codes_.size(); ++factor) {
        for (arma::uword output = 0; output < result.n_cols; ++output) {
          const double* by_level = effects.colptr(output) + first_level(factor);
          double* sums = result.colptr(output);
          for (std::size_t row = begin; row < begin + count; ++row) {
            sums[row] += by_level[codes_[factor][row] - 1];
          }
        }
        checkpoint();
      }
    });
    return result;
  }

  arma::mat transposed_times(const arma::mat& residuals) const override {
    arma::mat result(numbers_.n_cols + scales_.n_elem + 1, residuals.n_cols, arma::fill::zeros);
    add_column_products(numbers_, residuals, result, workers_);
    for_each_column(
        residuals.n_elem, codes_.size(), workers_, [&](std::size_t factor, std::size_t) {
          for (arma::uword output = 0; output < result.n_cols; ++output) {
            design_->multiply(first_factor() + factor, residuals.colptr(output),
                              result.colptr(output) + numbers_.n_cols + first_level(factor), 1);
          }
        });
    result.submat(numbers_.n_cols, 0, arma::size(scales_.n_elem, result.n_cols)).each_col() %=
        scales_;
    result.tail_rows(1) = arma::sum(residuals, 0);
    return result;
  }

  // For each feature and shadow, the root of its squared coefficients per degree of freedom.
  std::vector<double> sizes(arma::mat coefficients) {
    if (basis_) coefficients = wide_coefficients(coefficients);
    const arma::vec squares = arma::sum(arma::square(coefficients), 1);
    std::vector<double> result(order_.size());
    for (std::size_t at = 0; at < order_.size(); ++at) {
      double sum = 0;
      double freedom = at < first_factor() ? 0 : -1;
      for (std::size_t term = design_->first_term(at); term < design_->ends[at]; ++term) {
        sum += squares[static_cast<arma::uword>(term - 1)];
        freedom += static_cast<double>(design_->terms[term].variance > 0);
      }
      result[order_[at]] = freedom > 0 ? std::sqrt(sum / freedom) : 0;
    }
    return result;
  }

 private:
  std::size_t first_factor() const { return order_.size() - codes_.size(); }
  // Among the levels of all factors.
  std::size_t first_level(std::size_t factor) const {
    return design_->first_term(first_factor() + factor) - 1 - first_factor();
  }

  void hold(std::size_t at, const std::vector<double>& values, int levels) {
    Column& column = variables_.features.columns[at];
    column.stored = rows_;
    if (levels == 0) {
      column.reals = std::copy_n(values.data(), rows_, numbers_.memptr() + at * rows_) - rows_;
      return;
    }
    std::vector<int>& codes = codes_[at - first_factor()];
    column.levels = levels + 1;
    for (const double value : values) {
      codes.push_back(value >= 1 && value <= levels ? static_cast<int>(value) : column.levels);
    }
    column.integers = codes.data();
  }

  void standardise() {
    Rows all(rows_);
    std::iota(all.begin(), all.end(), 0U);
    for_each_column(rows_, numbers_.n_cols, workers_, [&](arma::uword column, std::size_t) {
      const Term& term = design_->terms[column + 1];
      term.read(all.data(), rows_, numbers_.colptr(column));
      // A missing value is at the mean, and counts towards the variance.
      const double squares = term.variance * term.present / static_cast<double>(rows_);
      numbers_.col(column) *= squares > 0 ? 1 / std::sqrt(squares) : 0;
    });
    scales_.set_size(static_cast<arma::uword>(first_level(codes_.size())));
    for (arma::uword level = 0; level < scales_.n_elem; ++level) {
      const double share = design_->terms[1 + first_factor() + level].centre;
      scales_[level] = share > 0 ? 1 / std::sqrt(share) : 0;
    }
  }

  // What each level adds to the predictor, which has mean 0 over a factor's rows.
  arma::mat level_effects(const arma::mat& coefficients) const {
    arma::mat effects(scales_.n_elem, coefficients.n_cols);
    const Term* levels = &design_->terms[1 + first_factor()];
    for (arma::uword output = 0; output < effects.n_cols; ++output) {
      const double* own = coefficients.colptr(output) + numbers_.n_cols;
      double* out = effects.colptr(output);
      for (std::size_t factor = 0; factor < codes_.size(); ++factor) {
        double mean = 0;
        for (std::size_t at = first_level(factor); at < first_level(factor + 1); ++at) {
          out[at] = own[at] * scales_.mem[at];
          mean += out[at] * levels[at].centre;
        }
        for (std::size_t at = first_level(factor); at < first_level(factor + 1); ++at)
          out[at] -= mean;
      }
    }
    return effects;
  }

  // Ridge coefficients lie in the span of the rows. So wide numbers can be fitted as the rows'
  // coordinates in that span, which are the Cholesky factor of the rows' products.
  void use_row_basis() {
    wide_ = std::move(numbers_);
    const auto read = [&](std::size_t row, std::size_t begin, std::size_t end, double* out) {
      for (std::size_t column = begin; column < end; ++column)
        *out++ = wide_.mem[column * rows_ + row];
    };
    basis_.emplace(rows_).add_products(wide_.n_cols, rows_, read, workers_);
    basis_->factor(round_up(rows_, kPanel), workers_);
    numbers_.zeros(wide_.n_rows, wide_.n_rows);
    for (arma::uword row = 0; row < rows_; ++row) {
      for (arma::uword column = 0; column <= row; ++column)
        numbers_(row, column) = (*basis_)(row, column);
    }
  }

  arma::mat wide_coefficients(const arma::mat& fitted) {
    arma::mat by_row = fitted.head_rows(wide_.n_rows);
    for (arma::uword output = 0; output < by_row.n_cols; ++output) {
      basis_->solve_back(by_row.colptr(output), rows_);
    }
    arma::mat coefficients(wide_.n_cols, fitted.n_cols, arma::fill::zeros);
    add_column_products(wide_, by_row, coefficients, workers_);
    return arma::join_cols(coefficients, fitted.tail_rows(fitted.n_rows - wide_.n_rows));
  }

  Workers& workers_;
  std::size_t rows_;
  std::vector<std::size_t> order_;  // the source of each column
  arma::mat numbers_;
  std::vector<std::vector<int>> codes_;  // by factor and row
  arma::vec scales_;                     // by level
  Variables variables_;
  std::optional<Design> design_;
  arma::mat wide_;  // the numbers, if `numbers_` holds their rows' coordinates
  std::optional<PanelCholesky> basis_;
};

}  // namespace

std::vector<double> glm_importance(const std::vector<Column>& features,
                                   const std::vector<Column>& shadowed, const GlmOutcome& outcome,
                                   double penalty, const BorutaRound& round, Workers& workers) {
  GlmTargets targets{arma::vec(outcome.values), arma::vec(outcome.weights), outcome.classes > 0};
  if (outcome.classes > 2) {
    targets.values.zeros(targets.weights.n_elem, static_cast<arma::uword>(outcome.classes));
    for (arma::uword row = 0; row < targets.weights.n_elem; ++row) {
      targets.values(row, static_cast<arma::uword>(outcome.values[row])) = 1;
    }
  }
  std::vector<Column> sources = features;
  sources.insert(sources.end(), shadowed.begin(), shadowed.end());
  ShadowedTerms terms(sources, features.size(), outcome, round, workers);
  return terms.sizes(fit_by_reweighting(terms, targets, penalty));
}

}  // namespace featsift
