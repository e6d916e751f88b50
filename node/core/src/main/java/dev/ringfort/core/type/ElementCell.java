package dev.ringfort.core.type;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;

/**
 * The cell of one element of a set or a map that is not frozen. Its path is the {@link SortKey} of the element or key, and
 * its content the map's value. This is a stored format.
 *
 * <p>A sort key does not tell 1.0 from 1.00. So where a key is a decimal or has parts, the content is the value's sort key
 * as a blob, which breaks ties as the value would, followed by the key as written unless its path reads back as that.
 */
public final class ElementCell {
    private ElementCell() {}

    public static Bytes path(Type keyType, Bytes key) {
        var out = new Encoder(key.length() + 3);
        SortKey.write(keyType, false, key, out);
        return out.toBytes();
    }

    /** The value of a set's element is empty. */
    public static Bytes content(Type keyType, Bytes key, Bytes path, Bytes value) {
        if (!keepsSpelling(keyType)) {
            return value;
        }
        var out = new Encoder(value.length() + 3);
        SortKey.write(Scalar.BLOB, false, value, out);
        return (key(keyType, path).equals(key) ? out : out.raw(key)).toBytes();
    }

    /** Equal to the one that was written, though perhaps spelled differently. */
    public static Bytes key(Type keyType, Bytes path) {
        return SortKey.read(keyType, false, new Decoder(path));
    }

    public static Bytes keyAsWritten(Type keyType, Bytes path, Bytes content) {
        if (!keepsSpelling(keyType)) {
            return key(keyType, path);
        }
        var in = new Decoder(content);
        var _ = SortKey.read(Scalar.BLOB, false, in);
        return in.hasMore() ? in.rest() : key(keyType, path);
    }

    public static Bytes value(Type keyType, Bytes content) {
        return keepsSpelling(keyType) ? SortKey.read(Scalar.BLOB, false, new Decoder(content)) : content;
    }

    /** Every type with parts does, since a user type can gain a decimal field after its cells were written. */
    public static boolean keepsSpelling(Type keyType) {
        return keyType == Scalar.DECIMAL || !(keyType instanceof Scalar);
    }
}
