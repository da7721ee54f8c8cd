/* The names of a source's columns: finding one, and what it suggests about its values. */
#ifndef VS_DATA_HEADER_H
#define VS_DATA_HEADER_H

#include "language/value.h"

/* Borrowed names, in the source's order. */
typedef struct {
  const char **names;
  size_t width;
} vs_header;

/* Whether text spells a name, but for case, padding and a byte order mark. */
bool vs_spells_name(const vs_value *text, const char *name);

/* The column of that name, or failing that the first that spells it, or SIZE_MAX. */
size_t vs_header_find(const vs_header *header, const char *name);

/* Fails because there is no such column. The message lists those that there are, or says how the
** file was imported wrongly; `rows` are the first `count` rows, if they are at hand. `role` is a
** clause such as "which the model tests". Returns false. */
bool vs_header_refuse(vs_pool *scratch, const vs_header *header, const char *name, const char *role,
                      const vs_value *rows, size_t count);

typedef enum {
  VS_NAMED_PLAINLY,
  VS_NAMED_AS_MEASURE,    /* age, unit_price */
  VS_NAMED_AS_INSTANT,    /* timestamp, created_at */
  VS_NAMED_AS_CODE,       /* zip, error_code */
  VS_NAMED_AS_COUNTER,    /* row, invoice_no */
  VS_NAMED_AS_IDENTIFIER, /* id, PassengerId, order_key */
} vs_naming;

vs_naming vs_naming_of(const char *name);

/* Whether text is one of the words, which are lower case and each followed by a space. */
bool vs_is_among(const char *text, size_t size, const char *words);

#endif
