/* Which rows share a model: those whose partition columns SQL takes for equal, as in GROUP BY. An
** integer and its own digits as text are equal too, since .import gives one and programs the other.
** Other numerals stay apart, because '007' and '1e3' may well be codes. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "table.h"

/* Whether text is an integer just as SQLite would write it. */
static bool partition_spells_integer(vs_field text, int64_t *integer) {
  char given[24] = "", written[24];
  if (!text.size || text.size > 20 || text.bytes[0] > '9') return false;
  *integer = strtoll(memcpy(given, text.bytes, text.size), NULL, 10);
  return snprintf(written, sizeof written, "%" PRId64, *integer) == (int)text.size &&
         !memcmp(written, given, text.size);
}

vs_field vs_partition_value(vs_field field) {
  int64_t integer;
  if (field.type == SQLITE_TEXT && partition_spells_integer(field, &integer))
    return (vs_field){SQLITE_INTEGER, .integer = integer};
  if (field.type == SQLITE_FLOAT && field.real >= -0x1p63 && field.real < 0x1p63 &&
      field.real == floor(field.real))
    return (vs_field){SQLITE_INTEGER, .integer = (int64_t)field.real};
  return field;
}

vs_value vs_partition_key(const vs_table *table, const vs_field *row, vs_buffer *key) {
  key->size = 0;
  for (size_t i = 0; i < table->partition_count; i++) {
    vs_field field = vs_partition_value(row[table->partition_columns[i]]);
    vs_put_byte(key, (unsigned)field.type);
    if (field.type == SQLITE_TEXT || field.type == SQLITE_BLOB)
      vs_put_counted(key, field.bytes, field.size);
    else if (field.type != SQLITE_NULL)
      vs_put_bytes(key, &field.integer, sizeof field.integer);
  }
  return vs_blob(key->size ? key->bytes : "", key->size);
}
