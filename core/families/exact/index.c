#include "families/exact/misses.h"

#include "base/vector.h"

#define LEAF_WORDS 8
#define LEAF_MISSES ((size_t)64 * LEAF_WORDS)
#define SPLIT_SAMPLE 63
/* This many slices that each halve a leaf seldom leave anything of it. */
#define SCAN_STRIDE 12

typedef uint64_t index_half __attribute__((vector_size(4 * LEAF_WORDS), aligned(8)));

typedef union {
  uint64_t words[LEAF_WORDS];
  index_half halves[2];
} index_slice;

struct vs_index_node {
  vs_index_node *left, *right; /* NULL in a leaf */
  const vs_axis *axis;       /* NULL if no axis splits the misses well, so that both sides count */
  uint32_t threshold;        /* the last level on the left */
  uint32_t *floor, *ceiling; /* the least and greatest level on each graded axis */
  const uint32_t *misses;
  size_t count;
  index_slice *slices; /* by bit: the misses that do not use the axis */
};

/* The level that splits a sample most evenly. Returns the size of the smaller side. */
static size_t index_try_axis(const vs_misses *misses, const vs_axis *axis, const uint32_t *order,
                             size_t count, uint32_t *threshold) {
  uint32_t sample[SPLIT_SAMPLE];
  size_t inside = 0;
  for (size_t i = 0; i < SPLIT_SAMPLE; i++) {
    sample[i] = vs_miss_level(vs_miss_at(misses, order[i * count / SPLIT_SAMPLE]), axis);
    inside += !sample[i];
  }
  *threshold = 0;
  size_t best = VS_MIN(inside, SPLIT_SAMPLE - inside);
  /* Splitting at S itself rules out the most, so other levels are for when that is lopsided. */
  if (inside >= SPLIT_SAMPLE / 4) return best;
  for (size_t i = 0; i < SPLIT_SAMPLE && axis->grade != VS_ABSENT; i += 4) {
    size_t left = 0;
    for (size_t j = 0; j < SPLIT_SAMPLE; j++) left += sample[j] <= sample[i];
    if (VS_MIN(left, SPLIT_SAMPLE - left) <= best) continue;
    best = VS_MIN(left, SPLIT_SAMPLE - left);
    *threshold = sample[i];
  }
  return best;
}

/* Chooses a node's split, and returns how many misses it has moved to the left. */
static size_t index_split(const vs_misses *misses, vs_index_node *node, uint32_t *order,
                          size_t depth) {
  size_t best = 0, left = 0;
  for (size_t i = 0; i < misses->bits; i++) {
    /* Starting elsewhere at each depth lets equally good axes take turns. */
    const vs_axis *axis = misses->by_bit[(i + depth) % misses->bits];
    uint32_t threshold;
    size_t smaller = index_try_axis(misses, axis, order, node->count, &threshold);
    if (smaller <= best) continue;
    best = smaller;
    node->axis = axis;
    node->threshold = threshold;
    if (best >= SPLIT_SAMPLE * 2 / 5) break;
  }
  for (size_t i = 0; node->axis && i < node->count; i++) {
    uint32_t miss = order[i];
    if (vs_miss_level(vs_miss_at(misses, miss), node->axis) > node->threshold) continue;
    order[i] = order[left];
    order[left++] = miss;
  }
  if (VS_MIN(left, node->count - left) >= node->count / 16) return left;
  node->axis = NULL;
  return node->count / 2;
}

static void index_span(const vs_misses *misses, vs_index_node *node, const uint32_t *floor,
                       const uint32_t *ceiling) {
  for (size_t g = 0; g < misses->grades; g++) {
    node->floor[g] = VS_MIN(node->floor[g], floor[g]);
    node->ceiling[g] = VS_MAX(node->ceiling[g], ceiling[g]);
  }
}

static void index_fill_leaf(vs_pool *pool, const vs_misses *misses, vs_index_node *leaf) {
  /* A slice that straddled two cache lines would cost both. */
  char *room = vs_new(pool, misses->bits + 2, sizeof(index_slice));
  if (!room) return;
  leaf->slices = (index_slice *)(room + -(uintptr_t)room % sizeof(index_slice));
  for (size_t bit = 0; bit <= misses->bits; bit++)
    vs_bits_fill(leaf->slices[bit].words, leaf->count);
  for (size_t i = 0; i < leaf->count; i++) {
    vs_miss miss = vs_miss_at(misses, leaf->misses[i]);
    VS_EACH_BIT(bit, miss.support, misses->words) vs_clear_bit(leaf->slices[bit].words, i);
    index_span(misses, leaf, miss.levels, miss.levels);
  }
  vs_work(pool->context, leaf->count * misses->bits);
}

