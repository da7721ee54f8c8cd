/* The features of a JSON column: each common scalar path, read as a column of its own would be.
**
** The objects are walked twice: to count the paths, and to fill a raw table with the commonest.
** Then each of its columns gets a kind by inference, or is left out as a key would be. */
#include "base/sort.h"
#include "data/derive/deriver.h"
#include "language/json_path.h"

#define PATHS_DEEPEST 6
#define PATHS_LONGEST 256
/* A path is common if two rows have it, and at least one in so many. */
#define PATHS_RAREST 1000

typedef struct {
  size_t rows;      /* in which it leads to a scalar */
  size_t last_walk; /* so that the first of two members with one key counts */
  uint32_t column;  /* in the table, plus one; or zero */
} paths_entry;

typedef struct {
  vs_pool *pool, *strings; /* the second holds the text of one row's values */
  vs_buffer path;
  vs_dictionary paths;
  paths_entry *entries; /* by path */
  size_t capacity, walks;
  vs_value *row; /* NULL while counting */
} paths_walker;

/* The entry for the current path, or NULL if this walk has been there. */
static paths_entry *paths_enter(paths_walker *walker) {
  size_t known = walker->paths.count;
  if (walker->path.size > PATHS_LONGEST ||
      !VS_RESERVE(walker->pool, walker->entries, walker->capacity, known + 1))
    return NULL;
  vs_value path = vs_text(walker->path.bytes, walker->path.size);
  uint32_t code = vs_dictionary_add(walker->pool, &walker->paths, &path);
  if (code == VS_ABSENT) return NULL;
  paths_entry *entry = &walker->entries[code];
  if (code == known) *entry = (paths_entry){0};
  if (entry->last_walk == walker->walks) return NULL;
  entry->last_walk = walker->walks;
  return entry;
}

static void paths_walk(paths_walker *walker, vs_value object, size_t depth) {
  const size_t size = walker->path.size;
  vs_json_member member;
  while (vs_json_next_member(&object, &member) &&
         vs_work(walker->pool->context, 50 + member.json.size)) {
    walker->path.size = size;
    paths_entry *entry =
        vs_json_path_append(&walker->path, &member.key) ? paths_enter(walker) : NULL;
    char first = *member.json.text;
    if (!entry || first == '[' || first == 'n') continue;
    if (first == '{' && depth < PATHS_DEEPEST) paths_walk(walker, member.json, depth + 1);
    if (first == '{') continue;
    if (!walker->row) entry->rows++;
    if (walker->row && entry->column)
      walker->row[entry->column - 1] = vs_json_scalar(&member.json, walker->strings);
  }
}

static void paths_walk_row(paths_walker *walker, const vs_example_column *objects, size_t row) {
  vs_value object = vs_cell_value(objects, objects->cells[row]);
  walker->walks++;
  walker->path.size = 0;
  vs_put(&walker->path, "$");
  if (object.type == VS_TEXT) paths_walk(walker, object, 1);
}

static int paths_by_rows(const void *a, const void *b, const void *detail) {
  const paths_walker *walker = detail;
  uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
  int order = VS_ORDER(walker->entries[y].rows, walker->entries[x].rows);
  return order ? order : vs_value_compare(&walker->paths.values[x], &walker->paths.values[y]);
}

/* Gives the commonest paths a feature each, of no kind yet, and returns how many they are. */
static size_t paths_choose(vs_deriver *deriver, uint32_t input, paths_walker *walker,
                           vs_column **features) {
  const size_t fewest = VS_MAX(deriver->examples->count / PATHS_RAREST, 2U);
  uint32_t *common = VS_NEW(walker->pool, uint32_t, walker->paths.count);
  size_t count = 0;
  for (uint32_t code = 0; common && code < walker->paths.count; code++)
    if (walker->entries[code].rows >= fewest) common[count++] = code;
  vs_sort(walker->pool->context, common, count, sizeof *common, paths_by_rows, walker);
  count = VS_MIN(count, vs_deriver_room(deriver, VS_JSON));
  *features = VS_NEW(walker->pool, vs_column, count);
  for (uint32_t i = 0; i < count && vs_ok(walker->pool->context); i++) {
    vs_value path = vs_value_keep(deriver->pool, walker->paths.values[common[i]]);
    if (!path.type) break;
    walker->entries[common[i]].column = i + 1;
    (*features)[i] = vs_derived_feature(deriver->pool, deriver->schema->columns,
                                        (vs_derivation){VS_JSON_PATH, {input}, path});
    (*features)[i].selection_nats = vs_selection_nats(count);
  }
  return vs_ok(walker->pool->context) ? count : 0;
}

/* Gives one column of the raw table a kind, reads it, and adds it unless it is of no use. */
static void paths_add(vs_deriver *deriver, const vs_examples *table, size_t c, vs_column feature) {
  const vs_option *options = deriver->schema->declaration.options;
  vs_hints hints = {.decimal = options[VS_OPTION_DECIMAL].given,
                    .dates = options[VS_OPTION_DATES].given};
  vs_inference inference = vs_infer(deriver->pool, table, c, &feature, hints);
  if (!vs_ok(deriver->pool->context) || inference.remedy || feature.kind >= VS_FREE_TEXT) return;
  vs_column_prepare(&feature);
  vs_derived_column column = {feature, {.span = vs_empty_span()}, table->columns[c]};
  vs_examples alone = *table;
  alone.columns = &column.cells;
  alone.width = 1;
  if (vs_examples_read(&alone, &(vs_schema){.columns = &column.feature, .seen = &column.seen}))
    vs_deriver_append(deriver, &column);
}

void vs_derive_from_json(vs_deriver *deriver, uint32_t input) {
  vs_pool *scratch = deriver->scratch;
  const vs_example_column *objects = &deriver->examples->columns[input];
  const size_t rows = deriver->examples->count;
  paths_walker walker = {scratch, vs_subpool(scratch), vs_buffer_in(scratch)};
  for (size_t row = 0; row < rows && vs_ok(scratch->context); row++)
    paths_walk_row(&walker, objects, row);
  vs_column *features;
  vs_examples table;
  size_t width = paths_choose(deriver, input, &walker, &features);
  walker.row = VS_NEW(scratch, vs_value, width);
  if (!width || !vs_examples_begin(deriver->pool, width, false, &table)) return;
  for (size_t row = 0; row < rows && vs_work(scratch->context, 10 * width); row++) {
    for (size_t c = 0; c < width; c++) walker.row[c] = vs_missing();
    paths_walk_row(&walker, objects, row);
    vs_examples_add(&table, &(vs_example){{walker.row, width}});
    if (walker.strings->used) vs_pool_reset(walker.strings);
  }
  for (size_t c = 0; c < width && vs_ok(scratch->context); c++)
    paths_add(deriver, &table, c, features[c]);
}
