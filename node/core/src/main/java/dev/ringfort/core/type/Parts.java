package dev.ringfort.core.type;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.bytes.MalformedException;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Splits and joins the values that have parts. A part of a collection, tuple or user type is the protocol's [bytes];
 * a collection has their count in front. Splitting gives a {@link MalformedException} for bytes of another shape.
 */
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
        return ofElements(elements, 1);
    }

    /** The reverse of {@link #elements}. The elements of a set and the keys of a map must be in order and differ. */
    public static Bytes ofElements(List<? extends @Nullable Bytes> parts, int partsPerElement) {
        Encoder out = new Encoder().i32(parts.size() / partsPerElement);
        parts.forEach(part -> write(part, out));
        return out.toBytes();
    }

    /** A set of valid elements that come in any order. Of equal ones, the first is kept. */
    public static Bytes ofSet(Type element, List<Bytes> elements) {
        SortedSet<Bytes> sorted = new TreeSet<>(SortKey.order(element));
        sorted.addAll(elements);
        return ofElements(List.copyOf(sorted));
    }

    /** A map of valid keys and values, in turn, that come in any order. Of equal keys, the last value is kept. */
    public static Bytes ofMap(Type key, List<Bytes> keysAndValues) {
        SortedMap<Bytes, Bytes> sorted = new TreeMap<>(SortKey.order(key));
        for (int i = 0; i < keysAndValues.size(); i += 2) {
            sorted.put(keysAndValues.get(i), keysAndValues.get(i + 1));
        }
        return ofEntries(sorted);
    }

    /** A map whose entries are in the order of its key's type. Text and blobs sort as their bytes do. */
    public static Bytes ofEntries(SortedMap<Bytes, Bytes> entries) {
        Encoder out = new Encoder().i32(entries.size());
        entries.forEach((key, value) -> {
            write(key, out);
            write(value, out);
        });
        return out.toBytes();
    }

    /** A tuple or a value of a user type. */
    public static Bytes ofFields(List<? extends @Nullable Bytes> fields) {
        var out = new Encoder();
        for (Bytes field : fields) {
            write(field, out);
        }
        return out.toBytes();
    }

    /** A vector: its elements one after another, each behind its length unless the type fixes that. */
    public static Bytes ofVector(Type.VectorOf type, List<Bytes> elements) {
        long width = widthInVector(type.element());
        var out = new Encoder();
        for (Bytes element : elements) {
            if (width == 0) {
                Vints.write(element.length(), out);
            } else if (element.length() != width) {
                throw new MalformedException("an element of a " + type.cql() + " cannot be empty");
            }
            out.raw(element);
        }
        return out.toBytes();
    }

    /** The elements of a list or set, or a map's keys and values in turn. */
    public static List<Bytes> elements(Bytes collection, int partsPerElement) {
        return present(counted(collection, partsPerElement));
    }

    private static List<@Nullable Bytes> counted(Bytes collection, int partsPerElement) {
        var in = new Decoder(collection);
        long expected = (long) in.i32() * partsPerElement;
        List<@Nullable Bytes> parts = fields(in.rest());
        if (parts.size() != expected) {
            throw new MalformedException("the collection announces " + expected + " parts and has " + parts.size());
        }
        return parts;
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

    /** The fields of a tuple or user type that has so many, with null for those that are missing. */
    public static List<@Nullable Bytes> fields(Bytes tuple, int count) {
        List<@Nullable Bytes> fields = fields(tuple);
        while (fields.size() < count) {
            fields.add(null);
        }
        return fields;
    }

    public static List<Bytes> vectorElements(Type.VectorOf type, Bytes vector) {
        long width = widthInVector(type.element());
        List<Bytes> elements = new ArrayList<>();
        for (var in = new Decoder(vector); in.hasMore(); ) {
            elements.add(in.raw(Math.clamp(width == 0 ? Vints.read(in) : width, -1, Integer.MAX_VALUE)));
        }
        if (elements.size() != type.dimensions()) {
            throw new MalformedException("it has " + elements.size() + " elements instead of " + type.dimensions());
        }
        return elements;
    }

    /** The parts of a value of any type that has some, in the order of {@link Type#part}. A field can be null, and so can an element of a list that is only a result, as of {@code ttl}. */
    public static List<? extends @Nullable Bytes> split(Type type, Bytes value) {
        return switch (type) {
            case Type.ListOf _ -> counted(value, 1);
            case Type.SetOf _ -> elements(value, 1);
            case Type.MapOf _ -> elements(value, 2);
            case Type.TupleOf _, Type.UserDefined _ -> fields(value);
            case Type.VectorOf vector -> vectorElements(vector, value);
            case Scalar scalar -> throw new IllegalArgumentException(scalar.cql() + " has no parts");
        };
    }

    /** The reverse of {@link #split}, for valid parts. It puts sets and maps in order. */
    public static Bytes join(Type type, List<? extends @Nullable Bytes> parts) {
        return switch (type) {
            case Type.ListOf _ -> ofElements(present(parts));
            case Type.SetOf set -> ofSet(set.element(), present(parts));
            case Type.MapOf map -> ofMap(map.key(), present(parts));
            case Type.TupleOf _, Type.UserDefined _ -> ofFields(parts);
            case Type.VectorOf vector -> ofVector(vector, present(parts));
            case Scalar scalar -> throw new IllegalArgumentException(scalar.cql() + " has no parts");
        };
    }

    private static List<Bytes> present(List<? extends @Nullable Bytes> parts) {
        List<Bytes> present = new ArrayList<>(parts.size());
        for (Bytes part : parts) {
            if (part == null) {
                throw new MalformedException("a collection or vector cannot hold null");
            }
            present.add(part);
        }
        return present;
    }

    /** Zero if each element has its length in front, as Cassandra also writes four of the fixed-width types. */
    private static long widthInVector(Type element) {
        return switch (element) {
            case Scalar.TINYINT, Scalar.SMALLINT, Scalar.DATE, Scalar.TIME -> 0;
            case Scalar scalar -> scalar.width();
            case Type.VectorOf vector ->
                Math.min(Integer.MAX_VALUE, widthInVector(vector.element()) * vector.dimensions());
            default -> 0;
        };
    }
}
