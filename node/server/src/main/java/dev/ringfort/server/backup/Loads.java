package dev.ringfort.server.backup;

import static java.util.Objects.requireNonNull;

import dev.ringfort.admin.BackupName;
import dev.ringfort.admin.Job;
import dev.ringfort.cluster.metadata.Epoch;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.node.Node;
import dev.ringfort.cluster.placement.Placement;
import dev.ringfort.core.data.TokenSet;
import dev.ringfort.server.archive.Archive;
import dev.ringfort.server.archive.Inventory;
import dev.ringfort.server.archive.StoredFile;
import dev.ringfort.storage.store.Import;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** This member's part in a restore: it fetches, for each range that it holds, the files of every replica in the backup. Safe on any thread. */
final class Loads {
    private final Node node;
    private final Path record;

    // Guarded by this.
    private @Nullable Task task;
    private Epoch placement = Epoch.NONE;

    Loads(Node node, Path record) {
        this.node = node;
        this.record = record;
    }

    /** A failure is told once, and the next call tries again. */
    synchronized Job advance(BackupName backup, Metadata metadata) {
        if (task != null && !placement.equals(metadata.placementEpoch())) {
            task.cancel();
            if (task.job().state() == Job.State.RUNNING) {
                return task.job();
            }
            task = null;
        }
        if (task == null) {
            var next = new Task(null);
            next.start(
                    "load of backup %s into member %s".formatted(backup.name(), node.id()),
                    () -> load(backup, metadata, next));
            task = next;
            placement = metadata.placementEpoch();
        }
        Job job = task.job();
        if (job.state() == Job.State.FAILED) {
            task = null;
        }
        return job;
    }

    synchronized void cancel() {
        Optional.ofNullable(task).ifPresent(Task::cancel);
    }

    private void load(BackupName backup, Metadata metadata, Task progress) {
        try (var archive = new Archive(backup.location())) {
            Inventory manifest = archive.manifest(backup.name());
            new RestoreSteps(backup.name(), manifest).requireSame(requireNonNull(metadata.restoration()));
            var held = new Placement(
                    metadata, node.id(), metadata.member(node.id()).location(), null);
            var loaded = new Loaded(record, metadata.placementEpoch());
            List<TableLoad> tables = Inventory.tablesOf(metadata.schema()).stream()
                    .map(table -> TableLoad.of(
                            manifest,
                            table.id(),
                            held.heldBy(table.id(), node.id()).minus(loaded.of(table.id()))))
                    .toList();
            progress.expect(tables.stream().mapToLong(TableLoad::bytes).sum());
            for (TableLoad table : tables) {
                load(
                        table,
                        loaded,
                        (file, into) -> archive.download(backup.name(), file, bytes -> {
                            progress.advance(bytes.length());
                            into.append(bytes).join();
                        }));
            }
        }
    }

    private void load(TableLoad table, Loaded loaded, BiConsumer<StoredFile, Import> fetch) {
        try (Import into = node.store().transfers().importInto(table.table()).join()) {
            Set<Long> fetched = new HashSet<>();
            TokenSet left = table.tokens();
            for (TokenSet tokens : table.spans()) {
                TableLoad span = table.within(tokens);
                for (long place : span.needed()) {
                    if (fetched.add(place)) {
                        fetch.accept(table.file(place), into);
                        into.finish(place).join();
                    }
                }
                into.merge(span.runs()).join();
                loaded.add(table.table(), tokens);
                left = left.minus(tokens);
                into.retainOnly(table.within(left).needed()).join();
            }
        }
    }
}
