#include "binary/evidence/trace.h"

#include <string.h>

#define FOR_EACH_TERM(term, form)                                                                            \
    for (const Term *term = (form)->terms; term < (form)->terms + MOST_TERMS && term->factor; term++)

struct TracedSymbol {
    Movement movement;
    gboolean is_carried; /* a register, or memory at a fixed address, as the iteration starts */
    Form next;           /* then what it holds as the iteration ends */
};

typedef struct {
    Form address;
    Form value;
    guint bytes; /* 0 for the inside of a wider store */
    guint first; /* the symbol for what it held as the iteration started, or NONE */
} Cell;

typedef struct {
    LoopTrace *trace;
    Form registers[FROM_MEMORY + 1];
    guint writers[GENERAL_REGISTERS];
    GHashTable *memory; /* Cell */
} Machine;

static Form form_of(guint symbol) {
    return (Form){{{symbol, 1}}};
}

int form_compare_terms(const Form *left, const Form *right) {
    return memcmp(left->terms, right->terms, sizeof left->terms);
}

static gboolean add_term(Form *sum, Term term) {
    Term *at = sum->terms, *end = sum->terms + MOST_TERMS;
    while (at < end && at->factor && at->symbol < term.symbol)
        at++;
    if (at < end && at->factor && at->symbol == term.symbol) {
        at->factor += term.factor;
        if (!at->factor) {
            memmove(at, at + 1, (size_t)(end - at - 1) * sizeof *at);
            end[-1] = (Term){0};
        }
    } else if (term.factor) {
        if (end[-1].factor)
            return FALSE;
        memmove(at + 1, at, (size_t)(end - at - 1) * sizeof *at);
        *at = term;
    }
    return TRUE;
}

/* Returns FALSE if the sum has too many terms. */
static gboolean add_scaled(Form *sum, const Form *form, guint64 scale) {
    sum->constant += form->constant * scale;
    FOR_EACH_TERM(term, form) {
        if (!add_term(sum, (Term){term->symbol, term->factor * scale}))
            return FALSE;
    }
    return TRUE;
}

Movement trace_movement(const LoopTrace *trace, const Form *form) {
    Movement sum = {MOTION_NONE};
    FOR_EACH_TERM(term, form) {
        const Movement *part = &trace->symbols[term->symbol].movement;
        sum.motion = MAX(sum.motion, part->motion);
        if (part->motion == MOTION_STEADY && !add_scaled(&sum.step, &part->step, term->factor))
            sum.motion = MAX(sum.motion, MOTION_IRREGULAR);
    }
    if (sum.motion == MOTION_STEADY && form_is_constant(&sum.step) && !sum.step.constant)
        sum.motion = MOTION_NONE;
    return sum;
}

Form trace_part(const LoopTrace *trace, const Form *form, gboolean moving) {
    Form part = {0};
    FOR_EACH_TERM(term, form) {
        if ((trace->symbols[term->symbol].movement.motion != MOTION_NONE) == moving)
            add_term(&part, *term);
    }
    return part;
}

static guint hash_cell(gconstpointer key) {
    const Form *address = key;
    guint64 hash = address->constant;
    FOR_EACH_TERM(term, address) {
        hash = hash * 1000003 + term->symbol;
    }
    return (guint)hash;
}

static gboolean same_cell(gconstpointer a, gconstpointer b) {
    return memcmp(a, b, sizeof(Form)) == 0;
}

static Motion motion_of(const Machine *machine, Registers set) {
    Motion motion = MOTION_NONE;
    while (set) {
        Motion part = trace_movement(machine->trace, &machine->registers[take_register(&set)]).motion;
        motion = MAX(motion, part);
    }
    return motion;
}

/* Returns a value that is no linear form, made from others that move as `inputs`. */
static Form derived(const Machine *machine, guint symbol, Motion inputs) {
    machine->trace->symbols[symbol] = (TracedSymbol){{inputs == MOTION_STEADY ? MOTION_IRREGULAR : inputs}};
    return form_of(symbol);
}

static Form evaluate(const Machine *machine, const Sum *sum, guint spare_symbol) {
    Form form = {.constant = sum->constant};
    for (size_t i = 0; i < G_N_ELEMENTS(sum->addends); i++)
        if (!add_scaled(&form, &machine->registers[sum->addends[i].source], sum->addends[i].factor))
            return derived(machine, spare_symbol, motion_of(machine, registers_of_sum(sum)));
    return form;
}

static Cell *cell_at(const Machine *machine, const Form *address, gboolean *is_new) {
    Cell *cell = g_hash_table_lookup(machine->memory, address);
    *is_new = !cell;
    if (!cell) {
        cell = g_memdup2(&(Cell){*address, .first = NONE}, sizeof *cell);
        g_hash_table_add(machine->memory, cell);
    }
    return cell;
}

