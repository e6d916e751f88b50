package dev.ringfort.server.backup;

import dev.ringfort.admin.BackupName;
import dev.ringfort.admin.Job;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.server.archive.Archive;
import dev.ringfort.server.archive.BackupException;
import dev.ringfort.server.archive.Contribution;
import dev.ringfort.server.archive.Share;
import dev.ringfort.server.archive.StoredFile;
import dev.ringfort.server.archive.Uploader;
import dev.ringfort.storage.store.Pin;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** This member's part in the backups that are running. Safe on any thread. */
final class Uploads {
    private static final Duration PIN_WAITS = Duration.ofMinutes(1);
    private static final int REMEMBERED = 32;

    private record Upload(Task task, Set<HostId> members) {}

    private final HostId self;

    /** By attempt, until it is uploaded. */
    private final Map<UUID, Pinned> waiting = new ConcurrentHashMap<>();

    /** The latest attempt of each backup, by the backup's id. Guarded by this. */
    private final SequencedMap<UUID, Upload> uploads = new LinkedHashMap<>();

    Uploads(HostId self) {
        this.self = self;
    }

    void hold(UUID attempt, Pinned pinned) {
        Optional.ofNullable(waiting.put(attempt, pinned)).ifPresent(Pinned::close);
        CompletableFuture.delayedExecutor(PIN_WAITS.toSeconds(), TimeUnit.SECONDS)
                .execute(() -> Optional.ofNullable(waiting.remove(attempt)).ifPresent(Pinned::close));
    }

    synchronized void start(BackupName backup, UUID id, UUID attempt) {
        Pinned pinned = waiting.remove(attempt);
        if (pinned == null) {
            throw BackupException.forNow("member %s has let go of the files for backup %s", self, backup.name());
        }
        var task = new Task(attempt);
        var upload = new Upload(task, pinned.metadata().members().keySet());
        Optional.ofNullable(uploads.putLast(id, upload)).map(Upload::task).ifPresent(Task::cancel);
        if (uploads.size() > REMEMBERED) {
            uploads.pollFirstEntry().getValue().task().cancel();
        }
        task.start("upload of backup %s from member %s".formatted(backup.name(), self), () -> {
            try (pinned;
                    var archive = new Archive(backup.location())) {
                Uploader uploader = archive.uploader(backup.name(), archive.heading(backup.name(), id), self);
                upload(uploader, pinned, attempt, task);
            }
        });
    }

    /**
     * A failure is told once, so that the next step starts another attempt. So does an attempt that began with other members,
     * since one that has left may never write its part.
     */
    synchronized Job job(UUID id, Set<HostId> members) {
        Upload upload = uploads.get(id);
        if (upload == null) {
            return Job.NONE;
        }
        Job job = upload.members().equals(members) ? upload.task().job() : Job.NONE;
        if (job.state() == Job.State.FAILED || job.state() == Job.State.NONE) {
            upload.task().cancel();
            uploads.remove(id);
        }
        return job;
    }

    synchronized void cancel() {
        uploads.values().forEach(upload -> upload.task().cancel());
    }

    private void upload(Uploader uploader, Pinned pinned, UUID attempt, Task task) {
        Map<String, StoredFile> earlier = uploader.claimEarlier(pinned.metadata());
        Function<Pin.File, Optional<StoredFile>> kept =
                file -> Optional.ofNullable(earlier.get(StoredFile.nameOf(self, file)))
                        .filter(found -> found.bytes() == file.bytes());
        task.expect(pinned.pins().stream()
                .flatMap(pin -> pin.files().stream())
                .filter(file -> kept.apply(file).isEmpty())
                .mapToLong(Pin.File::bytes)
                .sum());
        Map<String, Long> uploaded = uploader.uploaded();
        List<Share> shares = new ArrayList<>();
        for (Pin pin : pinned.pins()) {
            try (pin) {
                shares.add(Share.of(
                        pin, file -> kept.apply(file).orElseGet(() -> uploader.upload(file, uploaded, task::advance))));
            }
        }
        task.advance(0);
        uploader.finish(pinned.metadata(), new Contribution(self, attempt, pinned.at(), shares));
    }
}
