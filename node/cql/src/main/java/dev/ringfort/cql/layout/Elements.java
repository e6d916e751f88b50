package dev.ringfort.cql.layout;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.CellReader;
import dev.ringfort.core.type.ElementCell;
import dev.ringfort.core.type.Parts;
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
 * set, map   see {@link ElementCell}
 * user type  the field's number:i32     the value
 * </pre>
 */
public final class Elements {
    private Elements() {}

    public static Bytes fieldPath(int field) {
        return new Encoder(Integer.BYTES).i32(field).toBytes();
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
        return new Element(
                ElementCell.keyAsWritten(keyType, cell.key(), cell.value()),
                ElementCell.value(keyType, cell.value()),
                cell.timestamp(),
                cell.deadline());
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
}
