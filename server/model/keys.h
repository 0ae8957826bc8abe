/* Identities that are made from what a row is, so that they survive a reimport. Both hashes are part of
 * the stored format: changing either would break saved links. */
#pragma once

#include "model/run.h"

/* `name` may be NULL. */
guint64 symbol_id(const char *module, const char *name);

void key_from_hash(char key[ROW_KEY_SIZE], char letter, guint64 hash);

/* Sets every row's symbol_id and key. */
void run_assign_keys(Run *run);
