/* Related features in words. */
#ifndef VS_RENDER_TEXT_RELATED_H
#define VS_RENDER_TEXT_RELATED_H

#include "language/related.h"

/* As the subject of a sentence: the total amount of its orders whose status is returned. */
void vs_say_related(vs_buffer *buffer, const vs_related *related);

/* Words a test that is about having rows: has at least 2 orders whose status is returned. Returns
** false, having written nothing, for any other. */
bool vs_say_having(vs_buffer *buffer, const vs_related *related, const vs_test *test);

#endif
