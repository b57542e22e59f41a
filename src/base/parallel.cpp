#include "base/parallel.h"

#include <algorithm>
#include <condition_variable>
#include <cstdlib>
#include <exception>
#include <future>
#include <mutex>
#include <string_view>
#include <utility>

#include <RcppParallel.h>

namespace featsift {
namespace {

constexpr std::chrono::milliseconds kPollInterval(100);

struct Stopped : std::exception {};

thread_local Workers* current_workers = nullptr;

// TBB works on the thread that calls it, and TinyThread only waits there. RcppParallel documents
// the macro and the variable that choose between them.
bool caller_takes_part() {
  const char* const backend = std::getenv("RCPP_PARALLEL_BACKEND");
  const bool wants_tinythread = backend != nullptr && std::string_view(backend) == "tinythread";
  return RCPP_PARALLEL_USE_TBB != 0 && !wants_tinythread;
}

}  // namespace

void checkpoint() {
  if (current_workers != nullptr) current_workers->stop_or_poll();
}

Workers::Enrolment::Enrolment(Workers& workers)
    : previous_(std::exchange(current_workers, &workers)) {}

Workers::Enrolment::~Enrolment() { current_workers = previous_; }

struct Workers::Loop : RcppParallel::Worker {
  Loop(Workers& owner, const Body& item_body) : workers(owner), body(item_body) {}

  // RcppParallel's TinyThread back end swallows exceptions, so they are carried out by hand.
  void operator()(std::size_t worker, std::size_t /*end*/) override {
    if (workers.on_main_thread()) {
      return keep_failure([&] {
        pull_items(worker);
        wait_for_others();
      });
    }
    const Enrolment enrolment(workers);
    ++others_running;
    keep_failure([&] { pull_items(worker); });
    const std::lock_guard<std::mutex> lock(mutex);
    --others_running;
    other_finished.notify_one();
  }

  template <typename Work>
  void keep_failure(const Work& work) {
    try {
      work();
    } catch (...) {
      const std::lock_guard<std::mutex> lock(mutex);
      if (!failure) failure = std::current_exception();
      workers.stopped_ = true;
    }
  }

  // Another thread's last item may be long, and an interrupt must still get through.
  void wait_for_others() {
    std::unique_lock<std::mutex> lock(mutex);
    while (!other_finished.wait_for(lock, kPollInterval, [this] { return others_running == 0; })) {
      lock.unlock();
      workers.stop_or_poll();
      lock.lock();
    }
  }

  void pull_items(std::size_t worker) {
    for (std::size_t item = next++; item < workers.count_; item = next++) {
      body(item, worker);
      ++workers.finished_;
      workers.stop_or_poll();
    }
  }

  Workers& workers;
  const Body& body;
  std::atomic<std::size_t> next{0};
  std::atomic<int> others_running{0};
  std::condition_variable other_finished;
  std::mutex mutex;
  std::exception_ptr failure;
};

Workers::Workers(int threads, Poll poll)
    : threads_(static_cast<std::size_t>(std::max(threads, 1))),
      poll_(std::move(poll)),
      next_poll_(Clock::now() + kPollInterval) {}

void Workers::for_each(std::size_t count, const Body& body) {
  if (count == 0) return;
  count_ = count;
  finished_ = 0;
  const std::size_t tasks = std::min(threads_, count);
  Loop loop(*this, body);
  const auto run_from = [&](std::size_t first) {
    RcppParallel::parallelFor(first, tasks, loop, 1, static_cast<int>(tasks - first));
  };
  if (tasks == 1) {
    loop(0, 1);
  } else if (caller_takes_part()) {
    run_from(0);
  } else {
    // The main thread must keep polling, so another one makes the call.
    std::future<void> others = std::async(std::launch::async, run_from, 1);
    loop(0, 1);
    others.get();
  }
  if (loop.failure) std::rethrow_exception(loop.failure);
  stop_or_poll();
}

void Workers::stop_or_poll() {
  if (stopped_) throw Stopped();
  if (!on_main_thread() || Clock::now() < next_poll_) return;
  poll_(static_cast<double>(finished_) / static_cast<double>(count_));
  next_poll_ = Clock::now() + kPollInterval;
}

}  // namespace featsift
