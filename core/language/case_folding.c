#include "language/case_folding.h"

#include "base/utf8.h"

/* Every `stride`th character from `first` to `last` folds to the one `shift` further on. */
typedef struct {
  int32_t first, last, stride, shift;
} case_run;

#include "language/case_table.h"

static bool case_run_has(const case_run *run, int32_t character) {
  return character >= run->first && character <= run->last &&
         (character - run->first) % run->stride == 0;
}

static int32_t case_fold(int32_t character) {
  if (character < 0x80) return character < 0 ? character : vs_lower((char)character);
  const case_run *run = case_runs;
  for (size_t count = VS_COUNT(case_runs); count > 1; count -= count / 2)
    if (run[count / 2].first <= character) run += count / 2;
  return case_run_has(run, character) ? character + run->shift : character;
}

bool vs_fold_case(vs_value *text, vs_case letters, vs_pool *scratch) {
  *text = vs_trimmed(*text);
  const char *at = text->text, *end = at + text->size;
  bool unicode = letters == VS_UNICODE_CASE;
  while (at < end && vs_lower(*at) == *at && !(unicode && *at & 0x80)) at++;
  if (at == end) return true;
  /* Text that is not UTF-8 is in some other encoding, in which only ASCII letters can be known. */
  unicode = unicode && vs_is_utf8(text->text, text->size);
  /* At worst, two bytes fold to three. */
  char *folded = vs_new(scratch, (size_t)text->size + text->size / 2, 1), *to = folded;
  if (!folded) return false;
  for (at = text->text; at < end;) {
    if (unicode && *at & 0x80)
      to = vs_utf8_encode(to, case_fold(vs_utf8_decode(&at, end)));
    else
      *to++ = vs_lower(*at++);
  }
  text->text = folded;
  text->size = (uint32_t)(to - folded);
  return true;
}

bool vs_same_but_case(const vs_value *a, const vs_value *b) {
  vs_value left = vs_trimmed(*a), right = vs_trimmed(*b);
  const char *left_end = left.text + left.size, *right_end = right.text + right.size;
  bool beyond_ascii = false;
  while (left.text < left_end && right.text < right_end) {
    int32_t one = vs_utf8_decode(&left.text, left_end),
            other = vs_utf8_decode(&right.text, right_end);
    if (one != other && case_fold(one) != case_fold(other)) return false;
    beyond_ascii |= one != other && VS_MAX(one, other) >= 0x80;
  }
  return left.text == left_end && right.text == right_end &&
         (!beyond_ascii || vs_is_utf8(a->text, a->size));
}

bool vs_has_unicode_case(const vs_value *text) {
  for (const char *at = text->text, *end = at + text->size; at < end;) {
    int32_t folded = case_fold(vs_utf8_decode(&at, end));
    for (size_t i = 0; folded >= 0x80 && i < VS_COUNT(case_runs); i++)
      if (case_run_has(&case_runs[i], folded - case_runs[i].shift))
        return vs_is_utf8(text->text, text->size);
  }
  return false;
}

size_t vs_put_other_cases(vs_buffer *buffer, const char **at, const char *end) {
  int32_t folded = vs_utf8_decode(at, end);
  size_t count = 0;
  for (size_t i = 0; folded >= 0x80 && i < VS_COUNT(case_runs); i++) {
    int32_t other = folded - case_runs[i].shift;
    if (!case_run_has(&case_runs[i], other)) continue;
    char bytes[4];
    vs_put_bytes(buffer, bytes, (size_t)(vs_utf8_encode(bytes, other) - bytes));
    count++;
  }
  return count;
}
