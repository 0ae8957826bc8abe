/* A user's correction to the pairing of rows. */
#pragma once

#include "model/row.h"

#define MEMBER_KEY_SIZE 18 /* "m", sixteen hex digits, NUL */

typedef enum {
    JOIN_TOGETHER, /* the rows that hold the members become one */
    JOIN_DETACH,   /* the members leave their rows, together */
    JOIN_SCATTER,  /* each member gets a row of its own */
} JoinAction;

typedef struct {
    gint64 id;
    char *project;
    RowKind kind;
    JoinAction action;
    GArray *members; /* guint64, from row_member */
    char *label;
    char *created_at;
} Join;

/* The texts are copied. */
Join *join_new(const char *project, RowKind kind, JoinAction action, const char *label);
void join_free(Join *join);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Join, join_free)

/* What a join knows a function or loop by, in any run: for a function, its symbol id. */
guint64 row_member(const Row *row);

void member_key_write(guint64 member, char key[MEMBER_KEY_SIZE]);
gboolean member_key_read(const char *key, guint64 *member);
