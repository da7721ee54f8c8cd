#include "base/context.h"

#include <stdarg.h>
#include <stdio.h>

bool vs_fail(vs_context *context, const char *format, ...) {
  if (!vs_ok(context)) return false;
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(context->message, sizeof context->message, format, arguments);
  va_end(arguments);
  return vs_stop(context, VS_ERROR);
}

bool vs_stop(vs_context *context, vs_code code) {
  if (vs_ok(context)) context->code = code;
  return false;
}

bool vs_fail_damaged(vs_context *context) {
  return vs_fail(context, "this model is damaged; restore it from a backup or learn it again");
}
