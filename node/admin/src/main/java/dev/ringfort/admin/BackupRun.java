package dev.ringfort.admin;

import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.UUID;

/**
 * Conducts a backup, for the command line and the operator alike. It keeps no state: the location and the nodes say which
 * step is next, so a conductor may die anywhere. After a 503 or no answer, a later step may well succeed.
 */
public record BackupRun(AdminClient admin, InetSocketAddress contact, BackupName backup) {
    /**
     * A tombstone is purged no sooner than 12 s after it is in the files of every replica. So of files that are pinned closer
     * together than that, none can have lost a tombstone whose row another still shows.
     */
    public static final Duration PINNED_WITHIN = Duration.ofSeconds(8);

    /** The percentage is of the bytes to upload. */
    public record Progress(BackupInfo backup, int percent) {
        public boolean isComplete() {
            return backup.state() == BackupInfo.State.COMPLETE;
        }
    }

    /** Takes the next step, and never waits for an upload. */
    public Progress advance() throws AdminException {
        var client = new BackupClient(admin);
        BackupInfo info = client.begin(contact, backup);
        if (info.state() == BackupInfo.State.COMPLETE) {
            return new Progress(info, 100);
        }
        var named = new BackupName(backup.location(), backup.name(), info.id());
        Roll roll = Roll.call(admin, contact);
        List<Job> jobs = roll.ask(member -> client.progress(member, named));
        Roll.requireNoFailure(jobs);
        if (jobs.stream()
                .anyMatch(job -> job.state() == Job.State.NONE
                        || !Objects.equals(job.attempt(), jobs.getFirst().attempt()))) {
            attempt(client, roll, named);
            return new Progress(info, 0);
        }
        return jobs.stream().allMatch(job -> job.state() == Job.State.DONE)
                ? new Progress(client.finish(contact, named), 100)
                : new Progress(info, Job.percent(jobs));
    }

    private void attempt(BackupClient client, Roll roll, BackupName named) throws AdminException {
        var errand = new Errand(named, roll.epoch(), UUID.randomUUID());
        roll.tell(member -> admin.flush(member, TableSelection.ALL));
        long start = System.nanoTime();
        roll.tell(member -> client.pin(member, errand));
        if (System.nanoTime() - start > PINNED_WITHIN.toNanos()) {
            throw Roll.notNow("the members took over %d s to pin their files".formatted(PINNED_WITHIN.toSeconds()));
        }
        roll.tell(member -> client.upload(member, errand));
    }
}
