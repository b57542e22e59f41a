#ifndef FEATSIFT_PERMUTATION_DONORS_H
#define FEATSIFT_PERMUTATION_DONORS_H

#include <cstddef>
#include <cstdint>
#include <vector>

namespace featsift {

// The most draws that are worked on together.
constexpr std::size_t kLanes = 16;

struct Strata {
  // `codes` is empty for one stratum, or each row's stratum from 0, with none unused.
  Strata(std::size_t row_count, const std::vector<int>& codes);

  std::size_t count() const { return starts.size() - 1; }
  std::size_t size(std::size_t stratum) const { return starts[stratum + 1] - starts[stratum]; }

  std::vector<std::uint32_t> of_row;
  std::vector<std::uint32_t> rows;  // sorted by stratum
  std::vector<std::size_t> starts;  // into `rows`
};

// Says from which row each row takes a group's values. A draw gives every row one donor.
//
// When sampling, a draw is a repeat: one shuffle within strata, the same for every group. When
// exact, draw k gives each row the k-th distinct value that the group has in the row's stratum.
class Donors {
 public:
  Donors(Strata strata, std::uint64_t seed, std::size_t repeats);
  // For each group, each row's twin: the first row of its stratum with the same values. A group
  // with no twins has no draws.
  Donors(Strata strata, std::vector<std::vector<int>> twins);

  bool exact() const { return repeats_ == 0; }
  const Strata& strata() const { return strata_; }
  std::size_t draws(std::size_t group) const { return exact() ? kinds_[group].most : repeats_; }
  // How many values are kept per group and metric.
  std::size_t results() const { return exact() ? 1 : repeats_; }

  // Readies a draw for read(). Up to kLanes draws in a row are ready together, and may be readied
  // on several threads.
  void prepare(std::size_t draw);

  // The donors of rows [begin, end), in `scratch` or elsewhere.
  const std::uint32_t* read(std::size_t group, std::size_t draw, std::size_t begin, std::size_t end,
                            std::uint32_t* scratch) const;

  // Exact only: the share of the row's possible donors that this draw stands for.
  double share(std::size_t group, std::size_t draw, std::size_t row) const;
  // Exact only: turns sums per distinct donor into each row's mean over the rows it donates to.
  void spread_to_twins(std::size_t group, double* donated) const;

 private:
  // A group's distinct values, stratum after stratum.
  struct Kinds {
    std::vector<int> twins;
    std::vector<std::uint32_t> rows;
    std::vector<double> shares;
    std::vector<std::size_t> starts;
    std::size_t most = 0;
  };

  Strata strata_;
  std::uint64_t seed_ = 0;
  std::size_t repeats_ = 0;
  std::vector<std::vector<std::uint32_t>> orders_;  // draw d is kept in slot d % size
  std::vector<std::size_t> draw_in_slot_;
  std::vector<Kinds> kinds_;
};

}  // namespace featsift

#endif
