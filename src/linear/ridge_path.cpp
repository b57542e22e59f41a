#include "linear/ridge_path.h"

#include <algorithm>
#include <array>
#include <iterator>
#include <numeric>
#include <utility>

#include "linear/cholesky.h"
#include "linear/ridge_dual.h"
#include "linear/ridge_scorer.h"

namespace featsift {
namespace {

constexpr double kLeastRemainder = 1e-4;  // of a sum of squares, after the held-out rows are taken
constexpr std::size_t kItemPanels = 4;    // of held-out rows that are solved together
constexpr std::size_t kItemsAtOnce = 256;

double gram_cost(std::size_t rows, std::size_t terms) {
  return static_cast<double>(rows) * static_cast<double>(terms) * static_cast<double>(terms);
}

// Writes the inputs of `count` rows as consecutive panels, which hold 0 past the last row.
void pack_rows(const Design& design, const std::uint32_t* rows, std::size_t count,
               std::vector<double>& panels) {
  std::array<double, kItemPanels * kPanel> values{};
  panels.resize(values.size() * design.inputs);
  for (std::size_t term = 0; term < design.inputs; ++term) {
    design.terms[term].read(rows, count, values.data());
    for (std::size_t panel = 0; panel < kItemPanels; ++panel) {
      std::copy_n(&values[panel * kPanel], kPanel,
                  &panels[(panel * design.inputs + term) * kPanel]);
    }
  }
}

Design design_on(const RidgeProblem& problem, const std::vector<std::size_t>& features,
                 const Rows& rows, Workers& workers) {
  return {problem, features, Sample(count_rows(rows, problem.features.rows)), workers};
}

// The Cholesky factor of the Gram matrix, with its terms in rank order, holds the factor of every
// prefix. So one factorisation and one forward substitution give the whole path.
class PrimalSolver {
 public:
  PrimalSolver(const RidgeProblem& problem, const std::vector<RidgeFold>& folds, Workers& workers)
      : problem_(problem), folds_(folds), workers_(workers) {}

  // One path per penalty.
  std::vector<RidgePath> solve(std::size_t number) {
    const RidgeFold& fold = folds_[number];
    Design design = design_on(problem_, fold.features, fold.training, workers_);
    PanelCholesky gram(design.terms.size());
    if (!std::exchange(has_tried_total_, true)) compute_total();
    if (!copy_total(number, design, gram)) {
      add_rows(design, fold.training, 1, gram);
    } else if (total_ && total_->parts.empty()) {
      add_rows(design, fold.held_out, -1, gram);
    }

    std::vector<PanelCholesky> factors(problem_.penalties.size() - 1, gram);
    factors.push_back(std::move(gram));
    std::vector<RidgePath> paths(factors.size(), start_path(problem_, design, fold));
    for (std::size_t index = 0; index < factors.size(); ++index) {
      factor(design, problem_.penalties[index], factors[index]);
      std::vector<double>& loadings = paths[index].loadings;
      for (std::size_t at = 0; at < loadings.size(); ++at) {
        loadings[at] = factors[index](design.inputs + at % design.outputs(), at / design.outputs());
      }
    }
    validate(fold, design, factors, paths);
    return paths;
  }

 private:
  // The Gram matrix of all rows, from which a fold takes away its held-out ones.
  struct Total {
    Design design;
    std::vector<std::size_t> places;  // of each feature in the design
    PanelCholesky gram;
    std::vector<PanelCholesky> parts;  // each fold's share, if the total was summed from those
  };

  // The intercept comes first and has no penalty, which centres all that follows. A penalty in
  // proportion to the variance is the same as standardising.
  void factor(const Design& design, double penalty, PanelCholesky& gram) {
    for (std::size_t term = 1; term < design.inputs; ++term) {
      const double variance = design.terms[term].variance;
      // A diagonal of 0 keeps a constant out of the fit.
      gram(term, term) =
          variance > 0 ? gram(term, term) + penalty * (problem_.standardize ? variance : 1) : 0;
    }
    gram.factor(design.inputs, workers_);
  }

