package dev.ringfort.storage.store;

import dev.ringfort.core.index.Terms;
import dev.ringfort.storage.index.Segments;
import dev.ringfort.storage.sstable.Companions;
import dev.ringfort.storage.sstable.Packing;
import dev.ringfort.storage.sstable.SsTable;
import dev.ringfort.storage.sstable.SsTableFolder;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes the index files of SSTables: those of new files before they take effect, and others one by one in the background.
 * Since a search can do without them, a failure here fails nothing else. Safe on any thread that may wait.
 */
final class Indexing {
    private static final Logger LOG = LoggerFactory.getLogger(Indexing.class);

    /** An index file that is yet to be made. */
    record Task(StoredTable table, SsTable file, Terms index) {}

    private final Companions companions;
    private final Room room;
    private final long segmentBytes;

    Indexing(Companions companions, Room room, long segmentBytes) {
        this.companions = companions;
        this.room = room;
        this.segmentBytes = segmentBytes;
    }

    /** For files of which the caller holds the first reference. */
    void cover(StoredTable table, List<SsTable> files, Runnable checkpoint) {
        try {
            for (Terms index : table.settings().indexes()) {
                files.forEach(file -> run(new Task(table, file, index), checkpoint));
            }
        } catch (RuntimeException failure) {
            LOG.debug("An index file is left for later", failure);
        }
    }

    /** Removes the files of dropped indexes, and gives the next that is missing. It does not wait. */
    static Optional<Task> review(StoredTable table) {
        List<Terms> indexes = table.settings().indexes();
        Task next = null;
        for (SsTable file : table.sources().files().toList()) {
            file.retainCompanions(
                    id -> indexes.stream().anyMatch(index -> index.id().equals(id)));
            for (Terms index : indexes) {
                if (next == null && file.companion(index.id()) == null && !file.isDamaged()) {
                    next = new Task(table, file, index);
                }
            }
        }
        return Optional.ofNullable(next);
    }

    /** The caller holds a reference to the file. */
    void run(Task task, Runnable checkpoint) {
        var segments = new Segments(task.index(), task.file(), segmentBytes, checkpoint);
        companions.write(
                task.file(),
                new SsTableFolder.Order(task.index().id(), Packing.DEFAULT, Long.MAX_VALUE, checkpoint),
                () -> {
                    // The reserve is for work that frees space.
                    if (!room.isFreeFor(Math.min(segmentBytes, task.file().plainBytes()))) {
                        throw new WriteRefusedException(room.complaint());
                    }
                    return segments.next();
                });
    }
}
