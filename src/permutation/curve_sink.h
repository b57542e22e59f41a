#ifndef FEATSIFT_PERMUTATION_CURVE_SINK_H
#define FEATSIFT_PERMUTATION_CURVE_SINK_H

#include <cstddef>
#include <cstdint>
#include <vector>

#include "permutation/sink.h"

namespace featsift {

// A point of a curve: the rows' mean prediction, and the quartiles of their own curves when each is
// moved to the height of the mean one.
struct CurvePoint {
  double mean = 0;
  double low = 0;
  double high = 0;
};

// The positions that curves are made of.
struct CurveRows {
  std::vector<double> weights;                    // empty, or by position
  std::vector<std::vector<std::uint32_t>> bands;  // by stratum: those that the quartiles are of
  std::size_t labels = 0;  // if predictions are codes, how many there are: each gets its share
};

// The sink that averages each draw over the rows of each stratum. Its donors must be listed, and
// are the points of the curves.
class CurveSink : public Sink {
 public:
  CurveSink(Donors given, std::size_t group_count, const Predictions& unshuffled,
            std::size_t columns, CurveRows rows);

  std::size_t open_group_bytes() const override;
  void add_unchanged(std::size_t group, std::size_t draw) override;

  // By output and listed donor.
  std::vector<CurvePoint> curves(std::size_t group) const;

 private:
  // All are changes from the baseline, so that a curve which nothing moves is exactly flat.
  struct Group {
    std::vector<double> sums;        // by output and listed donor
    std::vector<double> kept;        // by output, draw and row of the bands, until it is closed
    std::vector<CurvePoint> spread;  // like `sums`: the quartiles of the centred changes
    std::size_t added = 0;
  };

  void take(std::size_t group, std::size_t draw, std::size_t first,
            const Predictions& predictions) override;
  void count_rows(std::size_t group, std::size_t rows);
  void find_band(std::size_t group, std::size_t output, std::size_t stratum);

  std::size_t outputs() const { return rows_.labels > 0 ? rows_.labels : width(); }
  double weight(std::size_t position) const {
    return rows_.weights.empty() ? 1.0 : rows_.weights[position];
  }
  double value(const Predictions& predictions, std::size_t at, std::size_t output) const {
    if (rows_.labels == 0) return predictions.at(at, output);
    return predictions.at(at, 0) == static_cast<double>(output) ? 1.0 : 0.0;
  }

  CurveRows rows_;
  std::vector<std::uint32_t> stratum_of_;  // by position
  std::vector<std::uint32_t> place_of_;    // by position: among the rows of all bands
  std::size_t band_rows_ = 0;
  std::vector<double> totals_;     // by stratum: its weight
  std::vector<double> own_means_;  // by output and stratum
  std::vector<Group> groups_;
};

}  // namespace featsift

#endif
