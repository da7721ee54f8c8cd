#include "families/objects/candidates.h"

#include "base/sort.h"
#include "families/objects/pairing.h"

#define NO_DESCRIPTION VS_MAX_DESCRIPTIONS

static int candidate_row_order(const void *a, const void *b, const void *count) {
  const uint16_t *left = a, *right = b;
  for (size_t i = 0; i < *(const size_t *)count; i++)
    if (left[i] != right[i]) return VS_ORDER(left[i], right[i]);
  return 0;
}

/* The place of `key` among sorted elements of `length` cells, or SIZE_MAX. */
VS_INLINE size_t candidate_search(const void *elements, size_t count, size_t length, size_t cell,
                                  vs_comparison compare, const void *key) {
  for (size_t low = 0; low < count;) {
    size_t middle = low + (count - low) / 2;
    int order = compare((const char *)elements + middle * length * cell, key, &length);
    if (!order) return middle;
    if (order < 0)
      low = middle + 1;
    else
      count = middle;
  }
  return SIZE_MAX;
}

static uint16_t candidate_find_description(const vs_candidate_list *list,
                                           const vs_bag_term *description) {
  size_t at = candidate_search(list->descriptions, list->description_count, list->vocabulary->width,
                               sizeof(vs_bag_term), vs_terms_order, description);
  return at == SIZE_MAX ? NO_DESCRIPTION : (uint16_t)at;
}

static void candidate_sort_row(uint16_t *row, size_t wanted) {
  for (size_t i = 1; i < wanted; i++) {
    uint16_t moved = row[i];
    size_t at = i;
    for (; at && row[at - 1] > moved; at--) row[at] = row[at - 1];
    row[at] = moved;
  }
}

static size_t candidate_find_row(const vs_candidate_list *list, const uint16_t *row) {
  return candidate_search(list->rows, list->count, list->vocabulary->wanted, sizeof *row,
                          candidate_row_order, row);
}

void vs_candidates_clear(vs_candidate_list *list) {
  vs_drop(list->pool, list->descriptions);
  vs_drop(list->pool, list->rows);
  vs_drop(list->pool, list->run_ends);
  vs_drop(list->pool, list->room);
  *list = vs_no_candidates(list->pool, list->vocabulary);
}

bool vs_candidates_from(vs_candidate_list *list, const vs_bags *hypotheses) {
  vs_context *context = list->pool->context;
  size_t width = list->vocabulary->width, wanted = list->vocabulary->wanted;
  size_t cells = hypotheses->count * wanted, size = width * sizeof(vs_bag_term);
  list->descriptions = vs_resize(list->pool, NULL, cells, size);
  list->rows = vs_resize(list->pool, NULL, cells, sizeof *list->rows);
  if (!list->descriptions || !list->rows) return false;
  memcpy(list->descriptions, hypotheses->terms, cells * size);
  list->description_count =
      vs_sort_distinct(context, list->descriptions, cells, size, vs_terms_order, &width);
  if (list->description_count > VS_MAX_DESCRIPTIONS) return vs_fail_damaged(context);
  for (size_t i = 0; i < cells && vs_work(context, 50); i++) {
    list->rows[i] = candidate_find_description(list, hypotheses->terms + i * width);
    if ((i + 1) % wanted == 0) candidate_sort_row(list->rows + i + 1 - wanted, wanted);
  }
  list->count = vs_sort_distinct(context, list->rows, hypotheses->count,
                                 wanted * sizeof *list->rows, candidate_row_order, &wanted);
  return vs_ok(context) && vs_candidates_keep(list, NULL, true);
}

/* Drops the descriptions that no row uses, since each is tested against every bag. */
static bool candidates_renumber(vs_candidate_list *list) {
  size_t width = list->vocabulary->width, cells = list->count * list->vocabulary->wanted;
  uint16_t *numbers = vs_resize(list->pool, NULL, list->description_count, sizeof *numbers);
  if (!numbers) return false;
  memset(numbers, 0, list->description_count * sizeof *numbers);
  for (size_t i = 0; i < cells; i++) numbers[list->rows[i]] = 1;
  uint16_t count = 0;
  for (size_t d = 0; d < list->description_count; d++) {
    if (!numbers[d]) continue;
    memmove(list->descriptions + count * width, list->descriptions + d * width,
            width * sizeof(vs_bag_term));
    numbers[d] = count++;
  }
  list->description_count = count;
  for (size_t i = 0; i < cells; i++) list->rows[i] = numbers[list->rows[i]];
  vs_drop(list->pool, numbers);
  return vs_work(list->pool->context, 2 * cells);
}

