#include "store/room.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/error.h"

#define RESERVE_SUFFIX "-reserve"
#define DATABASE_BYTES "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
#define USED_BYTES                                                                                           \
    "SELECT (page_count - freelist_count) * page_size"                                                       \
    " FROM pragma_page_count, pragma_freelist_count, pragma_page_size"

enum {
    LEAST_RESERVE_BYTES = 256 << 10,
    MOST_RESERVE_BYTES = 8 << 20,
    LARGEST_STEP = 1 << 18,
};

static gint64 reserve_for(gint64 database_bytes) {
    return CLAMP(database_bytes / 8, LEAST_RESERVE_BYTES, MOST_RESERVE_BYTES);
}

/* Returns FALSE only for want of room. */
static gboolean hold_reserve(const Store *store, gint64 bytes) {
    g_autofree char *path = g_strconcat(store->path, RESERVE_SUFFIX, NULL);
    int descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    int failure = descriptor < 0 ? errno : 0;
    if (descriptor >= 0) {
        gint64 held = lseek(descriptor, 0, SEEK_END);
        if (bytes > held)
            failure = posix_fallocate(descriptor, held, bytes - held);
        if ((failure || bytes < held) && ftruncate(descriptor, MIN(bytes, held)) != 0)
            failure = errno;
        close(descriptor);
    }
    return failure != ENOSPC && failure != EDQUOT && failure != EFBIG;
}

gboolean commit_leaving_room(Store *store, Transaction *transaction, GError **error) {
    /* What is committed to the log needs room again in the database. Without it the log could never be
     * emptied, and nothing deleted. */
    gint64 bytes = db_run(transaction, DATABASE_BYTES, ""), reserve = reserve_for(bytes);
    struct stat file;
    gint64 growth = stat(store->path, &file) == 0 ? MAX(bytes - file.st_size, 0) : 0;
    GError *full = NULL;
    if (!transaction_failed(transaction) && growth > 0 && !hold_reserve(store, reserve + growth)) {
        fail_disk_full(store, &full);
        transaction_abort(transaction, full);
    }
    if (!transaction_commit(transaction, error)) {
        /* What it wrote to the log would keep the disk full. */
        transaction_roll_back(transaction);
        hold_reserve(store, reserve_for(db_ask(store, DATABASE_BYTES)));
        db_checkpoint(store, TRUE);
        return FALSE;
    }
    gboolean is_log_large = growth > MOST_RESERVE_BYTES / 2;
    hold_reserve(store, is_log_large ? reserve : reserve + growth);
    if (is_log_large)
        db_checkpoint(store, FALSE);
    return TRUE;
}

static gint64 try_step(Store *store, DeletingStep step, gint64 most, gpointer data, GError **error) {
    g_autoptr(Transaction) transaction = transaction_begin(store, FOR_SWEEPING);
    gint64 done = step(transaction, most, data);
    return transaction_commit(transaction, error) ? done : -1;
}

gboolean delete_in_steps(Store *store, DeletingStep step, gpointer data, GError **error) {
    g_autoptr(GError) failure = NULL;
    gboolean is_tight = FALSE;
    for (gint64 most = LARGEST_STEP; most > 0;) {
        g_clear_error(&failure);
        gint64 done = try_step(store, step, most, data, &failure);
        if (failure ? !g_error_matches(failure, LOOPSCOPE_ERROR, ERROR_DISK_FULL) : done < most)
            break;
        if (is_tight)
            most = failure ? most / 4 : MIN(most + most / 4 + 1, LARGEST_STEP);
        is_tight |= failure != NULL;
        if (is_tight) {
            hold_reserve(store, 0);
            db_checkpoint(store, TRUE);
        }
    }
    if (is_tight) {
        db_checkpoint(store, TRUE);
        hold_reserve(store, reserve_for(db_ask(store, DATABASE_BYTES)));
    }
    if (!failure)
        return TRUE;
    g_propagate_error(error, g_steal_pointer(&failure));
    return FALSE;
}

static gint64 drop_free_pages(Transaction *transaction, gint64 most, G_GNUC_UNUSED gpointer data) {
    gint64 count = MIN(db_run(transaction, "PRAGMA freelist_count", ""), most);
    g_autofree char *sql = g_strdup_printf("PRAGMA incremental_vacuum(%" G_GINT64_FORMAT ")", most);
    db_script(transaction, sql);
    return count;
}

/* A database of version 1 cannot move its pages until it has been rewritten once, which takes room for a copy
 * of what it holds, both here and among the temporary files. */
static void rewrite(Store *store) {
    hold_reserve(store, 0);
    db_checkpoint(store, TRUE);
    struct statvfs disk;
    if (statvfs(store->folder, &disk) == 0 &&
        (gint64)(disk.f_bavail * disk.f_frsize) > db_ask(store, USED_BYTES))
        db_run_alone(store, "PRAGMA temp_store = FILE; PRAGMA auto_vacuum = INCREMENTAL; VACUUM", NULL);
}

void room_give_back(Store *store) {
    if (db_ask(store, "PRAGMA auto_vacuum"))
        delete_in_steps(store, drop_free_pages, NULL, NULL);
    else
        rewrite(store);
    db_checkpoint(store, TRUE);
    hold_reserve(store, reserve_for(db_ask(store, DATABASE_BYTES)));
}
