#ifndef FEATSIFT_PERMUTATION_TREE_LISTS_H
#define FEATSIFT_PERMUTATION_TREE_LISTS_H

// The inner loops of TreeWalk. Each writes every item to both sides and advances only the side that
// it belongs to, because which that is cannot be predicted. They are not inlined, so that each has
// all the registers.

#include <cstddef>
#include <cstdint>

namespace featsift {

using BlockRow = std::uint16_t;

// Bins in [low, low + size) go left; NA is among them if `low` is 0.
template <typename Bin>
struct RangeTest {
  Bin low;
  Bin size;
  bool operator()(Bin bin) const { return static_cast<Bin>(bin - low) < size; }
};

struct SetTest {
  const std::uint32_t* bits;
  bool operator()(std::uint32_t bin) const { return ((bits[bin / 32] >> (bin % 32)) & 1U) != 0; }
};

// Some donors of one group that have left a row's path.
template <typename Set>
struct StrayOf {
  std::uint32_t key;  // the group's slot, then the row
  Set set;

  std::uint32_t slot() const { return key >> 16U; }
  BlockRow row() const { return static_cast<BlockRow>(key); }
};

template <typename Item>
struct Sides {
  Item* left;
  Item* right;
};

inline BlockRow row_of(BlockRow row) { return row; }
template <typename Set>
BlockRow row_of(const StrayOf<Set>& stray) {
  return stray.row();
}

// Calls `store(at, decide(at))` for each position. Many CPUs hold back a load until earlier stores
// have an address, which here depends on the decision before, so four are decided at a time.
template <typename Decide, typename Store>
inline __attribute__((always_inline)) void in_fours(std::size_t count, const Decide& decide,
                                                    const Store& store) {
  std::size_t at = 0;
  for (; at + 4 <= count; at += 4) {
    const auto first = decide(at);
    const auto second = decide(at + 1);
    const auto third = decide(at + 2);
    const auto fourth = decide(at + 3);
    store(at, first);
    store(at + 1, second);
    store(at + 2, third);
    store(at + 3, fourth);
  }
  for (; at < count; ++at) store(at, decide(at));
}

template <typename Set>
std::size_t count_before_slot(const StrayOf<Set>* strays, std::size_t count, std::uint32_t slot) {
  if (count == 0) return 0;
  std::size_t first = 0;
  for (; count > 1; count -= count / 2) {
    first += strays[first + count / 2 - 1].slot() < slot ? count / 2 : 0;
  }
  return first + (strays[first].slot() < slot ? 1 : 0);
}

// Sends rows or strays the way that their row goes, and returns the new ends. `out.right` may be
// `items`.
template <typename Item, typename Bin, typename Test>
__attribute__((noinline)) Sides<Item> follow_rows(const Item* items, std::size_t count,
                                                  const Bin* bins, Test test, Sides<Item> out) {
  std::size_t lefts = 0;
  in_fours(
      count, [&](std::size_t at) -> std::size_t { return test(bins[row_of(items[at])]); },
      [&](std::size_t at, std::size_t is_left) {
        const Item item = items[at];
        out.left[lefts] = item;
        out.right[at - lefts] = item;
        lefts += is_left;
      });
  return {out.left + lefts, out.right + (count - lefts)};
}

// Divides strays between the sides that their donors go to.
template <typename Sets, typename Stray, typename FindSides>
__attribute__((noinline)) Sides<Stray> follow_donors(const Stray* strays, std::size_t count,
                                                     FindSides find_sides, Sides<Stray> out) {
  in_fours(
      count, [&](std::size_t at) { return find_sides(strays[at].row()); },
      [&](std::size_t at, auto sides) {
        const Stray stray = strays[at];
        const auto left = Sets::left_part(stray.set, sides);
        const auto right = Sets::right_part(stray.set, sides);
        *out.left = {stray.key, left};
        *out.right = {stray.key, right};
        out.left += left ? 1 : 0;
        out.right += right ? 1 : 0;
      });
  return out;
}

// For rows that all go one way, makes strays of the donors that go the other.
template <typename Sets, bool kRowsGoLeft, typename Stray, typename FindSides>
__attribute__((noinline)) Stray* part_from_rows(const BlockRow* rows, const BlockRow* end,
                                                std::uint32_t slot, FindSides find_sides,
                                                typename Sets::Set* staying, Stray* out) {
  const std::uint32_t key = slot << 16U;
  in_fours(
      static_cast<std::size_t>(end - rows), [&](std::size_t at) { return find_sides(rows[at]); },
      [&](std::size_t at, auto sides) {
        const BlockRow row = rows[at];
        const auto left = Sets::left_part(staying[row], sides);
        const auto right = Sets::right_part(staying[row], sides);
        const auto leaving = kRowsGoLeft ? right : left;
        staying[row] = kRowsGoLeft ? left : right;
        *out = {key | row, leaving};
        out += leaving ? 1 : 0;
      });
  return out;
}

}  // namespace featsift

#endif
