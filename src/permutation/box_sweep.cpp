#include "permutation/box_sweep.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "base/checkpoint.h"
#include "permutation/lane_sums.h"

namespace featsift {
namespace {

constexpr std::size_t kWordRows = 64;
constexpr std::size_t kWordsPerStep = 4;  // what the widest registers hold
constexpr std::size_t kMostWords = 64;    // so that one word has a bit for each
constexpr std::size_t kBoundsPerStep = 4;
constexpr std::size_t kSetBytes = std::size_t{8} << 20U;
constexpr std::uint32_t kNoColumn = UINT32_MAX;

std::uint64_t bit_of(std::size_t row) { return std::uint64_t{1} << (row % kWordRows); }

// A row's own sum and the shared one may each leave the range, though their total does not.
std::int64_t wrapping_sum(std::int64_t first, std::int64_t second) {
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(first) +
                                   static_cast<std::uint64_t>(second));
}

int count_bits(std::uint64_t word) { return __builtin_popcountll(word); }

// The sets that a row must be in, or out of. The rows that are open fill any places up to the next
// multiple of kBoundsPerStep.
struct Conditions {
  std::array<const std::uint64_t*, 2 * kDeepestBox + kBoundsPerStep> sets;
  std::array<std::uint64_t, 2 * kDeepestBox + kBoundsPerStep> flips;
  std::size_t count;
};

// The open rows that meet some conditions, and a bit for each word that has any that do or do not.
struct Inside {
  std::array<std::uint64_t, kMostWords> rows;
  std::uint64_t words_within;
  std::uint64_t words_without;
};

template <typename Registers>
void find_inside(const Conditions& conditions, const std::uint64_t* open, std::size_t words,
                 Inside& inside) {
  using Words = Vector<std::uint64_t, Registers>;
  constexpr auto kStep = std::make_index_sequence<kBoundsPerStep>();
  constexpr std::array<std::uint64_t, kWordsPerStep> kWordBits = {1, 2, 4, 8};
  Words within{};
  Words without{};
  for (std::size_t first = 0; first == 0 || first < conditions.count; first += kBoundsPerStep) {
    const std::uint64_t* so_far = first == 0 ? open : inside.rows.data();
    // Copies, which the stores below cannot touch, stay in registers.
    std::array<const std::uint64_t*, kBoundsPerStep> sets{};
    std::array<std::uint64_t, kBoundsPerStep> flips{};
    unroll(kStep, [&](std::size_t at) {
      sets[at] = conditions.sets[first + at];
      flips[at] = conditions.flips[first + at];
    });
    Words word_bits;
    load_vector(kWordBits.data(), word_bits);
    within = without = Words{};
    for (std::size_t word = 0; word < words; word += kLanesOf<Words>) {
      Words rows;
      Words other;
      load_vector(so_far + word, rows);
      unroll(kStep, [&](std::size_t at) {
        load_vector(sets[at] + word, other);
        rows &= other ^ flips[at];
      });
      store_vector(rows, &inside.rows[word]);
      load_vector(open + word, other);
      within |= word_bits & reinterpret_cast<Words>(rows != 0);
      without |= word_bits & reinterpret_cast<Words>(rows != other);
      word_bits <<= kLanesOf<Words>;
    }
  }
  inside.words_within = inside.words_without = 0;
  for (std::size_t lane = 0; lane < kLanesOf<Words>; ++lane) {
    inside.words_within |= within[lane];
    inside.words_without |= without[lane];
  }
}

}  // namespace

// A stop costs a sweep about as much as a split costs the walk.
bool BoxSweep::suits(const Ensemble& ensemble, const Boxes& boxes, const Pass& pass) {
  const auto is_single = [](const ColumnSet& columns) { return columns.size() == 1; };
  const std::size_t stops = pass.groups.size() * ensemble.outputs() * (pass.draws + 1);
  return stops <= boxes.splits_per_row() &&
         std::all_of(pass.columns.begin(), pass.columns.end(), is_single);
}

