#ifndef FEATSIFT_CONDITIONAL_TERMS_H
#define FEATSIFT_CONDITIONAL_TERMS_H

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/table.h"
#include "linear/design.h"

namespace featsift::conditional {

// Single precision is enough to rank terms, and twice as fast.
using Floats = std::vector<float>;

// A function of one column or of a few, with values of about 1. It is 0 where a number is missing.
struct Curve {
  enum class Shape : std::uint8_t { kLine, kHinge, kStep, kLevel, kStored, kRadial };

  Shape shape = Shape::kLine;
  const Column* column = nullptr;  // none if it comes from several
  double centre = 0;               // the knot of a hinge or step, a level or NaN, a radial's row
  double scale = 1;                // negative for a hinge that rises to the left
  // With a value for each row: those of kStored, or the axes along which kRadial takes the cube of
  // each row's distance from its own.
  std::vector<const float*> stored = {};

  // Multiplies `out` by the values at some rows.
  void multiply(const std::uint32_t* rows, std::size_t count, double* out) const;
};

// A product of curves: one column of a regression.
using Product = std::vector<Curve>;

void read_product(const Product& term, const std::uint32_t* rows, std::size_t count, double* out);

// Centres `values` and scales them to length 1, or to 0 if they are constant. Only the rows of
// `sample` count, and the others become 0.
Floats unit_vector(const std::vector<double>& values, const Sample& sample);

// What is worked out once for each column.
struct Profile {
  Profile() = default;
  Profile(const Column& values, std::size_t rows);

  Curve rank_curve() const { return {Curve::Shape::kStored, column, 0, 1, {ranks.data()}}; }
  // Whether it is a number with enough distinct values for more than a line.
  bool can_bend() const { return !ranks.empty(); }

  const Column* column = nullptr;
  // A number's line, or the indicators of a factor's levels from the most common; then, if some
  // numbers are missing, the indicator of that. A constant has none.
  std::vector<Curve> lines;
  std::vector<Curve> hinges;
  Floats ranks;  // normal scores, which no outlier can dominate
  bool is_bell_shaped = true;
};

}  // namespace featsift::conditional

#endif
