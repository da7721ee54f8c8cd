/* What vs_describe() returns: a report for someone who has never heard of version spaces. */
#ifndef VS_RENDER_TEXT_DESCRIBE_H
#define VS_RENDER_TEXT_DESCRIBE_H

#include "model/model.h"

/* Writes plain text, in lines that fit a terminal. Scratch comes from the buffer's pool. */
void vs_put_description(vs_buffer *buffer, vs_model *model);

#endif