  // Whether each row is held out once, and a matrix per fold takes little memory.
  bool can_keep_parts(const Rows& rows, std::size_t terms) const {
    constexpr double kMostCells = 1U << 25U;
    if (gram_cost(folds_.size(), terms + kPanel) > kMostCells) return false;
    std::vector<std::size_t> times(problem_.features.rows);
    for (const RidgeFold& fold : folds_) {
      for (const std::uint32_t row : fold.held_out) ++times[row];
    }
    return std::all_of(rows.begin(), rows.end(),
                       [&](std::uint32_t row) { return times[row] == 1; });
  }

  // Leaves no total where it would not pay, or where each fold has terms of its own.
  void compute_total() {
    if (!problem_.folds_are_complements) return;
    std::vector<std::size_t> features;
    std::vector<std::size_t> places(problem_.features.columns.size(), SIZE_MAX);
    double saving = 0;
    for (const RidgeFold& fold : folds_) {
      const std::size_t terms = count_terms(problem_, fold.features);
      saving += gram_cost(fold.training.size(), terms) - gram_cost(fold.held_out.size(), terms);
      for (const std::size_t feature : fold.features) {
        if (places[feature] != SIZE_MAX) continue;
        places[feature] = features.size();
        features.push_back(feature);
      }
    }
    Rows rows;
    std::merge(folds_[0].training.begin(), folds_[0].training.end(), folds_[0].held_out.begin(),
               folds_[0].held_out.end(), std::back_inserter(rows));
    const std::size_t terms = count_terms(problem_, features);
    if (terms > problem_.max_side || gram_cost(rows.size(), terms) >= saving) return;

    Design design = design_on(problem_, features, rows, workers_);
    if (design.depends_on_rows) return;
    PanelCholesky gram(design.terms.size());
    std::vector<PanelCholesky> parts(can_keep_parts(rows, design.terms.size()) ? folds_.size() : 0,
                                     gram);
    for (std::size_t number = 0; number < parts.size(); ++number) {
      add_rows(design, folds_[number].held_out, 1, parts[number]);
      gram += parts[number];
    }
    if (parts.empty()) add_rows(design, rows, 1, gram);
    total_ = Total{std::move(design), std::move(places), std::move(gram), std::move(parts)};
  }

  // Puts the total, less the fold's part if that was kept, in the fold's order, and its centres in
  // the design. It declines where a held-out outlier would leave little but rounding error after
  // the subtraction.
  bool copy_total(std::size_t number, Design& design, PanelCholesky& gram) {
    if (!total_) return false;
    const RidgeFold& fold = folds_[number];
    Total& total = *total_;
    PanelCholesky* part = total.parts.empty() ? nullptr : &total.parts[number];
    const Design& all = total.design;
    // Padding maps to the intercept: its variance of 0 keeps it out of the fit.
    std::vector<std::size_t> source(design.terms.size());
    for (std::size_t at = 0; at < fold.features.size(); ++at) {
      std::iota(source.data() + design.first_term(at), source.data() + design.ends[at],
                all.first_term(total.places[fold.features[at]]));
    }
    std::iota(source.data() + design.inputs, source.data() + source.size(), all.inputs);
    for (std::size_t term = 0; term < source.size(); ++term) {
      const double remainder =
          design.terms[term].variance * static_cast<double>(fold.training.size());
      const double whole = total.gram(source[term], source[term]);
      const bool is_idle = remainder == 0 && term < design.inputs;
      if (!is_idle && remainder < kLeastRemainder * whole) return false;
    }
    workers_.for_each(count_panels(source.size()), [&](std::size_t panel, std::size_t /*worker*/) {
      for (std::size_t row = panel * kPanel; row < std::min(source.size(), (panel + 1) * kPanel);
           ++row) {
        design.terms[row].centre = all.terms[source[row]].centre;
        for (std::size_t column = 0; column <= row; ++column) {
          const auto [low, high] = std::minmax(source[row], source[column]);
          gram(row, column) = total.gram(high, low) - (part != nullptr ? (*part)(high, low) : 0);
        }
      }
    });
    return true;
  }

