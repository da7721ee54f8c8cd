/* Columns and their kinds. A column turns a value into its canonical form, which is all that
** families see:
**
**     category, set   the value itself           range           a number
**     nocase          trimmed, in lower case     date            milliseconds since 1970
**     text, json      the value itself           time            milliseconds since midnight
**     ordered         its rank, from 0           tree            its node's number, in preorder
**
** or missing. In preorder a node and all below it are the interval [node, last[node]], so every
** kind lowers to interval or membership tests. */
#ifndef VS_LANGUAGE_COLUMN_H
#define VS_LANGUAGE_COLUMN_H

#include "language/date.h"
#include "language/dictionary.h"
#include "language/raw.h"
#include "language/spellings.h"

typedef enum {
  VS_UNDECLARED,
  VS_CATEGORY,
  VS_NOCASE,
  VS_SET,
  VS_TREE,
  VS_RANGE,
  VS_ORDERED,
  VS_DATE,
  VS_TIME,
  VS_FREE_TEXT, /* rules test this and the next only through derived features */
  VS_JSON,
  VS_WEIGHT, /* this and the next are not conditions */
  VS_IGNORE,
} vs_kind;

/* The declaration's pool owns all pointers. */
typedef struct {
  const char *name;
  vs_kind kind;
  bool inferred;        /* the kind is vs_fit's, so NA and its like are missing, as if undeclared */
  bool counts_rows;     /* a weight that was declared `count`: a row stands for that many */
  bool partitions;      /* an ignored column that was declared `partition`; no model has one */
  vs_dictionary listed; /* the declared values, in order; empty if there is no list */
  uint32_t *parent;     /* by node, in a tree; VS_ABSENT at the top */
  uint32_t *last;       /* by node, in a tree: its last descendant */
  vs_value low, high;   /* of a range or an ordered list; missing if there are no bounds */
  double step;          /* zero if there is none */
  vs_format format;
  uint16_t needs_reading; /* the VS_STORED_ flags of values that may not be canonical as they are */
  const vs_spellings *spellings; /* NULL, but in a category that vs_fit chose, when classifying */
  const struct vs_derivation *derivation; /* NULL in an input column; see feature.h */
  /* The logarithm of the number of candidates that it was chosen from, which a search charges to
  ** each condition on it. Zero in an input column, and not stored. */
  double selection_nats;
} vs_column;

/* One end of an interval. There is none if the value is missing. */
typedef struct {
  vs_value value;
  bool open;
} vs_bound;

const char *vs_kind_name(vs_kind kind);

/* Whether a kind's values are milliseconds, which people write as dates or times. */
VS_INLINE bool vs_is_temporal(vs_kind kind) {
  return kind == VS_DATE || kind == VS_TIME;
}

/* Whether a kind's values are numbers on a scale, and any other value cannot be read. */
VS_INLINE bool vs_is_scale(vs_kind kind) {
  return kind == VS_RANGE || vs_is_temporal(kind);
}

/* Completes a column whose kind, list and bounds are set. */
void vs_column_prepare(vs_column *column);

/* Whether the column refuses values outside a list or bounds. */
VS_INLINE bool vs_column_has_domain(const vs_column *column) {
  return column->listed.count || column->low.type == VS_NUMBER;
}

bool vs_column_marks_missing(const vs_column *column);

bool vs_column_read_unusual(const vs_column *column, vs_value *value, vs_pool *scratch);

/* Makes a value canonical in place. Text that has to change is copied to `scratch`. Returns false
** on failure and also, leaving the context alone, if the column cannot read the value. */
VS_INLINE bool vs_column_try_read(const vs_column *column, vs_value *value, vs_pool *scratch) {
  if (!(value->stored & column->needs_reading)) return true;
  if (column->spellings && value->stored == VS_STORED_WORD)
    return vs_respell(column->spellings, value, scratch);
  return vs_column_read_unusual(column, value, scratch);
}

/* Fails the context with the reason why the column could not read a value. Returns false. */
bool vs_column_refuse(vs_context *context, const vs_column *column, const vs_value *value);

/* Makes a value canonical in place, or fails the context. */
VS_INLINE bool vs_column_read(const vs_column *column, vs_value *value, vs_pool *scratch) {
  return vs_column_try_read(column, value, scratch) ||
         vs_column_refuse(scratch->context, column, value);
}

/* Whether a canonical value from a stored model is one that the column could have made. */
bool vs_column_admits(const vs_column *column, const vs_value *value);

/* A canonical value as users write it. Its text is the column's or the value's, or in `room`. */
vs_value vs_column_shown(const vs_column *column, const vs_value *value, char room[VS_DATE_SIZE]);

/* In a column with a step: how many steps a number lies above the low bound, and the reverse. */
double vs_column_steps(const vs_column *column, const vs_value *number);
vs_value vs_column_at_step(const vs_column *column, double steps);

/* The roundest bound that keeps the number `inside` and leaves `outside` out. */
vs_bound vs_column_cut(const vs_column *column, const vs_value *inside, const vs_value *outside);

/* The lowest node of a tree that is above or at both, or VS_ABSENT, which stands for anything. */
uint32_t vs_tree_join(const vs_column *column, uint32_t a, uint32_t b);

#endif
