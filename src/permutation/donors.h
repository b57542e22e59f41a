#ifndef FEATSIFT_PERMUTATION_DONORS_H
#define FEATSIFT_PERMUTATION_DONORS_H

#include <cstddef>
#include <cstdint>
#include <vector>

#include "permutation/row_sample.h"
#include "permutation/strata.h"

namespace featsift {

// The most draws that are worked on together.
constexpr std::size_t kLanes = 16;
// The most rows in a set of neighbours.
constexpr std::size_t kMostNeighbours = 256;

// Further rows of the table, which hold what each row gets from its donor: one copy of all rows for
// each of some draws, from `first` on. Later draws use them again.
struct Layer {
  std::size_t first = 0;
  std::size_t draws = 0;  // 0 for no layer
};

// Says from which row of a table each receiver takes a group's values. The receivers are the rows
// that are predicted, each at a position; across folds a row may have several, or none. A draw
// gives every position one donor.
//
// When sampling, a draw is a repeat: one shuffle within strata in which no row keeps its place, the
// same for every group. When exact, draw k gives each row the k-th distinct value that the group
// has in the row's stratum.
//
// Each group may have strata of its own, which are small sets of neighbours. A repeat then turns
// each set round by some places, so that none has to be kept, and takes all turns before any again.
class Donors {
 public:
  // `strata` has one entry for all groups or, if they are `neighbours`, one for each, as has
  // `layers` unless it is empty.
  Donors(RowSample receivers, std::vector<Strata> strata, bool neighbours, std::uint64_t seed,
         std::size_t repeats, std::vector<Layer> layers = {});
  // For each group, each row's twin: the first row of its stratum with the same values. A group
  // with no twins has no draws.
  Donors(RowSample receivers, std::vector<Strata> all_strata, bool neighbours,
         std::vector<std::vector<int>> twins);
  // For each group a list of rows, sorted by stratum. They stand in for its distinct values.
  Donors(RowSample receivers, Strata sets, std::vector<std::vector<std::uint32_t>> lists);

  const RowSample& receivers() const { return receivers_; }
  // Without those of layers.
  std::size_t table_rows() const { return strata_[0].rows.size(); }
  // Whether a shuffle makes every row of the table a donor equally often.
  bool is_balanced() const;
  bool exact() const { return repeats_ == 0; }
  bool are_neighbours() const { return are_neighbours_; }
  // Whether read() writes to its scratch space.
  bool needs_scratch() const { return exact() || are_neighbours_; }
  const Strata& strata(std::size_t group) const { return strata_[are_neighbours_ ? group : 0]; }
  std::size_t draws(std::size_t group) const { return exact() ? kinds_[group].most : repeats_; }
  // How many values are kept per group and metric.
  std::size_t results() const { return exact() ? 1 : repeats_; }

  // Readies a draw for read(). Up to kLanes draws in a row are ready together, and may be readied
  // on several threads.
  void prepare(std::size_t draw);

  // The rows whose values positions [begin, end) take, in `scratch` or elsewhere.
  const std::uint32_t* read(std::size_t group, std::size_t draw, std::size_t begin, std::size_t end,
                            std::uint32_t* scratch) const;
  // The same for the donors that those values are owed to, which differ only with a Layer.
  const std::uint32_t* credited(std::size_t group, std::size_t draw, std::size_t begin,
                                std::size_t end, std::uint32_t* scratch) const;

  // Exact only: where each stratum's donors start among the group's, and where the last end.
  const std::vector<std::size_t>& list_starts(std::size_t group) const {
    return kinds_[group].starts;
  }
  // Exact only: the weight of the row's possible donors that this draw stands for.
  double donor_weight(std::size_t group, std::size_t draw, std::size_t row) const;
  // Exact only: turns sums per distinct donor into what each row donates, by its weight.
  void spread_to_twins(std::size_t group, double* donated) const;

 private:
  // A group's distinct values, stratum after stratum.
  struct Kinds {
    std::vector<int> twins;
    std::vector<std::uint32_t> rows;
    std::vector<double> weights;
    std::vector<std::size_t> starts;
    std::size_t most = 0;
  };

  void turn_neighbours(std::size_t group, std::size_t draw, std::size_t begin, std::size_t end,
                       std::uint32_t* donors) const;

  RowSample receivers_;
  std::vector<Strata> strata_;
  bool are_neighbours_;
  std::vector<std::vector<std::uint8_t>> seats_;  // by group and row: its place among neighbours
  std::vector<Layer> layers_;
  std::uint64_t seed_ = 0;
  std::size_t repeats_ = 0;
  std::vector<std::vector<std::uint32_t>> orders_;  // draw d is kept in slot d % size
  std::vector<std::size_t> draw_in_slot_;
  std::vector<Kinds> kinds_;
};

}  // namespace featsift

#endif
