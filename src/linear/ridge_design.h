#ifndef FEATSIFT_LINEAR_RIDGE_DESIGN_H
#define FEATSIFT_LINEAR_RIDGE_DESIGN_H

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/parallel.h"
#include "base/table.h"
#include "linear/ridge.h"

namespace featsift {

// One column of a design: a numeric column, one level's indicator, or with no column all ones.
struct Term {
  const Column* column = nullptr;
  int level = 0;
  double centre = 1;
  double variance = 0;  // exactly 0 for a constant

  // Writes the term less its centre for `count` ascending rows, with 0 for a missing value.
  void read(const std::uint32_t* rows, std::size_t count, double* out) const;
};

// The terms of some features and of the outcome, with their means and variances on some rows.
struct RidgeDesign {
  RidgeDesign(const RidgeProblem& problem, const std::vector<std::size_t>& features,
              const Rows& rows, Workers& workers);

  // The intercept, the features' terms, then zeros up to a whole number of panels; from `inputs`
  // on, the outcome's terms.
  std::vector<Term> terms;
  std::size_t inputs = 0;
  std::vector<std::size_t> ends;  // one past each feature's last term
  bool has_missing = false;

  std::size_t outputs() const { return terms.size() - inputs; }
  std::size_t first_term(std::size_t feature) const { return feature > 0 ? ends[feature - 1] : 1; }
};

std::size_t count_terms(const Table& table, const std::vector<std::size_t>& features);

}  // namespace featsift

#endif
