package dev.ringfort.core.port;

import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;

/**
 * A filesystem. Every call but one may wait, and fails with an {@link UncheckedIOException}. After a power cut, only this is
 * certain to remain: a file's bytes as of its last {@link File#sync}, and a folder's names as of its last
 * {@link #syncFolder}.
 */
public interface Disk {
    /** The most that {@link File#readAtOnce} gives. */
    int LARGEST_AT_ONCE = 64 << 10;

    /** Creates an empty file, or empties an existing one. */
    File create(Path path);

    /** Opens an existing file for reading and writing. */
    File open(Path path);

    boolean exists(Path path);

    /** The folder's children, sorted by name. */
    List<Path> list(Path folder);

    /** Creates the folder and its missing parents, durably. */
    void createFolder(Path folder);

    /** Atomically gives a file another name in its folder, replacing any file of that name. */
    void rename(Path from, Path to);

    /** Deletes a file or an empty folder, if it exists. An open file stays readable. */
    void delete(Path path);

    void syncFolder(Path folder);

    /** How much more the folder's filesystem takes. Cheap enough to ask before every sync. */
    long freeBytes(Path folder);

    /** An open file. Reads are safe on any thread. */
    interface File extends AutoCloseable {
        /** Fills the rest of the buffer; fails if the file ends first. */
        void read(long position, ByteBuffer into);

        /** The same if that needs no wait for the device. Otherwise, or if anything is amiss, it only gives false. */
        boolean readAtOnce(long position, ByteBuffer into);

        /** Writes the rest of the buffer. */
        void write(long position, ByteBuffer from);

        long size();

        void truncate(long size);

        /** Makes the bytes and the size durable. After a failure they may be lost even if a retry succeeds. */
        void sync();

        @Override
        void close();
    }
}
