#include "render/text/paragraphs.h"

#include "base/limits.h"
#include "base/utf8.h"

#define PARAGRAPHS_WIDTH 78
#define PARAGRAPHS_HANGING 4

void vs_add_sentence(vs_paragraphs *text, const char *words) {
  if (text->draft.size) vs_put(&text->draft, " ");
  vs_put(&text->draft, words);
}

/* Where a line that starts at `at` and has room for `room` characters ends. */
static const char *paragraphs_line_end(const char *at, const char *end, size_t room) {
  const char *space = NULL;
  for (size_t used = 0; at < end && *at != '\n'; at++) {
    if (*at == ' ' && (used <= room || !space)) space = at;
    used += (*at & 0xc0) != 0x80;
    if (used > room && space) return space;
  }
  return at;
}

void vs_end_item(vs_paragraphs *text, const char *lead) {
  vs_context *context = text->page->pool->context;
  if (text->page->size + text->draft.size > VS_MAX_OUTPUT_BYTES)
    vs_fail(context, "the report is longer than the limit of 64 MiB; use vs_rules or vs_info");
  vs_make_printable(&text->draft);
  const char *at = vs_buffer_text(&text->draft), *end = at + (*at ? text->draft.size : 0);
  int indent = (int)strlen(lead);
  /* Where lines are items of their own, one that goes on is indented further. */
  int hanging = indent && strchr(at, '\n') ? PARAGRAPHS_HANGING : 0;
  for (int margin = indent; at < end && vs_work(context, 300); lead = "") {
    const char *stop = paragraphs_line_end(at, end, PARAGRAPHS_WIDTH - (size_t)margin);
    vs_putf(text->page, "%*s", stop > at ? margin : 0, lead);
    margin = indent + (*stop == ' ' ? hanging : 0);
    vs_put_bytes(text->page, at, (size_t)(stop - at));
    vs_put(text->page, "\n");
    at = stop + (stop < end);
  }
  text->draft.size = 0;
}

void vs_end_paragraph(vs_paragraphs *text) {
  vs_end_item(text, "");
  vs_buffer *page = text->page;
  if (page->size >= 2 && page->bytes[page->size - 2] != '\n') vs_put(page, "\n");
}
