/* What a version space does not know yet: the vs_family members of these names. */
#ifndef VS_EXACT_ASK_H
#define VS_EXACT_ASK_H

#include "families/family.h"

vs_status vs_exact_status(void *learnt);
vs_question *vs_exact_ask(void *learnt, vs_pool *pool, size_t *count);

#endif
