package dev.ringfort.core.port;

import static java.util.Objects.requireNonNull;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.bytes.MalformedException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A small file that is only ever replaced whole, so a power cut leaves the old content or the new. It holds its kind,
 * its format version and the content, then a CRC-32C of those, and then all of that again: no replica has these files,
 * so each must outlive damage by itself. For one thread at a time.
 *
 * @param version the format that is written, and the newest that can be read
 */
public record SealedFile(Disk disk, Path path, String kind, int version) {
    private static final Logger LOG = LoggerFactory.getLogger(SealedFile.class);

    /** The content, or nothing if the file does not exist. */
    public <T> Optional<T> read(Function<Decoder, T> content) {
        return readByVersion((in, _) -> content.apply(in));
    }

    /** For a file that has had several formats. */
    public <T> Optional<T> readByVersion(BiFunction<Decoder, Integer, T> content) {
        if (!disk.exists(path)) {
            return Optional.empty();
        }
        try {
            var in = new Decoder(soundCopy(load()));
            if (!in.text().equals(kind)) {
                throw new MalformedException("it is not a " + kind + " file");
            }
            int found = in.count();
            if (found > version) {
                throw new MalformedException(
                        "a newer Ringfort wrote it, in %s format %d; this one reads up to format %d"
                                .formatted(kind, found, version));
            }
            return Optional.of(content.apply(in, found));
        } catch (MalformedException malformed) {
            throw new MalformedException("cannot read " + path + ": " + malformed.getMessage());
        }
    }

    /** Returns once the new content is durable. */
    public void write(Consumer<Encoder> content) {
        Encoder out = new Encoder().text(kind).varint(version);
        content.accept(out);
        writeTwice(out.i32(out.toBytes().crc32c()).toBytes());
    }

    private void writeTwice(Bytes copy) {
        Path draft = path.resolveSibling(path.getFileName() + ".new");
        try (Disk.File file = disk.create(draft)) {
            file.write(
                    0,
                    new Encoder(2 * copy.length()).raw(copy).raw(copy).toBytes().asBuffer());
            file.sync();
        }
        disk.rename(draft, path);
        disk.syncFolder(requireNonNull(path.toAbsolutePath().getParent()));
    }

    private Bytes load() {
        try (Disk.File file = disk.open(path)) {
            byte[] bytes = new byte[Math.toIntExact(file.size())];
            file.read(0, ByteBuffer.wrap(bytes));
            return Bytes.wrap(bytes);
        }
    }

    /** A file may also hold one copy alone. Unless it holds two sound ones, it is given them. */
    private Bytes soundCopy(Bytes whole) {
        Bytes first = whole.slice(0, whole.length() / 2);
        Bytes second = whole.slice(first.length(), whole.length());
        Bytes sound = Stream.of(first, second, whole)
                .filter(SealedFile::isSound)
                .findFirst()
                .orElseThrow(() -> new MalformedException("it is damaged (the checksum does not match)"));
        if (!first.equals(second)) {
            mend(sound);
        }
        return sound.slice(0, sound.length() - Integer.BYTES);
    }

    private void mend(Bytes sound) {
        LOG.warn("{} has only one sound copy of its content, and is written again", path);
        try {
            writeTwice(sound);
        } catch (UncheckedIOException failure) {
            LOG.warn("That failed: {}", failure.getMessage());
        }
    }

    private static boolean isSound(Bytes copy) {
        int length = copy.length() - Integer.BYTES;
        return length > 0
                && new Decoder(copy.slice(length, copy.length())).i32()
                        == copy.slice(0, length).crc32c();
    }
}
