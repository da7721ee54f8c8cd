/* Templates: the words for a note's code, with its parts in braces. 0 stands for any digit, and
** of two opening braces the first stands for itself.
**
**     {column}        its column's name
**     {0}             that value as a literal: 'oak', 12
**     {0 text}        a text as it stands
**     {0 name}        a text as the name of a column
**     {0 list}        the literals from there on; the first ten, if there are more
**     {0 amount}      a count or a weight, rounded: 1,200
**     {0 percent}     a share: 12.5%
**     {0 row|rows}    a count, and the words that agree with it: 1,200 rows
**     {0?no|yes}      the words that a number from 0 picks
**     {0 mistakes}    rows misjudged, or their weight in a weighted model
**     {predicate}     its predicate
**     {children}      those of its predicate, between commas
**     {passes}        the tests of that conjunction that the row passes, with the row's values
**     {failures}      those that it fails */
#ifndef VS_RENDER_TEXT_TEMPLATE_H
#define VS_RENDER_TEXT_TEMPLATE_H

#include "language/note.h"
#include "language/schema.h"

/* What a note is about. Either may be NULL if its template does not need it. */
typedef struct {
  const vs_schema *schema;
  const vs_value *row;
} vs_note_subject;

/* A stored note may have any values; one that does not suit the template is a literal. */
void vs_fill_template(vs_buffer *buffer, const char *words, const vs_note *note,
                      vs_note_subject subject);

#endif
