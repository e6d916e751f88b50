package dev.ringfort.core.type;

import dev.ringfort.core.bytes.Bytes;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The order and the sort keys of values that have parts. This is a stored format.
 *
 * <p>A body is each part, as a marker and its own body, and then {@link #END}. Null fields at the end are left out, so
 * a key stays the same when its user type gains a field.
 */
final class CompositeKeys {
    private static final int END = 0x38;
    private static final int NULL = 0x3c;
    private static final int EMPTY = 0x3e;
    private static final int PRESENT = 0x40;

    private CompositeKeys() {}

    static int compare(Type type, Bytes a, Bytes b) {
        List<? extends @Nullable Bytes> left = significantParts(type, a);
        List<? extends @Nullable Bytes> right = significantParts(type, b);
        for (int i = 0; i < Math.min(left.size(), right.size()); i++) {
            Bytes x = left.get(i);
            Bytes y = right.get(i);
            int order = x == null || y == null
                    ? Boolean.compare(y == null, x == null)
                    : SortKey.compare(type.part(i), x, y);
            if (order != 0) {
                return order;
            }
        }
        return Integer.compare(left.size(), right.size());
    }

    static void write(Type type, Bytes value, Inverting.Writer body) {
        List<? extends @Nullable Bytes> parts = significantParts(type, value);
        for (int i = 0; i < parts.size(); i++) {
            Bytes part = parts.get(i);
            if (part == null || part.isEmpty()) {
                body.u8(part == null ? NULL : EMPTY);
            } else {
                body.u8(PRESENT);
                SortKey.writeBody(type.part(i), part, body);
            }
        }
        body.u8(END);
    }

    static Bytes read(Type type, Inverting.Reader body) {
        List<@Nullable Bytes> parts = new ArrayList<>();
        for (int marker = body.u8(); marker != END; marker = body.u8()) {
            parts.add(
                    switch (marker) {
                        case NULL -> null;
                        case EMPTY -> Bytes.EMPTY;
                        default -> SortKey.readBody(type.part(parts.size()), body);
                    });
        }
        while (parts.size() < type.fieldCount()) {
            parts.add(null);
        }
        return Parts.join(type, parts);
    }

    private static List<? extends @Nullable Bytes> significantParts(Type type, Bytes value) {
        List<? extends @Nullable Bytes> parts = Parts.split(type, value);
        int count = parts.size();
        while (count > 0 && parts.get(count - 1) == null) {
            count--;
        }
        return parts.subList(0, count);
    }
}
