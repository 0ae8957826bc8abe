#include "import/perf/tasks.h"

#include <string.h>

#include "import/ranks/launch.h"
#include "model/metric.h"

typedef struct Seat Seat;
struct Seat {
    int id;                               /* that of the first task to be sampled in it; 0 until then */
    gpointer rank;                        /* of a process: plus one, or NULL */
    Seat *process;                        /* the seat of its process's main thread, which may be itself */
    GSList **origin;                      /* the list that it returns to, or NULL */
    GSList *free_threads, *free_children; /* Seat: in a process's seat, the last to be left comes first */
};

typedef struct {
    Seat *seat;
    gboolean has_ended, was_sampled, is_launcher;
    gboolean awaits_program; /* the first file to be mapped after an exec is the executable */
    guint64 *program_samples;
} Task;

struct Tasks {
    GHashTable *tasks;    /* thread id -> Task */
    GHashTable *programs; /* path -> samples */
    GPtrArray *seats;
    GHashTable *ranks;      /* see tasks_set_ranks */
    GHashTable *rank_seats; /* rank plus one -> its list of free seats */
    GHashTable *seat_ranks; /* a seat's process id -> rank plus one */
    guint64 samples, reseated_samples;
    guint64 ended_unsampled;
    double started_s, ended_s;
};

static void free_seat(gpointer seat) {
    g_slist_free(((Seat *)seat)->free_threads);
    g_slist_free(((Seat *)seat)->free_children);
    g_free(seat);
}

static void free_seat_list(gpointer list) {
    g_slist_free(*(GSList **)list);
    g_free(list);
}

Tasks *tasks_new(void) {
    Tasks *tasks = g_new(Tasks, 1);
    *tasks = (Tasks){.tasks = g_hash_table_new_full(NULL, NULL, NULL, g_free),
                     .programs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                     .seats = g_ptr_array_new_with_free_func(free_seat),
                     .rank_seats = g_hash_table_new_full(NULL, NULL, NULL, free_seat_list),
                     .seat_ranks = g_hash_table_new(NULL, NULL),
                     .started_s = MISSING,
                     .ended_s = MISSING};
    return tasks;
}

void tasks_free(Tasks *tasks) {
    g_hash_table_unref(tasks->tasks);
    g_hash_table_unref(tasks->programs);
    g_ptr_array_unref(tasks->seats);
    g_hash_table_unref(tasks->rank_seats);
    g_hash_table_unref(tasks->seat_ranks);
    g_free(tasks);
}

/* `process` is NULL for a process's own seat. */
static Seat *take_seat(Tasks *tasks, GSList **origin, Seat *process) {
    if (origin && *origin) {
        Seat *seat = (*origin)->data;
        *origin = g_slist_delete_link(*origin, *origin);
        return seat;
    }
    Seat *seat = g_new(Seat, 1);
    *seat = (Seat){.process = process ? process : seat, .origin = origin};
    g_ptr_array_add(tasks->seats, seat);
    return seat;
}

static Task *find_task(const Tasks *tasks, int id) {
    return g_hash_table_lookup(tasks->tasks, GINT_TO_POINTER(id));
}

static Task *add_task(Tasks *tasks, int id, Task task) {
    Task *added = g_memdup2(&task, sizeof task);
    g_hash_table_insert(tasks->tasks, GINT_TO_POINTER(id), added);
    return added;
}

static Task *main_task(Tasks *tasks, int process) {
    Task *task = find_task(tasks, process);
    return task ? task : add_task(tasks, process, (Task){.seat = take_seat(tasks, NULL, NULL)});
}

void tasks_set_ranks(Tasks *tasks, GHashTable *ranks) {
    tasks->ranks = ranks;
}

gboolean tasks_is_launcher(const Tasks *tasks, int thread) {
    if (!tasks->ranks)
        return FALSE;
    const Task *task = find_task(tasks, thread);
    /* What a process is becomes known only a few samples into its exec. */
    return !task || task->is_launcher ||
           (!task->seat->process->rank && (task->awaits_program || !task->program_samples));
}

int tasks_rank(const Tasks *tasks, int process) {
    return GPOINTER_TO_INT(g_hash_table_lookup(tasks->seat_ranks, GINT_TO_POINTER(process))) - 1;
}

