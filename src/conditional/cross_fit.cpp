#include "conditional/cross_fit.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "base/parallel.h"
#include "linear/cholesky.h"
#include "linear/vectors.h"

namespace featsift::conditional {
namespace {

constexpr std::size_t kChunk = 256;

// The columns are an intercept, the terms, zeros up to a whole number of panels, and the target.
class Regression {
 public:
  Regression(const std::vector<Term>& terms, const std::vector<double>& target)
      : terms_(terms), target_(target), side_(count_panels(terms.size() + 1) * kPanel) {}

  // The cross product of some rows, less those whose target is missing.
  PanelCholesky cross_product(const Rows& rows) const {
    PanelCholesky sums(side_ + 1);
    std::vector<double> panels((side_ + kPanel) * kChunk);
    const auto panel = [&](std::size_t column) {
      return &panels[column / kPanel * kPanel * kChunk];
    };
    Rows known;
    std::copy_if(rows.begin(), rows.end(), std::back_inserter(known),
                 [&](std::uint32_t row) { return !std::isnan(target_[row]); });
    for (std::size_t first = 0; first < known.size(); first += kChunk) {
      const std::size_t count = std::min(kChunk, known.size() - first);
      read(&known[first], count, [&](std::size_t column, std::size_t at, double value) {
        panel(column)[at * kPanel + column % kPanel] = value;
      });
      for (std::size_t at = 0; at < count; ++at) {
        panel(side_)[at * kPanel] = target_[known[first + at]];
      }
      for (std::size_t left = 0; left <= side_; left += kPanel) {
        for (std::size_t right = 0; right <= left; right += kPanel) {
          const Tile tile = multiply_panels(panel(left), panel(right), count);
          add_scaled(tile.data(), 1, &sums(left, right), tile.size());
        }
      }
    }
    return sums;
  }

  // The fit on all of some cross products but one.
  PanelCholesky fit(const std::vector<PanelCholesky>& parts, std::size_t left_out) const {
    PanelCholesky sums(side_ + 1);
    for (std::size_t part = 0; part < parts.size(); ++part) {
      if (part != left_out) sums += parts[part];
    }
    Workers serial(1, [](double) {});
    sums.factor(side_, serial);
    return sums;
  }

  // Calls `use(row, size, prediction)` for the fits on the first 0, 1, ... terms.
  template <typename Use>
  void predict(PanelCholesky& fit, const Rows& rows, const Use& use) const {
    std::vector<double> panels(side_ * kChunk);
    for (std::size_t first = 0; first < rows.size(); first += kChunk) {
      const std::size_t count = std::min(kChunk, rows.size() - first);
      read(&rows[first], count, [&](std::size_t column, std::size_t at, double value) {
        panels[(at / kPanel * side_ + column) * kPanel + at % kPanel] = value;
      });
      for (std::size_t begin = 0; begin < count; begin += kPanel) {
        double* panel = &panels[begin * side_];
        for (std::size_t block = 0; block < side_ / kPanel; ++block) fit.solve(panel, block);
        std::array<double, kPanel> predictions = {};
        for (std::size_t size = 0; size <= terms_.size(); ++size) {
          const double loading = fit(side_, size);
          for (std::size_t lane = 0; lane < std::min(kPanel, count - begin); ++lane) {
            predictions[lane] += loading * panel[size * kPanel + lane];
            use(rows[first + begin + lane], size, predictions[lane]);
          }
        }
      }
    }
  }

 private:
  template <typename Write>
  void read(const std::uint32_t* rows, std::size_t count, const Write& write) const {
    checkpoint();
    std::array<double, kChunk> values;
    const Term intercept;
    for (std::size_t column = 0; column <= terms_.size(); ++column) {
      read_term(column == 0 ? intercept : terms_[column - 1], rows, count, values.data());
      for (std::size_t at = 0; at < count; ++at) write(column, at, values[at]);
    }
  }

  const std::vector<Term>& terms_;
  const std::vector<double>& target_;
  std::size_t side_;
};

}  // namespace

CrossFit cross_fit(const std::vector<Term>& terms, const std::vector<double>& target,
                   const std::vector<Rows>& folds) {
  CrossFit found;
  double sum = 0;
  double lowest = std::numeric_limits<double>::infinity();
  double highest = -lowest;
  for (const double value : target) {
    if (std::isnan(value)) continue;
    ++found.count;
    sum += value;
    found.total += value * value;
    lowest = std::min(lowest, value);
    highest = std::max(highest, value);
  }
  found.mean = sum / found.count;
  found.errors = found.total -= sum * found.mean;
  if (terms.empty()) return found;

  const Regression regression(terms, target);
  std::vector<PanelCholesky> parts;
  parts.reserve(folds.size());
  for (const Rows& fold : folds) parts.push_back(regression.cross_product(fold));
  std::vector<PanelCholesky> fits;
  std::vector<double> errors(terms.size() + 1);
  found.predictions.resize(target.size());
  for (std::size_t fold = 0; fold < folds.size(); ++fold) {
    fits.push_back(regression.fit(parts, fold));
    regression.predict(fits[fold], folds[fold],
                       [&](std::size_t row, std::size_t size, double value) {
                         found.predictions[row] = value;
                         const double error = target[row] - std::clamp(value, lowest, highest);
                         errors[size] += std::isnan(error) ? 0 : error * error;
                       });
  }
  const auto best =
      static_cast<std::size_t>(std::min_element(errors.begin(), errors.end()) - errors.begin());
  found.errors = std::min(errors[best], found.total);
  if (best == 0) found.predictions.clear();
  for (std::size_t fold = 0; fold < folds.size() && best > 0 && best < terms.size(); ++fold) {
    regression.predict(fits[fold], folds[fold],
                       [&](std::size_t row, std::size_t size, double value) {
                         if (size == best) found.predictions[row] = value;
                       });
  }
  return found;
}

}  // namespace featsift::conditional
