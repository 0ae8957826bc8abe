#include "http/tokens.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define TOKEN_FORMAT "%016" G_GINT64_MODIFIER "x%016" G_GINT64_MODIFIER "x"

static char *tokens_path(const char *folder) {
    return g_build_filename(folder, "tokens", NULL);
}

gboolean tokens_replace(const char *folder, GError **error) {
    guint64 bits[4];
    if (getentropy(bits, sizeof bits) != 0)
        return fail(error, ERROR_INTERNAL, "no random numbers for tokens: %s", g_strerror(errno));
    g_autofree char *path = tokens_path(folder);
    g_autofree char *text =
        g_strdup_printf("view " TOKEN_FORMAT "\nedit " TOKEN_FORMAT "\n", bits[0], bits[1], bits[2], bits[3]);
    if (!g_file_set_contents_full(path, text, -1,
                                  G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE, 0600, error))
        return FALSE;
    /* Root acts for a service, which must still be able to read them. */
    struct stat owner;
    if (geteuid() == 0 && stat(folder, &owner) == 0 && owner.st_uid != 0 &&
        lchown(path, owner.st_uid, owner.st_gid) != 0)
        return fail(error, ERROR_INTERNAL, "cannot give %s to its folder's owner: %s", path,
                    g_strerror(errno));
    return TRUE;
}

gboolean tokens_ensure(const char *folder, GError **error) {
    g_autofree char *path = tokens_path(folder);
    if (chmod(path, 0600) == 0)
        return TRUE;
    if (errno == ENOENT)
        return tokens_replace(folder, error);
    return fail(error, ERROR_INTERNAL, "cannot make %s private: %s", path, g_strerror(errno));
}

gboolean tokens_read(const char *folder, Tokens *tokens, GError **error) {
    g_autofree char *path = tokens_path(folder);
    g_autofree char *text = NULL;
    if (g_file_get_contents(path, &text, NULL, NULL) &&
        sscanf(text,
               "view %" G_STRINGIFY(TOKEN_LENGTH) "[0-9a-f] edit %" G_STRINGIFY(TOKEN_LENGTH) "[0-9a-f]",
               tokens->view, tokens->edit) == 2 &&
        strlen(tokens->view) == TOKEN_LENGTH && strlen(tokens->edit) == TOKEN_LENGTH)
        return TRUE;
    return fail(error, ERROR_INTERNAL,
                "the tokens file is missing or damaged: run 'loopscope tokens --replace'");
}

gboolean token_matches(const char *token, const char *offered) {
    if (!offered || strlen(offered) != TOKEN_LENGTH)
        return FALSE;
    volatile int difference = 0;
    for (gsize i = 0; i < TOKEN_LENGTH; i++)
        difference |= token[i] ^ offered[i];
    return difference == 0;
}
