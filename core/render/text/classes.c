#include "render/text/classes.h"

#include "language/literal.h"
#include "language/numeral.h"
#include "language/raw.h"
#include "render/text/json.h"

void vs_say_class(vs_buffer *buffer, const vs_value *class) {
  vs_value raw = *class;
  if (raw.type == VS_TEXT) vs_read_text(buffer->pool->context, raw.text, raw.size, NULL, &raw);
  vs_put_word(buffer, &raw);
}

void vs_say_last_rule(vs_buffer *buffer, bool alone) {
  vs_put(buffer, alone ? "all rows" : "all other rows");
}

static void class_json_key(vs_buffer *buffer, const vs_value *class) {
  const char *quote = vs_has_bytes(class) ? "" : "\"";
  vs_json_next(buffer, NULL);
  vs_put(buffer, quote);
  if (class->type) vs_json_value(buffer, class);
  vs_putf(buffer, "%s:", quote);
}

void vs_json_by_class(vs_buffer *buffer, const vs_classes_concept *learnt, const double *numbers) {
  vs_put(buffer, "{");
  for (size_t c = 0; c < learnt->class_count && vs_work(buffer->pool->context, 500); c++) {
    class_json_key(buffer, &learnt->classes[c]);
    vs_put_real(buffer, numbers[c]);
  }
  vs_put(buffer, "}");
}

void vs_json_confusion(vs_buffer *buffer, const vs_scores *scores) {
  size_t count;
  const vs_confusion_cell *cells = vs_confusion_cells(scores, buffer->pool, &count);
  vs_put(buffer, "{");
  for (size_t i = 0; i < count && vs_work(buffer->pool->context, 500); i++) {
    if (!i || cells[i].label != cells[i - 1].label) {
      if (i) vs_put(buffer, "}");
      class_json_key(buffer, cells[i].label);
      vs_put(buffer, "{");
    }
    class_json_key(buffer, cells[i].predicted);
    vs_put_real(buffer, cells[i].rows);
  }
  vs_put(buffer, count ? "}}" : "}");
}
