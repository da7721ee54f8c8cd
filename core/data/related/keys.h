/* Keys: a hash index of a table's rows by the key that a step enters it by. Keys match here just
** where they do in exported SQL. */
#ifndef VS_DATA_RELATED_KEYS_H
#define VS_DATA_RELATED_KEYS_H

#include "data/related/database.h"

/* The database's pool owns it. Rows with the same key are a group. */
typedef struct vs_key_index {
  const vs_key_part *parts;
  size_t part_count;
  bool numeric[VS_MAX_KEY_PARTS]; /* whether a part's column holds numbers */
  vs_dictionary groups;
  uint32_t *starts; /* by group, and one more: where its rows start */
  uint32_t *rows;
  vs_pool *scratch;
  struct vs_key_index *next;
} vs_key_index;

/* Made once for each table and key. NULL on failure. */
const vs_key_index *vs_key_index_for(vs_database *database, vs_related_table *table,
                                     const vs_key_part *parts, size_t part_count);

/* The group of a key, given a stored value for each part, which this changes. VS_ABSENT if there is
** none. */
uint32_t vs_key_group(const vs_key_index *index, vs_value *key);

VS_INLINE bool vs_key_is_unique(const vs_key_index *index) {
  return index->starts[index->groups.count] == index->groups.count;
}

/* The plainest way to compare two columns of stored keys that loses no match, and keeps the
** parent's keys apart. */
vs_key_match vs_choose_key_match(vs_context *context, const vs_example_column *child,
                                 const vs_example_column *parent);

#endif
