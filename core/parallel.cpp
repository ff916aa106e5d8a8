#include "core/parallel.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

namespace bonetrack {

int CoreCount() { return tbb::this_task_arena::max_concurrency(); }

void ParallelFor(int count, const std::function<void(int)>& body) {
  // Loops nest, sometimes under a lock. So a waiting thread must not take up an outer loop's work, and a
  // failure in an outer loop must not cut this one short.
  tbb::task_group_context context(tbb::task_group_context::isolated);
  tbb::this_task_arena::isolate(
      [&] { tbb::parallel_for(0, count, body, tbb::simple_partitioner(), context); });
}

}  // namespace bonetrack
