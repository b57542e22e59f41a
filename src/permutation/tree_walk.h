#ifndef FEATSIFT_PERMUTATION_TREE_WALK_H
#define FEATSIFT_PERMUTATION_TREE_WALK_H

// The one tree walk. A block of rows goes down a tree together, as lists that each node splits in
// two without a branch. Where some of a row's donors would go the other way, they leave the row's
// path as a stray, which follows the donors at its own group's nodes and the row at all others.
// A stray that reaches a leaf changes its donors' predictions by (that leaf - the row's own leaf).
//
// `Sets` says how a set of donors is held. It has:
//   Set                          a value that converts to false when empty
//   all(slot)                    every donor of the group
//   side_finder(column, test)    a function of a row that says which of its donors go left
//   left_part(set, sides), right_part(set, sides)
//   with_adder(use)              passes `use` a function of (slot, row, set, output, change). For a
//                                model with one output, its prefetch(slot, row, set) fetches what
//                                such an add touches.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <utility>
#include <vector>

#include "base/buffer.h"
#include "model/ensemble.h"
#include "permutation/bag.h"
#include "permutation/predictor.h"
#include "permutation/tree_lists.h"
#include "permutation/walk_plan.h"

namespace featsift {

template <typename Bin, typename Sets>
class TreeWalk {
 public:
  TreeWalk(const Ensemble& ensemble, const Bag& bag, const WalkPlan& plan)
      : ensemble_(ensemble), bag_(bag), plan_(plan) {}

  // Takes positions [begin, end) of the sample as the block.
  void load(const RowSample& sample, std::size_t begin, std::size_t end) {
    rows_ = end - begin;
    bins_.reserve(plan_.columns.size() * rows_);
    for (std::size_t place = 0; place < plan_.columns.size(); ++place) {
      ensemble_.columns()[plan_.columns[place]].read(sample.rows_of(plan_.columns[place]), begin,
                                                     end, bins_.data() + place * rows_, 1);
    }
    staying_.reserve(plan_.slots * rows_);
    staying_tree_.assign(plan_.slots, SIZE_MAX);
    own_leaf_.reserve(rows_);
    walkers_.resize(rows_);
    std::iota(walkers_.begin(), walkers_.end(), BlockRow{0});
    walker_count_ = rows_;
    table_rows_.resize(bag_.empty() ? 0 : rows_);
    for (std::size_t at = 0; at < table_rows_.size(); ++at) table_rows_[at] = sample[begin + at];
  }

  // Sends the block down one tree, and reports each change to `sets`.
  void walk(std::size_t tree, Sets& sets) {
    descend(tree, sets);
    if (arrived_ == 0) return;
    sets.with_adder([this](auto add) { this->report_changes(add); });
  }

  // Adds the leaves that the last walk took the rows themselves to.
  void add_own_leaves(std::int64_t* sums, std::size_t stride) const {
    const std::size_t width = ensemble_.width();
    for (std::size_t at = 0; at < walker_count_; ++at) {
      const std::size_t row = walkers_[at];
      const std::size_t leaf = own_leaf_[row];
      for (std::size_t part = 0; part < width; ++part) {
        sums[(leaf_outputs_[leaf] + part) * stride + row] += leaf_values_[leaf * width + part];
      }
    }
  }

 private:
  using Set = typename Sets::Set;

  using Stray = StrayOf<Set>;

  struct Arrival {
    Stray stray;
    std::uint32_t leaf;
  };
  // What is at a node: rows, and strays sorted by slot. Both lie in stacks that are free from their
  // ends on.
  struct Visit {
    std::uint32_t node;
    std::size_t rows_begin, rows_end;
    std::size_t strays_begin, strays_end;

    bool empty() const { return rows_end - rows_begin + strays_end - strays_begin == 0; }
  };

  static constexpr std::size_t kPrefetchAhead = 16;

  template <typename Value>
  static Value* room_for(std::vector<Value>& stack, std::size_t size) {
    if (stack.size() < size) stack.resize(size + size / 2);
    return stack.data();
  }

