#include "base/context.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/limits.h"

/* The size of the well-formed UTF-8 character that starts a C string, or zero. */
static int context_character_size(const unsigned char *at) {
  if (*at < 0x80) return 1;
  if (*at < 0xc2 || *at > 0xf4) return 0;
  int size = *at < 0xe0 ? 2 : *at < 0xf0 ? 3 : 4;
  unsigned least = *at == 0xe0 ? 0xa0 : *at == 0xf0 ? 0x90 : 0x80;
  unsigned most = *at == 0xed ? 0x9f : *at == 0xf4 ? 0x8f : 0xbf;
  for (int i = 1; i < size; i++, least = 0x80, most = 0xbf)
    if (at[i] < least || at[i] > most) return 0;
  return size;
}

/* Messages quote users' text and cut it short, and a host such as Python cannot show one that is
** not UTF-8. */
static void context_mend_message(char *message) {
  for (int size; *message; message += VS_MAX(size, 1)) {
    size = context_character_size((const unsigned char *)message);
    if (!size) *message = '?';
  }
}

bool vs_fail(vs_context *context, const char *format, ...) {
  if (!vs_ok(context)) return false;
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(context->message, sizeof context->message, format, arguments);
  va_end(arguments);
  context_mend_message(context->message);
  return vs_stop(context, VS_ERROR);
}

bool vs_add_to_error(vs_context *context, const char *format, ...) {
  if (context->code != VS_ERROR) return false;
  size_t used = strlen(context->message);
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(context->message + used, sizeof context->message - used, format, arguments);
  va_end(arguments);
  context_mend_message(context->message);
  return false;
}

bool vs_stop(vs_context *context, vs_code code) {
  if (vs_ok(context)) context->code = code;
  return false;
}

bool vs_fail_damaged(vs_context *context) {
  return vs_fail(context, "this model is damaged; restore it from a backup or learn it again");
}

bool vs_model_fits(vs_context *context, uint64_t size, size_t most) {
  const char *remedy = "learn from fewer rows or columns, or with vs_learn_rules";
  if (size <= most) return vs_ok(context);
  if (most == VS_MAX_MODEL_BYTES)
    return vs_fail(context, "the model would pass the limit of 900 MB; %s", remedy);
  return vs_fail(context,
                 "the model would pass SQLITE_LIMIT_LENGTH, which is %zu bytes; raise that, or %s",
                 most, remedy);
}
