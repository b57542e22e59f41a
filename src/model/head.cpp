#include "model/head.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>

#include "base/buffer.h"
#include "base/exp_lanes.h"
#include "base/simd.h"

namespace featsift {
namespace {

// A sum over units has this many parts, so that it has the same bits at every vector width.
constexpr std::size_t kParts = 4;
// A series is summed over this many units at once.
constexpr std::size_t kSeriesUnits = 4 * kParts;
constexpr std::size_t kMostSeriesTerms = 26;
// The terms of a series that take as long as one exponential.
constexpr std::size_t kTermsPerExp = 16;
// The exponential of this is as good as 0, and its products are not subnormal, which is slow.
constexpr double kLowestExponent = -400;
// Taking a larger term than this out of a unit would leave too few digits.
constexpr double kLargestRemovedTerm = 1e4;
// A unit at kLowestExponent stays negligible after a shift of this size.
constexpr double kLargestSeriesShift = 100;
constexpr std::size_t kTileUnits = 256;
constexpr double kHighestDegree = 64;

double sum_parts(const double* parts) { return (parts[0] + parts[1]) + (parts[2] + parts[3]); }

template <typename Reals>
void add_scaled(const double* values, double factor, Reals& sum) {
  Reals some;
  load_vector(values, some);
  sum += some * factor;
}

template <typename Reals>
void clamp_lanes(double lowest, double highest, Reals& x) {
  x = x < lowest ? Reals{} + lowest : x;
  x = x > highest ? Reals{} + highest : x;
}

// The terms of exp(x)'s series that reach full precision for |x| <= reach; 0 if too many.
std::size_t series_terms(double reach) {
  double next = 1;
  for (std::size_t terms = 1; terms <= kMostSeriesTerms; ++terms) {
    next *= reach / static_cast<double>(terms);
    if (next < 0x1p-53) return terms;
  }
  return 0;
}

// For each m below `terms`, the sum over units of weight * activated * (factor * slope)^m, in
// parts.
template <typename Reals>
void sum_powers(const double* weights, const double* activated, const double* slopes, double factor,
                std::size_t units, std::size_t terms, double* parts) {
  constexpr auto kEach = std::make_index_sequence<kSeriesUnits / kParts>();
  std::fill_n(parts, terms * kParts, 0.0);
  for (std::size_t part = 0; part < kParts; part += kLanesOf<Reals>) {
    for (std::size_t unit = part; unit < units; unit += kSeriesUnits) {
      Reals powers[kEach.size()];
      Reals ratios[kEach.size()];
      unroll(kEach, [&](auto index) {
        const std::size_t at = unit + index * kParts;
        load_vector(weights + at, powers[index]);
        load_vector(activated + at, ratios[index]);
        powers[index] *= ratios[index];
        load_vector(slopes + at, ratios[index]);
        ratios[index] *= factor;
      });
      for (double* target = parts + part; target < parts + terms * kParts; target += kParts) {
        Reals sum;
        load_vector(target, sum);
        sum += (powers[0] + powers[1]) + (powers[2] + powers[3]);
        store_vector(sum, target);
        unroll(kEach, [&](auto index) { powers[index] *= ratios[index]; });
      }
    }
  }
}

}  // namespace

Head::Head(const HeadArrays& arrays)
    : activation_(arrays.activation),
      parameter_(arrays.parameter),
      activated_(round_up(arrays.units, activation_ == Activation::kExp ? kSeriesUnits : kParts)),
      width_(activated_ +
             (arrays.direct_weights == nullptr ? 0 : round_up(arrays.outputs, kParts))),
      centres_(arrays.centres, arrays.centres + arrays.inputs),
      curvatures_(arrays.curvatures, arrays.curvatures + arrays.inputs),
      biases_(width_),
      input_weights_(arrays.inputs * width_),
      largest_weights_(arrays.inputs),
      output_weights_(arrays.outputs * width_),
      spans_(arrays.outputs) {
  const bool is_power = activation_ == Activation::kPower;
  if (!(parameter_ >= 0 && parameter_ <= (is_power ? kHighestDegree : kLargestExponent)) ||
      (is_power && parameter_ != std::floor(parameter_))) {
    throw std::invalid_argument("the model's kernel has an unusual parameter");
  }
  if (width_ == 0) throw std::invalid_argument("the model has no units");
  std::copy_n(arrays.biases, arrays.units, biases_.begin());
  for (std::size_t input = 0; input < arrays.inputs; ++input) {
    double* weights = &input_weights_[input * width_];
    std::copy_n(arrays.input_weights + input * arrays.units, arrays.units, weights);
    for (std::size_t output = 0; output < arrays.outputs && width_ > activated_; ++output) {
      weights[activated_ + output] = arrays.direct_weights[output * arrays.inputs + input];
    }
    for (std::size_t unit = 0; unit < width_; ++unit) {
      largest_weights_[input] = std::max(largest_weights_[input], std::fabs(weights[unit]));
    }
  }
  for (std::size_t output = 0; output < arrays.outputs; ++output) {
    double* weights = &output_weights_[output * width_];
    std::copy_n(arrays.output_weights + output * arrays.units, arrays.units, weights);
    if (width_ > activated_) weights[activated_ + output] = 1;
    std::vector<Span>& spans = spans_[output];
    for (std::size_t unit = 0; unit < width_; unit += kParts) {
      if (std::count(weights + unit, weights + unit + kParts, 0.0) == kParts) continue;
      if (spans.empty() || spans.back().second < unit) spans.emplace_back(unit, unit);
      spans.back().second = unit + kParts;
    }
  }
}

// Adds `shift` and changes_ to the units, and applies the activation.
template <typename Reals>
void HeadRows::activate(const double* units, double shift, double* activated) const {
  const Change* first = changes_.data();
  const Change* last = first + changes_.size();
  const auto apply = [=](std::size_t begin, std::size_t end, double added, const auto& function) {
    for (std::size_t unit = begin; unit < end; unit += kLanesOf<Reals>) {
      Reals x;
      load_vector(units + unit, x);
      x += added;
      for (const Change* change = first; change != last; ++change) {
        add_scaled(change->weights + unit, change->size, x);
      }
      function(x);
      store_vector(x, activated + unit);
    }
  };
  const double parameter = head_.parameter_;
  if (head_.activation_ == Activation::kExp) {
    apply(0, head_.activated_, shift, [](Reals& x) {
      clamp_lanes(kLowestExponent, kLargestExponent, x);
      exponentiate_bounded_lanes(x);
    });
  } else if (head_.activation_ == Activation::kLogistic) {
    apply(0, head_.activated_, shift, [=](Reals& x) {
      Reals odds = -x;
      clamp_lanes(-parameter, parameter, odds);
      exponentiate_bounded_lanes(odds);
      const Reals inside = x > parameter ? Reals{} + 1 : 1 / (1 + odds);
      x = x < -parameter ? Reals{} : inside;
    });
  } else {
    apply(0, head_.activated_, shift, [degree = static_cast<int>(parameter)](Reals& x) {
      Reals power = Reals{} + 1;
      for (int step = 0; step < degree; ++step) power *= x;
      x = power;
    });
  }
  apply(head_.activated_, head_.width_, 0, [](Reals& /*x*/) {});
}

template <typename Reals>
void HeadRows::sum_outputs(const double* activated, double* sums) const {
  constexpr auto kEach = std::make_index_sequence<kParts / kLanesOf<Reals>>();
  for (std::size_t output = 0; output < head_.outputs(); ++output) {
    const double* weights = &head_.output_weights_[output * head_.width_];
    Reals totals[kEach.size()] = {};
    for (const Head::Span& span : head_.spans_[output]) {
      for (std::size_t unit = span.first; unit < span.second; unit += kParts) {
        unroll(kEach, [&](auto index) {
          Reals values;
          Reals factors;
          load_vector(activated + unit + index * kLanesOf<Reals>, values);
          load_vector(weights + unit + index * kLanesOf<Reals>, factors);
          totals[index] += values * factors;
        });
      }
    }
    std::array<double, kParts> parts;
    store_vector(totals, parts.data());
    sums[output] = sum_parts(parts.data());
  }
}

void HeadRows::reset(const double* values, std::size_t count) {
  const std::size_t inputs = head_.inputs();
  const std::size_t width = head_.width_;
  inputs_.resize(count * inputs);
  units_.resize(count * width);
  activated_.resize(count * width);
  sums_.resize(count * head_.outputs());
  scratch_.resize(width);
  changes_.clear();
  for (std::size_t row = 0; row < count; ++row) {
    double shift = 0;
    for (std::size_t input = 0; input < inputs; ++input) {
      const double centred = values[input * count + row] - head_.centres_[input];
      inputs_[row * inputs + input] = centred;
      shift += head_.curvatures_[input] * centred * centred;
    }
    for (std::size_t unit = 0; unit < width; ++unit) {
      units_[row * width + unit] = unit < head_.activated_ ? head_.biases_[unit] + shift : 0;
    }
  }
  run_vectorised([&](auto registers) {
    using Reals = Vector<double, decltype(registers)>;
    for (std::size_t begin = 0; begin < width; begin += kTileUnits) {
      const std::size_t end = std::min(begin + kTileUnits, width);
      for (std::size_t input = 0; input < inputs; ++input) {
        const double* weights = &head_.input_weights_[input * width];
        for (std::size_t row = 0; row < count; ++row) {
          const double centred = inputs_[row * inputs + input];
          if (centred == 0) continue;
          double* units = &units_[row * width];
          for (std::size_t unit = begin; unit < end; unit += kLanesOf<Reals>) {
            Reals sum;
            load_vector(units + unit, sum);
            add_scaled(weights + unit, centred, sum);
            store_vector(sum, units + unit);
          }
        }
      }
    }
    for (std::size_t row = 0; row < count; ++row) {
      activate<Reals>(&units_[row * width], 0, &activated_[row * width]);
      sum_outputs<Reals>(&activated_[row * width], &sums_[row * head_.outputs()]);
    }
  });
}

template <typename Reals>
void HeadRows::sum_replaced(std::size_t row, const std::vector<std::size_t>& inputs,
                            const double* centred, double* sums) {
  const double* own = &inputs_[row * head_.inputs()];
  const double* units = &units_[row * head_.width_];
  double shift = 0;
  const auto change = [&](std::size_t input, double before, double after) {
    changes_.push_back({&head_.input_weights_[input * head_.width_], after - before});
    shift += head_.curvatures_[input] * (after + before) * (after - before);
  };
  double removed = 0;
  changes_.clear();
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    const std::size_t input = inputs[index];
    if (centred[index] == own[input]) continue;
    change(input, own[input], centred[index]);
    const double size = std::fabs(own[input]);
    removed += size * (head_.largest_weights_[input] + std::fabs(head_.curvatures_[input]) * size);
  }
  if (changes_.empty()) {
    std::copy_n(this->sums(row), head_.outputs(), sums);
    return;
  }
  if (removed > kLargestRemovedTerm) {
    changes_.clear();
    shift = 0;
    units = head_.biases_.data();
    for (std::size_t input = 0, index = 0; input < head_.inputs(); ++input) {
      const bool is_replaced = index < inputs.size() && inputs[index] == input;
      change(input, 0, is_replaced ? centred[index++] : own[input]);
    }
  }
  activate<Reals>(units, shift, scratch_.data());
  sum_outputs<Reals>(scratch_.data(), sums);
}

