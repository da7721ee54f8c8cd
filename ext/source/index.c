#include "source/index.h"

typedef struct {
  size_t first, last;
} source_chain;

struct vs_source_index {
  vs_dictionary ids;
  source_chain *chains; /* by id: its rows, in the source's order */
  size_t *following;    /* by row: the next of its id, or SIZE_MAX */
  size_t chain_capacity, following_capacity;
  size_t next;
  vs_value sought; /* as it was given; its text is the caller's */
};

static void source_index_add(vs_source_index *index, vs_source *source) {
  if (source->id.type == VS_MISSING) return;
  vs_pool *pool = source->pool;
  size_t row = source->kept.count, known = index->ids.count;
  vs_value key = source->id;
  if (key.type == VS_TEXT)
    key = vs_source_numeric_id(source->connection,
                               sqlite3_column_value(source->statement, (int)source->reading_count));
  uint32_t code = vs_dictionary_add(pool, &index->ids, &key);
  if (!vs_source_keep(source) ||
      !VS_RESERVE(pool, index->chains, index->chain_capacity, known + 1) ||
      !VS_RESERVE(pool, index->following, index->following_capacity, row + 1))
    return;
  source_chain *chain = &index->chains[code];
  *(code == known ? &chain->first : &index->following[chain->last]) = row;
  chain->last = row;
  index->following[row] = SIZE_MAX;
}

vs_source_index *vs_source_index_build(vs_source *source) {
  vs_source_index *index = VS_NEW(source->pool, vs_source_index, 1);
  while (index && vs_source_next(source)) source_index_add(index, source);
  return vs_ok(source->pool->context) ? index : NULL;
}

bool vs_source_index_seek(vs_source_index *index, const vs_source *source, sqlite3_value *id) {
  vs_source_read_id(source->connection, id, &index->sought);
  vs_value key = vs_source_numeric_id(source->connection, id);
  uint32_t code = vs_dictionary_find(&index->ids, &key);
  index->next = code == VS_ABSENT ? SIZE_MAX : index->chains[code].first;
  return vs_ok(source->pool->context);
}

bool vs_source_index_next(vs_source_index *index, vs_source *source) {
  while (index->next != SIZE_MAX && vs_work(source->pool->context, 50)) {
    vs_source_recall(source, index->next);
    index->next = index->following[index->next];
    /* '01' and '1' both equal the number 1, but not each other. */
    if (source->id.type != index->sought.type || vs_value_equal(&source->id, &index->sought))
      return true;
  }
  return false;
}
