// The one place that knows about threads.
#pragma once

#include <cstddef>
#include <functional>

namespace lbpkit {

constexpr int kMaxThreads = 1024;

// The CPUs that this process may use, within OpenMP's limit; 1 in a build without OpenMP.
int default_threads();

bool has_openmp();

// How many threads pay for a job of about `nanoseconds`, out of `requested` (0 for the default).
int threads_for(double nanoseconds, int requested);

// Runs body(i) for each i below `count`. The first exception stops the others and is rethrown.
void parallel_for(size_t count, int threads, const std::function<void(size_t)>& body);

// Long loops inside a parallel_for call this often. It throws if the job should stop.
void checkpoint();

// `check` throws to stop a job. It runs a few times a second, on the thread that started the job.
void set_interrupt_check(void (*check)());

}  // namespace lbpkit
