package dev.ringfort.e2e.differential.history;

import static java.util.stream.Collectors.joining;

import dev.ringfort.e2e.differential.history.Value.Disorder;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The few values that each type has in one history. They are few so that writes collide and filters match. A value
 * follows from its type and its number, so it stays the same when its user type gains a field. For one thread.
 */
final class Palette {
    static final int SIZE = 6;

    private record Choice(Type type, int number) {}

    private final long seed;
    private final Map<Choice, Value> known = new HashMap<>();

    Palette(long seed) {
        this.seed = seed;
    }

    Value value(Type type, int number) {
        var choice = new Choice(type, number);
        Value value = known.get(choice);
        if (value == null) {
            value = make(type, new Dice(Objects.hash(seed, type.cql(), number)));
            known.put(choice, value);
        }
        return value;
    }

    void userTypeChanged() {
        known.clear();
    }

    static Value list(List<Value> elements) {
        return composite("[]", "[]", elements, Bytes.counted(elements.size(), elements), false);
    }

    static Value tuple(List<Value> fields) {
        return composite("()", "[]", fields, Bytes.each(fields), false);
    }

    private Value make(Type type, Dice dice) {
        Function<Type, Value> any = part -> value(part, dice.below(SIZE));
        Function<Type, Value> anyOrNull = part -> dice.percent(20) ? Value.NULL : any.apply(part);
        int least = dice.percent(15) ? 0 : 1;
        return switch (type) {
            case Scalar scalar -> new Samples(dice).of(scalar);
            case Type.ListOf(Type element) -> list(dice.repeat(least, least * 3, () -> any.apply(element)));
            case Type.SetOf(Type element) -> set(dice.repeat(least, least * 3, () -> any.apply(element)));
            case Type.MapOf(Type key, Type value) -> {
                List<Value> keys = dice.repeat(least, least * 3, () -> any.apply(key));
                yield map(key, keys, keys.stream().map(_ -> any.apply(value)).toList());
            }
            case Type.TupleOf(List<Type> parts) ->
                tuple(parts.stream().map(anyOrNull).toList());
            case UserType user ->
                fields(user, user.parts().stream().map(anyOrNull).toList());
            case Type.VectorOf(Scalar element, int dimension) ->
                vector(element, dice.repeat(dimension, dimension, () -> any.apply(element)));
        };
    }

    private static Value set(List<Value> elements) {
        return composite("{}", "[]", elements, Bytes.counted(elements.size(), elements), elements.size() > 1);
    }

    private static Value map(Type keyType, List<Value> keys, List<Value> values) {
        List<Value> entries = new ArrayList<>();
        List<Value> flat = new ArrayList<>();
        for (int i = 0; i < keys.size(); i++) {
            Value key = keys.get(i);
            // Which of two values for one key is kept is not defined.
            if (keys.indexOf(key) == i && (i == 0 || !keyType.contains(Type::isCollection))) {
                String name = key.json().startsWith("\"") ? key.json() : Samples.jsonString(key.json());
                entries.add(labelled(key.literal(), name, values.get(i)));
                flat.addAll(List.of(key, values.get(i)));
            }
        }
        Value map = composite("{}", "{}", entries, Bytes.counted(entries.size(), flat), false);
        return new Value(map.literal(), map.json(), map.bytes(), disorder(flat, entries.size() > 1));
    }

    private static Value fields(UserType type, List<Value> values) {
        List<Value> given = new ArrayList<>();
        for (int i = 0; i < values.size(); i++) {
            String name = type.fields().get(i).name();
            if (i == 0 || values.get(i).bytes() != null) {
                given.addFirst(labelled(name, Samples.jsonString(name), values.get(i)));
            }
        }
        return composite("{}", "{}", given, Bytes.each(values), false);
    }

    private static Value vector(Scalar type, List<Value> elements) {
        return composite("[]", "[]", elements, Bytes.packed(elements, !type.hasFixedLength()), false);
    }

    private static Value labelled(String label, String jsonLabel, Value value) {
        return new Value(label + ": " + value.literal(), jsonLabel + ": " + value.json(), null, value.disorder());
    }

    private static Value composite(
            String brackets, String jsonBrackets, List<Value> parts, ByteBuffer bytes, boolean unsorted) {
        return new Value(
                enclosed(brackets, parts.stream().map(Value::literal)),
                enclosed(jsonBrackets, parts.stream().map(Value::json)),
                bytes,
                disorder(parts, unsorted));
    }

    private static String enclosed(String brackets, Stream<String> parts) {
        return parts.collect(joining(", ", brackets.substring(0, 1), brackets.substring(1)));
    }

    private static Disorder disorder(List<Value> parts, boolean unsorted) {
        if (parts.stream().anyMatch(part -> part.disorder() != Disorder.NONE)) {
            return Disorder.NESTED;
        }
        return unsorted ? Disorder.OUTERMOST : Disorder.NONE;
    }
}
