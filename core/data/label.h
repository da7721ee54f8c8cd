/* The label of a source's row, read the same way for fitting, classifying and evaluating. */
#ifndef VS_DATA_LABEL_H
#define VS_DATA_LABEL_H

#include "data/header.h"

/* 1 or 0 if a raw label is a word for yes or for no, and else -1. */
int vs_truth_of(vs_context *context, const vs_value *label);

/* Returns 1 if a raw label is `positive`, whatever its case and padding, 0 if it is anything else,
** and -1 if it is missing. If `positive` is missing, it reads the label as vs_read_label() does. */
int vs_match_label(vs_context *context, const vs_value *label, const vs_value *positive);

/* Whether a row repeats the header, as where files were joined end to end. Of its raw values,
** those that are missing or were not read do not count. The label alone proves nothing, since a
** column named spam may hold spam. */
bool vs_repeats_header(const vs_header *header, const vs_value *row, size_t label);

#endif
