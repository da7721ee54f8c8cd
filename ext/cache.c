#include "cache.h"

/* Past this, other models make way for a new one. */
#define CACHE_MEMORY ((size_t)32 << 20)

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
    vs_model **owner = vs_resize(&model->pool, NULL, sizeof *owner + model->size, 1);
    if (!owner) return NULL;
    *owner = model;
    cached->lent = memcpy(owner + 1, model->bytes, model->size);
  }
  vs_model_retain(model);
  return cached->lent;
}

void vs_model_take_back(void *bytes) {
  vs_model_release(((vs_model **)bytes)[-1]);
}

static void cache_empty_bucket(vs_cache *cache, size_t bucket) {
  while (cache->buckets[bucket]) {
    vs_cached_model *cached = cache->buckets[bucket];
    cache->buckets[bucket] = cached->next;
    cache->charged -= cached->charged;
    if (cache->latest == cached) cache->latest = NULL;
    vs_model_release(cached);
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
  size_t bucket = size < VS_HEADER_SIZE ? 0 : vs_blob_checksum(bytes) % VS_CACHE_BUCKETS;
  vs_cached_model *cached = cache->buckets[bucket];
  while (cached && !vs_model_has_bytes(&cached->model, bytes, size)) cached = cached->next;
  if (!cached) {
    /* The latest is spared, so that two big models can take turns. */
    for (size_t swept = 0; swept < VS_CACHE_BUCKETS && cache->charged > CACHE_MEMORY; swept++) {
      cache->sweep = (cache->sweep + 1) % VS_CACHE_BUCKETS;
      if (cache->buckets[cache->sweep] != cache->latest) cache_empty_bucket(cache, cache->sweep);
    }
    cached = cache_decode(context, bytes, size);
    if (!cached) return NULL;
    cached->next = cache->buckets[bucket];
    cache->buckets[bucket] = cached;
    cache_weigh(cache, cached);
  }
  cache->latest = cached;
  return &cached->model;
}