std::size_t BoxSweep::block_rows(const Boxes& boxes, std::size_t rows, std::size_t threads) {
  const std::size_t affordable = kSetBytes / ((boxes.sets() + 1) * sizeof(std::uint64_t));
  const std::size_t most = std::clamp(affordable, kWordsPerStep, kMostWords) * kWordRows;
  return divide_up(rows, round_up(divide_up(rows, most), threads));
}

void BoxSweep::load(const RowSample& sample, std::size_t begin, std::size_t end) {
  sample_ = &sample;
  begin_ = begin;
  rows_ = end - begin;
  words_ = round_up(divide_up(rows_, kWordRows), kWordsPerStep);
  sets_.reserve(boxes_.sets() * words_);
  bins_.resize(rows_);
  for (std::uint32_t index = 0; index < ensemble_.columns().size(); ++index) {
    const BinnedColumn& column = ensemble_.columns()[index];
    if (column.count == 0) continue;
    column.read(sample.rows_of(index), begin, end, bins_.data(), 1);
    // Each row enters the set below its bin, and then each set takes in the one above it.
    std::uint64_t* above = set(boxes_.set_above(index, 0, false));
    const std::size_t size = column.count * words_;
    std::fill_n(above, size, 0);
    for (std::size_t row = 0; row < rows_; ++row) {
      if (bins_[row] > 0) above[(bins_[row] - 1) * words_ + row / kWordRows] |= bit_of(row);
    }
    for (std::size_t at = size - words_; at-- > 0;) above[at] |= above[at + words_];
    for (std::size_t first = 0; column.has_missing && first < size; first += words_) {
      std::transform(above + first, above + first + words_, above, above + size + first,
                     [](std::uint64_t rows, std::uint64_t known) { return rows | ~known; });
    }
  }
}

// Adds a box's value to the open rows that are within its bounds on all columns but one. Where the
// others are fewer, it takes the value from them instead, and returns it for all rows to share.
template <typename Registers>
std::int64_t BoxSweep::add_box(const Box& box, std::uint32_t skipped_column,
                               std::int64_t* sums) const {
  const std::uint64_t* open = open_.data();
  Conditions conditions;
  std::size_t count = 0;
  for (std::uint32_t index = box.first_bound; index < box.last_bound; ++index) {
    const Bound bound = boxes_.bounds()[index];
    conditions.sets[count] = set(bound.set);
    conditions.flips[count] = std::uint64_t{0} - bound.is_inverted;
    count += static_cast<std::size_t>(bound.column != skipped_column);
  }
  std::fill_n(&conditions.sets[count], kBoundsPerStep, open);
  std::fill_n(&conditions.flips[count], kBoundsPerStep, 0);
  conditions.count = count;
  Inside inside;
  find_inside<Registers>(conditions, open, words_, inside);

  const bool is_most = count_bits(inside.words_within) > count_bits(inside.words_without);
  const std::uint64_t flip = is_most ? UINT64_MAX : 0;
  const std::int64_t value = is_most ? -box.value : box.value;
  std::uint64_t words = is_most ? inside.words_without : inside.words_within;
  for (; words != 0; words &= words - 1) {
    const auto word = static_cast<std::size_t>(__builtin_ctzll(words));
    const std::uint64_t rows = inside.rows[word] ^ (open[word] & flip);
    add_to_lanes<kWordRows, Registers>(sums + word * kWordRows, rows, value);
  }
  return is_most ? box.value : 0;
}

void BoxSweep::sum_rows(std::int64_t* sums, std::size_t stride) {
  open_.assign(words_, 0);
  for (std::size_t row = 0; row < rows_; ++row) open_[row / kWordRows] |= bit_of(row);
  const std::size_t padded = words_ * kWordRows;
  std::vector<std::int64_t> shared = boxes_.usual_sums();
  std::vector<std::int64_t> own(shared.size() * padded);
  run_vectorised([&](auto registers) {
    for (const Box& box : boxes_.all()) {
      const std::int64_t rest =
          add_box<decltype(registers)>(box, kNoColumn, &own[box.output * padded]);
      shared[box.output] = wrapping_sum(shared[box.output], rest);
    }
  });
  for (std::size_t output = 0; output < shared.size(); ++output) {
    for (std::size_t row = 0; row < rows_; ++row) {
      sums[output * stride + row] = wrapping_sum(shared[output], own[output * padded + row]);
    }
  }
}

