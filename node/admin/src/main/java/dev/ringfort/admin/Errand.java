package dev.ringfort.admin;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Asks a member for its share of a backup or a restore.
 *
 * @param epoch of the ring by which the members were chosen. A node refuses if the placement has changed since
 * @param attempt the same for all members whose files are pinned together; absent for a restore
 */
public record Errand(
        BackupName backup, Ring.Epoch epoch, @Nullable UUID attempt) {
    public Errand {
        Fields.require(backup, "backup");
        Fields.require(epoch, "epoch");
    }
}
