package dev.ringfort.cluster.sim.model;

import dev.ringfort.core.schema.TableId;
import java.util.List;
import java.util.stream.IntStream;

/** The rows of one incarnation of a table. */
public final class TableModel {
    private final TableId id;
    private final Shape shape;
    private final String name;
    private final List<List<RowHistory>> partitions;

    TableModel(TableId id, Shape shape, String name) {
        this.id = id;
        this.shape = shape;
        this.name = name;
        partitions = IntStream.range(0, shape.partitions())
                .mapToObj(partition -> IntStream.range(0, shape.rows())
                        .mapToObj(row -> new RowHistory(name + "/" + partition + "/" + row))
                        .toList())
                .toList();
    }

    public TableId id() {
        return id;
    }

    public Shape shape() {
        return shape;
    }

    public List<RowHistory> partition(int number) {
        return partitions.get(number);
    }

    @Override
    public String toString() {
        return name;
    }
}
