package dev.ringfort.storage.sstable;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.MalformedException;
import dev.ringfort.core.port.Disk;
import dev.ringfort.core.schema.TableId;

/** A new file that is put together from the crates of an {@link Excerpt}. Unless it is finished, closing deletes it. For one thread. */
public final class FileDraft implements AutoCloseable {
    private final SsTableFolder folder;
    private final long number;
    private final Disk.File file;
    private final Appender appender;
    private boolean open = true;

    FileDraft(SsTableFolder folder, long number, Disk.File file) {
        this.folder = folder;
        this.number = number;
        this.file = file;
        this.appender = new Appender(file);
    }

    public void add(Bytes crate) {
        appender.add(crate);
    }

    /** Makes it durable, except for its name. The caller holds the file's first reference. */
    public SsTable finish(TableId table) {
        file.sync();
        SsTable finished = folder.open(number, table);
        open = false;
        file.close();
        if (finished.state() instanceof SsTable.Unreadable(String reason)) {
            SsTableFolder.discard(finished);
            throw new MalformedException(finished.complaint(reason));
        }
        return finished;
    }

    @Override
    public void close() {
        if (open) {
            open = false;
            folder.abandon(folder.path(number), file);
        }
    }
}
