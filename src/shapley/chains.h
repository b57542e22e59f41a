#ifndef FEATSIFT_SHAPLEY_CHAINS_H
#define FEATSIFT_SHAPLEY_CHAINS_H

// A chain takes one row through one order of the players, which are the groups that a model may
// use. At step s the first s players have the row's own values, and all others those of a donor.
// The step after the last is the row itself. A chain has one donor in each of its lanes.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/parallel.h"
#include "base/random.h"
#include "permutation/donors.h"

namespace featsift {

// As many as one vector of 16-bit numbers holds on any processor.
constexpr std::size_t kChainLanes = 8;

// Some chains that follow each other. A cell is one lane of one step, counted chain after chain.
struct Chains {
  std::size_t first = 0;
  std::size_t count = 0;
  std::size_t steps = 0;
  std::vector<std::uint32_t> rows;    // by chain
  std::vector<std::uint32_t> donors;  // by chain and lane
  std::vector<std::uint32_t> places;  // by chain and player: the last step at which it is a donor's

  std::size_t cells_per_chain() const { return steps * kChainLanes; }
  std::size_t cells() const { return count * cells_per_chain(); }
  std::uint32_t place(std::size_t chain, std::size_t player) const {
    return places[chain * steps + player];
  }
};

// Gives each position, in each repeat, two chains: a random order and its reverse. Donors are drawn
// with replacement and by weight from the row's stratum, so a chain's lanes are independent.
class ChainPlan {
 public:
  // `players` are ascending, among `groups`. Their orders do not depend on which others play.
  ChainPlan(const Donors& donors, std::size_t groups, std::vector<std::size_t> players,
            std::uint64_t seed, std::size_t repeats);

  const std::vector<std::size_t>& players() const { return players_; }
  std::size_t repeats() const { return repeats_; }
  std::size_t chains_per_position() const { return 2 * repeats_; }
  std::size_t position_of(std::size_t chain) const { return chain / chains_per_position(); }
  std::size_t repeat_of(std::size_t chain) const { return chain / 2 % repeats_; }

  // Fills in chains [begin, end). Both are even.
  void draw(std::size_t begin, std::size_t end, Chains& chains, Workers& workers) const;

 private:
  void draw_pair(std::size_t at, Chains& chains, std::vector<std::uint32_t>& order) const;
  std::uint32_t draw_donor(std::size_t stratum, RandomStream& random) const;

  const RowSample& receivers_;
  const Strata& strata_;
  std::vector<std::size_t> players_;
  std::vector<std::uint32_t> player_of_group_;  // the number of players, for a group that is none
  std::uint64_t seed_;
  std::size_t repeats_;
  std::vector<std::size_t> first_donors_;  // by stratum, into its rows
  std::vector<double> weight_so_far_;      // beside the strata's rows, if they have weights
};

}  // namespace featsift

#endif
