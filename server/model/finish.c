#include "model/finish.h"

#include "model/derive.h"
#include "model/keys.h"
#include "model/validate.h"

gboolean run_finish(Run *run, GError **error) {
    if (!run_validate(run, error))
        return FALSE;
    run_drop_figures_out_of_range(run);
    run_drop_impossible_maxima(run);
    derive_from_threads(run);
    derive_times(run);
    derive_from_nests(run);
    /* Again, for functions whose figures came from their loops. */
    derive_times(run);
    run_drop_figures_out_of_range(run);
    derive_totals(run);
    run_assign_keys(run);
    return TRUE;
}
