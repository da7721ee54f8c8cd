#include "families/objects/terms.h"

bool vs_bag_vocabulary_begin(vs_pool *pool, const vs_schema *schema,
                             vs_bag_vocabulary *vocabulary) {
  size_t wanted = vs_objects_wanted(&schema->declaration);
  if (wanted > VS_MAX_WANTED_OBJECTS)
    return vs_fail(pool->context,
                   "objects=%u is above the limit of %d; describe fewer, and pass whole instances "
                   "with vs_objects",
                   (unsigned)wanted, VS_MAX_WANTED_OBJECTS);
  if (schema->width > VS_MAX_OBJECT_COLUMNS)
    return vs_fail(pool->context, "an object has more than %d columns, the limit; leave some out",
                   VS_MAX_OBJECT_COLUMNS);
  for (size_t c = 0; c < schema->width; c++) {
    vs_kind kind = schema->columns[c].kind;
    if (kind != VS_UNDECLARED && kind != VS_CATEGORY && kind != VS_NOCASE && kind != VS_TREE)
      return vs_fail(pool->context,
                     "column %.100s of an object cannot be declared %s; declare it category, "
                     "nocase, or a tree that groups its values",
                     schema->columns[c].name, vs_kind_name(kind));
  }
  *vocabulary = (vs_bag_vocabulary){schema, schema->width, wanted,
                                    VS_NEW(pool, vs_dictionary, schema->width)};
  return vocabulary->unlisted != NULL;
}

size_t vs_count_objects(vs_context *context, const vs_bag_vocabulary *vocabulary,
                        const vs_instance *instance) {
  size_t objects = instance->count / vocabulary->width;
  if (objects <= VS_MAX_OBJECTS) return objects;
  vs_fail(context,
          "an instance has more than %d objects, the limit; GROUP BY the column that tells the "
          "instances apart",
          VS_MAX_OBJECTS);
  return 0;
}

vs_value vs_term_value(const vs_bag_vocabulary *vocabulary, size_t c, vs_bag_term term) {
  const vs_column *column = &vocabulary->schema->columns[c];
  const vs_dictionary *values = column->listed.count ? &column->listed : &vocabulary->unlisted[c];
  if (term >= values->count) return vs_missing();
  return column->kind == VS_TREE ? vs_integer(term) : values->values[term];
}

int vs_terms_order(const void *a, const void *b, const void *count) {
  const vs_bag_term *left = a, *right = b;
  for (size_t i = 0; i < *(const size_t *)count; i++)
    if (left[i] != right[i]) return VS_ORDER(left[i], right[i]);
  return 0;
}

int vs_bag_order(const void *a, const void *b, const void *width) {
  const vs_bag *left = a, *right = b;
  if (left->count != right->count) return VS_ORDER(left->count, right->count);
  size_t count = left->count * *(const size_t *)width;
  return vs_terms_order(left->terms, right->terms, &count);
}

size_t vs_bag_conditions(vs_bag bag, size_t width) {
  size_t count = 0;
  for (size_t i = 0; i < bag.count * width; i++) count += bag.terms[i] != VS_WILDCARD;
  return count;
}

vs_bag_term *vs_bags_append(vs_bags *bags, size_t width, size_t objects) {
  size_t start = bags->count ? bags->ends[bags->count - 1] : 0;
  if (!VS_RESERVE(bags->pool, bags->terms, bags->term_capacity, (start + objects) * width) ||
      !VS_RESERVE(bags->pool, bags->ends, bags->end_capacity, bags->count + 1))
    return NULL;
  bags->ends[bags->count++] = start + objects;
  return bags->terms + start * width;
}

void vs_bags_clear(vs_bags *bags) {
  vs_drop(bags->pool, bags->terms);
  vs_drop(bags->pool, bags->ends);
  *bags = (vs_bags){.pool = bags->pool};
}

vs_predicate vs_bag_predicate(vs_pool *pool, const vs_bag_vocabulary *vocabulary,
                              vs_bag hypothesis) {
  size_t width = vocabulary->width;
  vs_predicate whole = vs_node(pool, VS_OBJECTS, hypothesis.count);
  vs_value *value = VS_NEW(pool, vs_value, hypothesis.count * width);
  for (size_t i = 0; value && i < hypothesis.count; i++) {
    vs_predicate description = vs_node(pool, VS_AND, width);
    for (size_t c = 0; c < width; c++, value++) {
      vs_bag_term term = hypothesis.terms[i * width + c];
      if (term == VS_WILDCARD) continue;
      *value = vs_term_value(vocabulary, c, term);
      bool node = vocabulary->schema->columns[c].kind == VS_TREE && value->type != VS_MISSING;
      vs_append(&description, vs_leaf(node ? vs_test_node(vocabulary->schema, c, term)
                                           : vs_test_equal(c, value)));
    }
    vs_append(&whole, description);
  }
  return whole;
}
