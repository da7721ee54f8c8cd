/* Related tables, read into memory for a source. Each is read once, whatever indexes it has. */
#ifndef VS_EXT_SOURCE_RELATED_H
#define VS_EXT_SOURCE_RELATED_H

#include "data/related/compute.h"
#include "source/source.h"

/* Reads the fields of a table from what follows FROM. */
bool vs_related_load(vs_source *source, const char *from, vs_related_table *table);

/* A source's rows as the examples of a database. The source's pool owns the arrays. */
typedef struct {
  const vs_related_table *examples;
  size_t *places; /* by field: the source's column */
  vs_value *row;
} vs_example_reader;

/* Has the source read the examples' fields, or fails if it lacks one. */
bool vs_example_reader_open(vs_source *source, const vs_related_table *examples,
                            vs_example_reader *reader);

/* The fields of the source's current row, valid as long as that is. */
vs_value *vs_example_reader_row(const vs_example_reader *reader, const vs_source *source);

/* The related features that a model tests. Starts zeroed; the source's pool owns all. */
typedef struct {
  vs_database database;
  vs_example_reader reader;
  vs_related_plan *plan; /* NULL if there are none */
  size_t *features;      /* their places in the model */
  size_t count;
  vs_value *values;
} vs_related_reader;

/* Reads what the features need whose flags are set, before the source is started. A table is sought
** beside the source first, and then as any query would find it. */
bool vs_related_reader_open(vs_source *source, const vs_schema *schema, const bool *tested,
                            vs_related_reader *reader);

/* Writes their raw values for the source's current row, into a row of all the model's features. */
bool vs_related_reader_fill(vs_related_reader *reader, const vs_source *source, vs_value *row);

#endif
