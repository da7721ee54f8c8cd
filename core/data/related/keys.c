#include "data/related/keys.h"

#include "language/codec.h"
#include "language/numeral.h"

/* Makes a stored value what it is compared as. Returns false if it matches nothing. */
static bool keys_normalize(vs_key_match match, bool numeric, vs_value *value, vs_pool *scratch) {
  if (match == VS_MATCH_NUMBER || (numeric && match != VS_MATCH_FOLDED)) {
    vs_value bare = value->type == VS_TEXT ? vs_trimmed(*value) : vs_missing();
    if (bare.size) vs_read_any_numeral(scratch->context, bare.text, bare.size, value);
    if (match == VS_MATCH_NUMBER) return value->type == VS_NUMBER;
  } else if (value->type == VS_NUMBER) {
    char *numeral = vs_new(scratch, VS_NUMERAL_SIZE, 1);
    if (!numeral) return false;
    vs_format_number(scratch->context, value, numeral);
    *value = vs_text(numeral, strlen(numeral));
  }
  if (match == VS_MATCH_FOLDED && value->type == VS_TEXT)
    vs_fold_case(value, VS_ASCII_CASE, scratch);
  return value->type == VS_TEXT ? value->size > 0 : value->type != VS_MISSING;
}

/* Makes the first part stand for the whole key, until the next call. */
static bool keys_pack(const vs_key_index *index, vs_value *key) {
  if (index->part_count == 1 && key->type == VS_NUMBER && index->numeric[0] &&
      index->parts->match != VS_MATCH_FOLDED)
    return true;
  if (index->scratch->used) vs_pool_reset(index->scratch);
  vs_buffer packed = vs_buffer_in(index->scratch);
  for (size_t i = 0; i < index->part_count; i++) {
    if (!keys_normalize(index->parts[i].match, index->numeric[i], &key[i], index->scratch))
      return false;
    if (index->part_count > 1) vs_put_value(&packed, &key[i]);
  }
  if (index->part_count > 1) *key = vs_blob(packed.bytes, packed.size);
  return vs_ok(index->scratch->context);
}

uint32_t vs_key_group(const vs_key_index *index, vs_value *key) {
  return keys_pack(index, key) ? vs_dictionary_find(&index->groups, key) : VS_ABSENT;
}

/* A counting sort of the rows by their groups. */
static bool keys_build(vs_database *database, vs_related_table *table, vs_key_index *index) {
  vs_pool *pool = database->pool;
  size_t fields[VS_MAX_KEY_PARTS] = {0}, count = table->rows.count;
  for (size_t i = 0; i < index->part_count; i++) {
    fields[i] = vs_database_field(database, table, index->parts[i].far, true);
    index->numeric[i] = table->rows.columns[fields[i]].stored & VS_STORED_NUMBER;
  }
  uint32_t *group_of = vs_resize(pool, NULL, count + 1, sizeof *group_of);
  for (size_t row = 0; row < count && vs_work(pool->context, 30); row++) {
    vs_value key[VS_MAX_KEY_PARTS];
    for (size_t i = 0; i < index->part_count; i++) key[i] = vs_related_cell(table, fields[i], row);
    group_of[row] =
        keys_pack(index, key) ? vs_dictionary_add(pool, &index->groups, key) : VS_ABSENT;
  }
  uint32_t *starts = index->starts = VS_NEW(pool, uint32_t, index->groups.count + 2);
  index->rows = VS_NEW(pool, uint32_t, count);
  if (!vs_work(pool->context, 10 * count)) return false;
  for (size_t row = 0; row < count; row++)
    if (group_of[row] != VS_ABSENT) starts[group_of[row] + 2]++;
  for (size_t group = 0; group < index->groups.count; group++)
    starts[group + 2] += starts[group + 1];
  for (size_t row = 0; row < count; row++)
    if (group_of[row] != VS_ABSENT) index->rows[starts[group_of[row] + 1]++] = (uint32_t)row;
  vs_drop(pool, group_of);
  return true;
}

static bool keys_are_same(const vs_key_index *index, const vs_key_part *parts, size_t count) {
  for (size_t i = 0; index->part_count == count && i < count; i++)
    if (index->parts[i].match != parts[i].match || !vs_same_name(index->parts[i].far, parts[i].far))
      return false;
  return index->part_count == count;
}

const vs_key_index *vs_key_index_for(vs_database *database, vs_related_table *table,
                                     const vs_key_part *parts, size_t part_count) {
  for (const vs_key_index *known = table->indexes; known; known = known->next)
    if (keys_are_same(known, parts, part_count)) return known;
  vs_key_index *index = VS_NEW(database->pool, vs_key_index, 1);
  vs_pool *scratch = vs_subpool(database->pool);
  if (!index || !scratch) return NULL;
  *index = (vs_key_index){parts, part_count, .scratch = scratch, .next = table->indexes};
  return keys_build(database, table, index) ? table->indexes = index : NULL;
}

/* How many of the child's different texts find a parent. Zero if two parents would become one. */
static size_t keys_count_matches(vs_context *context, vs_key_match match,
                                 const vs_dictionary *child, const vs_dictionary *parent) {
  vs_pool scratch = vs_pool_for(context);
  vs_dictionary keys = {0};
  size_t matches = 0;
  bool apart = true;
  for (size_t code = 0; apart && code < parent->count && vs_work(context, 100); code++) {
    vs_value key = parent->values[code];
    size_t known = keys.count;
    if (keys_normalize(match, false, &key, &scratch))
      apart = vs_dictionary_add(&scratch, &keys, &key) == known;
  }
  for (size_t code = 0; apart && code < child->count && vs_work(context, 100); code++) {
    vs_value key = child->values[code];
    matches += keys_normalize(match, false, &key, &scratch) &&
               vs_dictionary_find(&keys, &key) != VS_ABSENT;
  }
  vs_pool_clear(&scratch);
  return matches;
}

vs_key_match vs_choose_key_match(vs_context *context, const vs_example_column *child,
                                 const vs_example_column *parent) {
  if (child->stored & parent->stored & VS_STORED_NUMBER) return VS_MATCH_VALUE;
  uint16_t either = child->stored | parent->stored;
  if (either & VS_STORED_NUMBER) return either & VS_STORED_WORD ? VS_MATCH_NUMBER : VS_MATCH_VALUE;
  if (either & VS_STORED_BLOB) return VS_MATCH_VALUE;
  vs_key_match best = VS_MATCH_TEXT;
  size_t most = 0;
  for (vs_key_match match = best; match <= VS_MATCH_FOLDED && most < child->dictionary.count;
       match++) {
    size_t matches = keys_count_matches(context, match, &child->dictionary, &parent->dictionary);
    if (matches > most) most = matches, best = match;
  }
  return best;
}
