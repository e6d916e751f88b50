package dev.ringfort.server.archive;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.bytes.MalformedException;
import dev.ringfort.storage.store.Pin;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;

/**
 * One SSTable in an archive, as a row of objects.
 *
 * @param owner the backup that uploaded it. Later ones may list it too
 * @param name its member, its number there and the checksum of its footer, which together no other file has
 */
public record StoredFile(UUID owner, String name, long number, long bytes, int objects, Bytes sha256) {
    static final String FOLDER = "files/";

    public static String nameOf(HostId member, Pin.File file) {
        return "%s-%d-%08x".formatted(member, file.number(), file.checksum());
    }

    static String folderOf(UUID owner) {
        return FOLDER + owner + "/";
    }

    static String keyOf(UUID owner, String name, int object) {
        return folderOf(owner) + name + "." + object;
    }

    static MessageDigest digest(String algorithm) {
        try {
            return MessageDigest.getInstance(algorithm);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has " + algorithm, e);
        }
    }

    List<String> keys() {
        return IntStream.range(0, objects)
                .mapToObj(object -> keyOf(owner, name, object))
                .toList();
    }

    /** Whether a listing has all of it. */
    boolean isIn(Map<String, Long> sizes) {
        return sizes.keySet().containsAll(keys())
                && keys().stream().mapToLong(key -> sizes.getOrDefault(key, 0L)).sum() == bytes;
    }

    void encode(Encoder out) {
        out.uuid(owner).text(name).varint(number).varint(bytes).varint(objects).bytes(sha256);
    }

    static StoredFile decode(Decoder in) {
        var file = new StoredFile(
                in.uuid(),
                in.text(),
                in.varint(),
                in.varint(),
                Math.toIntExact(in.varint()),
                in.bytes().detached());
        if (!file.name.matches("[0-9a-f-]+")) {
            throw new MalformedException("it names a file outside the archive");
        }
        return file;
    }
}
