/* The kinds of the related tables' columns, and their dates. */
#include "data/related/graph.h"

static vs_inference columns_infer(vs_graph *graph, vs_related_table *table, size_t field,
                                  vs_hints hints, vs_column *entry) {
  const vs_option *options = graph->declaration->options;
  hints.decimal = options[VS_OPTION_DECIMAL].given;
  hints.dates = options[VS_OPTION_DATES].given;
  entry->name = table->fields[field].name;
  vs_inference inference = vs_infer(graph->database.pool, &table->rows, field, entry, hints);
  vs_column_prepare(entry);
  return inference;
}

/* How well a date column says when its row came to be: best if it is named as the examples' is, and
** worst if its name speaks of another event. */
static int columns_date_rank(const char *name, const char *as_of) {
  static const char *const others[] = {"birth", "born",   "dob",  "due",  "expir",
                                       "updat", "modifi", "end_", "_end", "until"};
  if (vs_same_name(name, as_of)) return 2;
  for (const char *at = name; *at; at++)
    for (size_t i = 0; i < VS_COUNT(others); i++) {
      size_t size = strlen(others[i]);
      if (strlen(at) >= size && vs_same_letters(at, size, others[i], size)) return 0;
    }
  return 1;
}

static bool columns_is_usable(vs_kind kind) {
  return kind == VS_CATEGORY || kind == VS_NOCASE || vs_is_scale(kind);
}

const vs_usable_columns *vs_graph_examine(vs_graph *graph, vs_related_table *table,
                                          bool is_lookup) {
  for (size_t i = 0; i < graph->usable_count; i++)
    if (graph->usable[i].table == table) return &graph->usable[i];
  vs_pool *pool = graph->database.pool;
  const char *as_of = graph->declaration->options[VS_OPTION_AS_OF].name;
  vs_usable_columns *usable = &graph->usable[graph->usable_count++];
  *usable = (vs_usable_columns){table, VS_NEW(pool, vs_related_column, table->field_count)};
  vs_value name = vs_string(table->name);
  int best_rank = 0;
  for (size_t f = 0; f < table->field_count && table->rows.count && vs_ok(pool->context); f++) {
    const vs_related_field *field = &table->fields[f];
    if (field->is_key) continue;
    /* In a table of lookups no two rows share a name, but many examples do. */
    vs_hints hints = {.wanted = is_lookup};
    vs_related_column column = {0};
    vs_inference inference = columns_infer(graph, table, f, hints, &column.column);
    if (inference.problem && !field->is_hidden && vs_ok(pool->context))
      vs_notes_add(pool, &graph->notes,
                   VS_NOTE("related_unsettled", field->name, name, vs_string(inference.problem),
                           vs_string(inference.remedy)));
    if (inference.problem || !vs_ok(pool->context) || !columns_is_usable(column.column.kind))
      continue;
    int rank = as_of && column.column.kind == VS_DATE ? columns_date_rank(field->name, as_of) : 0;
    if (field->is_hidden && rank <= best_rank) continue;
    vs_database_read(&graph->database, table, &column.column, &column.seen);
    if (!field->is_hidden) usable->columns[usable->count++] = column;
    if (rank > best_rank) usable->date = vs_copy(pool, &column, sizeof column), best_rank = rank;
  }
  if (as_of)
    vs_notes_add(pool, &graph->notes,
                 (vs_note){usable->date ? "cut_by_date" : "not_cut_by_date",
                           usable->date ? usable->date->column.name : NULL, &name, 1});
  return vs_ok(pool->context) ? usable : NULL;
}

const vs_related_column *vs_graph_read_as_of(vs_graph *graph) {
  vs_database *database = &graph->database;
  vs_related_table *examples = &database->examples;
  const char *name = graph->declaration->options[VS_OPTION_AS_OF].name;
  vs_related_column *as_of = name ? VS_NEW(database->pool, vs_related_column, 1) : NULL;
  if (!as_of) return NULL;
  size_t field = vs_database_field(database, examples, name, false);
  size_t declared = vs_declaration_find(graph->declaration, name);
  if (declared != SIZE_MAX && graph->declaration->columns[declared].kind == VS_DATE &&
      !graph->declaration->columns[declared].inferred)
    as_of->column = graph->declaration->columns[declared];
  vs_inference inference =
      columns_infer(graph, examples, field, (vs_hints){.wanted = true}, &as_of->column);
  if (inference.problem)
    vs_fail(database->pool->context, "as_of names %.100s, which %s; %s", name, inference.problem,
            inference.remedy);
  if (as_of->column.kind != VS_DATE)
    vs_fail(database->pool->context,
            "as_of names %.100s, which holds no dates; name a column that says when each example's "
            "answer was needed",
            name);
  const vs_related_field *dates =
      vs_ok(database->pool->context)
          ? vs_database_read(database, examples, &as_of->column, &as_of->seen)
          : NULL;
  int64_t undated = 0;
  for (size_t row = 0; dates && row < examples->rows.count; row++)
    undated += isnan(dates->numbers[row]) != 0;
  if (undated)
    vs_notes_add(database->pool, &graph->notes, VS_NOTE("no_as_of", name, vs_integer(undated)));
  return dates ? as_of : NULL;
}
