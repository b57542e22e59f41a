#ifndef FEATSIFT_PERMUTATION_SINK_H
#define FEATSIFT_PERMUTATION_SINK_H

#include <cstddef>
#include <cstdint>
#include <vector>

#include "metric/losses.h"
#include "permutation/donors.h"

namespace featsift {

// Where both engines put the predictions for each group and draw. Different groups may be worked on
// at once. By itself a sink keeps nothing, which serves a caller that watches each draw.
class Sink {
 public:
  // `baseline` has `width` columns: each position's prediction with its own values.
  Sink(Donors donors, std::size_t groups, const Predictions& baseline, std::size_t width);
  virtual ~Sink() = default;

  Donors& donors() { return donors_; }
  const Donors& donors() const { return donors_; }
  std::size_t positions() const { return donors_.receivers().count; }
  std::size_t width() const { return width_; }
  std::size_t groups() const { return failed_.size(); }
  Predictions baseline() const { return {baseline_.data(), positions(), positions()}; }

  // Whether add() must be given all positions at once.
  virtual bool needs_all_rows() const { return false; }
  // What a group holds from its first add() to its last.
  virtual std::size_t open_group_bytes() const { return 0; }

  // Takes the predictions for one draw, from the position `first` on. Each position and draw comes
  // once, but a group that the model does not use may never come.
  void add(std::size_t group, std::size_t draw, std::size_t first, const Predictions& predictions);
  // Instead of add(), for a draw that changes no prediction.
  virtual void add_unchanged(std::size_t /*group*/, std::size_t /*draw*/) {}

  // Records that a prediction was not finite.
  void fail(std::size_t group) { failed_[group] = 1; }
  bool failed(std::size_t group) const { return failed_[group] != 0; }

 private:
  // add(), for predictions that are finite.
  virtual void take(std::size_t /*group*/, std::size_t /*draw*/, std::size_t /*first*/,
                    const Predictions& /*predictions*/) {}

  Donors donors_;
  std::size_t width_;
  std::vector<double> baseline_;
  std::vector<std::uint8_t> failed_;
};

bool all_finite(const Predictions& predictions, std::size_t width);

}  // namespace featsift

#endif
