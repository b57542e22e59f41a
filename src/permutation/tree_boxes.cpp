#include "permutation/tree_boxes.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/checkpoint.h"

namespace featsift {
namespace {

// These decide only the speed: boxes give the same sums as the walk.
constexpr std::size_t kSampleRows = 64;  // to tell which side of a split most rows take
constexpr std::size_t kFewestRows = 512;
constexpr std::size_t kMostBoundsPerTree = 600;  // about seven full levels
constexpr std::size_t kMostBounds = std::size_t{1} << 21U;
constexpr std::size_t kMostSets = std::size_t{1} << 18U;

// The bins of one column that reach a node: those above `low` and up to `high`, and perhaps bin 0.
struct Range {
  std::uint32_t column;
  std::uint32_t low;
  std::uint32_t high;
  bool takes_missing;
};

// A stable counting sort.
template <typename Key>
void sort_jumps(std::vector<Jump>& jumps, std::size_t keys, const Key& key) {
  if (keys == 1) return;
  std::vector<std::size_t> starts(keys + 1);
  for (const Jump& jump : jumps) ++starts[key(jump) + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  std::vector<Jump> sorted(jumps.size());
  for (const Jump& jump : jumps) sorted[starts[key(jump)]++] = jump;
  jumps = std::move(sorted);
}

}  // namespace

class Boxes::Builder {
 public:
  Builder(const Ensemble& ensemble, std::size_t rows, Boxes& boxes)
      : ensemble_(ensemble), boxes_(boxes), sample_(kSampleRows) {
    for (const BinnedColumn& column : ensemble.columns()) {
      sample_bins_.emplace_back();
      for (std::size_t at = 0; at < kSampleRows && column.count > 0; ++at) {
        sample_bins_.back().push_back(column[at * rows / kSampleRows]);
      }
    }
    std::iota(sample_.begin(), sample_.end(), 0U);
  }

  // Says whether the tree suits boxes.
  bool add_tree(std::size_t tree) {
    tree_ = tree;
    output_.reset();
    most_bounds_ = std::min(kMostBounds, (tree + 1) * kMostBoundsPerTree);
    const std::int64_t usual = visit(0, sample_.data(), sample_.data() + kSampleRows, 0);
    boxes_.usual_sums_[output_.value_or(0)] += usual;
    return suits_;
  }

 private:
  // NOLINTBEGIN(misc-no-recursion): at most kDeepestBox deep.
  // Adds the boxes below a node, and returns its usual leaf. The sample's rows [first, last) reach
  // it.
  std::int64_t visit(std::uint32_t index, std::uint32_t* first, std::uint32_t* last,
                     std::size_t depth) {
    const TreeNode node = ensemble_.tree(tree_)[index];
    suits_ = suits_ && node.by_set == 0 && depth < kDeepestBox && ++visits_ < most_bounds_ &&
             boxes_.bounds_.size() < most_bounds_;
    if (!suits_) return 0;
    if (node.left == 0) {
      suits_ = output_.value_or(node.right) == node.right;
      output_ = node.right;
      return ensemble_.leaf_value(tree_, index, 0);
    }
    const BinnedColumn& column = ensemble_.columns()[node.column];
    const auto place = static_cast<std::size_t>(
        std::find_if(ranges_.begin(), ranges_.end(),
                     [&](const Range& range) { return range.column == node.column; }) -
        ranges_.begin());
    const bool is_new = place == ranges_.size();
    const Range before = is_new ? Range{node.column, 0, column.count - 1, true} : ranges_[place];
    // With no missing values, bin 0 is best taken as the lowest.
    const bool missing_left = node.missing_left != 0 || !column.has_missing;
    const Range left{node.column, before.low, std::min<std::uint32_t>(before.high, node.cut),
                     before.takes_missing && missing_left};
    const Range right{node.column, std::max<std::uint32_t>(before.low, node.cut), before.high,
                      before.takes_missing && !missing_left};
    const auto is_empty = [&](const Range& range) {
      return range.low >= range.high && !(range.takes_missing && column.has_missing);
    };
    if (is_empty(left)) return visit(node.right, first, last, depth + 1);
    if (is_empty(right)) return visit(node.left, first, last, depth + 1);

    const std::uint32_t* bins = sample_bins_[node.column].data();
    std::uint32_t* middle = std::partition(first, last, [&](std::uint32_t at) {
      return bins[at] == 0 ? missing_left : bins[at] <= node.cut;
    });
    boxes_.sample_splits_ += static_cast<std::size_t>(last - first);
    if (is_new) ranges_.push_back(before);
    const auto visit_side = [&](bool is_left) {
      ranges_[place] = is_left ? left : right;
      return is_left ? visit(node.left, first, middle, depth + 1)
                     : visit(node.right, middle, last, depth + 1);
    };
    const bool most_go_left = middle - first >= last - middle;
    const std::int64_t usual = visit_side(most_go_left);
    add_box(visit_side(!most_go_left) - usual);
    ranges_[place] = before;
    if (is_new) ranges_.pop_back();
    return usual;
  }
  // NOLINTEND(misc-no-recursion)

