#ifndef FEATSIFT_BASE_PARALLEL_H
#define FEATSIFT_BASE_PARALLEL_H

#include <atomic>
#include <chrono>
#include <cstddef>
#include <functional>
#include <thread>

#include "base/checkpoint.h"

namespace featsift {

// The package's one parallel loop. Results must not depend on which worker ran an item: write to
// slots fixed by the item, and add them up in order afterwards.
class Workers {
 public:
  // Called on the creating thread only, about ten times a second, with the share of the current
  // loop that is done. It throws to stop the work.
  using Poll = std::function<void(double)>;
  // `worker` is below threads(), and no two running items share one: it indexes scratch space.
  using Body = std::function<void(std::size_t item, std::size_t worker)>;

  // While it lives, checkpoint() on this thread is its own.
  Workers(int threads, Poll poll);

  std::size_t threads() const { return threads_; }

  // Runs `body` for each item in [0, count) and rethrows the first exception. It does not nest.
  void for_each(std::size_t count, const Body& body);

 private:
  using Clock = std::chrono::steady_clock;
  struct Loop;
  friend void checkpoint();

  // Makes a thread's checkpoint() that of `workers` for a while.
  class Enrolment {
   public:
    explicit Enrolment(Workers& workers);
    ~Enrolment();
    Enrolment(const Enrolment&) = delete;
    Enrolment& operator=(const Enrolment&) = delete;

   private:
    Workers* previous_;
  };

  void stop_or_poll();
  bool on_main_thread() const { return std::this_thread::get_id() == main_thread_; }

  std::size_t threads_;
  Poll poll_;
  std::thread::id main_thread_ = std::this_thread::get_id();
  Clock::time_point next_poll_;
  std::atomic<bool> stopped_{false};
  std::atomic<std::size_t> finished_{0};
  std::size_t count_ = 1;
  Enrolment enrolment_{*this};
};

}  // namespace featsift

#endif