  void choose_walkers(std::size_t tree) {
    walker_count_ = 0;
    for (std::size_t row = 0; row < rows_; ++row) {
      walkers_[walker_count_] = static_cast<BlockRow>(row);
      walker_count_ += bag_.left_out(tree, table_rows_[row]) ? 1 : 0;
    }
  }

  void descend(std::size_t tree, const Sets& sets) {
    const TreeNode* nodes = ensemble_.tree(tree);
    if (!bag_.empty()) choose_walkers(tree);
    std::copy_n(walkers_.data(), walker_count_, room_for(row_stack_, rows_));
    leaf_values_.clear();
    leaf_outputs_.clear();
    arrived_ = 0;
    std::size_t waiting = 0;
    for (Visit visit{0, 0, walker_count_, 0, 0};;) {
      const TreeNode node = nodes[visit.node];
      if (node.left == 0) {
        arrive(tree, visit, node);
        if (waiting == 0) return;
        visit = pending_[--waiting];
        continue;
      }
      ensemble_.prefetch(tree, node.left);
      ensemble_.prefetch(tree, node.right);
      const auto [left, right] =
          node.by_set != 0
              ? split(tree, visit, node,
                      SetTest{ensemble_.columns()[node.column].set_bits.data() + node.cut}, sets)
              : split(tree, visit, node,
                      RangeTest<Bin>{static_cast<Bin>(1 - node.missing_left),
                                     static_cast<Bin>(node.cut + node.missing_left)},
                      sets);
      room_for(pending_, waiting + 1)[waiting] = right;
      waiting += left.empty() || right.empty() ? 0 : 1;
      visit = left.empty() ? right : left;
    }
  }

  template <typename Test>
  std::pair<Visit, Visit> split(std::size_t tree, const Visit& visit, TreeNode node, Test test,
                                const Sets& sets) {
    const Bin* bins = bins_.data() + plan_.column_place[node.column] * rows_;
    const std::uint32_t slot = plan_.slot_of_column[node.column];
    const std::size_t rows = visit.rows_end - visit.rows_begin;
    const std::size_t most_strays = visit.strays_end - visit.strays_begin + rows;
    // The left side is visited first, so it lies above the right.
    BlockRow* const row_base = room_for(row_stack_, visit.rows_end + rows);
    Stray* const stray_base = room_for(stray_stack_, visit.strays_end + 2 * most_strays);
    const Sides<BlockRow> first_rows{row_base + visit.rows_end, row_base + visit.rows_begin};
    const Sides<Stray> first_strays{stray_base + visit.strays_end + most_strays,
                                    stray_base + visit.strays_end};

    const Sides<BlockRow> last_rows = follow_rows(first_rows.right, rows, bins, test, first_rows);
    const Stray* next = stray_base + visit.strays_begin;
    std::size_t remaining = visit.strays_end - visit.strays_begin;
    Sides<Stray> strays = first_strays;
    if (slot != kNoSlot) {
      const std::size_t before = count_before_slot(next, remaining, slot);
      const std::size_t own = count_before_slot(next, remaining, slot + 1) - before;
      const auto find_sides = sets.side_finder(node.column, test);
      strays = follow_rows(next, before, bins, test, strays);
      strays = follow_donors<Sets>(next + before, own, find_sides, strays);
      next += before + own;
      remaining -= before + own;

      Set* staying = staying_.data() + slot * rows_;
      if (std::exchange(staying_tree_[slot], tree) != tree) {
        std::fill_n(staying, rows_, sets.all(slot));
      }
      strays.right = part_from_rows<Sets, true>(first_rows.left, last_rows.left, slot, find_sides,
                                                staying, strays.right);
      strays.left = part_from_rows<Sets, false>(first_rows.right, last_rows.right, slot, find_sides,
                                                staying, strays.left);
    }
    strays = follow_rows(next, remaining, bins, test, strays);

    const auto visit_to = [&](std::uint32_t child, BlockRow* rows_begin, BlockRow* rows_end,
                              Stray* strays_begin, Stray* strays_end) {
      return Visit{child, static_cast<std::size_t>(rows_begin - row_base),
                   static_cast<std::size_t>(rows_end - row_base),
                   static_cast<std::size_t>(strays_begin - stray_base),
                   static_cast<std::size_t>(strays_end - stray_base)};
    };
    return {
        visit_to(node.left, first_rows.left, last_rows.left, first_strays.left, strays.left),
        visit_to(node.right, first_rows.right, last_rows.right, first_strays.right, strays.right)};
  }

