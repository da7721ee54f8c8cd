#include "cache.h"

/* Past this, other models make way for a new one. */
#define CACHE_MEMORY ((size_t)32 << 20)
/* When more models take turns than fit, evicting old ones means that none is ever found again, and
** that each is decoded into memory that the processor has forgotten. So a small model that has just
** come makes way for the next, but for one in this many (bimodal insertion: Qureshi et al.
** 2007). */
#define CACHE_ADMIT_ONE_IN 32
#define CACHE_SMALL_MODEL ((size_t)64 << 10)

vs_model *vs_model_retain(vs_model *model) {
  if (model) ((vs_cached_model *)model)->references++;
  return model;
}

void vs_model_release(void *model) {
  vs_cached_model *cached = model;
  if (!cached || --cached->references) return;
  vs_context *context = cached->model.pool.context;
  vs_model_close(&cached->model);
  context->host.release(cached);
}

/* The bytes come after a pointer to their model. */
const char *vs_model_lend(vs_model *model) {
  vs_cached_model *cached = (vs_cached_model *)model;
  if (!cached->lent) {
    vs_model **owner = (vs_model **)vs_resize(&model->pool, NULL, sizeof *owner + model->size, 1);
    if (!owner) return NULL;
    *owner = model;
    cached->lent = memcpy((void *)(owner + 1), model->bytes, model->size);
  }
  vs_model_retain(model);
  return cached->lent;
}

void vs_model_take_back(void *bytes) {
  vs_model_release(((vs_model **)bytes)[-1]);
}

static void cache_drop_first(vs_cache *cache, size_t bucket) {
  vs_cached_model *cached = cache->buckets[bucket];
  if (!cached) return;
  cache->buckets[bucket] = cached->next;
  cache->charged -= cached->charged;
  if (cache->latest == cached) cache->latest = NULL;
  if (cache->newest == cached) cache->newest = NULL;
  vs_model_release(cached);
}

static void cache_empty_bucket(vs_cache *cache, size_t bucket) {
  while (cache->buckets[bucket]) cache_drop_first(cache, bucket);
}

static size_t cache_bucket(const char *bytes, size_t size) {
  return size < VS_HEADER_SIZE ? 0 : vs_blob_checksum(bytes) % VS_CACHE_BUCKETS;
}

static void cache_make_room(vs_cache *cache) {
  const vs_cached_model *newest = cache->newest;
  if (newest && newest->charged < CACHE_SMALL_MODEL && ++cache->evictions % CACHE_ADMIT_ONE_IN)
    cache_drop_first(cache, cache_bucket(newest->model.bytes, newest->model.size));
  /* The latest is spared, so that two big models can take turns. */
  for (size_t swept = 0; swept < VS_CACHE_BUCKETS && cache->charged > CACHE_MEMORY; swept++) {
    cache->sweep = (cache->sweep + 1) % VS_CACHE_BUCKETS;
    if (cache->buckets[cache->sweep] != cache->latest) cache_empty_bucket(cache, cache->sweep);
  }
}

void vs_cache_clear(vs_cache *cache) {
  for (size_t bucket = 0; bucket < VS_CACHE_BUCKETS && cache->charged; bucket++)
    cache_empty_bucket(cache, bucket);
}

/* Models grow as they are used, so each is weighed again when another takes its turn. */
static void cache_weigh(vs_cache *cache, vs_cached_model *cached) {
  cache->charged -= cached->charged;
  cached->charged = sizeof *cached + cached->model.pool.held;
  cache->charged += cached->charged;
}

static vs_cached_model *cache_decode(vs_context *context, const char *bytes, size_t size) {
  vs_cached_model *cached = context->host.reallocate(NULL, sizeof *cached);
  if (!cached) {
    vs_stop(context, VS_NO_MEMORY);
    return NULL;
  }
  cached->references = 1;
  cached->charged = 0;
  cached->lent = NULL;
  if (vs_model_open(context, bytes, size, &cached->model)) return cached;
  vs_model_release(cached);
  return NULL;
}

vs_model *vs_cache_search(vs_cache *cache, vs_context *context, const char *bytes, size_t size) {
  if (cache->latest) cache_weigh(cache, cache->latest);
  size_t bucket = cache_bucket(bytes, size);
  vs_cached_model *cached = cache->buckets[bucket];
  while (cached && !vs_model_has_bytes(&cached->model, bytes, size)) cached = cached->next;
  if (!cached) {
    if (cache->charged > CACHE_MEMORY) cache_make_room(cache);
    cached = cache_decode(context, bytes, size);
    if (!cached) return NULL;
    cached->next = cache->buckets[bucket];
    cache->newest = cache->buckets[bucket] = cached;
    cache_weigh(cache, cached);
  }
  cache->latest = cached;
  return &cached->model;
}