bool vs_candidates_keep(vs_candidate_list *list, const bool *flags, bool kept) {
  vs_context *context = list->pool->context;
  size_t wanted = list->vocabulary->wanted, count = 0;
  uint16_t *rows = list->rows;
  for (size_t i = 0; i < list->count && vs_work(context, 5); i++)
    if (!flags || flags[i] == kept)
      memmove(rows + wanted * count++, rows + wanted * i, wanted * sizeof *rows);
  list->count = count;
  if (!candidates_renumber(list)) return false;
  uint32_t *ends = vs_resize(list->pool, list->run_ends, count * wanted, sizeof *ends);
  if (!ends) return false;
  list->run_ends = ends;
  for (size_t i = count; i-- && vs_work(context, 2 * wanted);) {
    bool same = i + 1 < count;
    for (size_t cell = i * wanted; cell < (i + 1) * wanted; cell++) {
      same = same && rows[cell] == rows[cell + wanted];
      ends[cell] = same ? ends[cell + wanted] : (uint32_t)i + 1;
    }
  }
  return vs_ok(context);
}

vs_bag vs_candidate_at(const vs_candidate_list *list, size_t index, vs_bag_term *terms) {
  size_t width = list->vocabulary->width, wanted = list->vocabulary->wanted;
  for (size_t i = 0; i < wanted; i++)
    memcpy(terms + i * width, list->descriptions + list->rows[index * wanted + i] * width,
           width * sizeof *terms);
  return (vs_bag){terms, wanted};
}

typedef struct {
  const vs_candidate_list *list;
  vs_pairing pairing;
  size_t found, enough;
  bool *flags;
} candidate_walk;

/* Visits the rows from `row` to `end`, which agree before `level` and are paired that far. */
static void candidates_walk(candidate_walk *walk, size_t level, size_t row, size_t end) {
  const vs_candidate_list *list = walk->list;
  size_t wanted = list->vocabulary->wanted, steps = 0;
  for (size_t next; row < end && walk->found < walk->enough; row = next, steps++) {
    next = list->run_ends[row * wanted + level];
    if (!vs_pair(&walk->pairing, level, list->rows[row * wanted + level])) continue;
    if (level + 1 < wanted) {
      candidates_walk(walk, level + 1, row, next);
    } else {
      walk->found++;
      if (walk->flags) walk->flags[row] = true;
    }
    vs_unpair(&walk->pairing, level);
  }
  if (!vs_work(list->pool->context, 8 * steps)) walk->enough = 0;
}

size_t vs_candidates_covering(vs_candidate_list *list, vs_bag bag, size_t enough, bool *flags) {
  vs_bag descriptions = vs_candidate_descriptions(list);
  candidate_walk walk;
  if (bag.count < list->vocabulary->wanted ||
      !VS_RESERVE(list->pool, list->room, list->room_capacity,
                  vs_pairing_room(descriptions, bag)) ||
      !vs_pairing_begin(list->pool->context, list->vocabulary, descriptions, bag, list->room,
                        &walk.pairing))
    return 0;
  walk.list = list;
  walk.found = 0;
  walk.enough = enough;
  walk.flags = flags;
  candidates_walk(&walk, 0, 0, list->count);
  return walk.found;
}

/* Writes a hypothesis of one list in the numbers of another. */
static void candidate_translate(const vs_candidate_list *list, size_t index,
                                const vs_candidate_list *other, uint16_t *row) {
  size_t width = list->vocabulary->width, wanted = list->vocabulary->wanted;
  for (size_t level = 0; level < wanted; level++)
    row[level] = candidate_find_description(other, list->descriptions +
                                                       list->rows[index * wanted + level] * width);
}

void vs_candidates_shared(const vs_candidate_list *list, const vs_candidate_list *other,
                          bool *flags) {
  size_t wanted = list->vocabulary->wanted;
  uint16_t row[VS_MAX_WANTED_OBJECTS];
  for (size_t i = 0; i < list->count && vs_work(list->pool->context, 50 * wanted); i++) {
    candidate_translate(list, i, other, row);
    flags[i] = candidate_find_row(other, row) != SIZE_MAX;
  }
}

/* By description and column: the description one step more general there, if the list has it. */
static uint16_t *candidates_parents(const vs_candidate_list *list, vs_pool *pool) {
  size_t width = list->vocabulary->width, cells = list->description_count * width;
  uint16_t *parents = VS_NEW(pool, uint16_t, cells);
  vs_bag_term parent[VS_MAX_OBJECT_COLUMNS];
  for (size_t i = 0; parents && i < cells && vs_work(pool->context, 100); i++) {
    size_t c = i % width;
    memcpy(parent, list->descriptions + i - c, width * sizeof *parent);
    parent[c] = vs_term_parent(list->vocabulary, c, parent[c]);
    bool top = list->descriptions[i] == VS_WILDCARD;
    parents[i] = top ? NO_DESCRIPTION : candidate_find_description(list, parent);
  }
  return parents;
}

