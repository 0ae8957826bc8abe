#include "store/journal.h"

static const guint32 SHARED_FILE_SYSTEMS[] = {
    0x00006969, /* NFS */
    0x0bd00bd0, /* Lustre */
    0x47504653, /* GPFS */
    0x19830326, /* BeeGFS */
    0x00c36400, /* CephFS */
    0xaad7aaea, /* PanFS */
    0x18031977, /* WekaFS */
    0x20030528, /* OrangeFS */
    0x5346414f, /* AFS */
    0x6b414653, /* kAFS */
    0xff534d42, /* CIFS */
    0xfe534d42, /* SMB2 */
    0x01161970, /* GFS2 */
    0x7461636f, /* OCFS2 */
    0x01021997, /* 9P */
    0x65735546, /* FUSE, which may be any of these */
};

const char *journal_mode_for(guint32 file_system_type) {
    for (size_t i = 0; i < G_N_ELEMENTS(SHARED_FILE_SYSTEMS); i++)
        if (SHARED_FILE_SYSTEMS[i] == file_system_type)
            return "DELETE";
    return "WAL";
}
