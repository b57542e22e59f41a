#ifndef FEATSIFT_SHAPLEY_ADDITIVE_H
#define FEATSIFT_SHAPLEY_ADDITIVE_H

// The closed form of the shares, for a sum of one effect per player under a squared loss.
//
// Let a be a player's effect in a row less its mean over the donors, A the sum of all players' a,
// and r the row's residual. Whatever the order, an order and its reverse together give the player
// a (2 r + A).

#include <vector>

#include "permutation/scorer.h"
#include "shapley/step_predictor.h"

namespace featsift {

bool has_closed_form(const std::vector<Fit>& fits, const Scorer& scorer);

// Gives the scorer the shares of `players`.
void share_additive(const std::vector<Fit>& fits, const std::vector<std::size_t>& players,
                    ScoredColumns scored, Scorer& scorer, Workers& workers);

}  // namespace featsift

#endif
