package dev.ringfort.cluster.sim.operation;

import dev.ringfort.cluster.sim.model.Encoding;
import dev.ringfort.cluster.sim.model.Shape;
import dev.ringfort.cluster.sim.model.TableModel;
import dev.ringfort.cluster.sim.world.World;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.Direction;
import dev.ringfort.core.data.Slice;
import dev.ringfort.core.data.Token;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.data.TokenSet;
import dev.ringfort.core.index.Criterion;
import dev.ringfort.core.index.Search;
import dev.ringfort.core.index.Terms;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Scope;
import dev.ringfort.core.schema.Table;
import java.util.List;

/** Reads of one row or one small partition, of slices of a wide one, and of token ranges, and searches in indexes. */
final class Reads {
    static final List<Operation> ALL = List.of(
            new Operation("read", 290, Reads::key),
            new Operation("slice", 70, client -> slices(client, Direction.FORWARD)),
            new Operation("reversed", 70, client -> slices(client, Direction.REVERSE)),
            new Operation("scan", 20, Reads::scan),
            new Operation("search", 25, Reads::search));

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

    /** For the value of a recent write, or for all from that one up. */
    private static void search(Client client) {
        Shape shape = client.world().pick(List.of(Shape.values()));
        Table table = client.via()
                .cluster()
                .metadata()
                .schema()
                .keyspace(World.KEYSPACE)
                .orElseThrow()
                .table(shape.tableName())
                .orElseThrow();
        Terms terms = Terms.of(table).getFirst();
        Bytes value = Encoding.value(
                client.world().model().lastTimestamp() - client.random().nextInt(40));
        boolean range = client.random().nextBoolean();
        Criterion criterion = range
                ? Criterion.from(terms.id(), terms.of(value), true)
                : Criterion.equalTo(terms.id(), terms.of(value));
        client.search(
                client.table(shape),
                new Search(
                        table.id(),
                        TokenSet.ALL,
                        List.of(criterion),
                        null,
                        client.world().pick(List.of(4, 1000))),
                timestamp -> range
                        ? Encoding.value(timestamp).compareTo(value) >= 0
                        : Encoding.value(timestamp).equals(value));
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
