#include "base/sort.h"

#include <string.h>

typedef struct {
  vs_context *context;
  size_t size;
  vs_comparison compare;
  const void *detail;
  char *scratch; /* half of the elements */
} sort_job;

/* Copies of a size known to the compiler cost a fraction of a call. */
VS_INLINE void sort_move(char *to, const char *from, size_t size) {
  switch (size) {
  case 4: memcpy(to, from, 4); break;
  case 8: memcpy(to, from, 8); break;
  case 16: memcpy(to, from, 16); break;
  default: memcpy(to, from, size);
  }
}

static void sort_merge(const sort_job *job, char *start, size_t count) {
  if (count < 2 || !vs_ok(job->context)) return;
  size_t size = job->size, left_bytes = count / 2 * size;
  char *right = start + left_bytes, *end = start + count * size;
  sort_merge(job, start, count / 2);
  sort_merge(job, right, count - count / 2);
  if (job->compare(right - size, right, job->detail) <= 0) return;

  const char *left = memcpy(job->scratch, start, left_bytes), *left_end = left + left_bytes;
  for (; left < left_end && right < end && vs_work(job->context, 10); start += size) {
    bool take_right = job->compare(right, left, job->detail) < 0;
    sort_move(start, take_right ? right : left, size);
    right += take_right ? size : 0;
    left += take_right ? 0 : size;
  }
  memcpy(start, left, (size_t)(left_end - left));
}

bool vs_sort(vs_context *context, void *elements, size_t count, size_t size, vs_comparison compare,
             const void *detail) {
  uint64_t small[128];
  vs_pool pool = vs_pool_for(context);
  sort_job job = {context, size, compare, detail, (char *)small};
  if (count / 2 * size > sizeof small) job.scratch = vs_resize(&pool, NULL, count / 2, size);
  if (job.scratch) sort_merge(&job, elements, count);
  vs_pool_clear(&pool);
  return vs_ok(context);
}

size_t vs_sort_distinct(vs_context *context, void *elements, size_t count, size_t size,
                        vs_comparison compare, const void *detail) {
  if (!vs_sort(context, elements, count, size, compare, detail) || !count) return 0;
  char *start = elements, *last = start;
  for (char *next = start + size; next < start + count * size; next += size) {
    if (!vs_work(context, 10)) return 0;
    if (!compare(last, next, detail)) continue;
    last += size;
    if (last != next) sort_move(last, next, size);
  }
  return (size_t)(last - start) / size + 1;
}
