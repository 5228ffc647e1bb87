#pragma once
#include "../rig.h"
#include "vectors.h"

namespace metal {

// MSL 2 has no other order.
enum memory_order { memory_order_relaxed };

// It cannot be read, assigned or copied as an integer can.
template <typename T> struct atomic {
  typedef T value;
  atomic() = default;
  atomic(const atomic&) = delete;
  atomic& operator=(const atomic&) = delete;

 private:
  T word;
};

typedef atomic<int> atomic_int;
typedef atomic<uint> atomic_uint;

namespace detail {
template <typename T> T& word_of(const atomic<T>* object) { return *static_cast<T*>(rig::shared_word(object)); }
}  // namespace detail

template <typename T> T atomic_load_explicit(const atomic<T>* object, memory_order) { return detail::word_of(object); }
template <typename T> void atomic_store_explicit(atomic<T>* object, T value, memory_order) { detail::word_of(object) = value; }

// A lane runs until it meets a barrier, so nothing comes between the read and the write. Signed sums wrap.
#define MTL_ATOMIC(name, result)                                                             \
  template <typename T> T atomic_##name##_explicit(atomic<T>* object, T value, memory_order) { \
    const T old = detail::word_of(object);                                                   \
    detail::word_of(object) = T(result);                                                     \
    return old;                                                                              \
  }

MTL_ATOMIC(exchange, value)
MTL_ATOMIC(fetch_add, uint(old) + uint(value))
MTL_ATOMIC(fetch_sub, uint(old) - uint(value))
MTL_ATOMIC(fetch_min, value < old ? value : old)
MTL_ATOMIC(fetch_max, value > old ? value : old)
MTL_ATOMIC(fetch_and, old & value)
MTL_ATOMIC(fetch_or, old | value)
MTL_ATOMIC(fetch_xor, old ^ value)

template <typename T> bool atomic_compare_exchange_weak_explicit(atomic<T>* object, T* expected, T desired, memory_order, memory_order) {
  T& word = detail::word_of(object);
  if (word != *expected || rig::fails_spuriously()) return *expected = word, false;
  return word = desired, true;
}

}  // namespace metal
