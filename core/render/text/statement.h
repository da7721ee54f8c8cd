/* What a family states, in words. */
#ifndef VS_RENDER_TEXT_STATEMENT_H
#define VS_RENDER_TEXT_STATEMENT_H

#include "families/statement.h"
#include "render/text/template.h"

/* Adds its clauses to what is in the buffer. */
void vs_say_statement(vs_buffer *buffer, const vs_statement *statement, vs_note_subject subject);

#endif
