/* Notes in words. */
#ifndef VS_RENDER_TEXT_NOTES_H
#define VS_RENDER_TEXT_NOTES_H

#include "data/provenance.h"

/* Where a report puts a note. */
typedef enum {
  VS_REMARK,   /* sentences, at the end */
  VS_LEFT_OUT, /* a clause on why its column is left out */
  VS_CAUTION,  /* sentences, before all else */
  VS_ROUTINE,  /* nowhere: only vs_info() has it */
} vs_note_role;

vs_note_role vs_role_of_note(const vs_note *note);

/* Writes nothing for a note without a code. */
void vs_say_note(vs_buffer *buffer, const vs_note *note);

/* What yes means: churned is Yes, or price is above 30. */
void vs_say_label(vs_buffer *buffer, const vs_label *label);

#endif
