#include "families/statement.h"

void vs_add_clause(vs_statement *statement, const char *code, const vs_predicate *predicate,
                   const double *numbers, size_t count) {
  vs_pool *pool = statement->pool;
  vs_notes *notes = &statement->notes;
  vs_value *values = VS_NEW(pool, vs_value, count);
  const vs_predicate *kept = predicate ? vs_copy(pool, predicate, sizeof *predicate) : NULL;
  if (!vs_ok(pool->context) || !VS_RESERVE(pool, notes->items, notes->capacity, notes->count + 1))
    return;
  for (size_t i = 0; i < count; i++) values[i] = vs_real(numbers[i]);
  notes->items[notes->count++] = (vs_note){code, NULL, values, count, kept};
}
