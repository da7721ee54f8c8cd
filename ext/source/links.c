#include "source/links.h"

/* Real tables have orphans, so a parent need only hold this share of a column's different values.
** For a column that is named like a key, half will do, or half of the parent's own. */
#define LINKS_SHARE_HELD 0.9

typedef struct {
  vs_dictionary values; /* the different ones that are not missing */
  bool is_read;         /* to the end */
  bool repeats, has_text;
  bool is_settled; /* its parent has been sought */
} links_column;

typedef struct {
  vs_catalog *catalog;
  vs_pool *pool;
  links_column **columns; /* by table */
} links_job;

typedef struct {
  size_t table, column;
} links_place;

static const char *links_name(const links_job *job, links_place place) {
  return job->catalog->tables[place.table].header.names[place.column];
}

/* Unless the `whole` column is wanted, stops at the first repeat. */
static const links_column *links_read(links_job *job, links_place place, bool whole) {
  links_column *column = &job->columns[place.table][place.column];
  if (column->is_read || (column->repeats && !whole)) return column;
  vs_source *source = job->catalog->source;
  sqlite3_stmt *values = vs_source_prepare(
      source, sqlite3_mprintf("SELECT t.\"%w\" FROM %s AS t", links_name(job, place),
                              job->catalog->tables[place.table].from));
  while ((whole || !column->repeats) && vs_source_step(source, values)) {
    vs_value value;
    vs_read_sql(source->connection, sqlite3_column_value(values, 0), &value);
    if (value.type == VS_MISSING) continue;
    size_t known = column->values.count;
    column->repeats |= vs_dictionary_add(job->pool, &column->values, &value) != known;
    column->has_text |= value.type == VS_TEXT;
  }
  sqlite3_finalize(values);
  column->is_read = whole || !column->repeats;
  return column;
}

static bool links_is_primary(const links_job *job, links_place place) {
  const vs_catalog_table *table = &job->catalog->tables[place.table];
  return table->primary_count == 1 && table->primary[place.column];
}

/* How much a column looks like the key of its own table. */
static int links_rank(const links_job *job, links_place place) {
  const char *name = links_name(job, place);
  bool named =
      vs_same_name(name, "id") || vs_names_id_of(name, job->catalog->tables[place.table].name);
  return 4 * named + 2 * links_is_primary(job, place) + !place.column;
}

/* Whether tables that have nothing to do with each other may both number their rows under a
** name. */
static bool links_is_generic(const char *name) {
  return !*name ||
         vs_is_among(name, strlen(name), "id key pk no nr num number code index idx row ") ||
         !sqlite3_strlike("unnamed%", name, 0);
}

/* The column of another table that a column's name lets it refer to, or SIZE_MAX. */
static size_t links_namesake(const links_job *job, links_place child, size_t parent) {
  const vs_catalog_table *table = &job->catalog->tables[parent];
  const char *name = links_name(job, child);
  if (parent == child.table || table->is_copy) return SIZE_MAX;
  size_t column = vs_header_find(&table->header, name);
  return column == SIZE_MAX && vs_names_id_of(name, table->name)
             ? vs_header_find(&table->header, "id")
             : column;
}

/* A price may be unique in a small table by chance. */
static bool links_may_be_parent(links_job *job, links_place place) {
  const links_column *column = links_read(job, place, false);
  return !column->repeats && column->values.count &&
         (links_rank(job, place) || column->has_text ||
          vs_naming_of(links_name(job, place)) >= VS_NAMED_AS_COUNTER);
}

static bool links_holds(const links_job *job, const links_column *parent, const links_column *child,
                        bool named_as_key) {
  vs_pool scratch = vs_pool_for(job->pool->context);
  vs_dictionary folded = {0};
  size_t held = 0;
  for (size_t i = 0; i < parent->values.count + child->values.count && vs_work(scratch.context, 50);
       i++) {
    bool is_parents = i < parent->values.count;
    vs_value value =
        is_parents ? parent->values.values[i] : child->values.values[i - parent->values.count];
    if (value.type == VS_TEXT) vs_fold_case(&value, VS_ASCII_CASE, &scratch);
    if (is_parents)
      vs_dictionary_add(&scratch, &folded, &value);
    else
      held += vs_dictionary_find(&folded, &value) != VS_ABSENT;
  }
  vs_pool_clear(&scratch);
  if (named_as_key) return held && 2 * held >= VS_MIN(child->values.count, parent->values.count);
  return held && (double)held >= LINKS_SHARE_HELD * (double)child->values.count;
}

