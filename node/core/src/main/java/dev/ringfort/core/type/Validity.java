package dev.ringfort.core.type;

import static java.util.Objects.requireNonNull;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.MalformedException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Which bytes are values of a type. As in Cassandra, the older fixed-width types also have an empty value. */
public final class Validity {
    /** In bytes. Comparing or writing out a number takes more than linear time. */
    private static final int LARGEST_NUMBER = 1 << 16;

    private Validity() {}

    /** Throws a {@link MalformedException} that says what is wrong, unless the bytes are a value of the type. */
    public static void check(Type type, Bytes value) {
        var _ = normalized(type, value);
    }

    /**
     * Checks the value, and gives it with every set and map in it sorted and free of duplicates. That is the same
     * object if nothing had to change.
     */
    @SuppressWarnings("ReferenceEquality") // Identity says that a part did not change, without comparing it.
    public static Bytes normalized(Type type, Bytes value) {
        if (type instanceof Scalar scalar) {
            checkScalar(scalar, value);
            return value;
        }
        List<@Nullable Bytes> parts = new ArrayList<>(Parts.split(type, value));
        require(type.fieldCount() == 0 || parts.size() <= type.fieldCount(), "it has more fields than its type");
        boolean changed = false;
        for (int i = 0; i < parts.size(); i++) {
            Bytes part = parts.get(i);
            if (part != null) {
                Bytes normal = normalized(type.part(i), part);
                changed |= normal != part;
                parts.set(i, normal);
            } else {
                require(type.fieldCount() > 0, "a collection cannot hold null");
            }
        }
        return changed || !isInOrder(type, parts) ? Parts.join(type, parts) : value;
    }

    private static boolean isInOrder(Type type, List<@Nullable Bytes> parts) {
        if (type instanceof Type.SetOf || type instanceof Type.MapOf) {
            int step = type instanceof Type.MapOf ? 2 : 1;
            for (int i = step; i < parts.size(); i += step) {
                if (SortKey.compare(type.part(0), requireNonNull(parts.get(i - step)), requireNonNull(parts.get(i)))
                        >= 0) {
                    return false;
                }
            }
        }
        return true;
    }

    private static void checkScalar(Scalar type, Bytes value) {
        int length = value.length();
        switch (type) {
            case BLOB -> {}
            case VARINT -> requireModest(length);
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
            case DECIMAL -> {
                require(length == 0 || length > Integer.BYTES, "it needs 4 bytes of scale and a number");
                requireModest(length);
            }
            case INET -> require(length == 0 || length == 4 || length == 16, "it needs 4 or 16 bytes");
            case DURATION -> Span.of(value);
        }
    }

    private static void requireModest(int length) {
        require(length <= LARGEST_NUMBER, "a number may take " + LARGEST_NUMBER + " bytes at most");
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
