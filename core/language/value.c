#include "language/value.h"

#include "base/sort.h"

bool vs_value_integer(const vs_value *value, int64_t *integer) {
  if (value->type != VS_NUMBER || value->number < -0x1p63 || value->number > 0x1p63) return false;
  if (value->number == 0x1p63) {
    if (value->residue >= 0) return false;
    *integer = INT64_MAX + (value->residue + 1);
    return true;
  }
  int64_t whole = (int64_t)value->number;
  return (double)whole == value->number && !ckd_add(integer, whole, value->residue);
}

vs_value vs_trimmed(vs_value text) {
  for (; text.size && vs_is_space(text.text[0]); text.text++, text.size--)
    if (text.text[0] != ' ') text.stored |= VS_STORED_CONTROL;
  for (; text.size && vs_is_space(text.text[text.size - 1]); text.size--)
    if (text.text[text.size - 1] != ' ') text.stored |= VS_STORED_CONTROL;
  return text;
}

bool vs_same_letters(const char *a, size_t a_size, const char *b, size_t b_size) {
  if (a_size != b_size) return false;
  for (size_t i = 0; i < a_size; i++)
    if (vs_lower(a[i]) != vs_lower(b[i])) return false;
  return true;
}

bool vs_same_name(const char *a, const char *b) {
  for (; *a && vs_lower(*a) == vs_lower(*b); a++) b++;
  return !*a && !*b;
}

int vs_value_compare(const vs_value *a, const vs_value *b) {
  if (a->type != b->type) return VS_ORDER(a->type, b->type);
  if (!vs_has_bytes(a)) return vs_below(b, a) - vs_below(a, b);
  int order = memcmp(a->text, b->text, VS_MIN(a->size, b->size));
  return order ? order : VS_ORDER(a->size, b->size);
}

static int value_order(const void *a, const void *b, const void *unused) {
  (void)unused;
  return vs_value_compare(a, b);
}

size_t vs_values_distinct(vs_context *context, vs_value *values, size_t count) {
  return vs_sort_distinct(context, values, count, sizeof *values, value_order, NULL);
}

size_t vs_values_below(const vs_value *values, size_t count, const vs_value *value) {
  size_t low = 0;
  while (low < count) {
    size_t middle = low + (count - low) / 2;
    if (vs_value_compare(&values[middle], value) < 0)
      low = middle + 1;
    else
      count = middle;
  }
  return low;
}

vs_value vs_value_keep(vs_pool *pool, vs_value value) {
  if (!vs_has_bytes(&value)) return value;
  value.text = vs_copy(pool, value.text, value.size);
  return value.text ? value : vs_missing();
}