static Form load(const Machine *machine, const Form *address, guint bytes, guint symbol) {
    gboolean is_new;
    Cell *cell = cell_at(machine, address, &is_new);
    if (!is_new)
        return cell->bytes == bytes
                   ? cell->value
                   : derived(machine, symbol, trace_movement(machine->trace, &cell->value).motion);
    cell->bytes = bytes;
    if (trace_movement(machine->trace, address).motion != MOTION_NONE)
        return cell->value = derived(machine, symbol, MOTION_LOADED);
    cell->first = symbol;
    return cell->value = form_of(symbol);
}

static void store(const Machine *machine, Form address, guint bytes, const Form *value) {
    enum {
        SMALLEST_LANE = 4
    };
    for (guint offset = 0; offset < bytes; offset += SMALLEST_LANE, address.constant += SMALLEST_LANE) {
        gboolean is_new;
        Cell *cell = cell_at(machine, &address, &is_new);
        cell->value = *value;
        cell->bytes = offset ? 0 : bytes;
    }
}

enum {
    SYMBOL_ADDRESS,
    SYMBOL_LOADED,
    SYMBOL_RESULT,
    SYMBOLS_PER_OPERATION,
};

static void execute(Machine *machine, guint position) {
    const Operation *operation = path_operation(machine->trace->path, position);
    Traced *traced = &machine->trace->operations[position];
    guint symbols = REGISTER_COUNT + SYMBOLS_PER_OPERATION * position;
    memcpy(traced->writers, machine->writers, sizeof traced->writers);
    if (operation->is_gather) {
        traced->address = machine->registers[operation->address.addends[0].source];
        Form indices = derived(machine, symbols + SYMBOL_ADDRESS, MOTION_LOADED);
        if (!add_scaled(&traced->address, &indices, 1))
            traced->address = indices;
    } else if (accesses_memory(operation)) {
        traced->address = evaluate(machine, &operation->address, symbols + SYMBOL_ADDRESS);
    }
    if (operation->loads)
        machine->registers[FROM_MEMORY] =
            load(machine, &traced->address, operation->bytes, symbols + SYMBOL_LOADED);
    gboolean is_opaque = operation->work == WORK_CALL || operation->work == WORK_INNER_LOOP;
    traced->divisor = motion_of(machine, operation->divisor);
    traced->result = operation->is_linear
                         ? evaluate(machine, &operation->result, symbols + SYMBOL_RESULT)
                         : derived(machine, symbols + SYMBOL_RESULT,
                                   is_opaque ? MOTION_IRREGULAR : motion_of(machine, operation->reads));
    if (operation->stores)
        store(machine, traced->address, operation->bytes, &traced->result);
    for (Registers written = operation->writes | operation->spoils; written;) {
        guint number = take_register(&written);
        if (operation->writes & register_bit(number))
            machine->registers[number] = traced->result;
        if (number < GENERAL_REGISTERS)
            machine->writers[number] = position;
    }
}

/* Notes what a carried symbol becomes. Returns whether that changes what is known of its motion. */
static gboolean carry(const LoopTrace *trace, guint index, const Form *next) {
    TracedSymbol *symbol = &trace->symbols[index];
    Form change = *next;
    gboolean accumulates = FALSE;
    FOR_EACH_TERM(term, next) {
        accumulates |= term->symbol == index && term->factor == 1;
    }
    if (accumulates)
        add_term(&change, (Term){index, G_MAXUINT64});
    Movement found = trace_movement(trace, &change);
    if (accumulates && found.motion != MOTION_NONE)
        found.motion = MAX(found.motion, MOTION_IRREGULAR);
    else if (accumulates && (change.constant || !form_is_constant(&change)))
        found = (Movement){MOTION_STEADY, change};
    gboolean is_news = found.motion != symbol->movement.motion;
    *symbol = (TracedSymbol){found, TRUE, *next};
    return is_news;
}

static gboolean run_iteration(LoopTrace *trace, const Form start[REGISTER_COUNT]) {
    g_autoptr(GHashTable) memory = g_hash_table_new_full(hash_cell, same_cell, g_free, NULL);
    Machine machine = {trace, .memory = memory};
    memset(machine.writers, 0xff, sizeof machine.writers);
    memcpy(machine.registers, start, REGISTER_COUNT * sizeof *start);
    for (guint i = 0; i < trace->path->len; i++)
        execute(&machine, i);
    gboolean is_news = FALSE;
    for (guint i = 0; i < REGISTER_COUNT; i++)
        is_news |= carry(trace, i, &machine.registers[i]);
    GHashTableIter each;
    gpointer cell;
    for (g_hash_table_iter_init(&each, memory); g_hash_table_iter_next(&each, &cell, NULL);)
        if (((Cell *)cell)->first != NONE)
            is_news |= carry(trace, ((Cell *)cell)->first, &((Cell *)cell)->value);
    return is_news;
}

