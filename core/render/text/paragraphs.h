/* Plain text in lines that fit a terminal. */
#ifndef VS_RENDER_TEXT_PARAGRAPHS_H
#define VS_RENDER_TEXT_PARAGRAPHS_H

#include "base/buffer.h"

typedef struct {
  vs_buffer *page; /* borrowed */
  vs_buffer draft; /* the paragraph that is being written; a line feed in it starts a line */
} vs_paragraphs;

/* Adds words to the draft, after a space unless they are its first. */
void vs_add_sentence(vs_paragraphs *text, const char *words);

/* Moves the draft to the page, wrapped and printable, with `lead` before its first line and as many
** spaces before the others. */
void vs_end_item(vs_paragraphs *text, const char *lead);

/* The same with no lead, and then a blank line unless there is one already. */
void vs_end_paragraph(vs_paragraphs *text);

#endif
