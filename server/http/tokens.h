/* The two secrets of a data folder, kept in its owner-only file "tokens". */
#pragma once

#include "base/error.h"

#define TOKEN_LENGTH 32 /* hexadecimal digits: 128 random bits */

typedef struct {
    char view[TOKEN_LENGTH + 1];
    char edit[TOKEN_LENGTH + 1];
} Tokens;

/* Makes the file unless it exists, and takes any access to it away from other users. */
gboolean tokens_ensure(const char *folder, GError **error);
gboolean tokens_replace(const char *folder, GError **error);
gboolean tokens_read(const char *folder, Tokens *tokens, GError **error);

/* Takes the same time wherever `offered`, which may be NULL, differs from `token`. */
gboolean token_matches(const char *token, const char *offered);