static vs_index_node *index_build(vs_pool *pool, const vs_misses *misses, uint32_t *order,
                                  size_t count, size_t depth) {
  vs_index_node *node = VS_NEW(pool, vs_index_node, 1);
  uint32_t *floor = VS_NEW(pool, uint32_t, 2 * misses->grades);
  if (!node || !floor || !vs_work(pool->context, 10 * count)) return NULL;
  *node = (vs_index_node){.floor = memset(floor, 0xff, misses->grades * sizeof *floor),
                          .ceiling = floor + misses->grades,
                          .misses = order,
                          .count = count};
  if (count <= LEAF_MISSES) {
    index_fill_leaf(pool, misses, node);
    return node;
  }
  size_t left = index_split(misses, node, order, depth);
  node->left = index_build(pool, misses, order, left, depth + 1);
  node->right = index_build(pool, misses, order + left, count - left, depth + 1);
  if (!node->left || !node->right) return NULL;
  index_span(misses, node, node->left->floor, node->left->ceiling);
  index_span(misses, node, node->right->floor, node->right->ceiling);
  return node;
}

vs_index *vs_index_new(vs_pool *pool, const vs_misses *misses, uint32_t *order, size_t count) {
  vs_index *index = VS_NEW(pool, vs_index, 1);
  if (!order) {
    order = VS_NEW(pool, uint32_t, count);
    for (size_t i = 0; order && i < count; i++) order[i] = (uint32_t)i;
  }
  if (!index || !order) return NULL;
  *index = (vs_index){misses, order, index_build(pool, misses, order, count, 0),
                      VS_NEW(pool, uint32_t, misses->bits + SCAN_STRIDE)};
  return vs_ok(pool->context) ? index : NULL;
}

typedef struct {
  const vs_misses *misses;
  vs_miss join;
  uint32_t except;
  const uint32_t *unused_bits; /* padded to whole strides with the slice of all misses */
  size_t unused_count;
  uint64_t work;
} index_search;

VS_INLINE uint32_t index_scan(const vs_index_node *leaf, index_search *search) {
  const index_slice *slices = leaf->slices, *all = &slices[search->misses->bits];
  index_half first = all->halves[0], second = all->halves[1];
  for (const uint32_t *bit = search->unused_bits, *end = bit + search->unused_count; bit < end;
       bit += SCAN_STRIDE) {
    for (size_t i = 0; i < SCAN_STRIDE; i++) {
      first &= slices[bit[i]].halves[0];
      second &= slices[bit[i]].halves[1];
    }
    index_half any = first | second;
    search->work += 2 * SCAN_STRIDE;
    if (!(any[0] | any[1] | any[2] | any[3])) return VS_ABSENT;
  }
  index_slice left = {.halves = {first, second}};
  VS_EACH_BIT(i, left.words, LEAF_WORDS) {
    uint32_t miss = leaf->misses[i];
    search->work += 5;
    if (miss != search->except &&
        vs_levels_dominate(search->misses, vs_miss_at(search->misses, miss), search->join))
      return miss;
  }
  return VS_ABSENT;
}

VS_KERNEL(uint32_t, index_scan_leaf, (const vs_index_node *leaf, index_search *search),
          return index_scan(leaf, search))

static uint32_t index_descend(const vs_index_node *node, index_search *search) {
  bool out_of_reach = false;
  for (size_t g = 0; g < search->misses->grades; g++) {
    uint32_t level = search->join.levels[g];
    /* On a keyed axis a miss must have the join's own level, or none. */
    bool keyed = search->misses->by_grade[g]->direction == VS_AXIS_KEYED && node->floor[g];
    out_of_reach |= (node->floor[g] > level) | (keyed & (node->ceiling[g] < level));
  }
  if (out_of_reach) return VS_ABSENT;
  if (!node->left) return VS_CHOOSE(index_scan_leaf)(node, search);
  uint32_t found = index_descend(node->left, search);
  if (found != VS_ABSENT ||
      (node->axis && vs_miss_level(search->join, node->axis) <= node->threshold))
    return found;
  return index_descend(node->right, search);
}

uint32_t vs_index_find(vs_index *index, vs_context *context, vs_miss join, uint32_t except) {
  const vs_misses *misses = index->misses;
  size_t count = 0;
  /* Splits favour the first axes, which then rule nothing out within a leaf; so those go last. */
  for (uint32_t bit = (uint32_t)misses->bits; bit--;) {
    index->unused_bits[count] = bit;
    count += !vs_bit(join.support, bit);
  }
  while (count % SCAN_STRIDE) index->unused_bits[count++] = (uint32_t)misses->bits;
  index_search search = {misses, join, except, index->unused_bits, count, misses->bits};
  uint32_t found = index_descend(index->root, &search);
  vs_work(context, search.work);
  return found;
}
