package dev.ringfort.e2e.trial;

import static com.datastax.oss.driver.api.core.DefaultConsistencyLevel.LOCAL_QUORUM;

import com.datastax.oss.driver.api.core.DefaultConsistencyLevel;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/**
 * Checked reads, writes and logged batches at LOCAL_QUORUM, as fast as they are answered. Each coordinator is loaded by
 * a thread of its own, and one other thread directs them.
 */
final class MixedLoad implements AutoCloseable {
    private static final int SMALL_ROWS = 50_000;
    private static final int SMALL_BYTES = 200;
    private static final int LARGE_ROWS = 400;
    private static final int LARGE_BYTES = 256 << 10;
    private static final int ROWS_IN_A_BATCH = 4;

    /** What was answered in a stretch of time. */
    static final class Tally {
        private final Stopwatch watch = Stopwatch.start();
        final AtomicLong answers = new AtomicLong();
        final AtomicLong writtenBytes = new AtomicLong();
        final AtomicLong longestMillis = new AtomicLong();

        /** How often each kind of request got each error. */
        final Map<String, Integer> failures = new ConcurrentHashMap<>();

        double seconds() {
            return watch.seconds();
        }
    }

    private final Ledger small;
    private final Ledger large;
    private final AtomicReference<Tally> tally = new AtomicReference<>(new Tally());
    private List<CompletableFuture<Void>> senders = List.of();
    private volatile boolean ending;

    MixedLoad(SplittableRandom random) {
        small = new Ledger("small", SMALL_ROWS, SMALL_BYTES, random.nextLong());
        large = new Ledger("large", LARGE_ROWS, LARGE_BYTES, random.nextLong());
    }

    void create(Client client) {
        small.create(client);
        large.create(client);
    }

    void start(List<Node> coordinators, SplittableRandom random) {
        senders = coordinators.stream()
                .map(node -> {
                    Client client = node.connect();
                    SplittableRandom own = random.split();
                    return CompletableFuture.runAsync(() -> sendUntilTheEnd(client, own), Thread.ofPlatform()::start);
                })
                .toList();
        tally.set(new Tally());
    }

    /** What was answered since the last lap. */
    Tally lap() {
        return tally.getAndSet(new Tally());
    }

    void checkEveryRow(Client client, DefaultConsistencyLevel level) {
        small.checkEveryRow(client, level);
        large.checkEveryRow(client, level);
    }

    /** Waits for the last answers, and throws the violation that ended a sender, if any did. */
    @Override
    public void close() {
        ending = true;
        try {
            CompletableFuture.allOf(senders.toArray(CompletableFuture[]::new)).join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof Violation violation ? violation : e;
        }
    }

    private void sendUntilTheEnd(Client client, SplittableRandom random) {
        try (client) {
            while (!ending) {
                sendOne(client, random);
            }
            client.drain();
        }
    }

    private void sendOne(Client client, SplittableRandom random) {
        int percent = random.nextInt(100);
        if (percent < 1) {
            large.read(client, LOCAL_QUORUM, counting("a large read", 0), random.nextInt(LARGE_ROWS));
        } else if (percent < 3) {
            large.write(client, LOCAL_QUORUM, counting("a large write", LARGE_BYTES), random.nextInt(LARGE_ROWS));
        } else if (percent < 13) {
            int[] keys =
                    random.ints(0, SMALL_ROWS).distinct().limit(ROWS_IN_A_BATCH).toArray();
            small.write(client, LOCAL_QUORUM, counting("a logged batch", ROWS_IN_A_BATCH * SMALL_BYTES), keys);
        } else if (percent < 60) {
            small.write(client, LOCAL_QUORUM, counting("a small write", SMALL_BYTES), random.nextInt(SMALL_ROWS));
        } else {
            small.read(client, LOCAL_QUORUM, counting("a small read", 0), random.nextInt(SMALL_ROWS));
        }
    }

    private Consumer<Reply> counting(String kind, int bytes) {
        var watch = Stopwatch.start();
        return reply -> {
            Tally current = tally.get();
            current.answers.incrementAndGet();
            current.longestMillis.accumulateAndGet((long) (watch.seconds() * 1000), Math::max);
            switch (reply) {
                case Reply.Done _ -> current.writtenBytes.addAndGet(bytes);
                case Reply.Refused refused -> current.failures.merge(kind + " got " + refused, 1, Integer::sum);
                case Reply.Lost lost -> throw new Violation("%s got no answer: %s", kind, lost.cause());
            }
        };
    }
}
