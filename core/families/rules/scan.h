/* Finds the best condition in a histogram. */
#ifndef VS_FAMILIES_RULES_SCAN_H
#define VS_FAMILIES_RULES_SCAN_H

#include "families/rules/condition.h"
#include "families/rules/tally.h"

/* What the search maximises: `reward` for each unit of weight that is rightly covered, less
** `penalty` for each that is wrongly covered, less `price` for each unit of conditions' cost. */
typedef struct {
  double reward, penalty, price;
} vs_tariff;

VS_INLINE double vs_worth(const vs_tariff *tariff, vs_hits hits) {
  return tariff->reward * hits.right - tariff->penalty * hits.wrong;
}

/* Looks for a condition on a feature that scores above `*score`, and if there is one, sets `*score`
** and `*best`. With a tariff, the score is the worth of the rows kept less the condition's price.
** Without one it is promise, which is positive for any rise in precision: a measure for the first
** steps of a rule, which do not yet pay. */
bool vs_scan(vs_grid *grid, const vs_feature *feature, const vs_histogram *histogram,
             const vs_tariff *tariff, double *score, vs_condition *best);

/* The same, over all features. */
bool vs_scan_all(vs_grid *grid, const vs_histogram *histogram, const vs_tariff *tariff,
                 double *score, vs_condition *best);

/* Sets a condition that keeps one value of the feature that has the fewest, if any has two. In a
** balanced design, such as a truth table of a XOR b, no condition has promise until one is made. */
bool vs_scan_any(vs_grid *grid, const vs_histogram *histogram, vs_condition *split);

#endif
