package dev.ringfort.admin;

import java.util.List;

/**
 * Hard links to one node's files.
 *
 * @param keyspaces none for all
 */
public record Snapshot(String name, List<String> keyspaces) {
    public Snapshot {
        BackupName.requireValid(name);
        Fields.require(keyspaces, "keyspaces");
    }
}
