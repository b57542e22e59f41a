#include "model/output.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <stdexcept>
#include <utility>

#include "base/checkpoint.h"
#include "base/exp.h"

namespace featsift {
namespace {

constexpr double kPi = 3.14159265358979323846;
constexpr double kSaturation = 15;

double probit(double x) { return std::erfc(-x / std::sqrt(2.0)) / 2; }
double cloglog(double x) { return -std::expm1(-std::exp(x)); }
double loglog(double x) { return std::exp(-std::exp(-x)); }
double cauchit(double x) { return 0.5 + std::atan(x) / kPi; }
double reciprocal(double x) { return 1 / x; }
double reciprocal_sqrt(double x) { return 1 / std::sqrt(x); }
double square(double x) { return x * x; }
double signed_square(double x) { return x * std::fabs(x); }
double step(double x) { return x > 0 ? 1.0 : 0.0; }

void identity(double* /*values*/, std::size_t /*count*/, std::size_t /*columns*/) {}

template <double (*kFunction)(double)>
void each(double* values, std::size_t count, std::size_t columns) {
  std::transform(values, values + count * columns, values, kFunction);
}

void exponential(double* values, std::size_t count, std::size_t columns) {
  exponentiate(values, count * columns);
}

void logistic(double* values, std::size_t count, std::size_t columns) {
  apply_logistic(values, count * columns);
}

void saturated_logistic(double* values, std::size_t count, std::size_t columns) {
  std::transform(values, values + count * columns, values, [](double x) {
    return std::fabs(x) > kSaturation ? std::copysign(HUGE_VAL, x) : x;
  });
  logistic(values, count, columns);
}

void divide_by_row_sums(double* values, std::size_t count, std::size_t columns) {
  for (double* row = values; row < values + count; ++row) {
    checkpoint_at(static_cast<std::size_t>(row - values));
    double sum = 0;
    for (std::size_t column = 0; column < columns; ++column) sum += row[column * count];
    const double share = 1 / sum;
    for (std::size_t column = 0; column < columns; ++column) row[column * count] *= share;
  }
}

void softmax(double* values, std::size_t count, std::size_t columns) {
  for (double* row = values; row < values + count; ++row) {
    checkpoint_at(static_cast<std::size_t>(row - values));
    double highest = *row;
    for (std::size_t column = 1; column < columns; ++column) {
      highest = std::max(highest, row[column * count]);
    }
    for (std::size_t column = 0; column < columns; ++column) row[column * count] -= highest;
  }
  exponential(values, count, columns);
  divide_by_row_sums(values, count, columns);
}

void logistic_shares(double* values, std::size_t count, std::size_t columns) {
  logistic(values, count, columns);
  divide_by_row_sums(values, count, columns);
}

}  // namespace

Output::Output(std::vector<double> offset, double scale, const std::string& link, bool complement,
               const std::string& pooling)
    : offset_(std::move(offset)),
      scale_(scale),
      complement_(complement),
      pooling_(pooling, offset_.size()) {
  const std::map<std::string, Link> links = {{"identity", identity},
                                             {"logistic", logistic},
                                             {"saturated_logistic", saturated_logistic},
                                             {"probit", each<probit>},
                                             {"cloglog", each<cloglog>},
                                             {"cauchit", each<cauchit>},
                                             {"exp", exponential},
                                             {"reciprocal", each<reciprocal>},
                                             {"reciprocal_sqrt", each<reciprocal_sqrt>},
                                             {"square", each<square>},
                                             {"signed_square", each<signed_square>},
                                             {"loglog", each<loglog>},
                                             {"step", each<step>},
                                             {"softmax", softmax},
                                             {"logistic_shares", logistic_shares}};
  if (links.count(link) == 0) throw std::invalid_argument("the model has an unknown link");
  if (offset_.empty()) throw std::invalid_argument("the model has no output");
  link_ = links.at(link);
}

bool Output::is_linear() const { return link_ == identity && !complement_ && pooling_.is_none(); }

void Output::predict(double* values, std::size_t count, std::size_t first_needed) const {
  double* outputs = values + first_sum() * count;
  for (std::size_t output = 0; output < sums(); ++output) {
    const double offset = offset_[output];
    const double scale = scale_;
    double* first = outputs + output * count;
    std::transform(first, first + count, first, [=](double sum) { return offset + scale * sum; });
  }
  link_(outputs, count, sums());
  pooling_.apply(outputs, count);
  if (first_needed < first_sum()) {
    std::transform(outputs, outputs + count, values, [](double second) { return 1 - second; });
  }
}

}  // namespace featsift
