#ifndef FEATSIFT_LINEAR_DESIGN_H
#define FEATSIFT_LINEAR_DESIGN_H

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "base/moments.h"
#include "base/parallel.h"
#include "base/table.h"

namespace featsift {

// Ascending row numbers, which may repeat.
using Rows = std::vector<std::uint32_t>;

// What a linear model is fitted to. A factor, whether a feature or the outcome, stands for one 0/1
// term per level. A missing value takes the mean of the training rows.
struct Variables {
  Table features;
  Column outcome;
  // A factor with more levels than this, and than the outcome, enters as its LevelMeans.
  int most_indicators = 64;
};

// A factor as one number per row: its level's mean outcome, shrunk towards 0. A row of the sample
// takes the mean of the level's other rows, so that it does not predict itself.
struct LevelMeans {
  std::vector<double> by_level;  // for rows outside the sample
  std::vector<double> by_row;
  Column column;  // views `by_row`
};

// One column of a design: a numeric column, one level's indicator, or with no column all ones.
struct Term {
  const Column* column = nullptr;
  int level = 0;
  double centre = 1;
  double variance = 0;                // exactly 0 for a constant
  double present = 0;                 // the weight of the rows that have a value
  const LevelMeans* means = nullptr;  // if `column` is one of those

  // Writes the term less its centre for `count` ascending rows, with 0 for a missing value.
  void read(const std::uint32_t* rows, std::size_t count, double* out) const;

  // The same for one row.
  double at(std::size_t row) const {
    const double value = column != nullptr ? (*column)[row] : 1;
    return std::isnan(value) ? 0
                             : (level > 0 ? static_cast<double>(value == level) : value) - centre;
  }

  // What read() gives a new row at one level of the factor that the term comes from.
  double at_level(int code) const;

  // Centred terms need no intercept, which like any constant is scaled to 0.
  double scale(bool standardize) const {
    return variance == 0 ? 0 : standardize ? 1 / std::sqrt(variance) : 1;
  }
};

// The terms of some features and of the outcome, with their means and variances on some rows.
struct Design {
  Design(const Variables& variables, const std::vector<std::size_t>& features, const Sample& sample,
         Workers& workers);

  // The intercept, the features' terms, then zeros up to a whole number of panels; from `inputs`
  // on, the outcome's terms.
  std::vector<Term> terms;
  std::size_t inputs = 0;
  std::vector<std::size_t> ends;  // one past each feature's last term
  bool depends_on_rows = false;   // beyond its centres, through missing values or level means
  std::vector<std::unique_ptr<LevelMeans>> level_means;  // by term

  std::size_t outputs() const { return terms.size() - inputs; }
  std::size_t first_term(std::size_t feature) const { return feature > 0 ? ends[feature - 1] : 1; }

  // Writes each of a feature's terms times `by_row`, `stride` apart. `by_row` has a value for every
  // row of the table, and for a sparse column it must sum to 0.
  void multiply(std::size_t feature, const double* by_row, double* out, std::size_t stride) const;
};

std::size_t count_terms(const Variables& variables, std::size_t feature);
std::size_t count_terms(const Variables& variables, const std::vector<std::size_t>& features);

std::vector<std::size_t> all_features(const Table& table);

}  // namespace featsift

#endif