  // A row's own leaf may not be known yet, so the changes wait until the tree is done.
  void arrive(std::size_t tree, const Visit& visit, TreeNode node) {
    const auto leaf = static_cast<std::uint32_t>(leaf_outputs_.size());
    leaf_outputs_.push_back(node.right);
    for (std::size_t part = 0; part < ensemble_.width(); ++part) {
      leaf_values_.push_back(ensemble_.leaf_value(tree, visit.node, part));
    }
    for (std::size_t at = visit.rows_begin; at < visit.rows_end; ++at) {
      own_leaf_[row_stack_[at]] = leaf;
    }
    const std::size_t count = visit.strays_end - visit.strays_begin;
    Arrival* arrivals = room_for(arrivals_, arrived_ + count + kPrefetchAhead) + arrived_;
    const Stray* strays = stray_stack_.data() + visit.strays_begin;
    for (std::size_t at = 0; at < count; ++at) arrivals[at] = {strays[at], leaf};
    arrived_ += count;
  }

  template <typename Adder>
  void report_changes(Adder add) const {
    const std::int64_t* values = leaf_values_.data();
    const std::uint32_t* outputs = leaf_outputs_.data();
    const std::uint32_t* own_leaf = own_leaf_.data();
    const std::size_t width = ensemble_.width();
    const Arrival* const last = arrivals_.data() + arrived_;
    if (ensemble_.outputs() == 1) {
      for (const Arrival* at = arrivals_.data(); at != last; ++at) {
        const Stray stray = at->stray;
        const Stray ahead = at[kPrefetchAhead].stray;
        add.prefetch(ahead.slot(), ahead.row(), ahead.set);
        add(stray.slot(), stray.row(), stray.set, 0,
            values[at->leaf] - values[own_leaf[stray.row()]]);
      }
      return;
    }
    for (const Arrival* at = arrivals_.data(); at != last; ++at) {
      const Stray stray = at->stray;
      const std::size_t own = own_leaf[stray.row()];
      for (std::size_t part = 0; part < width; ++part) {
        std::int64_t change = values[at->leaf * width + part];
        if (outputs[own] == outputs[at->leaf]) {
          change -= values[own * width + part];
        } else {
          add(stray.slot(), stray.row(), stray.set, outputs[own] + part,
              -values[own * width + part]);
        }
        if (change != 0)
          add(stray.slot(), stray.row(), stray.set, outputs[at->leaf] + part, change);
      }
    }
  }

  const Ensemble& ensemble_;
  const Bag& bag_;
  const WalkPlan& plan_;
  std::size_t rows_ = 0;
  std::vector<std::size_t> table_rows_;  // kept only for a bag
  std::vector<BlockRow> walkers_;        // the rows that go down the current tree
  std::size_t walker_count_ = 0;
  Buffer<Bin> bins_;
  Buffer<Set> staying_;                    // by slot and row: the donors still on the row's path
  std::vector<std::size_t> staying_tree_;  // the tree that each slot's were last reset for
  Buffer<std::uint32_t> own_leaf_;
  std::vector<BlockRow> row_stack_;
  std::vector<Stray> stray_stack_;
  std::vector<Visit> pending_;
  std::vector<std::int64_t> leaf_values_;  // of the leaves reached, in that order
  std::vector<std::uint32_t> leaf_outputs_;
  std::vector<Arrival> arrivals_;
  std::size_t arrived_ = 0;
};

}  // namespace featsift

#endif
