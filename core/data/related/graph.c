#include "data/related/graph.h"

#include "data/related/keys.h"

static vs_related_table *graph_table_at(const vs_graph *graph, const vs_route *route,
                                        size_t steps) {
  return steps ? route->keys[steps - 1]->tables[route->sides[steps - 1]] : graph->home;
}

/* Whether a route can go on along a key, into one of its sides. */
static bool graph_can_extend(const vs_graph *graph, const vs_route *route,
                             const vs_foreign_key *key, int side) {
  size_t length = route->path.length;
  if (key->tables[!side] != graph_table_at(graph, route, length) ||
      key->tables[side] == &graph->database.examples)
    return false;
  for (size_t i = 0; !length && i < key->part_count; i++)
    if (vs_header_find(&graph->header, key->columns[!side][i]) == SIZE_MAX) return false;
  /* A child's parent is the row that was just left. */
  return !length || route->keys[length - 1] != key || route->sides[length - 1] != VS_CHILD ||
         side != VS_PARENT;
}

/* Whether two keys, or both directions of one, lead between the same tables. */
static bool graph_is_ambiguous(const vs_graph *graph, const vs_foreign_key *key) {
  size_t ways = 0;
  for (size_t k = 0; k < graph->key_count; k++)
    for (int side = VS_CHILD; side <= VS_PARENT; side++)
      ways += graph->keys[k].tables[side] == key->tables[VS_CHILD] &&
              graph->keys[k].tables[!side] == key->tables[VS_PARENT];
  return ways > 1;
}

/* The names of one side of a key: origin_id, or shop, till. */
static void graph_put_columns(vs_buffer *buffer, const vs_foreign_key *key, int side) {
  for (size_t i = 0; i < key->part_count; i++)
    vs_putf(buffer, "%s%s", i ? ", " : "", key->columns[side][i]);
}

/* The table's name; or else manager for the parent by manager_id, and staff(manager_id) for the
** children. */
static const char *graph_role(vs_graph *graph, const vs_foreign_key *key, int side) {
  if (!graph_is_ambiguous(graph, key)) return key->tables[side]->name;
  vs_buffer role = vs_buffer_in(graph->database.pool);
  const char *column = key->columns[VS_CHILD][0];
  size_t size = strlen(column);
  if (side == VS_PARENT && key->part_count == 1) {
    bool suffixed = size > 3 && vs_same_name(column + size - 3, "_id");
    vs_put_bytes(&role, column, suffixed ? size - 3 : size);
  } else {
    vs_putf(&role, "%s(", key->tables[side]->name);
    graph_put_columns(&role, key, VS_CHILD);
    vs_put(&role, ")");
  }
  return vs_buffer_text(&role);
}

static void graph_extend(vs_graph *graph, vs_route route, const vs_foreign_key *key, int side) {
  vs_database *database = &graph->database;
  size_t step = route.path.length++;
  vs_related_table *near = step ? key->tables[!side] : &database->examples;
  for (size_t i = 0; i < key->part_count; i++) {
    vs_database_field(database, near, key->columns[!side][i], true);
    vs_database_field(database, key->tables[side], key->columns[side][i], true);
  }
  route.keys[step] = key;
  route.sides[step] = side;
  graph->routes[graph->route_count++] = route;
}

bool vs_graph_plan(vs_graph *graph) {
  vs_pool *pool = graph->database.pool;
  size_t follow = (size_t)graph->declaration->options[VS_OPTION_FOLLOW].number;
  const vs_route start = {.path.source = graph->source};
  graph->routes = VS_NEW(pool, vs_route, VS_MAX_PATHS);
  for (size_t r = 0; r <= graph->route_count && vs_work(pool->context, 100 * graph->key_count);
       r++) {
    const vs_route *route = r ? &graph->routes[r - 1] : &start;
    for (size_t way = 0; route->path.length < follow && way < 2 * graph->key_count; way++) {
      const vs_foreign_key *key = &graph->keys[way / 2];
      int side = way % 2 ? VS_CHILD : VS_PARENT;
      if (!graph_can_extend(graph, route, key, side)) continue;
      if (graph->route_count == VS_MAX_PATHS)
        return vs_notes_add(pool, &graph->notes,
                            VS_NOTE("too_many_paths", NULL, vs_integer(VS_MAX_PATHS)));
      graph_extend(graph, *route, key, side);
    }
  }
  return vs_ok(pool->context);
}