/* Of two unique columns, the parent is more like a key, or else has more values, or comes first. */
static bool links_outranks(const links_job *job, links_place a, links_place b) {
  size_t counts[] = {job->columns[a.table][a.column].values.count,
                     job->columns[b.table][b.column].values.count};
  int lead = links_rank(job, a) - links_rank(job, b);
  return lead ? lead > 0 : counts[0] != counts[1] ? counts[0] > counts[1] : a.table < b.table;
}

static void links_settle(links_job *job, links_place child) {
  vs_catalog *catalog = job->catalog;
  const char *name = links_name(job, child);
  links_column *own = &job->columns[child.table][child.column];
  if (own->is_settled || catalog->tables[child.table].declares_keys) return;
  own->is_settled = true;
  links_place best = {SIZE_MAX};
  for (size_t t = 0; t < catalog->table_count && vs_work(job->pool->context, 500); t++) {
    links_place parent = {t, links_namesake(job, child, t)};
    if (parent.column == SIZE_MAX || (links_is_generic(name) && links_is_primary(job, child)) ||
        (links_is_generic(name) && !links_read(job, child, false)->repeats) ||
        !links_may_be_parent(job, parent))
      continue;
    links_read(job, child, true);
    if ((own->repeats || links_outranks(job, parent, child)) &&
        (best.table == SIZE_MAX || links_outranks(job, parent, best)) &&
        links_holds(job, &job->columns[t][parent.column], own,
                    vs_naming_of(name) == VS_NAMED_AS_IDENTIFIER))
      best = parent;
  }
  if (best.table != SIZE_MAX)
    vs_catalog_add_key(
        catalog, &(vs_catalog_key){{child.table, best.table}, {{child.column}, {best.column}}, 1});
}

/* Settles a table's own columns, and those of other tables that may refer to it. */
static void links_surround(links_job *job, size_t table) {
  const vs_catalog *catalog = job->catalog;
  for (size_t t = 0; t < catalog->table_count; t++) {
    const vs_catalog_table *other = &catalog->tables[t];
    if (other->is_copy || other->declares_keys) continue;
    for (links_place child = {t};
         child.column < other->header.width &&
         vs_work(job->pool->context, 50 * catalog->tables[table].header.width);
         child.column++) {
      links_place parent = {table, links_namesake(job, child, table)};
      if (t == table || (parent.column != SIZE_MAX && links_may_be_parent(job, parent)))
        links_settle(job, child);
    }
  }
}

bool vs_infer_links(vs_catalog *catalog, size_t steps) {
  vs_pool pool = vs_pool_for(catalog->source->pool->context);
  links_job job = {catalog, &pool, VS_NEW(&pool, links_column *, catalog->table_count)};
  size_t *reached = VS_NEW(&pool, size_t, catalog->table_count); /* in which round, from 1 */
  for (size_t t = 0; t < catalog->table_count && vs_ok(pool.context); t++)
    job.columns[t] = VS_NEW(&pool, links_column, catalog->tables[t].header.width);
  if (vs_ok(pool.context)) reached[catalog->home] = 1;
  for (size_t round = 1; round <= steps && vs_ok(pool.context); round++) {
    for (size_t t = 0; t < catalog->table_count; t++)
      if (reached[t] == round) links_surround(&job, t);
    for (size_t end = 0; end < 2 * catalog->key_count; end++) {
      const size_t *tables = catalog->keys[end / 2].tables;
      if (reached[tables[end % 2]] == round && !reached[tables[1 - end % 2]])
        reached[tables[1 - end % 2]] = round + 1;
    }
  }
  vs_pool_clear(&pool);
  return vs_ok(pool.context);
}
