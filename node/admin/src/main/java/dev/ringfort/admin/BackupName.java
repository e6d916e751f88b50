package dev.ringfort.admin;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One backup at a location.
 *
 * @param id if given, a backup of that name with another id is somebody else's, and is neither continued nor deleted
 */
public record BackupName(
        BackupLocation location, String name, @Nullable UUID id) {
    public BackupName {
        Fields.require(location, "location");
        requireValid(name);
    }

    /** Also for a snapshot's. */
    public static void requireValid(String name) {
        Fields.require(name, "name");
        if (!name.matches("[A-Za-z0-9][\\w.-]{0,252}")) {
            throw new IllegalArgumentException(
                    "a name has up to 253 letters, digits, dots, hyphens and underscores, and starts with a letter or a digit");
        }
    }
}
