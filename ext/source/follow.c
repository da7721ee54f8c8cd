#include "source/follow.h"

#include "source/links.h"

typedef struct {
  vs_source *source;
  const char *label;
  vs_catalog catalog;
  vs_graph *graph;
  vs_related_table **tables; /* by the catalog's: NULL until a key needs it */
} follow_job;

static vs_related_table *follow_table(follow_job *job, size_t place) {
  const vs_catalog_table *table = &job->catalog.tables[place];
  vs_database *database = &job->graph->database;
  if (place == job->catalog.home && job->catalog.is_homeless) return &database->examples;
  if (!job->tables[place])
    job->tables[place] =
        vs_database_table(database, table->is_shadowed ? table->schema : NULL, table->name);
  return job->tables[place];
}

static bool follow_is_label(const follow_job *job, size_t table, const char *column) {
  return table == job->catalog.home && job->label && vs_same_name(column, job->label);
}

/* Passes a key on to the graph, unless the label is part of it or it leads to a copy. */
static void follow_add_key(follow_job *job, const vs_catalog_key *key) {
  vs_foreign_key added = {.part_count = key->part_count, .declared = key->declared};
  for (int side = VS_CHILD; side <= VS_PARENT; side++) {
    const vs_catalog_table *table = &job->catalog.tables[key->tables[side]];
    added.tables[side] = follow_table(job, key->tables[side]);
    for (size_t i = 0; i < key->part_count; i++) {
      added.columns[side][i] = table->header.names[key->columns[side][i]];
      if (table->is_copy || follow_is_label(job, key->tables[side], added.columns[side][i])) return;
    }
  }
  vs_graph *graph = job->graph;
  if (VS_RESERVE(job->source->pool, graph->keys, graph->key_capacity, graph->key_count + 1))
    graph->keys[graph->key_count++] = added;
}

/* Where a path comes back to the source's own table, it sees only what the source may use. A column
** that a query leaves out may be the very one that it makes the label from. */
static bool follow_is_withheld(const follow_job *job, size_t table, const char *column) {
  const vs_declaration *declaration = job->graph->declaration;
  if (table != job->catalog.home) return false;
  for (size_t i = 0; i < declaration->entry_count; i++) {
    const vs_column *entry = &declaration->entries[i];
    if (entry->kind >= VS_WEIGHT && !entry->inferred && vs_same_name(entry->name, column))
      return true;
  }
  return follow_is_label(job, table, column) ||
         vs_header_find(&job->source->header, column) == SIZE_MAX;
}

static bool follow_load(follow_job *job, size_t place) {
  const vs_catalog_table *table = &job->catalog.tables[place];
  vs_related_table *loaded = job->tables[place];
  const char *as_of = job->graph->declaration->options[VS_OPTION_AS_OF].name;
  for (size_t c = 0; c < table->header.width; c++) {
    const char *name = table->header.names[c];
    bool is_key = (table->primary_count == 1 && table->primary[c]) ||
                  vs_catalog_is_linked(&job->catalog, place, c);
    bool is_hidden = is_key || follow_is_withheld(job, place, name);
    if (vs_naming_of(name) == VS_NAMED_AS_IDENTIFIER || (is_hidden && !as_of) ||
        follow_is_label(job, place, name))
      continue;
    size_t field = vs_database_field(&job->graph->database, loaded, name, false);
    if (!vs_ok(job->source->pool->context)) return false;
    loaded->fields[field].is_hidden = is_hidden;
  }
  return vs_related_load(job->source, table->from, loaded);
}

static bool follow_plan(follow_job *job, vs_hints *hints) {
  vs_catalog *catalog = &job->catalog;
  vs_graph *graph = job->graph;
  const vs_option *options = graph->declaration->options;
  if (!vs_catalog_read(job->source, job->label, catalog) ||
      !vs_infer_links(catalog, (size_t)options[VS_OPTION_FOLLOW].number))
    return false;
  const vs_catalog_table *home = &catalog->tables[catalog->home];
  for (size_t c = 0; hints && c < graph->header.width; c++)
    hints[c].links = vs_catalog_is_linked(catalog, catalog->home,
                                          vs_header_find(&home->header, graph->header.names[c]));
  job->tables = VS_NEW(job->source->pool, vs_related_table *, catalog->table_count);
  if (!job->tables) return false;
  graph->source = job->source->table ? job->source->table : home->name;
  graph->home = follow_table(job, catalog->home);
  for (size_t k = 0; k < catalog->key_count; k++) follow_add_key(job, &catalog->keys[k]);
  if (options[VS_OPTION_AS_OF].given)
    vs_database_field(&graph->database, &graph->database.examples, options[VS_OPTION_AS_OF].name,
                      false);
  return vs_ok(job->source->pool->context) && vs_graph_plan(graph);
}

vs_follower *vs_follow_open(vs_source *source, const vs_declaration *declaration, const char *label,
                            vs_hints *hints) {
  vs_follower *follower = VS_NEW(source->pool, vs_follower, 1);
  if (!follower) return NULL;
  vs_graph *graph = &follower->graph;
  *graph = (vs_graph){{source->pool}, declaration, .header = source->header};
  vs_related_table *examples = &graph->database.examples;
  follow_job job = {source, label, .graph = graph};
  if (!follow_plan(&job, hints) || !vs_example_reader_open(source, examples, &follower->reader))
    return NULL;
  for (size_t t = 0; t < job.catalog.table_count; t++)
    if (job.tables[t] && job.tables[t]->field_count && !follow_load(&job, t)) return NULL;
  return vs_examples_begin(source->pool, examples->field_count, false, &examples->rows) ? follower
                                                                                        : NULL;
}

bool vs_follow_keep(vs_follower *follower, const vs_source *source) {
  vs_examples *rows = &follower->graph.database.examples.rows;
  return vs_examples_add(
      rows, &(vs_example){{vs_example_reader_row(&follower->reader, source), rows->width}});
}

bool vs_follow_finish(vs_follower *follower, const size_t *places, size_t count) {
  vs_examples *rows = &follower->graph.database.examples.rows;
  for (size_t c = 0; places && c < rows->width; c++) {
    vs_cell *cells = vs_resize(rows->pool, NULL, count, sizeof *cells);
    if (!cells) return false;
    for (size_t row = 0; row < count; row++) cells[row] = rows->columns[c].cells[places[row]];
    vs_drop(rows->pool, rows->columns[c].cells);
    rows->columns[c].cells = cells;
  }
  rows->count = count;
  return vs_graph_complete(&follower->graph);
}
