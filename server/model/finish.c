#include "model/finish.h"

#include "model/derive.h"
#include "model/keys.h"
#include "model/limit.h"
#include "model/source_view.h"
#include "model/validate.h"

static gboolean finish_stacks(Run *run, GError **error) {
    if (run->call_stacks && run->call_stacks->values->len == 0)
        g_clear_pointer(&run->call_stacks, stacks_unref);
    if (!run->call_stacks) {
        run->stacks = NULL;
        run->cut_stacks_percent = MISSING;
        return TRUE;
    }
    if (!stacks_finish(run->call_stacks, run, error))
        return FALSE;
    derive_from_stacks(run);
    return TRUE;
}

gboolean run_finish(Run *run, GError **error) {
    if (!finish_stacks(run, error) || !run_validate(run, error))
        return FALSE;
    run_drop_figures_out_of_range(run);
    run_derive_figures(run);
    for (guint i = 0; i < run->loops->len; i++)
        run_loop(run, i)->limit = (guint8)decide_limit(run_loop(run, i));
    run_assign_keys(run);
    return TRUE;
}
