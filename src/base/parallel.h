#ifndef FEATSIFT_BASE_PARALLEL_H
#define FEATSIFT_BASE_PARALLEL_H

#include <atomic>
#include <chrono>
#include <cstddef>
#include <functional>
#include <thread>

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

  Workers(int threads, Poll poll);

  std::size_t threads() const { return threads_; }

  // Runs `body` for each item in [0, count) and rethrows the first exception. It does not nest.
  void for_each(std::size_t count, const Body& body);

  // Lets an interrupt through. Call it inside any item or serial loop that can outlast 0.1 s.
  void checkpoint();

 private:
  using Clock = std::chrono::steady_clock;
  struct Loop;

  bool on_main_thread() const { return std::this_thread::get_id() == main_thread_; }

  std::size_t threads_;
  Poll poll_;
  std::thread::id main_thread_ = std::this_thread::get_id();
  Clock::time_point next_poll_;
  std::atomic<bool> stopped_{false};
  std::atomic<std::size_t> finished_{0};
  std::size_t count_ = 1;
};

}  // namespace featsift

#endif
