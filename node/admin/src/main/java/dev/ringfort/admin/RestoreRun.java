package dev.ringfort.admin;

import java.net.InetSocketAddress;
import java.util.List;

/** Conducts a restore as {@link BackupRun} does a backup, and likewise without any state of its own. */
public record RestoreRun(AdminClient admin, InetSocketAddress contact, BackupName backup) {
    /** Takes the next step, and gives how many percent are done. At 100 the cluster serves. */
    public int advance() throws AdminException {
        var client = new BackupClient(admin);
        Restored restored = client.restored(contact);
        if (restored.done()) {
            return 100;
        }
        Roll roll = Roll.call(admin, contact);
        if (!backup.name().equals(restored.name())) {
            client.beginRestore(contact, backup);
            return 0;
        }
        var errand = new Errand(backup, roll.epoch(), null);
        List<Job> jobs = roll.ask(member -> client.load(member, errand));
        Roll.requireNoFailure(jobs);
        if (jobs.stream().allMatch(job -> job.state() == Job.State.DONE)) {
            client.open(contact, errand);
            return 100;
        }
        return Job.percent(jobs);
    }
}
