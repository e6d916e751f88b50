package dev.ringfort.e2e.differential.history;

import com.datastax.oss.protocol.internal.ProtocolConstants;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/** Every place where a history keeps clear of what Cassandra 5.0 gets wrong or leaves to chance, each with its reason. */
public final class CassandraFaults {
    /** Its files take a deletion's sign bit for "not deleted", so a partition deleted before 1970 corrupts them. */
    static final long LEAST_TIMESTAMP = 0;

    /** A column is named {@code to_json} or {@code tojson} after whichever the node was first asked for, for its type. */
    static final String TO_JSON = "to_json";

    /** A duration of zero is shown in JSON as empty text, which is no duration. */
    static final String SHORTEST_DURATION = "1ns";

    /** For a misfit, as a blob literal is taken for a tinyint whatever its length. */
    static final List<String> REFUSED_CONSTANTS = List.of("'no such'", "7.75", "7777", "true");

    /** When a sum of doubles overflows, Cassandra goes on in decimal digits, which can change the last bit. */
    static final double GREATEST_DOUBLE = 1e300;

    /** The square of a smaller float can vanish, and a cosine then comes out infinite. */
    static final float SMALLEST_FLOAT = 1e-10f;

    /** Before 1970, Cassandra gives the next day as the date of any moment but midnight. */
    static final long LAST_MOMENT_BEFORE_1970 = -86_400_000;

    /** Past the year 5236 a time fits no timeuuid, and Cassandra's min_timeuuid holds a time that its bytes do not. */
    static final long LATEST_MOMENT = 95_617_583_999_999L;

    private CassandraFaults() {}

    /** Misfits with parts. In a collection of tuples or user types too, Cassandra takes a constant for one of those. */
    static List<String> refusedCollections(Schema schema) {
        return schema.anyType(type -> type.parts().stream().anyMatch(CassandraFaults::hasFields))
                ? List.of("[{nil: 7}]", "{nil: 7}")
                : List.of("[77]", "{77}", "{7: 7}", "{nil: 7}");
    }

    private static boolean hasFields(Type type) {
        return type instanceof Type.TupleOf || type instanceof UserType;
    }

    /** Whether a statement may be sent without its word at the index. */
    static boolean canLeaveOut(List<String> words, int index, boolean writes) {
        String word = words.get(index);
        String after = String.join(" ", words.subList(index + 1, words.size()));
        // Cassandra stores a tuple that lacks its last fields, and then ends every SELECT JSON of it in a server error.
        boolean mayShortenTuple = word.endsWith(",")
                && words.subList(0, index).stream().anyMatch(List.of("VALUES", "SET", "WHERE")::contains);
        // It ignores what follows the end of a JSON value.
        boolean mayEndJsonEarly = words.contains("JSON") && word.matches(".*[{\\[].*");
        // It cannot read "a (int) -1" as a subtraction, since it takes the sign for a part of the number.
        boolean mayJoinSign = after.matches("(?s)\\(\\w+\\) -.*");
        return !mayJoinSign && !(writes && (mayShortenTuple || mayEndJsonEarly));
    }

    /** Of a name that JSON gives twice, Cassandra checks only the last value. */
    static List<Column> namedOnceInJson(List<Column> columns) {
        return columns.stream().distinct().toList();
    }

    /** In a column's name, the fields of a user-type literal come in the order of a hash table. */
    static boolean needsAlias(Cql selector) {
        return selector.literal().matches("(?s).*\\{\"?[fF]\\d.*");
    }

    /** Before 1970, Cassandra rounds the time of a max_timeuuid up to the next millisecond. */
    static boolean canTakeTimeOf(Cql moment) {
        return !moment.literal().contains("max_timeuuid");
    }

    /** A double becomes a decimal by way of its text; see {@link #canPrint}. */
    static boolean printsToCombine(Type left, Type right) {
        return left == Scalar.DOUBLE && (right == Scalar.DECIMAL || right == Scalar.VARINT);
    }

    /** Some invalid statements crash Cassandra's checks, such as a map where a function takes a number, or NaN cast to a decimal. */
    public static boolean crashesWhereRefusalIsRight(int cassandraError, int ringfortError) {
        return cassandraError == ProtocolConstants.ErrorCode.SERVER_ERROR
                && (ringfortError == ProtocolConstants.ErrorCode.INVALID
                        || ringfortError == ProtocolConstants.ErrorCode.FUNCTION_FAILURE);
    }

    /**
     * Cassandra refuses some of its own paging states, as with GROUP BY in pages of one row. Its single page is the
     * reference for Ringfort's small ones.
     */
    public static int pageSize(int asked) {
        return asked == 0 ? 0 : History.WHOLE_PAGE;
    }

