package dev.ringfort.core.port;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Reads one open file from the system's page cache, and never from its device. That takes Linux's {@code preadv2}, on a
 * descriptor of its own since the JDK shows none. Safe on any thread, except that no read may overlap {@link #close}.
 */
final class PageCache {
    private static final int UNOPENED = Integer.MIN_VALUE;
    private static final int NONE = -1;

    private final Path path;
    private volatile int descriptor = UNOPENED;

    PageCache(Path path) {
        this.path = path;
    }

    /** Fills the rest of the buffer if all of that is cached. On other systems, and on some filesystems, nothing is. */
    boolean read(long position, ByteBuffer into) {
        int file = descriptor == UNOPENED ? open() : descriptor;
        return file != NONE && into.remaining() <= Disk.LARGEST_AT_ONCE && Linux.read(file, position, into);
    }

    synchronized void close() {
        if (descriptor >= 0) {
            Linux.close(descriptor);
        }
        descriptor = NONE;
    }

    /** The file is open already, so finding it by its name needs no disk. */
    private synchronized int open() {
        if (descriptor == UNOPENED) {
            descriptor = Linux.open(path);
        }
        return descriptor;
    }

    /** Linked at the first use, which spares every start. */
    private static final class Linux {
        private static final int O_RDONLY_CLOEXEC = 0x80000;
        private static final int RWF_NOWAIT = 8;
        private static final int IOVEC_BYTES = 16;

        /** An {@code iovec}, and the room to which it points. */
        private static final ThreadLocal<MemorySegment> STAGING =
                ThreadLocal.withInitial(() -> Arena.ofAuto().allocate(IOVEC_BYTES + Disk.LARGEST_AT_ONCE, Long.BYTES));

        private static final @Nullable MethodHandle OPEN =
                link("open", FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_INT));
        private static final @Nullable MethodHandle CLOSE = link("close", FunctionDescriptor.ofVoid(JAVA_INT));
        private static final @Nullable MethodHandle PREADV2 =
                link("preadv2", FunctionDescriptor.of(JAVA_LONG, JAVA_INT, ADDRESS, JAVA_INT, JAVA_LONG, JAVA_INT));

        static int open(Path path) {
            try (Arena arena = Arena.ofConfined()) {
                return PREADV2 == null
                        ? NONE
                        : (int) requireNonNull(OPEN).invokeExact(arena.allocateFrom(path.toString()), O_RDONLY_CLOEXEC);
            } catch (Throwable bug) {
                throw new IllegalStateException(bug);
            }
        }

        static boolean read(int file, long position, ByteBuffer into) {
            int length = into.remaining();
            try {
                MemorySegment vector = STAGING.get();
                MemorySegment bytes = vector.asSlice(IOVEC_BYTES, length);
                vector.set(ADDRESS, 0, bytes);
                vector.set(JAVA_LONG, Long.BYTES, length);
                boolean whole =
                        (long) requireNonNull(PREADV2).invokeExact(file, vector, 1, position, RWF_NOWAIT) == length;
                if (whole) {
                    into.put(bytes.asByteBuffer());
                }
                return whole;
            } catch (Throwable bug) {
                throw new IllegalStateException(bug);
            }
        }

        static void close(int file) {
            try {
                requireNonNull(CLOSE).invokeExact(file);
            } catch (Throwable bug) {
                throw new IllegalStateException(bug);
            }
        }

        @SuppressWarnings("restricted")
        private static @Nullable MethodHandle link(String name, FunctionDescriptor signature) {
            Linker linker = Linker.nativeLinker();
            return linker.defaultLookup()
                    .find(name)
                    .map(function -> linker.downcallHandle(function, signature))
                    .orElse(null);
        }
    }
}
