#include "permutation/head_predictor.h"

#include <cmath>
#include <stdexcept>
#include <utility>

namespace featsift {
namespace {

// A block's units and inputs should stay in a core's own cache.
constexpr std::size_t kBlockValues = std::size_t{1} << 15U;
constexpr std::size_t kMostBlockRows = 128;
constexpr std::size_t kCheckedRows = 8192;
constexpr double kUnitsPerLinearRow = 4;

}  // namespace

// The rows that a worker has at hand, and its scratch space.
struct alignas(64) HeadPredictor::Block {
  explicit Block(const Head& head) : rows(head) {}

  HeadRows rows;
  std::size_t begin = 0;
  std::size_t count = 0;
  std::vector<double> values;
  std::vector<std::uint32_t> own;
  std::vector<std::uint32_t> donors;
  std::vector<std::size_t> inputs;
};

HeadPredictor::HeadPredictor(TermDesign design, Head head)
    : design_(std::move(design)), head_(std::move(head)) {
  const RowSample all_rows{design_.rows(), {}, {}};
  for (std::size_t term = 0; term < design_.terms(); ++term) {
    for (std::size_t begin = 0; begin < design_.rows(); begin += kCheckedRows) {
      const std::size_t end = std::min(begin + kCheckedRows, design_.rows());
      for (const double value : design_.product(design_.columns_of(term), all_rows, begin, end)) {
        if (!std::isfinite(value)) throw std::invalid_argument("a feature is infinite");
      }
      checkpoint();
    }
  }
}

double HeadPredictor::row_cost() const {
  return static_cast<double>(head_.outputs()) +
         static_cast<double>(head_.units()) / kUnitsPerLinearRow;
}

void HeadPredictor::for_each_block(const RowSample& sample, std::size_t begin, std::size_t end,
                                   Workers& workers, const std::function<void(Block&)>& use) const {
  const std::size_t step =
      std::clamp<std::size_t>(kBlockValues / (head_.units() + head_.inputs()), 4, kMostBlockRows);
  std::vector<Block> blocks(workers.threads(), Block(head_));
  workers.for_each(divide_up(end - begin, step), [&](std::size_t item, std::size_t worker) {
    Block& block = blocks[worker];
    block.begin = begin + item * step;
    block.count = std::min(step, end - block.begin);
    block.values.clear();
    for (std::size_t term = 0; term < design_.terms(); ++term) {
      const std::vector<double> values =
          design_.product(design_.columns_of(term), sample, block.begin, block.begin + block.count);
      block.values.insert(block.values.end(), values.begin(), values.end());
    }
    block.rows.reset(block.values.data(), block.count);
    use(block);
  });
}

void HeadPredictor::sum_rows(const RowSample& sample, double* sums, Workers& workers) {
  for_each_block(sample, 0, sample.count, workers, [&](const Block& block) {
    for (std::size_t row = 0; row < block.count; ++row) {
      for (std::size_t output = 0; output < head_.outputs(); ++output) {
        sums[output * sample.count + block.begin + row] = block.rows.sums(row)[output];
      }
    }
  });
}

void HeadPredictor::sum_slot(const Pass& pass, std::size_t slot,
                             const std::vector<SplitTerm>& terms, const Donors& donors,
                             Block& block) const {
  const std::size_t draws = pass.draws_of(slot, donors);
  const std::size_t count = block.count;
  block.inputs.clear();
  for (const SplitTerm& split : terms) block.inputs.push_back(split.term);
  block.values.assign(terms.size() * draws * count, 1.0);
  for (std::size_t draw = 0; draw < draws; ++draw) {
    const std::uint32_t* from = donors.read(pass.groups[slot], pass.first_draw + draw, block.begin,
                                            block.begin + count, block.donors.data());
    for (std::size_t index = 0; index < terms.size(); ++index) {
      double* values = &block.values[(index * draws + draw) * count];
      design_.multiply(terms[index].fixed, block.own.data(), count, values);
      design_.multiply(terms[index].moved, from, count, values);
    }
  }
  const std::size_t outputs = head_.outputs();
  double* out = &pass_sums_[slot * pass.draws * outputs * pass.rows() + block.begin - pass.begin];
  for (std::size_t row = 0; row < count && draws > 0; ++row) {
    const double* sums = block.rows.replace(row, block.inputs, &block.values[row], count, draws);
    for (std::size_t at = 0; at < draws * outputs; ++at) out[at * pass.rows() + row] = sums[at];
  }
}

void HeadPredictor::start(const Pass& pass, const Donors& donors, Workers& workers) {
  std::vector<std::vector<SplitTerm>> terms;
  terms.reserve(pass.columns.size());
  for (const ColumnSet& group : pass.columns) terms.push_back(design_.split_by(group));
  pass_sums_.reserve(terms.size() * pass.draws * head_.outputs() * pass.rows());
  for_each_block(donors.receivers(), pass.begin, pass.end, workers, [&](Block& block) {
    block.donors.resize(block.count);
    block.own.resize(block.count);
    for (std::size_t at = 0; at < block.count; ++at) {
      block.own[at] = static_cast<std::uint32_t>(donors.receivers()[block.begin + at]);
    }
    for (std::size_t slot = 0; slot < terms.size(); ++slot) {
      sum_slot(pass, slot, terms[slot], donors, block);
      checkpoint();
    }
  });
}

void HeadPredictor::sum_draws(const Pass& pass, std::size_t slot, const Donors& donors,
                              double* sums, const std::function<void(std::size_t)>& take) const {
  const std::size_t size = head_.outputs() * pass.rows();
  for (std::size_t draw = 0; draw < pass.draws_of(slot, donors); ++draw) {
    std::copy_n(&pass_sums_[(slot * pass.draws + draw) * size], size, sums);
    take(pass.first_draw + draw);
  }
}

}  // namespace featsift
