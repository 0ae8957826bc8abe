/* What the table in findings.c is made of. */
#pragma once

#include "analysis/browse/modules.h"
#include "analysis/insight/findings.h"
#include "analysis/limits/fixes.h"
#include "analysis/limits/shares.h"

/* Under this, the analyser sees nothing to gain from wider vectors, whatever the ratios say. */
#define LEAST_VECTOR_SAVING 0.1

typedef enum {
    EACH_LOOP,
    EACH_WORK_ROW, /* each function or, in a run that lists none, each loop */
    EACH_MODULE,
    WHOLE_RUN,
} RuleScope;

typedef struct Rule Rule;

typedef struct {
    const Costs *costs;
    const Origins *origins;      /* NULL in a run without callers */
    const CalleeShares *callees; /* may be NULL */
    const Run *functions;        /* the run, or its source view: whose functions to name */
    const Row *about;            /* whose page the findings are for, or NULL */
    const Rule *rule;
    const Row *row;            /* for EACH_LOOP and EACH_WORK_ROW */
    const ModuleTotal *module; /* these two are for EACH_MODULE */
    const Row *hottest;        /* its function with the most time */
} RuleCase;

/* Returns whether the rule fires, having filled in `finding`. That starts with the case's row and module,
 * the rule's advice and no saving. */
typedef gboolean RuleCheck(const RuleCase *at, Finding *finding);

struct Rule {
    const char *name;
    const char *label;
    RuleScope scope;
    RuleCheck *check;
    double threshold;
    const char *category; /* for rules about a category */
    const char *advice;
};

/* Sets the finding's saving to `cost`, in the unit of Costs.span. Returns whether it is worth reporting. */
gboolean worth_saving(const RuleCase *at, Finding *finding, double cost);

/* Names the user's lines that the time in the wanted functions comes from, if the stacks tell. Call it last:
 * it adds to the statement, and may change the advice. */
void trace_origins(const RuleCase *at, Finding *finding, RowTest wanted, gconstpointer data, guint thread);

/* Sets the finding's saving to a share, from 0 to 1, of the case's loop. Returns whether it is worth
 * reporting, and the loop may be the user's. */
gboolean loop_saves(const RuleCase *at, Finding *finding, double share);

/* Returns "It takes 5 s per thread.", for the caller to go on with and free. */
GString *begin_loop_evidence(const RuleCase *at, double cost);

/* Gives the finding the advice and risk of the fix that fits `loop`, and returns that. */
const Fix *give_fix(const RuleCase *at, Finding *finding, LoopFault fault, const Row *loop);

/* Returns the share of a loop's time, from 0 to 1, that full vectors could save, or MISSING. */
double vector_saving_share(const Row *loop);

gboolean is_of_module(const Row *row, gconstpointer module);

RuleCheck check_memory_wait, check_dependency, check_divider, check_branch, check_calls, check_spills;
RuleCheck check_scalar_loop, check_narrow_vectors, check_scalar_integer, check_strided_access;
RuleCheck check_serial_section, check_imbalance, check_category, check_overhead, check_unsampled_system;
RuleCheck check_math_library, check_numerical_library, check_language_library;
RuleCheck check_system_module, check_unanalysed_module;
RuleCheck check_unoptimised, check_modest_optimisation, check_generic_target, check_debug_information;
