#include "families/objects/concept.h"

#include "base/sort.h"
#include "language/codec.h"

static size_t stored_term_count(const vs_bags *bags, size_t width) {
  return bags->count ? bags->ends[bags->count - 1] * width : 0;
}

/* Writes the values of an unlisted column that are in use, and numbers them in that order. */
static void stored_put_values(vs_buffer *buffer, vs_pool *pool, const vs_bag_vocabulary *vocabulary,
                              size_t c, const vs_spares *spares, const vs_bags *const parts[3],
                              vs_dictionary *renumbered) {
  vs_dictionary used = {0};
  const vs_value *values = vocabulary->unlisted[c].values;
  for (size_t i = 0; i < spares->count; i++)
    vs_dictionary_add(pool, &used, &values[spares->terms[i]]);
  for (size_t part = 0; part < 3; part++) {
    size_t count = stored_term_count(parts[part], vocabulary->width);
    for (size_t i = c; i < count && vs_work(pool->context, 20); i += vocabulary->width)
      if (parts[part]->terms[i] != VS_WILDCARD)
        vs_dictionary_add(pool, &used, &values[parts[part]->terms[i]]);
  }
  const vs_value *sorted = vs_dictionary_sorted(pool, &used);
  if (!sorted) return;
  vs_put_values(buffer, sorted, used.count);
  for (size_t i = 0; i < used.count && vs_work(pool->context, 50); i++)
    vs_dictionary_add(pool, renumbered, &sorted[i]);
}

static void stored_put_bags(vs_buffer *buffer, vs_pool *pool, const vs_bag_vocabulary *vocabulary,
                            const vs_dictionary *renumbered, const vs_bags *bags) {
  vs_context *context = pool->context;
  size_t width = vocabulary->width;
  vs_bag_term *terms = VS_NEW(pool, vs_bag_term, stored_term_count(bags, width));
  vs_bag *sorted = VS_NEW(pool, vs_bag, bags->count);
  if (!terms || !sorted) return;
  for (size_t b = 0; b < bags->count; b++) {
    vs_bag bag = vs_bags_at(bags, width, b);
    if (!vs_work(context, 20 * bag.count * width)) return;
    for (size_t i = 0; i < bag.count * width; i++) {
      const vs_dictionary *unlisted = &vocabulary->unlisted[i % width];
      terms[i] = bag.terms[i] < unlisted->count
                     ? vs_dictionary_find(&renumbered[i % width], &unlisted->values[bag.terms[i]])
                     : bag.terms[i];
    }
    vs_sort(context, terms, bag.count, width * sizeof *terms, vs_terms_order, &width);
    sorted[b] = (vs_bag){terms, bag.count};
    terms += bag.count * width;
  }
  size_t count =
      vs_sort_distinct(context, sorted, bags->count, sizeof *sorted, vs_bag_order, &width);
  vs_put_varint(buffer, count);
  for (size_t b = 0; b < count && vs_work(context, 5 * sorted[b].count * width); b++) {
    vs_put_varint(buffer, sorted[b].count);
    for (size_t i = 0; i < sorted[b].count * width; i++)
      vs_put_varint(buffer, sorted[b].terms[i] == VS_WILDCARD ? 0 : sorted[b].terms[i] + 1);
  }
}

void vs_put_stored_objects(vs_buffer *buffer, const vs_bag_vocabulary *vocabulary,
                           const vs_spares *spares, const vs_stored_objects *stored) {
  vs_pool pool = vs_pool_for(buffer->pool->context);
  const vs_bags *const parts[] = {&stored->negatives, &stored->specific, &stored->general};
  vs_dictionary renumbered[VS_MAX_OBJECT_COLUMNS] = {0};
  vs_put_varint(buffer, stored->stage);
  for (size_t c = 0; c < vocabulary->width; c++)
    if (!vocabulary->schema->columns[c].listed.count)
      stored_put_values(buffer, &pool, vocabulary, c, &spares[c], parts, &renumbered[c]);
  for (size_t part = 0; part < VS_COUNT(parts); part++)
    stored_put_bags(buffer, &pool, vocabulary, renumbered, parts[part]);
  vs_pool_clear(&pool);
}

/* Reads bags of Q to `most` objects, and requires that there be some only if `allowed`. */
static void stored_get_bags(vs_reader *reader, const vs_bag_vocabulary *vocabulary, bool allowed,
                            size_t most, vs_bags *bags) {
  size_t width = vocabulary->width;
  size_t count = (size_t)vs_get_varint(reader, allowed ? vs_reader_left(reader) : 0);
  while (bags->count < count) {
    size_t objects = (size_t)vs_get_varint(reader, most);
    vs_require(reader, objects >= vocabulary->wanted);
    if (!vs_work(reader->context, 5 * objects * width)) return;
    vs_bag_term *terms = vs_bags_append(bags, width, objects);
    if (!terms) return;
    for (size_t i = 0; i < objects * width; i++)
      terms[i] = (vs_bag_term)(vs_get_varint(reader, vs_term_count(vocabulary, i % width)) - 1);
  }
}

bool vs_get_stored_objects(vs_reader *reader, vs_pool *pool, vs_bag_vocabulary *vocabulary,
                           vs_stored_objects *stored) {
  *stored = vs_nothing_stored(pool);
  stored->stage = (vs_objects_stage)vs_get_varint(reader, VS_SHORT_POSITIVE);
  for (size_t c = 0; c < vocabulary->width; c++) {
    if (vocabulary->schema->columns[c].listed.count) continue;
    size_t count;
    const vs_value *values = vs_get_sorted_values(reader, pool, &count);
    for (size_t i = 0; i < count && vs_work(reader->context, 50); i++)
      if (vs_require(reader, vs_column_admits(&vocabulary->schema->columns[c], &values[i])))
        vs_dictionary_add(pool, &vocabulary->unlisted[c], &values[i]);
  }
  bool bounded = stored->stage == VS_BOUNDED;
  stored_get_bags(reader, vocabulary, stored->stage == VS_NO_POSITIVE, VS_MAX_OBJECTS,
                  &stored->negatives);
  stored_get_bags(reader, vocabulary, bounded, vocabulary->wanted, &stored->specific);
  stored_get_bags(reader, vocabulary, bounded, vocabulary->wanted, &stored->general);
  return vs_require(reader, !bounded || (stored->specific.count && stored->general.count));
}