  // Adds the box that `ranges_` now describes.
  void add_box(std::int64_t value) {
    if (value == 0 || !suits_) return;
    std::vector<Bound>& bounds = boxes_.bounds_;
    const auto first_bound = static_cast<std::uint32_t>(bounds.size());
    const auto box = static_cast<std::uint32_t>(boxes_.boxes_.size());
    for (Range range : ranges_) {
      const std::uint32_t column = range.column;
      std::vector<Jump>& jumps = boxes_.jumps_[column];
      if (range.low >= range.high) range.low = range.high = 0;
      // Missing values pass both bounds, or else fail the lower one.
      if (range.low > 0 || !range.takes_missing) {
        bounds.push_back({column, boxes_.set_above(column, range.low, range.takes_missing), false});
        jumps.push_back({box, range.low, true});
        // They are the lowest bin, and so lie apart from the rest of the range.
        if (range.takes_missing) jumps.push_back({box, 0, false});
      }
      if (range.high + 1 < ensemble_.columns()[column].count) {
        bounds.push_back({column, boxes_.set_above(column, range.high, false), true});
        jumps.push_back({box, range.high, false});
      }
    }
    const auto last_bound = static_cast<std::uint32_t>(bounds.size());
    boxes_.boxes_.push_back({value, output_.value_or(0), first_bound, last_bound});
  }

  const Ensemble& ensemble_;
  Boxes& boxes_;
  std::vector<std::uint32_t> sample_;
  std::vector<std::vector<std::uint32_t>> sample_bins_;
  std::vector<Range> ranges_;
  std::size_t tree_ = 0;
  std::optional<std::uint32_t> output_;
  std::size_t visits_ = 0;  // counted because nodes may share children
  std::size_t most_bounds_ = 0;
  bool suits_ = true;
};

std::size_t Boxes::splits_per_row() const { return sample_splits_ / kSampleRows; }

std::optional<Boxes> Boxes::of(const Ensemble& ensemble, std::size_t rows) {
  if (rows < kFewestRows || ensemble.width() > 1 || ensemble.nodes() > kMostBounds)
    return std::nullopt;
  Boxes boxes;
  boxes.columns_ = &ensemble.columns();
  boxes.first_set_.push_back(0);
  for (const BinnedColumn& column : ensemble.columns()) {
    const std::size_t sets =
        boxes.sets() + std::size_t{column.count} * (column.has_missing ? 2 : 1);
    if (sets > kMostSets) return std::nullopt;
    boxes.first_set_.push_back(static_cast<std::uint32_t>(sets));
  }
  boxes.boxes_.reserve(ensemble.nodes() / 2);
  boxes.usual_sums_.resize(ensemble.outputs());
  boxes.jumps_.resize(ensemble.columns().size());
  Builder builder(ensemble, rows, boxes);
  for (std::size_t tree = 0; tree < ensemble.trees(); ++tree) {
    checkpoint();
    if (!builder.add_tree(tree)) return std::nullopt;
  }
  for (std::size_t column = 0; column < boxes.jumps_.size(); ++column) {
    std::vector<Jump>& jumps = boxes.jumps_[column];
    if (jumps.empty()) continue;
    sort_jumps(jumps, ensemble.columns()[column].count, [](const Jump& jump) { return jump.bin; });
    sort_jumps(jumps, ensemble.outputs(),
               [&](const Jump& jump) { return boxes.boxes_[jump.box].output; });
  }
  return boxes;
}

}  // namespace featsift
