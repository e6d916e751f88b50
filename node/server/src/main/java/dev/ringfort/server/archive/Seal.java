package dev.ringfort.server.archive;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.bytes.MalformedException;
import java.security.MessageDigest;
import java.util.function.Consumer;
import java.util.function.Function;

/** Puts a format and a SHA-256 around the small objects of an archive. */
final class Seal {
    private static final int FORMAT = 1;
    private static final int SUM_BYTES = 32;

    private Seal() {}

    static Bytes around(Consumer<Encoder> content) {
        Encoder out = new Encoder().varint(FORMAT);
        content.accept(out);
        return out.raw(sum(out.toBytes())).toBytes();
    }

    /** @throws MalformedException if it is damaged, or from a newer release */
    static <T> T open(Bytes sealed, Function<Decoder, T> content) {
        int length = sealed.length() - SUM_BYTES;
        if (length <= 0 || !sum(sealed.slice(0, length)).equals(sealed.slice(length, sealed.length()))) {
            throw new MalformedException("its checksum does not match");
        }
        var in = new Decoder(sealed.slice(0, length));
        long format = in.varint();
        if (format > FORMAT) {
            throw new MalformedException("a newer Ringfort wrote it, in format " + format);
        }
        return content.apply(in);
    }

    private static Bytes sum(Bytes bytes) {
        MessageDigest digest = StoredFile.digest("SHA-256");
        digest.update(bytes.asBuffer());
        return Bytes.wrap(digest.digest());
    }
}
