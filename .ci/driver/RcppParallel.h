// Stands in for the R package's header, so that the core builds without R. Its threads have the
// smallest stack that any platform gives them, which is musl's.
#ifndef FEATSIFT_DRIVER_RCPP_PARALLEL_H
#define FEATSIFT_DRIVER_RCPP_PARALLEL_H

#include <pthread.h>

#include <cstddef>
#include <cstdlib>
#include <functional>
#include <list>
#include <utility>

// Runs a function, and waits for it when destroyed.
class SmallThread {
 public:
  explicit SmallThread(std::function<void()> work) : work_(std::move(work)) {
    const auto start = [](void* self) -> void* {
      static_cast<SmallThread*>(self)->work_();
      return nullptr;
    };
    pthread_attr_t settings;
    if (pthread_attr_init(&settings) != 0 ||
        pthread_attr_setstacksize(&settings, 128 * 1024) != 0 ||
        pthread_create(&thread_, &settings, start, this) != 0) {
      std::abort();
    }
    pthread_attr_destroy(&settings);
  }
  ~SmallThread() { pthread_join(thread_, nullptr); }

 private:
  std::function<void()> work_;
  pthread_t thread_;
};

#define RCPP_PARALLEL_USE_TBB 0

namespace RcppParallel {

struct Worker {
  virtual ~Worker() = default;
  virtual void operator()(std::size_t begin, std::size_t end) = 0;
};

inline void parallelFor(std::size_t begin, std::size_t end, Worker& worker, std::size_t /*grain*/,
                        int /*threads*/) {
  std::list<SmallThread> threads;
  for (std::size_t at = begin; at < end; ++at)
    threads.emplace_back([&, at] { worker(at, at + 1); });
}

}  // namespace RcppParallel

#endif
