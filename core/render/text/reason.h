/* The reason for a row's answer. */
#ifndef VS_RENDER_TEXT_REASON_H
#define VS_RENDER_TEXT_REASON_H

#include "model/model.h"

/* Writes one sentence that starts with the verdict: "Yes", "No" or "Undecided". It names any value
** that could not be read. Scratch comes from the buffer's pool. */
void vs_say_reason(vs_buffer *buffer, vs_model *model, const vs_instance *instance);

#endif
