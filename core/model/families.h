/* The list of families, and which of them a declaration asks for. */
#ifndef VS_MODEL_FAMILIES_H
#define VS_MODEL_FAMILIES_H

#include "families/family.h"

/* The family that a declaration's options select; exact by default. NULL, having failed, if they
** contradict each other or leave the choice open with family=auto. */
const vs_family *vs_family_for(vs_context *context, const vs_declaration *declaration);

/* The family of a stored model, which has that tag. */
const vs_family *vs_family_stored(vs_context *context, const vs_declaration *declaration,
                                  unsigned tag);

#endif
