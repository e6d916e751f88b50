package dev.ringfort.admin;

/** The paths of the {@link AdminApi} for snapshots, backups and restores. What names a location is a POST, since it carries a key. */
public final class BackupApi {
    /** All the paths begin with it. */
    public static final String ROOT = "/v1/backup/";

    /** GET gives a {@link BackupInfo.Report} of the node's snapshots, POST takes a {@link Snapshot}, and DELETE the parameter {@link #NAME}. */
    public static final String SNAPSHOTS = ROOT + "snapshots";

    public static final String NAME = "name";

    /** Takes a {@link BackupLocation}, and gives a {@link BackupInfo.Report}. */
    public static final String LIST = ROOT + "list";

    /** Takes a {@link BackupName}, and gives its {@link BackupInfo}. Idempotent; 409 if the name is taken. */
    public static final String BEGIN = ROOT + "begin";

    /** Takes an {@link Errand}, and holds the node's files as they are for a minute. 503 while data moves. */
    public static final String PIN = ROOT + "pin";

    /** Takes the same {@link Errand}, and starts to upload those files. */
    public static final String UPLOAD = ROOT + "upload";

    /** Takes a {@link BackupName}, and gives the node's {@link Job} for it. */
    public static final String PROGRESS = ROOT + "progress";

    /** Takes a {@link BackupName}, writes its manifest, and gives its {@link BackupInfo}. 409 if a member's part is missing. */
    public static final String FINISH = ROOT + "finish";

    /** Takes a {@link BackupName}, reads all its files, and gives its {@link BackupInfo}. 409 if it is incomplete or damaged. */
    public static final String VERIFY = ROOT + "verify";

    /** Takes a {@link BackupName}, and deletes it with the files that no other backup needs. Idempotent. */
    public static final String DELETE = ROOT + "delete";

    /** GET gives {@link Restored}. POST takes a {@link BackupName}, and closes the cluster to clients; 409 if that is refused. */
    public static final String RESTORE = ROOT + "restore";

    /** Takes an {@link Errand}, starts to load the node's share unless it is at it or done, and gives its {@link Job}. */
    public static final String LOAD = ROOT + "load";

    /** Takes the {@link Errand} for which every member is done, and opens the cluster to clients. */
    public static final String OPEN = ROOT + "open";

    private BackupApi() {}
}
