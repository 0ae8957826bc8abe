#include "http/bundles.h"

#include <string.h>

#include "base/embedded.h"
#include "base/pattern.h"

/* A module becomes a function, which runs when it is first imported and returns its exports. */
static const char LOADER[] =
    "const modules = new Map(), exported = new Map();\n"
    "function use(url) {\n"
    "  const resolve = (path) => new URL(path, url).href;\n"
    "  const now = (path) => use(resolve(path));\n"
    "  if (!exported.has(url))\n"
    "    exported.set(url, modules.get(url)(now, async (path) => now(path), resolve));\n"
    "  return exported.get(url);\n"
    "}\n"
    "const define = (path, body) => modules.set(new URL(`../${path}`, import.meta.url).href, body);\n";

/* "import { a, b } from './x.js';", on one line or several. Returns its end. */
static const char *add_import(GString *script, const char *start) {
    const char *names = start + strlen("import "), *path = strstr(names, "} from ") + strlen("} from ");
    const char *end = strchr(path, ';');
    g_autoptr(GString) bindings = g_string_new_len(names, strchr(names, '}') - names);
    g_string_replace(bindings, " as ", ": ", 0);
    g_string_append_printf(script, "const %s} = $use(%.*s)", bindings->str, (int)(end - path), path);
    return end;
}

/* Returns what follows the word "export". */
static const char *add_export(GString *exports, const char *start) {
    static const char *const DECLARATIONS[] = {"const ",     "class ",          "function ",
                                               "function* ", "async function ", "async function* "};
    const char *declaration = start + strlen("export ");
    for (gsize i = 0; i < G_N_ELEMENTS(DECLARATIONS); i++)
        if (strncmp(declaration, DECLARATIONS[i], strlen(DECLARATIONS[i])) == 0) {
            const char *name = declaration + strlen(DECLARATIONS[i]);
            g_string_append_printf(exports, "%.*s, ", (int)strcspn(name, " ("), name);
        }
    return declaration;
}

/* Comments on lines of their own are a third of the text. */
static const char *after_comments(const char *line) {
    for (const char *end;
         strncmp(line + strspn(line, " "), "/*", 2) == 0 && (end = strstr(line, "*/")) && end[2] == '\n';)
        line = end + strlen("*/\n");
    return line;
}

static void add_module(GString *script, const char *path) {
    g_autoptr(GString) body = g_string_new(NULL);
    g_autoptr(GString) exports = g_string_new(NULL);
    for (const char *at = static_text(path), *end; *at; at = *end ? end + 1 : end) {
        at = after_comments(at);
        if (pattern_prefix("import {", at))
            at = add_import(body, at);
        else if (pattern_prefix("export ", at))
            at = add_export(exports, at);
        end = at + strcspn(at, "\n");
        g_string_append_c(g_string_append_len(body, at, end - at), '\n');
    }
    g_string_replace(body, " import(", " $import(", 0);
    g_string_replace(body, "import.meta.resolve(", "$resolve(", 0);
    g_string_append_printf(script, "define('%s', ($use, $import, $resolve) => {\n%sreturn { %s};\n});\n",
                           path, body->str, exports->str);
}

GBytes *bundle_modules(void) {
    GString *script = g_string_new(LOADER);
    g_autoptr(GPtrArray) paths = static_paths();
    for (guint i = 0; i < paths->len; i++)
        if (g_str_has_suffix(paths->pdata[i], ".js") && !g_str_has_prefix(paths->pdata[i], "js/saved/"))
            add_module(script, paths->pdata[i]);
    return g_string_free_to_bytes(g_string_append(script, "use(import.meta.url);\n"));
}

GBytes *bundle_styles(GString *page, const char *name) {
    static const char LINK[] = "<link rel=\"stylesheet\" href=\"";
    GString *styles = g_string_new(NULL);
    gssize place = -1;
    for (const char *link; (link = strstr(page->str, LINK));) {
        g_autofree char *path = g_strndup(link + strlen(LINK), strcspn(link + strlen(LINK), "\""));
        g_string_append(styles, static_text(path));
        place = link - page->str;
        g_string_erase(page, place, strchr(link + 1, '<') - link);
    }
    g_autofree char *link = g_strconcat(LINK, name, "\">\n    ", NULL);
    g_string_insert(page, place, link);
    return g_string_free_to_bytes(styles);
}
