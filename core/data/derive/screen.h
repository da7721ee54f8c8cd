/* The screen: a sample of distinct rows, on which candidate features are tried against the target.
**
** Any target becomes a few classes here: yes and no, the label's classes, or bands of a number.
** Each class gives the rows with the least hashes, so that a rare one stays whole, and neither the
** choice nor the order of the sample depends on the order of the table. */
#ifndef VS_DATA_DERIVE_SCREEN_H
#define VS_DATA_DERIVE_SCREEN_H

#include "data/derive/deriver.h"

#define VS_SCREEN_CLASSES 8

typedef struct {
  size_t example;
  double weight; /* in rows: it stands for all that are like it */
  size_t class;
} vs_screen_row;

typedef struct {
  vs_screen_row *rows;
  size_t count, class_count;
} vs_screen;

/* The weight of some rows, by class. */
typedef struct {
  double of[VS_SCREEN_CLASSES];
} vs_class_weights;

/* Takes up to about `most` rows, in the deriver's scratch. Without a target it takes none. */
bool vs_screen_draw(const vs_deriver *deriver, size_t most, vs_screen *screen);

double vs_screen_total(const vs_screen *screen, const vs_class_weights *weights);

/* The nats that it takes to say which class each of some rows has. */
double vs_screen_entropy(const vs_screen *screen, const vs_class_weights *weights);

/* The same for the two sides of a split. The evidence for the split is the whole's less this. */
double vs_screen_split_entropy(const vs_screen *screen, const vs_class_weights *whole,
                               const vs_class_weights *part);

#endif
