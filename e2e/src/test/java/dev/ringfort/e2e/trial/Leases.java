package dev.ringfort.e2e.trial;

import static com.datastax.oss.driver.api.core.DefaultConsistencyLevel.LOCAL_QUORUM;
import static dev.ringfort.e2e.trial.Values.bigint;

import dev.ringfort.e2e.trial.Courier.Errand;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** Rows with a TTL, which must be there before it ends and gone after. For one thread. */
final class Leases {
    private static final int ROWS = 500;
    private static final int TTL_SECONDS = 30;

    /** A TTL counts in whole seconds. */
    private static final int ROUNDING_SECONDS = 1;

    static final List<String> SCHEMA = List.of("CREATE TABLE trial.leases (id bigint PRIMARY KEY, version bigint)"
            + " WITH gc_grace_seconds = 10 AND default_time_to_live = " + TTL_SECONDS);

    private record Lease(long version, Stopwatch sent, Stopwatch acknowledged) {}

    private final Map<Long, Lease> leases = new HashMap<>();
    private long timestamp;

    Errand renew(SplittableRandom random) {
        timestamp = Math.max(timestamp + 1, System.currentTimeMillis() * 1000);
        long version = timestamp;
        long id = random.nextLong(ROWS);
        return new Errand(
                Request.write(
                                "INSERT INTO trial.leases (id, version) VALUES (?, ?)",
                                version,
                                bigint(id),
                                bigint(version))
                        .at(LOCAL_QUORUM),
                answer -> leases.put(id, new Lease(version, answer.sent(), Stopwatch.start())));
    }

    Errand read(SplittableRandom random) {
        long id = random.nextLong(ROWS);
        Lease lease = leases.get(id);
        boolean mayBeThere = lease != null && lease.acknowledged().seconds() < TTL_SECONDS + ROUNDING_SECONDS;
        return new Errand(
                Request.read("SELECT version FROM trial.leases WHERE id = ?", LOCAL_QUORUM, bigint(id)), answer -> {
                    boolean right = answer.rows().isEmpty()
                            ? lease == null || lease.sent().seconds() > TTL_SECONDS - ROUNDING_SECONDS
                            : mayBeThere && answer.rows().equals(List.of(List.of(bigint(lease.version()))));
                    if (!right) {
                        throw new Violation(
                                "lease %d is %s", id, answer.rows().isEmpty() ? "gone early" : "expired or old");
                    }
                });
    }
}