  void add_rows(const Design& design, const Rows& rows, double sign, PanelCholesky& gram) {
    const auto read = [&](std::size_t term, std::size_t begin, std::size_t end, double* out) {
      design.terms[term].read(&rows[begin], end - begin, out);
    };
    gram.add_products(rows.size(), design.terms.size(), read, workers_, sign);
  }

  void validate(const RidgeFold& fold, const Design& design,
                const std::vector<PanelCholesky>& factors, std::vector<RidgePath>& paths) {
    constexpr std::size_t kItemRows = kItemPanels * kPanel;
    const std::size_t rows = fold.held_out.size();
    const std::size_t items = divide_up(rows, kItemRows);
    const std::size_t inputs = design.inputs;
    const std::size_t item_losses = paths.size() * inputs;
    std::vector<std::vector<double>> packed(workers_.threads());
    std::vector<std::vector<double>> solved(workers_.threads());
    std::vector<double> losses;
    for (std::size_t first = 0; first < items; first += kItemsAtOnce) {
      const std::size_t count = std::min(kItemsAtOnce, items - first);
      losses.assign(count * item_losses, 0);
      workers_.for_each(count, [&](std::size_t item, std::size_t worker) {
        const std::size_t first_row = (first + item) * kItemRows;
        const std::size_t own_rows = std::min(kItemRows, rows - first_row);
        pack_rows(design, &fold.held_out[first_row], own_rows, packed[worker]);
        for (std::size_t index = 0; index < paths.size(); ++index) {
          std::vector<double>& panels =
              index + 1 < paths.size() ? solved[worker] = packed[worker] : packed[worker];
          for (std::size_t block = 0; block < inputs / kPanel; ++block) {
            for (std::size_t panel = 0; panel < count_panels(own_rows); ++panel) {
              factors[index].solve(&panels[panel * inputs * kPanel], block);
            }
          }
          for (std::size_t panel = 0; panel < count_panels(own_rows); ++panel) {
            PanelScorer(problem_, fold, first_row / kPanel + panel, paths[index])
                .add(&panels[panel * inputs * kPanel], 0, inputs,
                     &losses[item * item_losses + index * inputs]);
          }
        }
      });
      const double* loss = losses.data();
      for (std::size_t item = 0; item < count; ++item) {
        for (RidgePath& path : paths) {
          for (double& sum : path.losses) sum += *loss++;
        }
      }
    }
  }

  const RidgeProblem& problem_;
  const std::vector<RidgeFold>& folds_;
  Workers& workers_;
  bool has_tried_total_ = false;
  std::optional<Total> total_;
};

// The dual's rotations cost about four times as much per element as the primal's products.
bool suits_dual(const RidgeProblem& problem, const RidgeFold& fold) {
  const std::size_t terms = count_terms(problem, fold.features);
  const std::size_t rows = fold.training.size();
  return rows <= problem.max_side && (terms > 4 * rows || terms > problem.max_side);
}

}  // namespace

void ridge_paths(const RidgeProblem& problem, const std::vector<RidgeFold>& folds, Workers& workers,
                 const OnRidgeFold& on_fold) {
  PrimalSolver primal(problem, folds, workers);
  for (std::size_t next = 0; next < folds.size();) {
    // The primal spreads one fold over the threads, and the dual gives each thread a fold.
    std::vector<Design> designs;
    const std::size_t first = next;
    while (next < folds.size() && designs.size() < workers.threads() &&
           suits_dual(problem, folds[next])) {
      designs.push_back(design_on(problem, folds[next].features, folds[next].training, workers));
      ++next;
    }
    if (designs.empty()) on_fold(primal.solve(next++));
    const std::size_t penalties = problem.penalties.size();
    std::vector<std::vector<RidgePath>> paths(designs.size(), std::vector<RidgePath>(penalties));
    workers.for_each(designs.size() * penalties, [&](std::size_t item, std::size_t /*worker*/) {
      const std::size_t at = item / penalties;
      paths[at][item % penalties] =
          solve_dual(problem, designs[at], folds[first + at], problem.penalties[item % penalties]);
    });
    for (const std::vector<RidgePath>& own : paths) on_fold(own);
  }
}

}  // namespace featsift
