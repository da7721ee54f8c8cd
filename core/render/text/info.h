/* What vs_info() returns. */
#ifndef VS_RENDER_TEXT_INFO_H
#define VS_RENDER_TEXT_INFO_H

#include "model/model.h"

/* Writes a JSON object. Scratch comes from the buffer's pool. */
void vs_put_info(vs_buffer *buffer, vs_model *model);

#endif