// A change d in one input multiplies an exponential unit by exp(d * weight), and all units by one
// more factor. As a series in d, the sums of all draws come from a single pass over the units.
template <typename Reals>
bool HeadRows::sum_by_series(std::size_t row, std::size_t input, std::size_t draws) {
  const double own = inputs_[row * head_.inputs() + input];
  const auto shift_to = [&](double value) {
    return head_.curvatures_[input] * (value + own) * (value - own);
  };
  double farthest = 0;
  std::size_t changed = 0;
  for (std::size_t draw = 0; draw < draws; ++draw) {
    const auto value = replaced_.begin() + static_cast<std::ptrdiff_t>(draw);
    if (!(std::fabs(shift_to(*value)) < kLargestSeriesShift)) return false;
    farthest = std::max(farthest, std::fabs(*value - own));
    if (*value != own && std::find(replaced_.begin(), value, *value) == value) ++changed;
  }
  const std::size_t terms = series_terms(farthest * head_.largest_weights_[input]);
  const std::size_t outputs = head_.outputs();
  if (terms == 0 || terms * outputs >= changed * kTermsPerExp) return false;

  const std::size_t width = head_.width_;
  std::array<double, kMostSeriesTerms * kParts> parts;
  for (std::size_t output = 0; output < outputs; ++output) {
    sum_powers<Reals>(&head_.output_weights_[output * width], &activated_[row * width],
                      &head_.input_weights_[input * width], farthest, width, terms, parts.data());
    double factorial = 1;
    for (std::size_t term = 0; term < terms; ++term) {
      parts[term] = sum_parts(&parts[term * kParts]) / factorial;
      factorial *= static_cast<double>(term + 1);
    }
    for (std::size_t draw = 0; draw < draws; ++draw) {
      const double value = replaced_[draw];
      const double share = (value - own) / farthest;
      double sum = 0;
      for (std::size_t term = terms; term-- > 0;) sum = sum * share + parts[term];
      Reals factor = Reals{} + shift_to(value);
      exponentiate_bounded_lanes(factor);
      results_[draw * outputs + output] = value == own ? sums(row)[output] : sum * factor[0];
    }
  }
  return true;
}

