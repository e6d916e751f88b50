package dev.ringfort.storage.sstable;

import org.jspecify.annotations.Nullable;

/** A read needed a part of a file that is damaged, or that the disk would not give. */
public final class DamagedFileException extends RuntimeException {
    private final transient SsTable file;

    DamagedFileException(SsTable file, @Nullable String reason) {
        super(file.complaint(reason), null, false, false);
        this.file = file;
    }

    public SsTable file() {
        return file;
    }
}
