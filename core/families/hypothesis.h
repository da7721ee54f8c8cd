/* The hypothesis family: one conjunction that was given rather than learnt. It is a version space
** of one member, which is both S and G, and it has no learner. Its part of a blob is that
** conjunction. */
#ifndef VS_FAMILIES_HYPOTHESIS_H
#define VS_FAMILIES_HYPOTHESIS_H

#include "families/family.h"

extern const vs_family vs_hypothesis_family;

#endif
