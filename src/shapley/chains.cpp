#include "shapley/chains.h"

#include <algorithm>
#include <utility>

#include "base/columns.h"

namespace featsift {

ChainPlan::ChainPlan(const Donors& donors, std::size_t groups, std::vector<std::size_t> players,
                     std::uint64_t seed, std::size_t repeats)
    : receivers_(donors.receivers()),
      strata_(donors.strata(0)),
      players_(std::move(players)),
      player_of_group_(groups, static_cast<std::uint32_t>(players_.size())),
      seed_(seed),
      repeats_(repeats) {
  for (std::uint32_t player = 0; player < players_.size(); ++player) {
    player_of_group_[players_[player]] = player;
  }
  for (std::size_t stratum = 0; stratum < strata_.count(); ++stratum) {
    std::size_t first = strata_.starts[stratum];
    double total = 0;
    for (std::size_t at = first; at < strata_.starts[stratum + 1]; ++at) {
      first += strata_.rows[at] < strata_.first_donor ? 1 : 0;
      total += strata_.weight(strata_.rows[at]);
      if (!strata_.weights.empty()) weight_so_far_.push_back(total);
    }
    first_donors_.push_back(first);
  }
}

std::uint32_t ChainPlan::draw_donor(std::size_t stratum, RandomStream& random) const {
  const std::size_t first = first_donors_[stratum];
  const std::size_t end = strata_.starts[stratum + 1];
  if (weight_so_far_.empty()) {
    return strata_.rows[first + random.below(static_cast<std::uint32_t>(end - first))];
  }
  const double* totals = weight_so_far_.data();
  const double point = static_cast<double>(random.next() >> 11U) * 0x1p-53 * totals[end - 1];
  const double* found = std::upper_bound(totals + first, totals + end - 1, point);
  return strata_.rows[static_cast<std::size_t>(found - totals)];
}

void ChainPlan::draw_pair(std::size_t at, Chains& chains, std::vector<std::uint32_t>& order) const {
  const std::size_t position = position_of(chains.first + at);
  const auto row = static_cast<std::uint32_t>(receivers_[position]);
  RandomStream random(seed_, position, repeat_of(chains.first + at));
  chains.rows[at] = chains.rows[at + 1] = row;
  for (std::size_t lane = 0; lane < 2 * kChainLanes; ++lane) {
    chains.donors[at * kChainLanes + lane] = draw_donor(strata_.of_row[row], random);
  }
  order = player_of_group_;
  random.shuffle(order.data(), order.size());
  const auto steps = static_cast<std::uint32_t>(chains.steps);
  std::uint32_t place = 0;
  for (const std::uint32_t player : order) {
    if (player == steps) continue;
    chains.places[at * steps + player] = place++;
    chains.places[(at + 1) * steps + player] = steps - place;
  }
}

void ChainPlan::draw(std::size_t begin, std::size_t end, Chains& chains, Workers& workers) const {
  chains.first = begin;
  chains.count = end - begin;
  chains.steps = players_.size();
  chains.rows.resize(chains.count);
  chains.donors.resize(chains.count * kChainLanes);
  chains.places.resize(chains.count * chains.steps);
  std::vector<std::vector<std::uint32_t>> orders(workers.threads());
  for_each_column(
      player_of_group_.size() + 2 * kChainLanes, chains.count / 2, workers,
      [&](std::size_t pair, std::size_t worker) { draw_pair(2 * pair, chains, orders[worker]); });
}

}  // namespace featsift