static void graph_note_key(vs_graph *graph, const vs_foreign_key *key) {
  vs_value ends[2];
  for (int side = VS_CHILD; side <= VS_PARENT; side++) {
    const vs_related_table *table = key->tables[side];
    vs_buffer end = vs_buffer_in(graph->database.pool);
    vs_putf(&end, "%s(", table == &graph->database.examples ? graph->source : table->name);
    graph_put_columns(&end, key, side);
    vs_put(&end, ")");
    ends[side] = vs_string(vs_buffer_text(&end));
  }
  vs_notes_add(graph->database.pool, &graph->notes,
               (vs_note){key->declared ? "link" : "inferred_link", NULL, ends, 2});
}

/* Settles a route's last step. Returns false if it is not worth taking, or on failure. */
static bool graph_complete_step(vs_graph *graph, vs_route *route, const vs_related_column *as_of) {
  vs_database *database = &graph->database;
  size_t s = route->path.length - 1;
  const vs_foreign_key *key = route->keys[s];
  int side = route->sides[s];
  vs_related_table *tables[2];
  tables[side] = key->tables[side];
  tables[!side] = s ? key->tables[!side] : &database->examples;
  vs_key_part *parts = VS_NEW(database->pool, vs_key_part, key->part_count);
  for (size_t i = 0; parts && i < key->part_count; i++) {
    const vs_example_column *ends[2];
    for (int end = VS_CHILD; end <= VS_PARENT; end++)
      ends[end] =
          &tables[end]
               ->rows.columns[vs_database_field(database, tables[end], key->columns[end][i], true)];
    parts[i] = (vs_key_part){
        key->columns[!side][i], key->columns[side][i],
        vs_choose_key_match(database->pool->context, ends[VS_CHILD], ends[VS_PARENT])};
  }
  vs_related_table *far = tables[side];
  const vs_key_index *index =
      parts ? vs_key_index_for(database, far, parts, key->part_count) : NULL;
  /* An only child has no siblings. */
  if (!index ||
      (s && route->keys[s - 1] == key && route->sides[s - 1] != side && vs_key_is_unique(index)))
    return false;
  bool is_lookup = side == VS_PARENT && 2 * far->rows.count <= tables[VS_CHILD]->rows.count;
  const vs_usable_columns *usable = route->usable[s] = vs_graph_examine(graph, far, is_lookup);
  if (!usable) return false;
  route->path.steps[s] = (vs_step){far->schema,
                                   far->name,
                                   graph_role(graph, key, side),
                                   side == VS_CHILD || !vs_key_is_unique(index),
                                   parts,
                                   key->part_count,
                                   usable->date};
  if (usable->date) route->path.as_of = as_of;
  return true;
}

/* Gives a route all that has been settled about the one that it extends, among those kept. */
static bool graph_inherit(const vs_graph *graph, size_t kept, vs_route *route) {
  size_t before = route->path.length - 1;
  for (const vs_route *other = graph->routes; before && other < graph->routes + kept; other++) {
    if (other->path.length != before ||
        memcmp((const void *)other->keys, (const void *)route->keys, before * sizeof(void *)) !=
            0 ||
        memcmp(other->sides, route->sides, before * sizeof *route->sides) != 0)
      continue;
    route->path = other->path;
    route->path.length++;
    for (size_t s = 0; s < before; s++) route->usable[s] = other->usable[s];
    return true;
  }
  return !before;
}

bool vs_graph_complete(vs_graph *graph) {
  vs_pool *pool = graph->database.pool;
  bool *followed = VS_NEW(pool, bool, graph->key_count);
  graph->usable = VS_NEW(pool, vs_usable_columns, graph->route_count);
  for (size_t r = 0; followed && r < graph->route_count; r++) {
    const vs_foreign_key *key = graph->routes[r].keys[graph->routes[r].path.length - 1];
    if (!followed[key - graph->keys]) graph_note_key(graph, key);
    followed[key - graph->keys] = true;
  }
  if (!graph->route_count) vs_notes_add(pool, &graph->notes, (vs_note){"no_links"});
  const vs_related_column *as_of = vs_ok(pool->context) ? vs_graph_read_as_of(graph) : NULL;
  size_t kept = 0;
  for (size_t r = 0; r < graph->route_count && vs_ok(pool->context); r++) {
    vs_route route = graph->routes[r];
    if (graph_inherit(graph, kept, &route) && graph_complete_step(graph, &route, as_of))
      graph->routes[kept++] = route;
  }
  graph->route_count = kept;
  return vs_ok(pool->context);
}
