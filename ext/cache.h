/* The decoded models of one connection, found again by all their bytes, so that a damaged copy
** never gets the intact model's answers. */
#ifndef VS_EXT_CACHE_H
#define VS_EXT_CACHE_H

#include "model/blob.h"
#include "model/model.h"

#define VS_CACHE_BUCKETS 4096

typedef struct vs_cached_model {
  vs_model model; /* first, so that a model leads back here */
  int references;
  size_t charged; /* the memory that the cache has counted for it */
  struct vs_cached_model *next;
  const char *lent; /* NULL, or a copy of its bytes that SQL values point at */
} vs_cached_model;

/* Starts zeroed. */
typedef struct {
  vs_cached_model *latest; /* the last to be used */
  vs_cached_model *newest; /* the last to be decoded, and so the first of its bucket */
  size_t charged, sweep, evictions;
  vs_cached_model *buckets[VS_CACHE_BUCKETS];
} vs_cache;

/* For a model from a cache. */
VS_INLINE bool vs_model_has_bytes(const vs_model *model, const char *bytes, size_t size) {
  return model->size == size &&
         (bytes == ((const vs_cached_model *)model)->lent || !memcmp(model->bytes, bytes, size));
}

vs_model *vs_cache_search(vs_cache *cache, vs_context *context, const char *bytes, size_t size);

/* The model that a blob holds, or NULL after failing. It is valid until the cache is next used or
** cleared, unless it is retained. */
VS_INLINE vs_model *vs_cache_get(vs_cache *cache, vs_context *context, const char *bytes,
                                 size_t size) {
  if (cache->latest && vs_model_has_bytes(&cache->latest->model, bytes, size))
    return &cache->latest->model;
  return vs_cache_search(cache, context, bytes, size);
}

void vs_cache_clear(vs_cache *cache);

/* For models from a cache. Both accept NULL. */
vs_model *vs_model_retain(vs_model *model);
void vs_model_release(void *model);

/* For a model from a cache: its bytes, retained until vs_model_take_back() gets them. They find the
** model again without being compared. NULL on failure. */
const char *vs_model_lend(vs_model *model);
void vs_model_take_back(void *bytes);

#endif
