package dev.ringfort.admin;

import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What a location, or a node's folder of snapshots, says of one backup.
 *
 * @param begun in ISO 8601
 * @param bytes of all its files, once it is complete
 * @param uploadedBytes of those that no earlier backup had
 */
public record BackupInfo(
        String name,
        State state,
        @Nullable UUID id,
        @Nullable UUID clusterId,
        @Nullable String begun,
        int members,
        long bytes,
        long uploadedBytes) {
    public enum State {
        /** It is running, or was given up. */
        INCOMPLETE,
        COMPLETE,
        /** Its manifest cannot be read. */
        DAMAGED
    }

    public record Report(List<BackupInfo> backups) {
        public Report {
            Fields.require(backups, "backups");
        }
    }

    public BackupInfo {
        Fields.require(name, "name");
        Fields.require(state, "state");
    }
}
