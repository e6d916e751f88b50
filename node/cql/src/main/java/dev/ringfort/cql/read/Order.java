package dev.ringfort.cql.read;

import dev.ringfort.core.data.Direction;
import dev.ringfort.core.schema.Column;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.layout.Layout;
import dev.ringfort.cql.syntax.Statement;
import dev.ringfort.cql.where.Where;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A compiled ORDER BY.
 *
 * @param columns how many of the leading clustering columns it reaches
 */
record Order(Direction direction, int columns) {
    private static final Order AS_STORED = new Order(Direction.FORWARD, 0);

    static Order compile(List<Statement.Ordering> orderBy, Where where, Layout layout) {
        if (orderBy.isEmpty()) {
            return AS_STORED;
        }
        if (!where.namesPartitions()) {
            throw new CqlException.Invalid("ORDER BY needs the whole partition key, given with = or IN.");
        }
        Map<Column, Direction> directions = directions(orderBy, layout);
        List<Column> clustering = layout.clusteringColumns();
        int next = 0;
        for (Column column : directions.keySet()) {
            int place = clustering.indexOf(column);
            if (place < next || !clustering.subList(next, place).stream().allMatch(where::hasOneValue)) {
                throw new CqlException.Invalid(
                        "ORDER BY takes the clustering columns (%s) in that order, and can skip only those given with =."
                                .formatted(Layout.names(clustering)));
            }
            next = place + 1;
        }
        if (directions.values().stream().distinct().count() > 1) {
            throw new CqlException.Invalid(
                    "ORDER BY must follow the table's clustering order in every column, or reverse it in every column.");
        }
        return new Order(directions.values().iterator().next(), next);
    }

    /** A column that is named twice has its first place and its last direction. */
    private static Map<Column, Direction> directions(List<Statement.Ordering> orderBy, Layout layout) {
        Map<Column, Direction> directions = new LinkedHashMap<>();
        for (Statement.Ordering ordering : orderBy) {
            Column column = layout.column(ordering.column());
            directions.put(
                    column, ordering.descending() == column.descending() ? Direction.FORWARD : Direction.REVERSE);
        }
        return directions;
    }
}