/* Writes the row that is one step more general at a level and a column.
** Returns false if there is none, or if the level before gives the same one. */
VS_INLINE bool candidate_parent(const vs_candidate_list *list, const uint16_t *parents,
                                const uint16_t *row, size_t level, size_t c, uint16_t *above) {
  size_t wanted = list->vocabulary->wanted;
  uint16_t parent = parents[row[level] * list->vocabulary->width + c];
  if (parent == NO_DESCRIPTION || (level && row[level] == row[level - 1])) return false;
  memcpy(above, row, wanted * sizeof *row);
  above[level] = parent;
  candidate_sort_row(above, wanted);
  return true;
}

/* Flags the members one step above a row, and returns whether there are any. */
static bool candidate_flag_parents(const vs_candidate_list *list, const uint16_t *parents,
                                   size_t index, bool *flags) {
  size_t width = list->vocabulary->width, wanted = list->vocabulary->wanted;
  uint16_t above[VS_MAX_WANTED_OBJECTS];
  bool any = false;
  for (size_t level = 0; level < wanted; level++)
    for (size_t c = 0; c < width; c++) {
      if (!candidate_parent(list, parents, list->rows + index * wanted, level, c, above)) continue;
      size_t at = candidate_find_row(list, above);
      if (at != SIZE_MAX) any = flags[at] = true;
    }
  return any;
}

/* Goes up from S a step at a time, and no further where nothing in G is above. */
bool vs_candidates_climb(vs_candidate_list *list, const vs_candidate_list *specific,
                         vs_candidate_list *general) {
  size_t width = list->vocabulary->width, wanted = list->vocabulary->wanted, capacity = 0, next = 0;
  vs_pool pool = vs_pool_for(list->pool->context);
  const uint16_t *parents = candidates_parents(list, &pool);
  uint16_t above[VS_MAX_WANTED_OBJECTS] = {0};
  const vs_value key = vs_blob(above, wanted * sizeof *above);
  vs_bag_term terms[VS_MAX_WANTED_OBJECTS * VS_MAX_OBJECT_COLUMNS];
  vs_dictionary met = {0};
  for (size_t i = 0; i < specific->count && vs_work(pool.context, 50 * wanted); i++) {
    candidate_translate(specific, i, list, above);
    vs_dictionary_add(&pool, &met, &key);
  }
  for (;
       next < met.count && next < VS_MAX_CANDIDATES && vs_work(pool.context, 50 * wanted * width) &&
       VS_RESERVE(list->pool, list->rows, capacity, (list->count + 1) * wanted);
       next++) {
    const uint16_t *row =
        memcpy(list->rows + list->count * wanted, met.values[next].text, key.size);
    if (!vs_candidates_covering(general, vs_candidate_at(list, list->count, terms), 1, NULL))
      continue;
    list->count++;
    for (size_t level = 0; level < wanted; level++)
      for (size_t c = 0; c < width; c++)
        if (candidate_parent(list, parents, row, level, c, above))
          vs_dictionary_add(&pool, &met, &key);
  }
  vs_pool_clear(&pool);
  return next == met.count &&
         vs_sort(pool.context, list->rows, list->count, key.size, candidate_row_order, &wanted) &&
         vs_candidates_keep(list, NULL, true);
}

static void candidate_append_to(vs_bags *bags, const vs_candidate_list *list, size_t index) {
  vs_bag_term *terms = vs_bags_append(bags, list->vocabulary->width, list->vocabulary->wanted);
  if (terms) vs_candidate_at(list, index, terms);
}

/* A version space holds all that lies between two members, so looking one step away is enough. */
bool vs_candidates_boundaries(const vs_candidate_list *list, vs_bags *specific, vs_bags *general) {
  vs_pool pool = vs_pool_for(list->pool->context);
  size_t cells = list->vocabulary->wanted * list->vocabulary->width;
  bool *has_child = VS_NEW(&pool, bool, list->count);
  const uint16_t *parents = candidates_parents(list, &pool);
  for (size_t i = 0; i < list->count && vs_work(pool.context, 100 * cells); i++)
    if (!candidate_flag_parents(list, parents, i, has_child)) candidate_append_to(general, list, i);
  for (size_t i = 0; i < list->count && vs_work(pool.context, 5); i++)
    if (!has_child[i]) candidate_append_to(specific, list, i);
  vs_pool_clear(&pool);
  return vs_ok(pool.context);
}