/* What may change is irregular until a round shows better, so a value that feeds on itself stays so. */
static LoopTrace *trace_begin(const GArray *path, Form start[REGISTER_COUNT]) {
    guint count = REGISTER_COUNT + SYMBOLS_PER_OPERATION * path->len;
    LoopTrace *trace = g_new(LoopTrace, 1);
    *trace = (LoopTrace){path, g_new0(Traced, path->len), g_new0(TracedSymbol, count), count};
    Registers written = 0;
    for (guint i = 0; i < path->len; i++)
        written |= path_operation(path, i)->writes;
    for (guint i = 0; i < count; i++)
        if (i >= REGISTER_COUNT || written & register_bit(i))
            trace->symbols[i].movement.motion = MOTION_IRREGULAR;
    for (guint i = 0; i < REGISTER_COUNT; i++)
        start[i] = form_of(i);
    return trace;
}

/* A register that was set a constant away from another, and that the loop leaves alone, is written as that.
 */
static void relate_registers(const LoopTrace *trace, const GArray *before, Form start[REGISTER_COUNT]) {
    g_autoptr(LoopTrace) setup = trace_begin(before, start);
    run_iteration(setup, start);
    for (guint i = 0; i < GENERAL_REGISTERS; i++) {
        for (guint j = 0; j < i && trace->symbols[i].movement.motion == MOTION_NONE; j++) {
            const Form *own = &setup->symbols[i].next, *other = &setup->symbols[j].next;
            if (trace->symbols[j].movement.motion == MOTION_NONE && form_compare_terms(own, other) == 0) {
                start[i] = (Form){{{j, 1}}, own->constant - other->constant};
                break;
            }
        }
    }
}

LoopTrace *trace_new(const GArray *path, const GArray *before) {
    enum {
        MOST_ROUNDS = 8
    };
    Form start[REGISTER_COUNT];
    LoopTrace *trace = trace_begin(path, start);
    relate_registers(trace, before, start);
    for (guint round = 0; round < MOST_ROUNDS && run_iteration(trace, start); round++)
        ;
    return trace;
}

void trace_free(LoopTrace *trace) {
    g_free(trace->operations);
    g_free(trace->symbols);
    g_free(trace);
}

struct Valuation {
    const LoopTrace *trace;
    guint sample;
    struct {
        guint sample; /* that gave the value */
        guint64 value;
    } symbols[];
};

Valuation *valuation_new(const LoopTrace *trace) {
    Valuation *valuation = g_malloc0(sizeof *valuation + trace->symbol_count * sizeof *valuation->symbols);
    valuation->trace = trace;
    return valuation;
}

void valuation_free(Valuation *valuation) {
    g_free(valuation);
}

/* Adds up the known terms, and returns how many are not; `unknown` gets one of those. */
static guint sum_known_terms(const Valuation *valuation, const Form *form, guint64 *sum, Term *unknown) {
    guint count = 0;
    *sum = form->constant;
    FOR_EACH_TERM(term, form) {
        if (valuation->symbols[term->symbol].sample == valuation->sample) {
            *sum += term->factor * valuation->symbols[term->symbol].value;
        } else {
            *unknown = *term;
            count++;
        }
    }
    return count;
}

static void solve(Valuation *valuation, const Form *form, guint64 value) {
    guint64 known;
    Term unknown;
    if (sum_known_terms(valuation, form, &known, &unknown) != 1)
        return;
    gint64 rest = (gint64)(value - known), factor = (gint64)unknown.factor;
    if (factor != -1 && rest % factor != 0)
        return;
    valuation->symbols[unknown.symbol].sample = valuation->sample;
    valuation->symbols[unknown.symbol].value = factor == -1 ? -(guint64)rest : (guint64)(rest / factor);
}

void valuation_set(Valuation *valuation, guint position, const guint64 registers[GENERAL_REGISTERS]) {
    const LoopTrace *trace = valuation->trace;
    valuation->sample++;
    for (guint round = 0; round < 2; round++) {
        for (guint i = 0; i < GENERAL_REGISTERS; i++) {
            guint writer = trace->operations[position].writers[i];
            Work work = writer == NONE ? WORK_NONE : path_operation(trace->path, writer)->work;
            Form form = writer == NONE ? form_of(i) : trace->operations[writer].result;
            if (work != WORK_CALL && work != WORK_INNER_LOOP && work != WORK_DIVIDE)
                solve(valuation, &form, registers[i]);
        }
    }
}

/* A pointer that was just replaced by the next is as good as that one. */
gboolean valuation_get(const Valuation *valuation, const Form *form, guint64 *value) {
    Term unknown, other;
    guint count = sum_known_terms(valuation, form, value, &unknown);
    if (count != 1)
        return count == 0;
    const TracedSymbol *symbol = &valuation->trace->symbols[unknown.symbol];
    guint64 next;
    if (!symbol->is_carried || symbol->movement.motion == MOTION_STEADY ||
        sum_known_terms(valuation, &symbol->next, &next, &other) != 0)
        return FALSE;
    *value += unknown.factor * next;
    return TRUE;
}
