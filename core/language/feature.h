/* Features: what a test looks at. A feature is an input column, or is derived from input columns.
**
** Either is described by a vs_column, so families treat them alike. A derived one also has a
** derivation: a small structure, never SQL, from which its value is computed here and its SQL and
** its words are written by render. A row holds the inputs first and the derived features after
** them. */
#ifndef VS_LANGUAGE_FEATURE_H
#define VS_LANGUAGE_FEATURE_H

#include "language/column.h"

/* Models store these numbers. */
typedef enum {
  VS_WEEKDAY,      /* of a date: 1 for Monday to 7 for Sunday */
  VS_MONTH,        /* 1 to 12 */
  VS_HOUR,         /* 0 to 23 */
  VS_DAYS_BETWEEN, /* from the first date to the second */
  VS_CONTAINS,     /* 1 if a text has the argument in it, whatever the case of ASCII letters */
  VS_STARTS_WITH,  /* likewise at its start */
  VS_LENGTH,       /* in characters, without the spaces around it */
  VS_DIGIT_RUN,    /* the most digits in a row, up to VS_LONGEST_DIGIT_RUN */
  VS_COMPARISON,   /* -1, 0 or 1 as the first number or time is below, at or above the second */
  VS_EQUALITY,     /* 1 if two categories have the same value */
  VS_JSON_PATH,    /* the scalar that the argument leads to */
  VS_PASSED,       /* computed by the host, as the argument describes, and passed in by name */
  VS_OPERATION_COUNT,
} vs_operation;

#define VS_LONGEST_DIGIT_RUN 20

/* A missing text is taken as an empty one. Any other missing input gives a missing value. */
typedef struct vs_derivation {
  vs_operation operation;
  uint32_t inputs[2];               /* input columns; as many as vs_operation_arity() says */
  vs_value argument;                /* missing if the operation takes none */
  const struct vs_related *related; /* what a passed feature's argument says; see related.h */
} vs_derivation;

size_t vs_operation_arity(vs_operation operation);

/* Whether a feature's value is computed by vs_derive(), rather than given by the caller. */
VS_INLINE bool vs_is_computed(const vs_column *feature) {
  return feature->derivation && feature->derivation->operation != VS_PASSED;
}

/* Whether a feature is 1 if a text has some word, and else 0. */
VS_INLINE bool vs_is_search(const vs_column *feature) {
  const vs_derivation *derivation = feature->derivation;
  return derivation &&
         (derivation->operation == VS_CONTAINS || derivation->operation == VS_STARTS_WITH);
}

/* Describes a derived feature: its name, such as weekday(placed), and its kind. The caller gives a
** JSON path its kind. The pool gets a copy of the derivation,
** which still borrows its argument. */
vs_column vs_derived_feature(vs_pool *pool, const vs_column *inputs, vs_derivation derivation);

/* A computed feature's value, from a row of canonical inputs. That of a JSON path is raw, and its
** text is the row's or in `scratch`; the others are canonical. */
vs_value vs_derive(const vs_derivation *derivation, const vs_value *row, vs_pool *scratch);

/* The stored form of a column's name, kind and format. */
void vs_put_entry(vs_buffer *buffer, const vs_column *column);
bool vs_get_entry(vs_reader *reader, vs_pool *pool, vs_column *column);

/* The stored form of a derived feature. Reading validates it against the `count` input columns,
** and leaves its argument in the reader's bytes. */
void vs_put_feature(vs_buffer *buffer, const vs_column *feature);
bool vs_get_feature(vs_reader *reader, vs_pool *pool, const vs_column *inputs, size_t count,
                    vs_column *feature);

#endif