void BoxSweep::sort_stops(const Pass& pass, std::size_t slot, const Donors& donors) {
  const std::uint32_t index = pass.columns[slot][0];
  const BinnedColumn& column = ensemble_.columns()[index];
  const std::size_t draws = pass.draws_of(slot, donors);
  bins_.resize((draws + 1) * rows_);
  std::vector<std::uint32_t> scratch(rows_);
  for (std::size_t lane = 0; lane < draws; ++lane) {
    const std::uint32_t* rows = donors.read(pass.groups[slot], pass.first_draw + lane, begin_,
                                            begin_ + rows_, scratch.data());
    column.read(rows, 0, rows_, &bins_[lane * rows_], 1);
  }
  column.read(sample_->rows_of(index), begin_, begin_ + rows_, &bins_[draws * rows_], 1);
  stop_ends_.assign(column.count + 1, 0);
  for (const std::uint32_t bin : bins_) ++stop_ends_[bin + 1];
  std::partial_sum(stop_ends_.begin(), stop_ends_.end(), stop_ends_.begin());
  stops_.resize(bins_.size());
  for (std::size_t lane = 0; lane <= draws; ++lane) {
    for (std::size_t row = 0; row < rows_; ++row) {
      stops_[stop_ends_[bins_[lane * rows_ + row]]++] = {static_cast<std::uint16_t>(row),
                                                         static_cast<std::uint16_t>(lane)};
    }
  }
}

void BoxSweep::sum_changes(const Pass& pass, std::size_t slot, const Donors& donors,
                           std::size_t lanes, std::int64_t* changes) {
  sort_stops(pass, slot, donors);
  const std::uint32_t column = pass.columns[slot][0];
  const std::size_t draws = pass.draws_of(slot, donors);
  const std::vector<Jump>& jumps = boxes_.jumps(column);
  auto jump = jumps.begin();
  std::vector<std::int64_t> running(words_ * kWordRows);
  std::vector<std::int64_t> own(rows_);
  for (std::size_t output = 0; output < ensemble_.outputs(); ++output, changes += rows_ * lanes) {
    checkpoint();
    // Only a jump between a row's first stop and its last changes a difference between them.
    open_.assign(words_, 0);
    std::fill(running.begin(), running.end(), 0);
    std::vector<std::uint8_t> passed(rows_);
    std::size_t next = 0;
    std::int64_t shared = 0;
    const auto pass_stops = [&](std::size_t end) {
      for (; next < end; ++next) {
        const auto [row, lane] = stops_[next];
        *(lane == draws ? &own[row] : changes + row * lanes + lane) =
            wrapping_sum(shared, running[row]);
        const std::size_t before = passed[row]++;
        open_[row / kWordRows] ^= bit_of(row) * ((before == 0) != (before == draws) ? 1U : 0U);
      }
    };
    run_vectorised([&](auto registers) {
      for (; jump != jumps.end() && boxes_.all()[jump->box].output == output; ++jump) {
        pass_stops(stop_ends_[jump->bin]);
        Box box = boxes_.all()[jump->box];
        box.value *= jump->enters != 0 ? 1 : -1;
        shared = wrapping_sum(shared, add_box<decltype(registers)>(box, column, running.data()));
      }
      pass_stops(stops_.size());
    });
    for (std::size_t row = 0; row < rows_; ++row) {
      const std::int64_t minus_own = wrapping_sum(~own[row], 1);
      for (std::size_t lane = 0; lane < draws; ++lane)
        changes[row * lanes + lane] = wrapping_sum(changes[row * lanes + lane], minus_own);
    }
  }
}

}  // namespace featsift
