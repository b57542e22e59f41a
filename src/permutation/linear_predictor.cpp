#include "permutation/linear_predictor.h"

#include <cmath>
#include <utility>

#include "base/buffer.h"

namespace featsift {
namespace {

constexpr std::size_t kBlockRows = 8192;

}  // namespace

// The terms of a group that share their unshuffled columns: together they are fixed[row] *
// moved[donor] for each output.
struct LinearPredictor::Effect {
  std::vector<double> fixed;  // empty if there are no such columns
  std::vector<double> moved;
};

LinearPredictor::LinearPredictor(TermDesign design, std::vector<std::vector<double>> coefficients,
                                 std::size_t outputs)
    : design_(std::move(design)), coefficients_(std::move(coefficients)), outputs_(outputs) {}

void LinearPredictor::add_term(const std::vector<double>& coefficients, const ColumnSet& columns,
                               const RowSample& sample, std::size_t begin, std::size_t end,
                               double* sums) const {
  const std::vector<double> values = design_.product(columns, sample, begin, end);
  for (std::size_t output = 0; output < outputs_; ++output) {
    const double coefficient = coefficients[output];
    double* out = sums + output * sample.count + begin;
    for (std::size_t at = 0; at < values.size(); ++at) out[at] += coefficient * values[at];
  }
}

void LinearPredictor::sum_rows(const RowSample& sample, double* sums, Workers& workers) {
  std::fill_n(sums, sample.count * outputs_, 0.0);
  workers.for_each(divide_up(sample.count, kBlockRows), [&](std::size_t block, std::size_t) {
    const std::size_t begin = block * kBlockRows;
    const std::size_t end = std::min(begin + kBlockRows, sample.count);
    for (std::size_t term = 0; term < design_.terms(); ++term) {
      add_term(coefficients_[term], design_.columns_of(term), sample, begin, end, sums);
      checkpoint();
    }
  });
  if (sample.rows.empty()) own_sums_.assign(sums, sums + sample.count * outputs_);
}

bool LinearPredictor::can_update() const {
  return std::all_of(own_sums_.begin(), own_sums_.end(),
                     [](double sum) { return std::isfinite(sum); });
}

std::vector<LinearPredictor::Effect> LinearPredictor::effects_of(const ColumnSet& group) const {
  const RowSample all_rows{design_.rows(), {}, {}};
  std::map<ColumnSet, std::size_t> effect_of_fixed;
  std::vector<Effect> effects;
  for (const auto& [term, fixed, moved] : design_.split_by(group)) {
    const auto [entry, is_new] = effect_of_fixed.emplace(fixed, effects.size());
    if (is_new) {
      effects.push_back({{}, std::vector<double>(design_.rows() * outputs_)});
      if (!fixed.empty())
        effects.back().fixed = design_.product(fixed, all_rows, 0, design_.rows());
    }
    add_term(coefficients_[term], moved, all_rows, 0, design_.rows(),
             effects[entry->second].moved.data());
  }
  return effects;
}

void LinearPredictor::sum_draws(const Pass& pass, std::size_t slot, const Donors& donors,
                                double* sums, const std::function<void(std::size_t)>& take) const {
  const std::vector<Effect> effects = effects_of(pass.columns[slot]);
  const std::size_t rows = pass.rows();
  std::vector<std::uint32_t> scratch(rows);
  for (std::size_t lane = 0; lane < pass.draws_of(slot, donors); ++lane) {
    const std::size_t draw = pass.first_draw + lane;
    const std::uint32_t* from =
        donors.read(pass.groups[slot], draw, pass.begin, pass.end, scratch.data());
    donors.receivers().with_rows([&](const auto row_at) {
      for (std::size_t output = 0; output < outputs_; ++output) {
        const double* own = own_sums_.data() + output * design_.rows();
        double* out = sums + output * rows;
        for (const Effect& effect : effects) {
          const double* moved = effect.moved.data() + output * design_.rows();
          const double* fixed = effect.fixed.empty() ? nullptr : effect.fixed.data();
          const bool is_first = &effect == effects.data();
          for (std::size_t at = 0; at < rows; ++at) {
            const std::size_t row = row_at(pass.begin + at);
            const double change = moved[from[at]] - moved[row];
            out[at] =
                (is_first ? own[row] : out[at]) + (fixed == nullptr ? change : fixed[row] * change);
          }
        }
      }
    });
    take(draw);
  }
}

}  // namespace featsift