const double* HeadRows::replace(std::size_t row, const std::vector<std::size_t>& inputs,
                                const double* values, std::size_t stride, std::size_t draws) {
  const std::size_t size = inputs.size();
  const std::size_t outputs = head_.outputs();
  replaced_.resize(draws * size);
  results_.resize(draws * outputs);
  for (std::size_t index = 0; index < size; ++index) {
    for (std::size_t draw = 0; draw < draws; ++draw) {
      replaced_[draw * size + index] =
          values[(index * draws + draw) * stride] - head_.centres_[inputs[index]];
    }
  }
  const bool has_series =
      head_.activation_ == Activation::kExp && size == 1 && head_.width_ == head_.activated_;
  run_vectorised([&](auto registers) {
    using Reals = Vector<double, decltype(registers)>;
    if (has_series && sum_by_series<Reals>(row, inputs[0], draws)) return;
    for (std::size_t draw = 0; draw < draws; ++draw) {
      const double* centred = &replaced_[draw * size];
      std::size_t same = 0;
      while (same < draw && !std::equal(centred, centred + size, &replaced_[same * size])) ++same;
      if (same < draw) {
        std::copy_n(&results_[same * outputs], outputs, &results_[draw * outputs]);
      } else {
        sum_replaced<Reals>(row, inputs, centred, &results_[draw * outputs]);
      }
    }
  });
  return results_.data();
}

}  // namespace featsift