    /**
     * Decimals that differ only in scale are one key, and which spelling is read back depends on what was flushed
     * when. So each number gets one scale, which follows from its value.
     */
    static BigDecimal withOneSpelling(BigDecimal number) {
        BigDecimal shortest = number.stripTrailingZeros();
        return shortest.unscaledValue().testBit(1) ? shortest.setScale(shortest.scale() + 1) : shortest;
    }

    /**
     * Cassandra sorts a bound set or map, but not one inside another value. It stores that as it came, so that it is
     * unequal to the same value in order.
     */
    static boolean canBeBound(Value value) {
        return value.disorder() != Value.Disorder.NESTED;
    }

    /**
     * Cassandra answers {@code token(k) = } the smallest token with every row. As an upper bound it takes that
     * token for the end of the ring, but for its start if the key is given too.
     */
    static long comparableToken(String operator, long token) {
        return !operator.startsWith(">") && token == Long.MIN_VALUE ? token + 1 : token;
    }

    /** Cassandra remembers a dropped user type as a tuple, and then takes the same type for an incompatible one. */
    static boolean canBeAddedAgain(Column column) {
        return !column.type().contains(UserType.class::isInstance);
    }

    /**
     * Cassandra takes any constant for a tuple or a user type, and stores whatever its text happens to parse as. It also
     * lets null through in some relations on values with parts.
     */
    static boolean refusesConstantsFor(Value value) {
        return value.bytes() != null && "({[".indexOf(value.literal().charAt(0)) < 0;
    }

    /** With IN on a clustering column, Cassandra adds to a static list once for each row. */
    static boolean canBeChangedWithManyRows(Column column) {
        return !(column.role() == Column.Role.STATIC && column.isUnfrozen() && column.type() instanceof Type.ListOf);
    }

    /** SELECT JSON ends in a server error at a null in the list of the times of a collection's or user type's cells. */
    static boolean canShowCellTimesAsJson(Column column) {
        return !column.isUnfrozen();
    }

    /** In JSON, Cassandra rounds a decimal to a double, and refuses a timestamp that is small enough for an int. */
    static Value quotedInJson(Value number) {
        return new Value(number.literal(), Samples.jsonString(number.literal()), number.bytes(), number.disorder());
    }

    /** Cassandra finds no function for a cast to the same type, unless it is a whole selector. */
    static boolean canCastWithinExpression(Type from, Type to) {
        return !from.equals(to);
    }

    /** A marker for the element of which writetime or ttl is asked ends in a server error. */
    static Cql elementWithCellTime(Cql element) {
        return Cql.text(element.literal());
    }

    /** A read fails if it reaches its limit of groups within a deleted range of rows. */
    static boolean canLimitGroups(Table table) {
        return !table.hasRangeDeletions();
    }

    /** Nor does it sort a bound set or map for a descending clustering column. */
    static Value forDescendingColumn(Value value) {
        return value.disorder() == Value.Disorder.NONE
                ? value
                : new Value(value.literal(), value.json(), value.bytes(), Value.Disorder.NESTED);
    }

    /** Cassandra cannot work out the type of a slice of a collection that a function is given. */
    static boolean canBeArgument(Cql selector) {
        return !selector.literal().contains("..");
    }

    /**
     * Cassandra skips the cells that a query does not name if they are older than the row's last INSERT, even once that
     * has expired, and so loses rows that are alive. Where inserts expire, queries therefore name every column.
     */
    static boolean canSelectSomeColumns(Table table) {
        return !table.hasExpiringInserts();
    }

    /** CONTAINS and the functions do not see that a descending column is a collection or a vector. */
    static boolean knowsTypeOf(Column column, Table table) {
        return column.type() instanceof Scalar || !table.isDescending(column);
    }

    /** The result of min or max of a timeuuid has an internal class of Cassandra's for its type. */
    static boolean canTakeExtremeOf(Type type) {
        return type != Scalar.TIMEUUID;
    }

    /** A cast to varint goes through a long, which cuts off large fractions and turns NaN into 0. */
    static boolean canCastToVarint(Type from) {
        return !Scalar.FRACTIONS.contains(from);
    }

    /** The literal <code>{}</code> for a descending map ends in a server error. */
    static boolean canDescend(Type type) {
        return !(type instanceof Type.MapOf);
    }

    /** Rounding a float or a double goes through an int or a long, which cuts off large numbers. */
    static boolean canRound(Type type) {
        return type != Scalar.FLOAT && type != Scalar.DOUBLE;
    }

    /** Beside a decimal, a bigint is first rounded to a double, and a float is printed (see {@link #canPrint}). */
    static boolean canCombine(Type left, Type right) {
        List<Type> both = List.of(left, right);
        return !both.containsAll(List.of(Scalar.BIGINT, Scalar.DECIMAL))
                && !(both.contains(Scalar.FLOAT) && (both.contains(Scalar.DECIMAL) || both.contains(Scalar.VARINT)));
    }

