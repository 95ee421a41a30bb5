#include "core/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <exception>
#include <utility>

#ifdef _OPENMP
#include <omp.h>
#endif
#ifdef LBPKIT_CAN_PAUSE_OPENMP
#include <pthread.h>
#endif

namespace lbpkit {
namespace {

using Clock = std::chrono::steady_clock;

constexpr double kNanosecondsPerThread = 40'000;  // several times the cost of waking one
constexpr auto kInterruptInterval = std::chrono::milliseconds(100);
constexpr unsigned kCheckpointsPerClockRead = 16;

#ifdef LBPKIT_CAN_PAUSE_OPENMP
// A forked child would wait for ever on pool threads that it does not have, so end them first.
[[maybe_unused]] const int fork_handler =
    pthread_atfork([] { omp_pause_resource_all(omp_pause_soft); }, nullptr, nullptr);
#endif

struct Stopped {};  // another thread has failed

struct Job {
  std::atomic<size_t> next{0};
  std::atomic<bool> failed{false};
  std::exception_ptr error;
};

struct Worker {
  Job* job = nullptr;
  bool started_job = false;
  unsigned checkpoints = 0;
  Clock::time_point last_check;
};

thread_local Worker worker;
void (*interrupt_check)() = nullptr;

void take_part(Job& job, bool started_job, size_t count, size_t chunk,
               const std::function<void(size_t)>& body) {
  Worker& self = worker;
  self.job = &job;
  self.started_job = started_job;
  try {
    for (size_t first; (first = job.next.fetch_add(chunk)) < count;) {
      for (size_t i = first; i < std::min(first + chunk, count); ++i) {
        checkpoint();
        body(i);
      }
    }
  } catch (...) {
    if (!job.failed.exchange(true)) job.error = std::current_exception();
  }
  self.job = nullptr;
}

}  // namespace

#ifdef _OPENMP
bool has_openmp() { return true; }

// Both are read on each call: threadpoolctl changes the first, and CPU affinity the second.
int default_threads() {
  return std::min({omp_get_max_threads(), omp_get_num_procs(), kMaxThreads});
}
#else
bool has_openmp() { return false; }

int default_threads() { return 1; }
#endif

int threads_for(double nanoseconds, int requested) {
  const double useful = std::min<double>(nanoseconds / kNanosecondsPerThread, kMaxThreads);
  if (useful < 2) return 1;
  return std::min(int(useful), requested > 0 ? requested : default_threads());
}

void parallel_for(size_t count, int threads, const std::function<void(size_t)>& body) {
  Job job;
  threads = int(std::min<size_t>(threads, count));
  if (threads > 1 && has_openmp()) {
#ifdef _OPENMP
    const size_t chunk = std::clamp<size_t>(count / (size_t(threads) * 64), 1, 64);
#pragma omp parallel num_threads(threads)
    take_part(job, omp_get_thread_num() == 0, count, chunk, body);
#endif
  } else {
    take_part(job, true, count, std::max<size_t>(count, 1), body);
  }
  if (job.error) std::rethrow_exception(job.error);
}

void checkpoint() {
  Worker& self = worker;
  if (!self.job) return;
  if (self.job->failed.load(std::memory_order_relaxed)) throw Stopped{};
  if (!self.started_job || ++self.checkpoints % kCheckpointsPerClockRead != 0) return;
  const Clock::time_point now = Clock::now();
  if (now - self.last_check < kInterruptInterval || !interrupt_check) return;
  self.last_check = now;
  const Worker before = self;  // a signal handler may run a job of its own
  interrupt_check();
  self = before;
}

void set_interrupt_check(void (*check)()) { interrupt_check = check; }

}  // namespace lbpkit
