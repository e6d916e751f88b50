package dev.ringfort.cluster.sim.operation;

import dev.ringfort.cluster.sim.model.Edit;
import dev.ringfort.cluster.sim.model.Shape;
import java.util.ArrayList;
import java.util.List;

/** Writes, deletes and batches. */
final class Writes {
    static final List<Operation> ALL = List.of(
            new Operation("write", 270, client -> edit(client, Edit.Kind.WRITE, 1)),
            new Operation("del row", 70, client -> edit(client, Edit.Kind.DELETE_ROW, 1)),
            new Operation("del range", 40, client -> edit(client, Edit.Kind.DELETE_RANGE, 8)),
            new Operation("del part", 15, Writes::deletePartition),
            new Operation("batch", 70, Writes::batch),
            new Operation("logged", 50, Writes::loggedBatch));

    private Writes() {}

    private static void edit(Client client, Edit.Kind kind, int mostRows) {
        Shape shape = Shape.WIDE;
        int first = client.row(shape);
        int last = Math.min(shape.rows() - 1, first + client.random().nextInt(mostRows));
        client.write(List.of(new Edit(client.table(shape), client.partition(shape), kind, first, last)));
    }

    private static void deletePartition(Client client) {
        Shape shape = client.world().pick(List.of(Shape.values()));
        client.write(List.of(new Edit(
                client.table(shape), client.partition(shape), Edit.Kind.DELETE_PARTITION, 0, shape.rows() - 1)));
    }

    private static void batch(Client client) {
        Shape shape = client.random().nextInt(4) == 0 ? Shape.WIDE : Shape.BATCHED;
        client.write(severalEdits(client, shape, client.partition(shape)));
    }

    private static void loggedBatch(Client client) {
        List<Edit> edits = new ArrayList<>();
        client.random()
                .ints(0, Shape.BATCHED.partitions())
                .distinct()
                .limit(client.random().nextInt(2, 4))
                .forEach(partition -> edits.addAll(severalEdits(client, Shape.BATCHED, partition)));
        if (client.random().nextInt(4) == 0) {
            edits.addAll(severalEdits(client, Shape.WIDE, client.partition(Shape.WIDE)));
        }
        client.writeLogged(edits);
    }

    /** Mostly writes, with deletes and gaps between them. */
    private static List<Edit> severalEdits(Client client, Shape shape, int partition) {
        List<Edit> edits = new ArrayList<>();
        int first = client.random().nextInt(2);
        while (first < shape.rows()) {
            int last = Math.min(shape.rows() - 1, first + client.random().nextInt(shape.rows() / 2));
            Edit.Kind kind = client.random().nextInt(4) > 0
                    ? Edit.Kind.WRITE
                    : client.world().pick(List.of(Edit.Kind.DELETE_ROW, Edit.Kind.DELETE_RANGE));
            edits.add(new Edit(client.table(shape), partition, kind, first, last));
            first = last + 1 + client.random().nextInt(2);
        }
        return edits;
    }
}