    /** Of two selections in one collection that start at the same element, one is not read. So one is kept. */
    static List<Cql> withOneSelectionOfElements(List<Cql> selectors) {
        List<Cql> surplus = selectors.stream()
                .filter(selector -> selector.literal().contains("["))
                .skip(1)
                .toList();
        List<Cql> kept = new ArrayList<>(selectors);
        surplus.forEach(kept::remove);
        return kept;
    }

    /** Cassandra compares vectors of durations, although durations have no order. */
    static boolean canBeInVector(Scalar element) {
        return element != Scalar.DURATION;
    }

    /** SELECT JSON sorts the rows of several partitions by their JSON text, as if that were a clustering value. */
    static boolean canOrderJson(List<Cql> relations) {
        return relations.stream().noneMatch(relation -> relation.literal().contains(" IN "));
    }

    /** A write that must read a list ends in a server error if an empty IN leaves it no partition. */
    static int fewestChoicesToChange(List<Column> columns) {
        return columns.stream().anyMatch(column -> column.type() instanceof Type.ListOf) ? 1 : 0;
    }

    /** SELECT DISTINCT fails, or finds nothing, if it filters on a static column that it does not select. */
    static List<Column> filterableInDistinct(List<Column> selected) {
        return selected.stream()
                .filter(column -> column.role() == Column.Role.STATIC && canFilterOn(column))
                .toList();
    }

    /** Between bounds of different lengths, as in {@code (a) > (1) AND (a, b) <= (1, 2)}, rows outside can match. */
    static boolean canBoundTogether(List<Value> one, List<Value> other) {
        return one.size() == other.size();
    }

    /** Cassandra cannot work out the type of arithmetic in parentheses, so nothing may bind tighter than a sum in it. */
    static boolean wouldNeedParentheses(Cql selector) {
        return selector.literal().contains(" + ") || selector.literal().contains("- ");
    }

    /** An empty partition key is refused, but not by a query whose other relations can match nothing. */
    static boolean canBeValueOf(Column column, Table table, Value value) {
        return value.bytes().hasRemaining() || !table.partitionKey().equals(List.of(column));
    }

    /** A filter on a static collection takes a deleted element for a match, which DISTINCT shows and LIMIT counts. */
    static boolean canFilterOn(Column column) {
        return !(column.role() == Column.Role.STATIC && column.isUnfrozen());
    }

    /**
     * Cassandra ignores a bound that is null, a null token if the other relations can match nothing, and in a filter's
     * IN whatever follows a null. A null element is a server error.
     */
    static boolean canBeNull(String operator) {
        return operator.equals("=");
    }

    /** Arithmetic may give a moment before 1970; see {@link #LAST_MOMENT_BEFORE_1970}. */
    static boolean canTakeDateOf(Cql moment) {
        return !wouldNeedParentheses(moment);
    }

    /** JDK 17 prints some floats and doubles with a digit too many. The samples are not among them, but results may be. */
    static boolean canPrint(Type type, Cql selector) {
        return (type != Scalar.FLOAT && type != Scalar.DOUBLE)
                || selector.literal().matches("[\\w\".]+");
    }

    /** Whether a query with an empty IN is refused for sorting several partitions depends on the table's statics. */
    static boolean canOrder(List<Cql> relations) {
        return relations.stream().noneMatch(relation -> relation.literal().endsWith(" IN ()"));
    }

    /** When the key is given too, Cassandra takes token bounds that exclude each other for a range that wraps around. */
    static List<Cql> withOneTokenBoundBesideKey(List<Cql> relations, Table table) {
        boolean namesKey = table.partitionKey().stream()
                .anyMatch(key -> relations.stream()
                        .anyMatch(relation -> relation.literal().startsWith(key.name())));
        List<Cql> kept = new ArrayList<>(relations);
        relations.stream()
                .filter(relation -> namesKey && relation.literal().startsWith("token("))
                .skip(1)
                .forEach(kept::remove);
        return kept;
    }

    /** Beside a bound on several columns, Cassandra takes the bound of a tuple column for one on several columns too. */
    static List<Cql> withOneFormOfTupleBounds(List<Cql> relations, Table table) {
        List<Cql> kept = new ArrayList<>(relations);
        for (Column column : table.clustering()) {
            if (column.type() instanceof Type.TupleOf
                    && relations.stream()
                            .anyMatch(relation -> relation.literal().startsWith("(" + column.name()))) {
                kept.removeIf(relation -> relation.literal().startsWith(column.name() + " "));
            }
        }
        return kept;
    }

    /** Negating a NaN sets its sign bit, which is no part of its value. */
    static boolean canNegate(Type type) {
        return type != Scalar.FLOAT && type != Scalar.DOUBLE;
    }
}
