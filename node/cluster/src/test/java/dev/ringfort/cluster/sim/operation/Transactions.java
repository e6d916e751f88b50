package dev.ringfort.cluster.sim.operation;

import dev.ringfort.cluster.coordination.Consistency;
import dev.ringfort.cluster.coordination.CoordinationException;
import dev.ringfort.cluster.sim.Appends;
import dev.ringfort.cluster.sim.Counter;
import dev.ringfort.cluster.sim.Registers;
import dev.ringfort.cluster.sim.model.CounterHistory;
import dev.ringfort.cluster.sim.model.Level;
import dev.ringfort.cluster.sim.model.ListHistory;
import dev.ringfort.cluster.sim.model.Model;
import dev.ringfort.cluster.sim.model.Need;
import dev.ringfort.cluster.sim.world.Request;
import dev.ringfort.cluster.sim.world.World;
import dev.ringfort.cluster.transaction.Claim;
import dev.ringfort.cluster.transaction.Errand;
import dev.ringfort.cluster.transaction.Increments;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.request.Update;
import dev.ringfort.core.schema.Replication;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.core.type.Numbers;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Transactions on lists, at both serial levels, and counters. They have a table of their own, which is never truncated. */
public final class Transactions {
    public static final String TABLE = "agreed";

    static final List<Operation> ALL = List.of(
            new Operation(
                    "serial write", 70, client -> client.world().transactions().append(client, false)),
            new Operation(
                    "keyed write", 50, client -> client.world().transactions().append(client, true)),
            new Operation(
                    "serial read", 40, client -> client.world().transactions().read(client)),
            new Operation(
                    "increment", 40, client -> client.world().transactions().increment(client, false)),
            new Operation(
                    "keyed incr", 25, client -> client.world().transactions().increment(client, true)),
            new Operation(
                    "read counter", 10, client -> client.world().transactions().readCounter(client)));

    private static final int A_DAY = 86_400;

    /** A list that is agreed on in one datacenter, or everywhere if that is empty. */
    private record Place(String realm, int number) {
        PartitionKey key() {
            return PartitionKey.of(Bytes.utf8(toString()));
        }

        Consistency serial() {
            return realm.isEmpty() ? Consistency.QUORUM : Consistency.LOCAL_QUORUM;
        }
    }

    private final World world;
    private final Map<Place, ListHistory> lists = new LinkedHashMap<>();
    private final List<CounterHistory> counters = new ArrayList<>();

    /** The lists whose quorum has been one replica, so that a damaged disk may have cost them anything. */
    private final Set<Place> fragile = new HashSet<>();

    private int appends;

    public Transactions(World world) {
        this.world = world;
    }

    /** Once the faults are over, reads every list and every counter. Gives how many appends have taken effect. */
    public int checkAll() {
        lists.keySet()
                .forEach(place -> world.anyMachine(machine -> place.realm().isEmpty()
                                || (machine.datacenter().equals(place.realm()) && hasReplicas(place.realm())))
                        .ifPresent(via -> {
                            ListHistory.Start start = lists.get(place).start();
                            Bytes outcome = world.simulation()
                                    .await(via.transact(
                                            new Appends(table(), place.key(), 0),
                                            null,
                                            place.serial(),
                                            place.serial()));
                            ifSound(place, history -> history.shown(Appends.listOf(outcome), 0, start));
                        }));
        for (int i = 0; i < counters.size(); i++) {
            counters.get(i)
                    .shown(
                            Counter.totalOf(world.pick(world.machines())
                                    .readAll(counter(i).query(), Consistency.ALL)),
                            true);
        }
        return lists.values().stream().mapToInt(ListHistory::length).sum();
    }

    private void append(Client client, boolean keyed) {
        Place place = place(client);
        ListHistory history = history(place);
        boolean retries = keyed && !history.keyed().isEmpty() && client.random().nextBoolean();
        int number = retries ? recent(history.keyed()) : ++appends;
        if (keyed && !retries) {
            history.keyed().add(number);
        }
        ListHistory.Start start = history.start();
        Request request = begin(client, place);
        world.note("%s appends %d to %s", request, number, place);
        Consistency level = place.realm().isEmpty()
                ? client.consistency()
                : world.pick(List.of(Consistency.ANY, Consistency.LOCAL_ONE, Consistency.LOCAL_QUORUM));
        CompletableFuture<Bytes> outcome = client.coordinator()
                .transact(
                        new Appends(table(), place.key(), number),
                        keyed ? claim(client, number) : null,
                        place.serial(),
                        level);
        if (!keyed) {
            history.sent(number, () -> outcome.isDone() || request.isOrphan());
        }
        world.follow(
                request,
                outcome,
                bytes -> {
                    List<Integer> list = Appends.listOf(bytes);
                    world.note("%s shows %s", request, list);
                    ifSound(
                            place,
                            retries ? _ -> history.shownAgain(list, number) : _ -> history.shown(list, number, start));
                },
                failure -> {
                    if (!keyed && failure instanceof CoordinationException.Unavailable) {
                        ifSound(place, _ -> history.unavailable(number));
                    }
                });
    }

