package dev.ringfort.cql.layout;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.CellReader;
import dev.ringfort.core.type.Parts;
import dev.ringfort.core.type.Scalar;
import dev.ringfort.core.type.SortKey;
import dev.ringfort.core.type.Type;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The cells of a collection or user type that is not frozen: one for each element or field. This is a stored format.
 *
 * <pre>
 *            path                       content
 * list       a {@link ListRun}'s        the element
 * set        the element's SortKey      nothing
 * map        the key's SortKey          the value
 * user type  the field's number:i32     the value
 * </pre>
 *
 * A sort key does not tell 1.0 from 1.00. So where a key is a decimal or has parts, the content is the value's sort key
 * as a blob, which breaks ties as the value would, followed by the key as written unless its path reads back as that.
 */
public final class Elements {
    private Elements() {}

    public static Bytes keyPath(Type keyType, Bytes key) {
        var out = new Encoder(key.length() + 3);
        SortKey.write(keyType, false, key, out);
        return out.toBytes();
    }

    public static Bytes fieldPath(int field) {
        return new Encoder(Integer.BYTES).i32(field).toBytes();
    }

    /** What the cell at a {@link #keyPath} holds. The value of a set's element is empty. */
    public static Bytes content(Type keyType, Bytes key, Bytes path, Bytes value) {
        if (!keepsSpelling(keyType)) {
            return value;
        }
        var out = new Encoder(value.length() + 3);
        SortKey.write(Scalar.BLOB, false, value, out);
        return (keyAt(keyType, path).equals(key) ? out : out.raw(key)).toBytes();
    }

    /** Keeps a live cell as it is stored, for {@link #decode}. */
    static Element stored(CellReader cell) {
        return new Element(cell.path(), cell.value(), cell.timestamp(), cell.deadline());
    }

    /** See {@link CurrentRow#elements}. */
    static List<? extends @Nullable Element> decode(Type type, List<Element> stored) {
        return switch (type) {
            case Type.SetOf set -> keyed(set.element(), stored);
            case Type.MapOf map -> keyed(map.key(), stored);
            case Type.UserDefined user -> fields(user.fields().size(), stored);
            default -> stored;
        };
    }

    /** The serialized value. */
    static Bytes assemble(Type type, List<Element> stored) {
        var out = new Encoder();
        if (!(type instanceof Type.UserDefined)) {
            out.i32(stored.size());
        }
        for (Element element : decode(type, stored)) {
            if (element != null && (type instanceof Type.SetOf || type instanceof Type.MapOf)) {
                Parts.write(element.key(), out);
            }
            if (!(type instanceof Type.SetOf)) {
                Parts.write(element == null ? null : element.value(), out);
            }
        }
        return out.toBytes();
    }

    private static List<Element> keyed(Type keyType, List<Element> stored) {
        return stored.stream().map(cell -> keyed(keyType, cell)).toList();
    }

    private static Element keyed(Type keyType, Element cell) {
        if (!keepsSpelling(keyType)) {
            return new Element(keyAt(keyType, cell.key()), cell.value(), cell.timestamp(), cell.deadline());
        }
        var in = new Decoder(cell.value());
        Bytes value = SortKey.read(Scalar.BLOB, false, in);
        Bytes key = in.hasMore() ? in.rest() : keyAt(keyType, cell.key());
        return new Element(key, value, cell.timestamp(), cell.deadline());
    }

    /** Leaves out a field that is newer than this version of the type. */
    private static List<@Nullable Element> fields(int count, List<Element> stored) {
        @Nullable Element[] fields = new Element[count];
        for (Element cell : stored) {
            int field = new Decoder(cell.key()).i32();
            if (field < count) {
                fields[field] = cell;
            }
        }
        return Arrays.asList(fields);
    }

    private static Bytes keyAt(Type keyType, Bytes path) {
        return SortKey.read(keyType, false, new Decoder(path));
    }

    /** Every type with parts does, since a user type can gain a decimal field after its cells were written. */
    static boolean keepsSpelling(Type keyType) {
        return keyType == Scalar.DECIMAL || !(keyType instanceof Scalar);
    }
}
