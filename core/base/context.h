/* The context: all that core takes from its host, and a sticky error.
**
** The first failure is kept and later ones are dropped. After a failure vs_work() returns false,
** so long loops unwind by themselves and callers need to check only where they would otherwise
** use a missing result. The host reports the error and clears it.
**
** A context belongs to one connection, and so to one thread at a time. */
#ifndef VS_BASE_CONTEXT_H
#define VS_BASE_CONTEXT_H

#include <float.h>
#include <stdckdint.h>
#include <stddef.h>
#include <stdint.h>

static_assert(FLT_EVAL_METHOD != 2, "x87 arithmetic changes models; add -msse2 -mfpmath=sse");

#define VS_INLINE static inline __attribute__((always_inline, unused))
#define VS_RARELY(condition) __builtin_expect(!!(condition), 0)
#if defined(__MINGW32__) && !defined(__clang__)
#define VS_PRINTF(at) __attribute__((format(gnu_printf, at, (at) + 1)))
#else
#define VS_PRINTF(at) __attribute__((format(printf, at, (at) + 1)))
#endif
#define VS_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define VS_MIN(a, b) ((a) < (b) ? (a) : (b))
#define VS_MAX(a, b) ((a) > (b) ? (a) : (b))
/* -1, 0 or 1 as a is less than, equal to or greater than b. */
#define VS_ORDER(a, b) (((a) > (b)) - ((a) < (b)))

typedef enum { VS_OK, VS_ERROR, VS_NO_MEMORY, VS_INTERRUPTED } vs_code;

typedef struct vs_context vs_context;

typedef struct {
  void *(*reallocate)(void *block, size_t size);
  void (*release)(void *block);
  /* Fails the context if the user has asked to stop. */
  void (*poll)(vs_context *context);
  /* The real that the host reads from a numeral. `origin` is the host's own handle on the text,
  ** or NULL. */
  double (*parse_real)(vs_context *context, const char *text, size_t size, void *origin);
} vs_host;

struct vs_context {
  vs_host host;
  vs_code code;
  uint64_t unpolled_work;
  char message[1024];
};

VS_INLINE bool vs_ok(const vs_context *context) {
  return context->code == VS_OK;
}

/* Records an error, whose message names the thing at fault and the way out. The host puts the
** SQL function's name in front. Returns false. Never format a real with it: that follows the
** locale. */
bool vs_fail(vs_context *context, const char *format, ...) VS_PRINTF(2);

/* Adds to the message of the error that was just recorded, as a caller does that knows the row at
** fault. Other failures are left alone. Returns false. */
bool vs_add_to_error(vs_context *context, const char *format, ...) VS_PRINTF(2);

/* Records a failure that needs no message. Returns false. */
bool vs_stop(vs_context *context, vs_code code);

/* Records that a stored model does not hold together. Returns false. */
bool vs_fail_damaged(vs_context *context);

/* Returns whether all is well so far, having failed if a model's size is above `most`, which is
** VS_MAX_MODEL_BYTES or the host's lower limit. */
bool vs_model_fits(vs_context *context, uint64_t size, size_t most);

/* The fuzzers set it lower, to be interrupted in more places. */
#ifndef VS_WORK_PER_POLL
#define VS_WORK_PER_POLL 100000
#endif

/* Accounts for work, in units of about a nanosecond, and polls the host now and then. Returns
** whether to go on. */
VS_INLINE bool vs_work(vs_context *context, uint64_t units) {
  context->unpolled_work += units;
  if (VS_RARELY(context->unpolled_work >= VS_WORK_PER_POLL)) {
    context->unpolled_work = 0;
    if (vs_ok(context)) context->host.poll(context);
  }
  return vs_ok(context);
}

#endif
