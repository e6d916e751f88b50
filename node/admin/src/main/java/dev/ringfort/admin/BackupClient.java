package dev.ringfort.admin;

import java.net.InetSocketAddress;
import java.util.List;

/** Calls the {@link BackupApi}. Any thread may use it. */
public record BackupClient(AdminClient admin) {
    public BackupInfo snapshot(InetSocketAddress node, Snapshot snapshot) throws AdminException {
        return admin.ask(node, "POST", BackupApi.SNAPSHOTS, snapshot, BackupInfo.class);
    }

    public List<BackupInfo> snapshots(InetSocketAddress node) throws AdminException {
        return admin.ask(node, "GET", BackupApi.SNAPSHOTS, null, BackupInfo.Report.class)
                .backups();
    }

    public void clearSnapshot(InetSocketAddress node, String name) throws AdminException {
        admin.tell(node, "DELETE", BackupApi.SNAPSHOTS + "?" + BackupApi.NAME + "=" + AdminClient.escape(name), null);
    }

    public List<BackupInfo> list(InetSocketAddress node, BackupLocation location) throws AdminException {
        return admin.ask(node, "POST", BackupApi.LIST, location, BackupInfo.Report.class)
                .backups();
    }

    public BackupInfo begin(InetSocketAddress node, BackupName backup) throws AdminException {
        return admin.ask(node, "POST", BackupApi.BEGIN, backup, BackupInfo.class);
    }

    public BackupInfo finish(InetSocketAddress node, BackupName backup) throws AdminException {
        return admin.ask(node, "POST", BackupApi.FINISH, backup, BackupInfo.class);
    }

    public BackupInfo verify(InetSocketAddress node, BackupName backup) throws AdminException {
        return admin.ask(node, "POST", BackupApi.VERIFY, backup, BackupInfo.class);
    }

    public void delete(InetSocketAddress node, BackupName backup) throws AdminException {
        admin.tell(node, "POST", BackupApi.DELETE, backup);
    }

    /** A node of a version without backups has never been restored. */
    public Restored restored(InetSocketAddress node) throws AdminException {
        return admin.find(node, BackupApi.RESTORE, Restored.class).orElse(Restored.NEVER);
    }

    public void pin(InetSocketAddress node, Errand errand) throws AdminException {
        admin.tell(node, "POST", BackupApi.PIN, errand);
    }

    public void upload(InetSocketAddress node, Errand errand) throws AdminException {
        admin.tell(node, "POST", BackupApi.UPLOAD, errand);
    }

    public Job progress(InetSocketAddress node, BackupName backup) throws AdminException {
        return admin.ask(node, "POST", BackupApi.PROGRESS, backup, Job.class);
    }

    public void beginRestore(InetSocketAddress node, BackupName backup) throws AdminException {
        admin.tell(node, "POST", BackupApi.RESTORE, backup);
    }

    public Job load(InetSocketAddress node, Errand errand) throws AdminException {
        return admin.ask(node, "POST", BackupApi.LOAD, errand, Job.class);
    }

    void open(InetSocketAddress node, Errand errand) throws AdminException {
        admin.tell(node, "POST", BackupApi.OPEN, errand);
    }
}
