package dev.ringfort.core.port;

import static java.util.Objects.requireNonNull;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.bytes.MalformedException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A small file that is only ever replaced whole, so a power cut leaves the old content or the new. It holds its kind,
 * its format version and the content, then a CRC-32C of those. For one thread at a time.
 *
 * @param version the format that is written, and the newest that can be read
 */
public record SealedFile(Disk disk, Path path, String kind, int version) {
    /** The content, or nothing if the file does not exist. */
    public <T> Optional<T> read(Function<Decoder, T> content) {
        if (!disk.exists(path)) {
            return Optional.empty();
        }
        try (Disk.File file = disk.open(path)) {
            byte[] bytes = new byte[Math.toIntExact(file.size())];
            file.read(0, ByteBuffer.wrap(bytes));
            return Optional.of(content.apply(unseal(Bytes.wrap(bytes))));
        } catch (MalformedException malformed) {
            throw new MalformedException("cannot read " + path + ": " + malformed.getMessage());
        }
    }

    /** Returns once the new content is durable. */
    public void write(Consumer<Encoder> content) {
        Encoder out = new Encoder().text(kind).varint(version);
        content.accept(out);
        out.i32(out.toBytes().crc32c());
        Path draft = path.resolveSibling(path.getFileName() + ".new");
        try (Disk.File file = disk.create(draft)) {
            file.write(0, out.toBytes().asBuffer());
            file.sync();
        }
        disk.rename(draft, path);
        disk.syncFolder(requireNonNull(path.toAbsolutePath().getParent()));
    }

    private Decoder unseal(Bytes bytes) {
        var whole = new Decoder(bytes);
        Bytes sealed = whole.raw(Math.max(0, bytes.length() - Integer.BYTES));
        if (whole.remaining() < Integer.BYTES || whole.i32() != sealed.crc32c()) {
            throw new MalformedException("it is damaged (the checksum does not match)");
        }
        var in = new Decoder(sealed);
        if (!in.text().equals(kind)) {
            throw new MalformedException("it is not a " + kind + " file");
        }
        int found = in.count();
        if (found > version) {
            throw new MalformedException("a newer Ringfort wrote it, in %s format %d; this one reads up to format %d"
                    .formatted(kind, found, version));
        }
        return in;
    }
}
