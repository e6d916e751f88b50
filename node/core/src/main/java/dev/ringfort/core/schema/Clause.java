package dev.ringfort.core.schema;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.type.Identifiers;
import dev.ringfort.core.type.Parts;
import dev.ringfort.core.type.SortKey;
import dev.ringfort.core.type.Type;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * One relation in the WHERE clause of a view.
 *
 * @param columns their ids
 * @param tupled whether they stand in parentheses
 * @param operands the alternatives, each with a value for every column
 * @param text what follows the columns in CQL
 */
public record Clause(List<Integer> columns, boolean tupled, Test test, List<List<Bytes>> operands, String text) {
    /** Stored by their place. */
    public enum Test {
        NOT_NULL,
        EQUAL,
        LESS,
        AT_MOST,
        GREATER,
        AT_LEAST,
        CONTAINS,
        CONTAINS_KEY
    }

    /** For the columns' types, and their values in one row. */
    public boolean admits(List<Type> types, List<Bytes> values) {
        return test == Test.NOT_NULL
                || operands.stream().anyMatch(operand -> switch (test) {
                    case NOT_NULL, EQUAL -> compare(types, values, operand) == 0;
                    case LESS -> compare(types, values, operand) < 0;
                    case AT_MOST -> compare(types, values, operand) <= 0;
                    case GREATER -> compare(types, values, operand) > 0;
                    case AT_LEAST -> compare(types, values, operand) >= 0;
                    case CONTAINS, CONTAINS_KEY -> contains(types.getFirst(), values.getFirst(), operand.getFirst());
                });
    }

    String cql(Table base) {
        String names = columns.stream()
                .map(id -> Identifiers.cql(base.column(id).name()))
                .collect(Collectors.joining(", "));
        return (tupled ? "(" + names + ")" : names) + " " + text;
    }

    private static int compare(List<Type> types, List<Bytes> values, List<Bytes> operand) {
        return IntStream.range(0, types.size())
                .map(i -> SortKey.compare(types.get(i), values.get(i), operand.get(i)))
                .filter(order -> order != 0)
                .findFirst()
                .orElse(0);
    }

    private boolean contains(Type collection, Bytes value, Bytes wanted) {
        int width = collection instanceof Type.MapOf ? 2 : 1;
        List<Bytes> parts = value.isEmpty() ? List.of() : Parts.elements(value, width);
        return IntStream.iterate(test == Test.CONTAINS ? width - 1 : 0, i -> i < parts.size(), i -> i + width)
                .anyMatch(i -> SortKey.compare(collection.part(i), parts.get(i), wanted) == 0);
    }

    void encode(Encoder out) {
        out.list(columns, (id, to) -> to.varint(id)).bool(tupled).constant(test);
        out.list(operands, (values, to) -> to.list(values, (value, into) -> into.bytes(value)))
                .text(text);
    }

    static Clause decode(Decoder in) {
        return new Clause(
                in.list(Decoder::count),
                in.bool(),
                in.constant(Test.class),
                in.list(from -> from.list(Decoder::bytes)),
                in.text());
    }
}
