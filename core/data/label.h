/* The label of a source's row, read the same way for fitting, classifying and evaluating. */
#ifndef VS_DATA_LABEL_H
#define VS_DATA_LABEL_H

#include "data/header.h"
#include "language/declaration.h"

/* Models store these numbers. */
typedef enum {
  VS_NO_COMPARISON,
  VS_EQUAL,
  VS_UNEQUAL,
  VS_LESS,
  VS_NOT_GREATER,
  VS_GREATER,
  VS_NOT_LESS,
  VS_IS_NULL,
  VS_IS_NOT_NULL,
} vs_label_comparison;

/* A column, or a comparison of one column with a value. Whoever fills it in owns the pointers. */
typedef struct {
  const char *column; /* NULL if there is no label */
  vs_label_comparison comparison;
  /* What the column is compared with, in canonical form. Without a comparison, the raw label that
  ** means yes, or missing if the label is boolean. */
  vs_value value;
  vs_declaration reading; /* in a comparison, declares the column, to read its values by */
  bool yes_or_no;         /* the value and all labels were words for yes or no */
  bool na_is_class;       /* the labels were other words, among which NA is one more */
} vs_label;

/* As SQL spells it. */
const char *vs_comparison_sign(vs_label_comparison comparison);

/* Reads the name of a column or, if there is none of that name, a comparison such as price > 30,
** whose value is left raw. Returns the column's place. If the text is neither, returns SIZE_MAX
** with `column` set to the name that was sought. */
size_t vs_label_parse(vs_pool *pool, const vs_header *header, const char *text, vs_label *label);

/* Whether a raw value is the text NA. */
bool vs_is_na(const vs_value *value);

/* Whether a raw value leaves a row without a label. */
bool vs_label_is_missing(const vs_label *label, const vs_value *value);

/* The answer for a raw value of the label's column: 1, 0, or -1 if it is missing or, having failed
** the context, cannot be read. Case and padding do not count. */
int vs_label_read(const vs_label *label, vs_value value, vs_pool *scratch);

void vs_put_label(vs_buffer *buffer, const vs_label *label);
bool vs_get_label(vs_reader *reader, vs_pool *pool, vs_label *label);

/* Whether a row repeats the header, as where files were joined end to end. Of its raw values,
** those that are missing or were not read do not count. The label alone proves nothing, since a
** column named spam may hold spam. */
bool vs_repeats_header(const vs_header *header, const vs_value *row, size_t label);

#endif
