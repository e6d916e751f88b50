package dev.ringfort.cluster.sim.operation;

import dev.ringfort.cluster.sim.model.Encoding;
import dev.ringfort.cluster.sim.model.Shape;
import dev.ringfort.cluster.sim.model.TableModel;
import dev.ringfort.core.data.Direction;
import dev.ringfort.core.data.Slice;
import dev.ringfort.core.data.Token;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Scope;
import java.util.List;

/** Reads of one row or one small partition, of slices of a wide one, and of token ranges. */
final class Reads {
    static final List<Operation> ALL = List.of(
            new Operation("read", 290, Reads::key),
            new Operation("slice", 70, client -> slices(client, Direction.FORWARD)),
            new Operation("reversed", 70, client -> slices(client, Direction.REVERSE)),
            new Operation("scan", 20, Reads::scan));

    private Reads() {}

    private static void key(Client client) {
        Shape shape = client.world().pick(List.of(Shape.values()));
        int row = client.row(shape);
        List<Slice> slices = shape == Shape.WIDE ? List.of(Encoding.slice(row, row)) : Query.EVERY_ROW;
        read(client, shape, partition(client, shape), slices, Direction.FORWARD);
    }

    private static void slices(Client client, Direction direction) {
        int[] edges = client.random()
                .ints(0, Shape.WIDE.rows())
                .distinct()
                .limit(4)
                .sorted()
                .toArray();
        List<Slice> slices = client.world()
                .pick(List.of(
                        Query.EVERY_ROW,
                        List.of(Encoding.slice(edges[0], edges[3])),
                        List.of(Encoding.slice(edges[0], edges[1]), Encoding.slice(edges[2], edges[3]))));
        read(client, Shape.WIDE, partition(client, Shape.WIDE), slices, direction);
    }

    private static void scan(Client client) {
        long[] ends = client.random().longs(2).sorted().toArray();
        TokenRange tokens = client.random().nextInt(4) == 0
                ? TokenRange.ALL
                : new TokenRange(new Token(ends[0]), new Token(ends[1]));
        read(
                client,
                client.world().pick(List.of(Shape.values())),
                new Scope.Range(tokens),
                Query.EVERY_ROW,
                Direction.FORWARD);
    }

    private static Scope partition(Client client, Shape shape) {
        return new Scope.Key(Encoding.key(client.partition(shape)));
    }

    private static void read(Client client, Shape shape, Scope scope, List<Slice> slices, Direction direction) {
        TableModel table = client.table(shape);
        int pageRows = shape == Shape.WIDE ? client.world().pick(List.of(1, 3, 7, 100)) : Integer.MAX_VALUE;
        client.read(
                table,
                new Query(
                        table.id(),
                        scope,
                        slices,
                        direction,
                        null,
                        pageRows,
                        client.via().clock().seconds()));
    }
}
