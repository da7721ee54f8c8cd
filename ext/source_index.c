#include "source_index.h"

#include "language/numeral.h"

typedef struct {
  size_t first, last;
} source_chain;

struct vs_source_index {
  vs_dictionary ids;
  source_chain *chains; /* by id: its rows, in the source's order */
  size_t *following;    /* by row: the next of its id, or SIZE_MAX */
  size_t chain_capacity, following_capacity;
  size_t next;
};

/* A number is the same id as its plain numeral, as it is when SQLite compares with a column. */
static vs_value source_index_key(vs_context *context, const vs_value *id) {
  vs_value number;
  char numeral[VS_NUMERAL_SIZE];
  bool plain = id->type == VS_TEXT && vs_read_numeral(context, id->text, id->size, NULL, &number) &&
               vs_format_number(context, &number, numeral) && strlen(numeral) == id->size &&
               !memcmp(numeral, id->text, id->size);
  return plain ? number : *id;
}

static void source_index_add(vs_source_index *index, vs_source *source) {
  if (source->id.type == VS_MISSING) return;
  vs_pool *pool = source->pool;
  size_t row = source->kept.count, known = index->ids.count;
  vs_value key = source_index_key(pool->context, &source->id);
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
  vs_value key;
  vs_source_read_id(source->connection, id, &key);
  key = source_index_key(source->pool->context, &key);
  uint32_t code = vs_dictionary_find(&index->ids, &key);
  index->next = code == VS_ABSENT ? SIZE_MAX : index->chains[code].first;
  return vs_ok(source->pool->context);
}

bool vs_source_index_next(vs_source_index *index, vs_source *source) {
  if (index->next == SIZE_MAX) return false;
  vs_source_recall(source, index->next);
  index->next = index->following[index->next];
  return true;
}
