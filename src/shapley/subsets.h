#ifndef FEATSIFT_SHAPLEY_SUBSETS_H
#define FEATSIFT_SHAPLEY_SUBSETS_H

// Shares of what least squares explains, over the orders in which players can enter the fit.
//
// Let [1, X, y] = QR. Then the residuals of any subset's fit are Q v, where v is what its columns
// of R leave of y's. So a player saves row i the squared error q' M q, where q is that row of Q and
// M the Shapley sum of the matrices v v'. No subset touches the rows.

#include <cstddef>
#include <cstdint>
#include <vector>

namespace featsift {

struct SubsetProblem {
  // R's columns: the intercept's, each player's in turn, and the outcome's.
  std::vector<double> columns;
  std::size_t height = 0;
  std::vector<std::size_t> starts;  // each player's first column, and then the outcome's
  std::size_t rows = 0;             // of Q

  std::size_t players() const { return starts.size() - 1; }
};

// For each player in turn, M's lower triangle column after column, and then what the player saves
// of the sum of squares that is adjusted for its degrees of freedom.
using SubsetShares = std::vector<double>;

SubsetShares share_all_subsets(const SubsetProblem& problem);

// The mean over `pairs` random orders and their reverses.
SubsetShares share_random_orders(const SubsetProblem& problem, std::size_t pairs,
                                 std::uint64_t seed, std::size_t repeat);

}  // namespace featsift

#endif
