package dev.ringfort.e2e.trial;

import dev.ringfort.e2e.trial.Courier.Errand;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;

/**
 * A paced load on a thread of its own, which one other thread directs. Writes and reads take turns, so that each read
 * has one right answer.
 */
final class SoakLoad implements AutoCloseable {
    private static final int SECONDS_TO_MEND_THE_VIEW = 120;

    private final Courier courier;
    private final SplittableRandom random;
    private final Catalog catalog;
    private final Leases leases = new Leases();
    private final Tickets tickets = new Tickets();
    private CompletableFuture<Void> sender = CompletableFuture.completedFuture(null);
    private volatile boolean ending;

    /** Creates the tables. The first of the nodes must stay up. */
    SoakLoad(List<Node> nodes, SplittableRandom random) {
        this.random = random;
        catalog = new Catalog(random.nextLong(), SECONDS_TO_MEND_THE_VIEW);
        try (Client client = nodes.getFirst().connect()) {
            client.createKeyspace(3);
            Stream.of(Catalog.SCHEMA, Leases.SCHEMA, Tickets.SCHEMA)
                    .flatMap(List::stream)
                    .forEach(client::execute);
        }
        courier = new Courier(nodes);
        courier.deliver(tickets.openAll());
    }

    void start(int perSecond) {
        sender = CompletableFuture.runAsync(() -> sendUntilTheEnd(perSecond), Thread.ofPlatform()::start);
    }

    long answers() {
        return courier.answers.get();
    }

    long retries() {
        return courier.retries.get();
    }

    long furtherPages() {
        return courier.furtherPages.get();
    }

    /** Throws what has ended the load, if anything has. */
    void requireRunning() {
        if (sender.isDone()) {
            join();
        }
    }

    /** Ends the load, and then reads all of the catalog in each way. */
    void finish() {
        ending = true;
        join();
        Stopwatch.pause(catalog.secondsUntilTheViewIsRight());
        courier.deliver(catalog.readAll());
    }

    @Override
    public void close() {
        ending = true;
        sender.exceptionally(_ -> null).join();
        courier.close();
    }

    private void join() {
        try {
            sender.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof Violation violation ? violation : e;
        }
    }

    private void sendUntilTheEnd(int perSecond) {
        while (!ending) {
            var watch = Stopwatch.start();
            List<Errand> writes = new ArrayList<>(catalog.changes(4, random));
            writes.add(leases.renew(random));
            writes.add(tickets.advance(random));
            courier.deliver(writes);
            List<Errand> reads = List.of(
                    catalog.readShelf(random),
                    random.nextBoolean() ? catalog.readByIndex(random) : catalog.readByView(random),
                    leases.read(random),
                    tickets.readWeakly(random));
            courier.deliver(reads);
            Stopwatch.pause(Math.max(0, (double) (writes.size() + reads.size()) / perSecond - watch.seconds()));
        }
    }
}
