#include "language/hierarchy.h"

#include "base/limits.h"
#include "base/sort.h"
#include "language/declaration.h"
#include "language/literal.h"

static uint32_t hierarchy_node(vs_hierarchy *hierarchy, const vs_value *value) {
  if (value->type == VS_MISSING) return VS_ABSENT;
  if (value->type == VS_BLOB) {
    vs_fail(hierarchy->pool->context, "a node is a blob; name nodes by text or numbers");
    return VS_ABSENT;
  }
  size_t count = hierarchy->nodes.count;
  if (!VS_RESERVE(hierarchy->pool, hierarchy->parent, hierarchy->capacity, count + 1))
    return VS_ABSENT;
  hierarchy->parent[count] = VS_ABSENT;
  return vs_dictionary_add(hierarchy->pool, &hierarchy->nodes, value);
}

void vs_hierarchy_add(vs_hierarchy *hierarchy, const vs_value *child, const vs_value *parent) {
  vs_context *context = hierarchy->pool->context;
  uint32_t below = hierarchy_node(hierarchy, child), above = hierarchy_node(hierarchy, parent);
  if (below == VS_ABSENT || above == VS_ABSENT || below == above) return;
  uint32_t earlier = hierarchy->parent[below];
  if (earlier != VS_ABSENT && earlier != above)
    vs_fail(context, "%s has two parents, %s and %s; keep one, since a tree allows no more",
            vs_quote(context, child).text,
            vs_quote(context, &hierarchy->nodes.values[earlier]).text,
            vs_quote(context, parent).text);
  hierarchy->parent[below] = above;
}

/* By node. The entry after the last node's stands for the top. */
typedef struct {
  uint32_t first_child, next_sibling;
  bool written;
} hierarchy_links;

static int hierarchy_descending(const void *a, const void *b, const void *detail) {
  const vs_value *values = detail;
  return vs_value_compare(&values[*(const uint32_t *)b], &values[*(const uint32_t *)a]);
}

static hierarchy_links *hierarchy_link(vs_pool *pool, const vs_hierarchy *hierarchy) {
  size_t count = hierarchy->nodes.count;
  uint32_t *order = VS_NEW(pool, uint32_t, count);
  hierarchy_links *links = VS_NEW(pool, hierarchy_links, count + 1);
  if (!order || !links) return NULL;
  for (size_t i = 0; i < count; i++) order[i] = (uint32_t)i;
  for (size_t i = 0; i <= count; i++) links[i].first_child = VS_ABSENT;
  if (!vs_sort(pool->context, order, count, sizeof *order, hierarchy_descending,
               hierarchy->nodes.values))
    return NULL;
  for (size_t i = 0; i < count; i++) {
    uint32_t *first = &links[VS_MIN(hierarchy->parent[order[i]], count)].first_child;
    links[order[i]].next_sibling = *first;
    *first = order[i];
  }
  return links;
}

static void hierarchy_put_children(vs_buffer *buffer, const vs_value *values,
                                   hierarchy_links *links, size_t parent, int depth) {
  vs_context *context = buffer->pool->context;
  uint32_t first = links[parent].first_child;
  if (first == VS_ABSENT) return;
  if (depth > VS_MAX_TREE_DEPTH)
    vs_fail(context, "%s lies deeper than the limit of 64 levels; flatten the tree",
            vs_quote(context, &values[first]).text);
  for (uint32_t node = first; node != VS_ABSENT && vs_work(context, 30);
       node = links[node].next_sibling) {
    vs_put(buffer, node == first ? "(" : ", ");
    vs_put_declared_value(buffer, &values[node], VS_AS_TYPED);
    links[node].written = true;
    hierarchy_put_children(buffer, values, links, node, depth + 1);
  }
  vs_put(buffer, ")");
}

void vs_put_hierarchy(vs_buffer *buffer, const vs_hierarchy *hierarchy) {
  vs_context *context = buffer->pool->context;
  size_t count = hierarchy->nodes.count, node = 0;
  hierarchy_links *links = count ? hierarchy_link(buffer->pool, hierarchy) : NULL;
  if (!links) return;
  vs_put(buffer, "tree");
  hierarchy_put_children(buffer, hierarchy->nodes.values, links, count, 1);
  while (node < count && links[node].written) node++;
  if (node == count || !vs_ok(context)) return;
  /* What the top does not reach is on a cycle or below one. */
  for (; !links[node].written; node = hierarchy->parent[node]) links[node].written = true;
  vs_fail(context, "%s is its own ancestor; break the cycle by giving one of its nodes no parent",
          vs_quote(context, &hierarchy->nodes.values[node]).text);
}
