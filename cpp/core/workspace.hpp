// Working memory for one task.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <new>
#include <utility>

#ifdef __linux__
#include <sys/mman.h>
#endif

namespace lbpkit {

constexpr size_t kAlignment = 64;

template <class Number>
constexpr Number ceil_divide(Number value, Number divisor) {
  return (value + divisor - 1) / divisor;
}

template <class Number>
constexpr Number round_up(Number value, Number multiple) {
  return ceil_divide(value, multiple) * multiple;
}

enum class Content { arbitrary, zeros };

// Aligned bytes. The system backs a large block only as its pages are touched.
class Memory {
 public:
  Memory() = default;
  Memory(size_t bytes, Content content)
      : block_(content == Content::zeros ? std::calloc(bytes + kAlignment, 1)
                                         : std::malloc(bytes + kAlignment)),
        bytes_(bytes) {
    if (!block_) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
    // Faulting such a block in 4 KiB at a time would take longer than the work done in it.
    if (bytes >= 4 << 20) {
      madvise(reinterpret_cast<void*>(round_up<uintptr_t>(uintptr_t(block_.get()), 4096)),
              bytes - 4096, MADV_HUGEPAGE);
    }
#endif
  }

  size_t size() const { return block_ ? bytes_ : 0; }

  template <class T = uint8_t>
  T* data() const {
    return reinterpret_cast<T*>(round_up<uintptr_t>(uintptr_t(block_.get()), kAlignment));
  }

 private:
  struct Free {
    void operator()(void* block) const { std::free(block); }
  };
  std::unique_ptr<void, Free> block_;
  size_t bytes_ = 0;
};

// Each thread keeps its last block for each `Use`, so that a call on a small image allocates
// nothing.
template <class Use>
class Workspace {
 public:
  explicit Workspace(size_t bytes, Content content = Content::arbitrary)
      : memory_(std::move(spare())) {
    if (memory_.size() <= bytes) {
      memory_ = Memory(bytes + 1, content);
    } else if (content == Content::zeros) {
      std::memset(data(), 0, bytes);
    }
  }
  Workspace(const Workspace&) = delete;
  ~Workspace() {
    if (memory_.size() <= kMaxKeptBytes) spare() = std::move(memory_);
  }

  template <class T = uint8_t>
  T* data() const {
    return memory_.data<T>();
  }

 private:
#ifdef LBPKIT_SANITIZE
  static constexpr size_t kMaxKeptBytes = 0;  // a larger block would hide an overrun
#else
  static constexpr size_t kMaxKeptBytes = 8 << 20;
#endif

  static Memory& spare() {
    thread_local Memory memory;
    return memory;
  }

  Memory memory_;
};

}  // namespace lbpkit
