package dev.ringfort.cluster.sim.operation;

import dev.ringfort.cluster.cache.WeakAnswer;
import dev.ringfort.cluster.cache.WeakRead;
import dev.ringfort.cluster.coordination.Consistency;
import dev.ringfort.cluster.sim.Machine;
import dev.ringfort.cluster.sim.model.Encoding;
import dev.ringfort.cluster.sim.model.Level;
import dev.ringfort.cluster.sim.model.Shape;
import dev.ringfort.cluster.sim.model.Sighting;
import dev.ringfort.cluster.sim.model.TableModel;
import dev.ringfort.cluster.sim.model.Violation;
import dev.ringfort.cluster.sim.world.Request;
import dev.ringfort.cluster.sim.world.World;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Scope;
import dev.ringfort.core.schema.Replication;
import dev.ringfort.core.type.Numbers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * Weak reads, and the check of their bound. One must show all that a read at its level would have had to show, had that begun the
 * allowed time earlier. That time is the simulation's own, whatever any node's clock says.
 */
public final class CachedReads {
    static final List<Operation> ALL = List.of(new Operation(
            "weak read", 120, client -> client.world().cachedReads().read(client)));

    private static final List<Duration> BOUNDS =
            List.of(Duration.ofMillis(30), Duration.ofSeconds(2), Duration.ofSeconds(20));

    /** So few that reads repeat. */
    private static final int PARTITIONS = 3;

    private record Computation(Request request, List<Replication> replications, Page page) {}

    private final World world;
    private final List<Computation> computations = new ArrayList<>();
    private long hits;

    public CachedReads(World world) {
        this.world = world;
    }

    public long hits() {
        return hits;
    }

    /** For a machine that has become ready. */
    public void serve(Machine machine) {
        machine.cluster().answerWeakReads((question, _, loop) -> {
            var in = new Decoder(question);
            Query query = Query.decode(in);
            Consistency level = in.constant(Consistency.class);
            var request = new Request(
                    "read for the cache",
                    new Level(level, machine.datacenter()),
                    machine,
                    world.model().moment(),
                    world.simulation().nanos());
            return machine.cluster().coordinator(loop).read(query, level).thenApply(page -> {
                computations.add(new Computation(request, request.replications(), page));
                return Numbers.ofInt(computations.size() - 1);
            });
        });
        machine.node().setServing(true);
    }

    private void read(Client client) {
        TableModel table = client.table(Shape.BATCHED);
        Query query = Query.everything(
                table.id(), new Scope.Key(Encoding.key(client.partition(Shape.BATCHED) % PARTITIONS)), 0);
        var question = new Encoder();
        query.encode(question);
        Bytes affinity = client.random().nextInt(3) == 0 ? null : question.toBytes();
        var read = new WeakRead(question.constant(client.consistency()).toBytes(), affinity, world.pick(BOUNDS));
        Request request = world.begin(
                client.operation(), new Level(client.consistency(), client.via().datacenter()), client.via());
        world.note("%s asks for %s within %s", request, query, read.maxStaleness());
        world.follow(
                request,
                client.via().cluster().readWeakly(read, client.loop()),
                answer -> check(request, read, table, query, answer),
                _ -> {});
    }

    private void check(Request request, WeakRead read, TableModel table, Query query, WeakAnswer answer) {
        Computation source = computations.get((int) Numbers.read(answer.value()));
        Request origin = source.request();
        hits += answer.cached() ? 1 : 0;
        if (request.nanos() - origin.nanos()
                > Math.min(read.maxStaleness().toNanos(), answer.age().toNanos())) {
            throw new Violation(
                    "%s was answered by %s, which is older than %s or than the %s that it claims",
                    request, origin, read.maxStaleness(), answer.age());
        }
        if (origin.routing().epoch().isBefore(request.routing().epoch())
                || !origin.via().datacenter().equals(request.via().datacenter())) {
            throw new Violation(
                    "%s was answered by %s, under older metadata or in another datacenter", request, origin);
        }
        if (!world.isTruncated(table)) {
            world.model()
                    .checkShown(
                            Sighting.of(table, query, source.page()), request.level(),
                            world.momentAt(request.nanos() - read.maxStaleness().toNanos()), source.replications());
        }
    }
}
