/* What the fuzzers share: a database of specimens.sql, with the extension linked in. They are run
** from the top of the checkout. */
#ifndef VS_TESTS_FUZZ_HOST_H
#define VS_TESTS_FUZZ_HOST_H

#include <stddef.h>
#include <stdint.h>

#include "sqlite-vs.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* Starts an input. The extension is registered anew, so that it has no decoded models. */
void host_begin(const uint8_t *bytes, size_t size);

/* The first value of a statement, for sqlite3_value_free(). NULL if there is none, or on failure.
** `argument` is bound to ?1, as text or a blob by `type`. */
sqlite3_value *host_value(const char *sql, int type, const void *argument, size_t size);

/* Runs a statement that must work, to its end. `text` is bound to ?1. */
void host_run(const char *sql, const void *text, size_t size);

/* Whether the last host_value() was stopped for taking long. */
int host_was_stopped(void);

/* Runs every reader that suits a model, if it is one. Each may fail, and long work is stopped. */
void host_read_model(const void *model, size_t size);

/* Aborts with `what`, and SQLite's last error, unless it holds. */
void host_expect(int holds, const char *what);

#endif
