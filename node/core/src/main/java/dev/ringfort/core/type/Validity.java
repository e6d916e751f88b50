package dev.ringfort.core.type;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.MalformedException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Which bytes are values of a type. As in Cassandra, the older fixed-width types also have an empty value. */
public final class Validity {
    private Validity() {}

    /** Throws a {@link MalformedException} that says what is wrong, unless the bytes are a value of the type. */
    public static void check(Type type, Bytes value) {
        switch (type) {
            case Scalar scalar -> checkScalar(scalar, value);
            case Type.ListOf list -> Parts.elements(value, 1).forEach(element -> check(list.element(), element));
            case Type.TupleOf tuple -> checkFields(tuple.elements(), Parts.fields(value));
            case Type.SetOf _, Type.MapOf _, Type.UserDefined _, Type.VectorOf _ ->
                throw new MalformedException("values of " + type.cql() + " are not supported");
        }
    }

    private static void checkFields(List<Type> types, List<@Nullable Bytes> fields) {
        require(fields.size() <= types.size(), "it has more fields than its type");
        for (int i = 0; i < fields.size(); i++) {
            Bytes field = fields.get(i);
            if (field != null) {
                check(types.get(i), field);
            }
        }
    }

    private static void checkScalar(Scalar type, Bytes value) {
        int length = value.length();
        switch (type) {
            case BLOB, VARINT -> {}
            case ASCII -> require(isAscii(value), "it has a character outside ASCII");
            case TEXT -> require(isAscii(value) || isUtf8(value), "it is not UTF-8");
            case TINYINT, SMALLINT, DATE, TIME -> requireWidth(type, length);
            case BOOLEAN, INT, FLOAT, BIGINT, COUNTER, DOUBLE, TIMESTAMP, UUID, TIMEUUID -> {
                if (length > 0) {
                    requireWidth(type, length);
                    require(
                            type != Scalar.TIMEUUID || Uuids.version(new Decoder(value).i64()) == 1,
                            "it is not a version 1 UUID");
                }
            }
            case DECIMAL -> require(length == 0 || length > Integer.BYTES, "it needs 4 bytes of scale and a number");
            case INET -> require(length == 0 || length == 4 || length == 16, "it needs 4 or 16 bytes");
            case DURATION -> Span.check(value);
        }
    }

    private static void requireWidth(Scalar type, int length) {
        if (length != type.width()) {
            throw new MalformedException("it has " + length + " bytes instead of " + type.width());
        }
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw new MalformedException(otherwise);
        }
    }

    private static boolean isAscii(Bytes value) {
        byte[] array = value.array();
        int seen = 0;
        for (int i = value.offset(), end = value.end(); i < end; i++) {
            seen |= array[i];
        }
        return seen >= 0;
    }

    private static boolean isUtf8(Bytes value) {
        try {
            StandardCharsets.UTF_8.newDecoder().decode(value.asBuffer());
            return true;
        } catch (CharacterCodingException malformed) {
            return false;
        }
    }
}
