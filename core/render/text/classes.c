#include "render/text/classes.h"

#include "language/numeral.h"
#include "render/text/json.h"

void vs_say_last_rule(vs_buffer *buffer, bool alone) {
  vs_put(buffer, alone ? "all rows" : "all other rows");
}

void vs_json_class_key(vs_buffer *buffer, const vs_value *class) {
  const char *quote = class->type == VS_NUMBER ? "\"" : "";
  vs_json_next(buffer, NULL);
  vs_put(buffer, quote);
  vs_json_value(buffer, class);
  vs_putf(buffer, "%s:", quote);
}

void vs_json_by_class(vs_buffer *buffer, const vs_classes_concept *learnt, const double *numbers) {
  vs_put(buffer, "{");
  for (size_t c = 0; c < learnt->class_count && vs_work(buffer->pool->context, 500); c++) {
    vs_json_class_key(buffer, &learnt->classes[c]);
    vs_put_real(buffer, numbers[c]);
  }
  vs_put(buffer, "}");
}