static Seat *take_process_seat(Tasks *tasks, Seat *home, int process) {
    gpointer rank = tasks->ranks ? g_hash_table_lookup(tasks->ranks, GINT_TO_POINTER(process)) : NULL;
    if (rank && !g_hash_table_contains(tasks->rank_seats, rank))
        g_hash_table_insert(tasks->rank_seats, rank, g_new0(GSList *, 1));
    Seat *seat =
        take_seat(tasks, rank ? g_hash_table_lookup(tasks->rank_seats, rank) : &home->free_children, NULL);
    seat->rank = rank ? rank : home->rank;
    return seat;
}

static void start_task(Tasks *tasks, const Fork *fork) {
    gboolean is_process = fork->thread == fork->process;
    const Task *parent = main_task(tasks, is_process ? fork->parent_process : fork->process);
    Seat *home = parent->seat->process;
    Seat *seat = is_process ? take_process_seat(tasks, home, fork->process)
                            : take_seat(tasks, &home->free_threads, home);
    add_task(
        tasks, fork->thread,
        (Task){.seat = seat, .is_launcher = parent->is_launcher, .program_samples = parent->program_samples});
}

static void end_task(Tasks *tasks, Task *task) {
    if (!task || task->has_ended || !task->seat->origin)
        return;
    task->has_ended = TRUE;
    tasks->ended_unsampled += !task->was_sampled && !task->is_launcher;
    *task->seat->origin = g_slist_prepend(*task->seat->origin, task->seat);
}

static void note_mapping(Tasks *tasks, Task *task, const char *text) {
    const char *gap = strstr(text, " /");
    if (!task || !task->awaits_program || !gap)
        return;
    g_autofree char *path = g_strdup(gap + 1);
    script_trim_deleted(path);
    if (!g_hash_table_contains(tasks->programs, path))
        g_hash_table_insert(tasks->programs, g_strdup(path), g_new0(guint64, 1));
    task->program_samples = g_hash_table_lookup(tasks->programs, path);
    task->awaits_program = FALSE;
    task->is_launcher = tasks->ranks && is_launcher(path);
}

void tasks_update(Tasks *tasks, const ScriptLine *line) {
    const char *kind = line->event + strlen(SIDE_EVENT_PREFIX);
    Fork fork;
    if (script_fork_parse(line, &fork)) {
        start_task(tasks, &fork);
    } else if (g_str_has_prefix(kind, "EXIT")) {
        tasks->ended_s = line->time_s;
        end_task(tasks, find_task(tasks, line->thread));
    } else if (g_str_has_prefix(kind, "COMM") && g_str_has_prefix(line->rest, "exec")) {
        tasks->started_s = known_or(tasks->started_s, line->time_s);
        main_task(tasks, line->thread)->awaits_program = TRUE;
    } else if (g_str_has_prefix(kind, "MMAP")) {
        note_mapping(tasks, find_task(tasks, line->thread), line->rest);
    }
}

void tasks_seat_sample(Tasks *tasks, ScriptLine *sample) {
    tasks->samples++;
    Task *task = find_task(tasks, sample->thread);
    if (!task)
        return;
    task->was_sampled = TRUE;
    if (task->program_samples)
        ++*task->program_samples;
    Seat *seat = task->seat;
    seat->id = seat->id ? seat->id : sample->thread;
    tasks->reseated_samples += seat->id != sample->thread;
    sample->thread = seat->id;
    if (sample->process == NO_PROCESS)
        return;
    seat->process->id = seat->process->id ? seat->process->id : sample->process;
    sample->process = seat->process->id;
    if (seat->process->rank)
        g_hash_table_insert(tasks->seat_ranks, GINT_TO_POINTER(sample->process), seat->process->rank);
}

double tasks_reseated_share(const Tasks *tasks) {
    return (double)tasks->reseated_samples / (double)MAX(tasks->samples, 1);
}

guint64 tasks_unsampled(const Tasks *tasks) {
    return tasks->ended_unsampled;
}

const char *tasks_busiest_program(const Tasks *tasks) {
    const char *busiest = NULL;
    guint64 most = 0;
    GHashTableIter each;
    gpointer path, samples;
    for (g_hash_table_iter_init(&each, tasks->programs); g_hash_table_iter_next(&each, &path, &samples);) {
        if (*(guint64 *)samples > most) {
            busiest = path;
            most = *(guint64 *)samples;
        }
    }
    return busiest;
}

double tasks_wall_time(const Tasks *tasks) {
    return tasks->ended_s > tasks->started_s ? tasks->ended_s - tasks->started_s : MISSING;
}
