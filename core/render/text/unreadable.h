/* The reason for a row with values that could not be read. */
#ifndef VS_RENDER_TEXT_UNREADABLE_H
#define VS_RENDER_TEXT_UNREADABLE_H

#include "model/model.h"

/* Writes one sentence that starts with the answer, and names each such value. */
void vs_say_unreadable(vs_buffer *buffer, vs_model *model, const vs_instance *row);

#endif
