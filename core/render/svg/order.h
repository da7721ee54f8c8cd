/* The general-to-specific order of hypotheses, which gives a lattice its lines. */
#ifndef VS_RENDER_SVG_ORDER_H
#define VS_RENDER_SVG_ORDER_H

#include "language/predicate.h"

/* Whether `general` covers all that `specific` does. Both are conjunctions, or both describe the
** same number of objects, at most 64; either may also be the empty concept. */
bool vs_svg_generalizes(const vs_schema *schema, const vs_predicate *general,
                        const vs_predicate *specific);

#endif
