package dev.ringfort.core.type;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.bytes.MalformedException;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** The values of collections and tuples, whose parts are each the protocol's [bytes]. */
public final class Parts {
    private Parts() {}

    /** Appends a length and the bytes, or the length -1 for null. */
    public static void write(@Nullable Bytes part, Encoder out) {
        if (part == null) {
            out.i32(-1);
        } else {
            out.i32(part.length()).raw(part);
        }
    }

    /** A list, or a set if the elements are in order and differ. */
    public static Bytes ofElements(List<Bytes> elements) {
        Encoder out = new Encoder().i32(elements.size());
        elements.forEach(element -> write(element, out));
        return out.toBytes();
    }

    /** A map whose keys are text or blobs, which sort as their bytes do. */
    public static Bytes ofEntries(SortedMap<Bytes, Bytes> entries) {
        Encoder out = new Encoder().i32(entries.size());
        entries.forEach((key, value) -> {
            write(key, out);
            write(value, out);
        });
        return out.toBytes();
    }

    /** The elements of a list or set, or a map's keys and values in turn. */
    public static List<Bytes> elements(Bytes collection, int partsPerElement) {
        var in = new Decoder(collection);
        long expected = (long) in.i32() * partsPerElement;
        List<Bytes> elements = new ArrayList<>();
        for (Bytes element : fields(in.rest())) {
            if (element == null) {
                throw new MalformedException("a collection cannot hold null");
            }
            elements.add(element);
        }
        if (elements.size() != expected) {
            throw new MalformedException("the collection announces " + expected + " parts and has " + elements.size());
        }
        return elements;
    }

    /** The fields of a tuple or user type, of which the last ones may be missing. */
    public static List<@Nullable Bytes> fields(Bytes tuple) {
        List<@Nullable Bytes> fields = new ArrayList<>();
        for (var in = new Decoder(tuple); in.hasMore(); ) {
            int length = in.i32();
            fields.add(length < 0 ? null : in.raw(length));
        }
        return fields;
    }
}