    private void read(Client client) {
        Place place = place(client);
        ListHistory.Start start = history(place).start();
        Request request = begin(client, place);
        world.note("%s reads %s", request, place);
        world.follow(
                request,
                client.coordinator()
                        .transact(new Appends(table(), place.key(), 0), null, place.serial(), place.serial()),
                bytes -> {
                    world.note("%s shows %s", request, Appends.listOf(bytes));
                    ifSound(place, history -> history.shown(Appends.listOf(bytes), 0, start));
                },
                _ -> {});
    }

    private void increment(Client client, boolean keyed) {
        if (counters.isEmpty() || counters.getLast().size() == CounterHistory.MOST_INCREMENTS) {
            counters.add(new CounterHistory("counter " + counters.size()));
        }
        CounterHistory history = counters.getLast();
        boolean retries = keyed && !history.keyed().isEmpty() && client.random().nextBoolean();
        int increment = retries ? recent(history.keyed()) : history.next();
        if (keyed && !retries) {
            history.keyed().add(increment);
        }
        Update delta = counter(counters.size() - 1)
                .delta(CounterHistory.amountOf(increment), client.via().clock().micros());
        Consistency consistency = client.consistency() == Consistency.ANY ? Consistency.ONE : client.consistency();
        var level =
                new Level(keyed ? Consistency.QUORUM : consistency, client.via().datacenter());
        Request request = world.begin(client.operation(), level, client.via());
        world.note("%s makes increment %d of counter %d", request, increment, counters.size() - 1);
        CompletableFuture<?> outcome = keyed
                ? client.coordinator()
                        .transact(new Increments(delta, 0), claim(client, increment), Consistency.QUORUM, consistency)
                : client.coordinator().lead(List.of(new Errand(delta, true, null, 0)), consistency);
        world.follow(
                request,
                outcome,
                _ -> {
                    int copies = Model.copies(level, request.replications());
                    history.acknowledged(
                            increment, () -> copies > 1 || !world.model().hadDamage());
                },
                failure -> {
                    if (!keyed && failure instanceof CoordinationException.Unavailable) {
                        history.unavailable(increment);
                    }
                });
    }

    private void readCounter(Client client) {
        if (!counters.isEmpty()) {
            CounterHistory history = counters.getLast();
            Request request = world.begin(
                    client.operation(),
                    new Level(client.consistency(), client.via().datacenter()),
                    client.via());
            world.follow(
                    request,
                    client.coordinator().read(counter(counters.size() - 1).query(), client.consistency()),
                    page -> {
                        if (world.lost().isEmpty()) {
                            history.shown(Counter.totalOf(page.data()), false);
                        }
                    },
                    _ -> {});
        }
    }

    private Request begin(Client client, Place place) {
        var level = new Level(place.serial(), client.via().datacenter());
        Request request = world.begin(client.operation(), level, client.via());
        if (Model.copies(level, request.replications()) < 2) {
            fragile.add(place);
        }
        return request;
    }

    /** Nothing is promised once a quorum of the replicas has been lost for good. */
    private void ifSound(Place place, Consumer<ListHistory> check) {
        if (world.lost().isEmpty() && !(fragile.contains(place) && world.model().hadDamage())) {
            check.accept(lists.get(place));
        }
    }

    private Place place(Client client) {
        return client.random().nextInt(4) == 0
                ? new Place(client.via().datacenter(), 0)
                : new Place("", client.focus() % 2);
    }

    private ListHistory history(Place place) {
        return lists.computeIfAbsent(place, _ -> new ListHistory(place.toString()));
    }

    private int recent(List<Integer> keyed) {
        return world.pick(keyed.subList(Math.max(0, keyed.size() - 3), keyed.size()));
    }

    private boolean hasReplicas(String datacenter) {
        Replication replication = World.replicationIn(world.metadata());
        return replication instanceof Replication.Simple
                || Need.factors(replication).getOrDefault(datacenter, 0) > 0;
    }

    private static Claim claim(Client client, int number) {
        return new Claim(
                Numbers.ofInt(number), Bytes.EMPTY, A_DAY, client.via().clock().seconds());
    }

    private Counter counter(int number) {
        return new Counter(table(), Registers.key(number));
    }

    private TableId table() {
        return World.keyspaceIn(world.metadata()).table(TABLE).orElseThrow().id();
    }
}
