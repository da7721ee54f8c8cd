/* The language of the objects family.
**
** Every column is a forest of *terms* under the wildcard; a category is a forest of leaves. An
** object and a *description* are both one term for each column, and a *bag* is several of either.
** So an instance and a hypothesis are both bags, and "covers" also serves as "is more general".
**
** A declared value's term is its place in the list, and missing follows the list once it has been
** seen. Other columns number their values in a dictionary. A value that has no term reads as the
** wildcard, which only the wildcard covers. */
#ifndef VS_FAMILIES_OBJECTS_TERMS_H
#define VS_FAMILIES_OBJECTS_TERMS_H

#include "language/instance.h"
#include "language/predicate.h"

#define VS_MAX_WANTED_OBJECTS 16
#define VS_MAX_OBJECTS 4096
#define VS_MAX_OBJECT_COLUMNS 64

typedef uint32_t vs_bag_term;
#define VS_WILDCARD VS_ABSENT

typedef struct {
  const vs_schema *schema;
  size_t width;
  size_t wanted;           /* Q: the descriptions in a hypothesis */
  vs_dictionary *unlisted; /* by column; empty where the declaration lists the values */
} vs_bag_vocabulary;

/* Borrows its terms. */
typedef struct {
  const vs_bag_term *terms;
  size_t count; /* of objects */
} vs_bag;

/* Bags end to end. Starts zeroed but for the pool, which owns the arrays. */
typedef struct {
  vs_pool *pool;
  vs_bag_term *terms;
  size_t *ends; /* by bag, in objects */
  size_t count, term_capacity, end_capacity;
} vs_bags;

/* Refuses a declaration that the family cannot serve. */
bool vs_bag_vocabulary_begin(vs_pool *pool, const vs_schema *schema, vs_bag_vocabulary *vocabulary);

/* The number of objects in an instance, or zero after failing because there are too many. */
size_t vs_count_objects(vs_context *context, const vs_bag_vocabulary *vocabulary,
                        const vs_instance *instance);

/* How many terms a column has, the wildcard apart. */
VS_INLINE size_t vs_term_count(const vs_bag_vocabulary *vocabulary, size_t c) {
  size_t listed = vocabulary->schema->columns[c].listed.count;
  return listed ? listed + vs_saw_missing(&vocabulary->schema->seen[c])
                : vocabulary->unlisted[c].count;
}

VS_INLINE vs_bag_term vs_term_of(const vs_bag_vocabulary *vocabulary, size_t c,
                                 const vs_value *value) {
  const vs_column *column = &vocabulary->schema->columns[c];
  if (!column->listed.count) return vs_dictionary_find(&vocabulary->unlisted[c], value);
  if (value->type == VS_MISSING)
    return vs_saw_missing(&vocabulary->schema->seen[c]) ? (vs_bag_term)column->listed.count
                                                        : VS_WILDCARD;
  return column->kind == VS_TREE ? (vs_bag_term)value->number
                                 : vs_dictionary_find(&column->listed, value);
}

/* The canonical value of a term, whose text stays the vocabulary's. Missing for the wildcard. */
vs_value vs_term_value(const vs_bag_vocabulary *vocabulary, size_t c, vs_bag_term term);

VS_INLINE vs_bag_term vs_term_parent(const vs_bag_vocabulary *vocabulary, size_t c,
                                     vs_bag_term term) {
  const vs_column *column = &vocabulary->schema->columns[c];
  return column->parent && term < column->listed.count ? column->parent[term] : VS_WILDCARD;
}

/* A term other than the wildcard covers those from itself up to this one. */
VS_INLINE vs_bag_term vs_term_last(const vs_bag_vocabulary *vocabulary, size_t c,
                                   vs_bag_term term) {
  const vs_column *column = &vocabulary->schema->columns[c];
  return column->last && term < column->listed.count ? column->last[term] : term;
}

/* Compares two runs of `*(size_t *)count` terms. The wildcard goes last. */
int vs_terms_order(const void *a, const void *b, const void *count);

/* Compares two vs_bag whose objects are sorted and have `*(size_t *)width` terms. */
int vs_bag_order(const void *a, const void *b, const void *width);

/* How many of a bag's terms are not the wildcard. */
size_t vs_bag_conditions(vs_bag bag, size_t width);

/* Appends a bag of `objects` objects and returns its terms to fill in, or NULL. */
vs_bag_term *vs_bags_append(vs_bags *bags, size_t width, size_t objects);

VS_INLINE vs_bag vs_bags_at(const vs_bags *bags, size_t width, size_t index) {
  size_t start = index ? bags->ends[index - 1] : 0;
  return (vs_bag){bags->terms + start * width, bags->ends[index] - start};
}

/* Empties the bags and gives back their memory. */
void vs_bags_clear(vs_bags *bags);

/* A hypothesis as a predicate in `pool`. */
vs_predicate vs_bag_predicate(vs_pool *pool, const vs_bag_vocabulary *vocabulary,
                              vs_bag hypothesis);

#endif
