#include "shapley/subsets.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/checkpoint.h"
#include "base/random.h"
#include "linear/vectors.h"

namespace featsift {
namespace {

// As in lm(), a column is aliased once less than this share of its length is left.
constexpr double kAliased = 1e-7;

// What the columns that have entered a fit leave of the others.
class Residuals {
 public:
  explicit Residuals(const SubsetProblem& problem) : problem_(&problem), values_(problem.columns) {
    enter_column(0);
    rank_ = 0;
  }

  // Takes from `other` the columns of `player` and of all after it.
  void copy_from(const Residuals& other, std::size_t player) {
    const std::size_t first = problem_->starts[player] * problem_->height;
    std::copy(other.values_.data() + first, other.values_.data() + values_.size(), &values_[first]);
    rank_ = other.rank_;
  }

  // Enters a player, and takes it out of the columns that follow.
  void enter(std::size_t player) {
    for (std::size_t at = problem_->starts[player]; at < problem_->starts[player + 1]; ++at) {
      enter_column(at);
    }
  }

  // Writes this fit's term of the sums in SubsetShares.
  void describe(double* out) const {
    const std::size_t height = problem_->height;
    const double* left = &values_[values_.size() - height];
    for (std::size_t column = 0; column < height; ++column) {
      for (std::size_t row = column; row < height; ++row) *out++ = left[row] * left[column];
    }
    const auto free = static_cast<double>(problem_->rows - 1);
    *out = dot(left, left, height) * free / (free - static_cast<double>(rank_));
  }

 private:
  void enter_column(std::size_t column) {
    const std::size_t height = problem_->height;
    const double* own = &values_[column * height];
    const double* given = &problem_->columns[column * height];
    const double squares = dot(own, own, height);
    if (squares <= kAliased * kAliased * dot(given, given, height)) return;
    ++rank_;
    for (std::size_t first = (column + 1) * height; first < values_.size(); first += height) {
      add_scaled(own, -dot(own, &values_[first], height) / squares, &values_[first], height);
    }
  }

  const SubsetProblem* problem_;
  std::vector<double> values_;
  std::size_t rank_ = 0;
};

std::size_t term_size(const SubsetProblem& problem) {
  return problem.height * (problem.height + 1) / 2 + 1;
}

// Visits each subset once, as its predecessor plus a later player. With w(s) the chance that given
// s players are just those before another, a player's share is the sum over all subsets of w(s)
// times their term, less the sum over those that hold it of (w(s) + w(s - 1)) times theirs. The
// subsets that hold a player are whole branches of the visit.
class SubsetWalk {
 public:
  explicit SubsetWalk(const SubsetProblem& problem)
      : players_(problem.players()),
        size_(term_size(problem)),
        chances_(players_ + 1),
        fits_(players_ + 1, Residuals(problem)),
        branches_((players_ + 1) * size_),
        all_(size_),
        shares_(players_ * size_) {
    chances_[0] = 1 / static_cast<double>(players_);
    for (std::size_t count = 1; count < players_; ++count) {
      chances_[count] =
          chances_[count - 1] * static_cast<double>(count) / static_cast<double>(players_ - count);
    }
  }

  SubsetShares run() {
    visit(0, 0);
    for (std::size_t player = 0; player < players_; ++player) {
      add_scaled(all_.data(), 1, &shares_[player * size_], size_);
    }
    return shares_;
  }

 private:
  // Leaves the sum over this subset's branch at its `count`.
  // NOLINTNEXTLINE(misc-no-recursion): one level for each player, of which there are few.
  void visit(std::size_t count, std::size_t first_free) {
    double* branch = &branches_[count * size_];
    fits_[count].describe(branch);
    add_scaled(branch, chances_[count], all_.data(), size_);
    const double weight = chances_[count] + (count > 0 ? chances_[count - 1] : 0);
    for (std::size_t at = 0; at < size_; ++at) branch[at] *= weight;
    if (first_free + 4 < players_) checkpoint();
    for (std::size_t player = first_free; player < players_; ++player) {
      fits_[count + 1].copy_from(fits_[count], player);
      fits_[count + 1].enter(player);
      visit(count + 1, player + 1);
      add_scaled(branch + size_, 1, branch, size_);
      add_scaled(branch + size_, -1, &shares_[player * size_], size_);
    }
  }

  std::size_t players_;
  std::size_t size_;
  std::vector<double> chances_;
  std::vector<Residuals> fits_;  // by the number of players
  std::vector<double> branches_;
  std::vector<double> all_;
  SubsetShares shares_;
};

SubsetProblem in_order(const SubsetProblem& problem, const std::vector<std::size_t>& order) {
  SubsetProblem sorted{{}, problem.height, {}, problem.rows};
  const auto append = [&](std::size_t begin, std::size_t end) {
    const double* columns = problem.columns.data();
    sorted.columns.insert(sorted.columns.end(), columns + begin * problem.height,
                          columns + end * problem.height);
  };
  append(0, 1);
  for (const std::size_t player : order) {
    sorted.starts.push_back(sorted.columns.size() / problem.height);
    append(problem.starts[player], problem.starts[player + 1]);
  }
  sorted.starts.push_back(problem.starts.back());
  append(problem.starts.back(), problem.starts.back() + 1);
  return sorted;
}

}  // namespace

SubsetShares share_all_subsets(const SubsetProblem& problem) { return SubsetWalk(problem).run(); }

SubsetShares share_random_orders(const SubsetProblem& problem, std::size_t pairs,
                                 std::uint64_t seed, std::size_t repeat) {
  const std::size_t size = term_size(problem);
  const double weight = 1 / static_cast<double>(2 * pairs);
  SubsetShares shares(problem.players() * size);
  std::vector<double> term(size);
  std::vector<std::size_t> order(problem.players());
  std::iota(order.begin(), order.end(), std::size_t{0});
  RandomStream random(seed, repeat);
  for (std::size_t done = 0; done < 2 * pairs; ++done) {
    if (done % 2 == 0) {
      random.shuffle(order.data(), order.size());
    } else {
      std::reverse(order.begin(), order.end());
    }
    const SubsetProblem sorted = in_order(problem, order);
    Residuals fit(sorted);
    fit.describe(term.data());
    for (std::size_t place = 0; place < order.size(); ++place) {
      double* share = &shares[order[place] * size];
      add_scaled(term.data(), weight, share, size);
      fit.enter(place);
      fit.describe(term.data());
      add_scaled(term.data(), -weight, share, size);
      checkpoint();
    }
  }
  return shares;
}

}  // namespace featsift
