package dev.ringfort.e2e.trial;

import static com.datastax.oss.driver.api.core.DefaultConsistencyLevel.LOCAL_QUORUM;
import static dev.ringfort.e2e.trial.Values.bigint;

import dev.ringfort.e2e.trial.Courier.Errand;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Numbers that conditions raise one by one, and that weak reads may show late, within their bound. For one thread. */
final class Tickets {
    private static final int ROWS = 50;
    private static final int STALENESS_SECONDS = 5;
    private static final List<String> WEAK = List.of("weakconsistency", "affinitizedweakconsistency");

    static final List<String> SCHEMA = List.of(
            "CREATE TABLE trial.tickets (id bigint PRIMARY KEY, number bigint)",
            "ALTER WORKLOAD GROUP default WITH max_staleness = " + STALENESS_SECONDS + "s");

    /** For each row, when each number was known to have been left behind. So a list's size is the row's number. */
    private final List<List<Stopwatch>> passed =
            Stream.<List<Stopwatch>>generate(ArrayList::new).limit(ROWS).toList();

    List<Errand> openAll() {
        String cql = "INSERT INTO trial.tickets (id, number) VALUES (?, 0) IF NOT EXISTS";
        return IntStream.range(0, ROWS)
                .mapToObj(id -> new Errand(Request.read(cql, LOCAL_QUORUM, bigint(id)), _ -> {}))
                .toList();
    }

    Errand advance(SplittableRandom random) {
        int id = random.nextInt(ROWS);
        int number = passed.get(id).size();
        String cql = "UPDATE trial.tickets SET number = ? WHERE id = ? IF number = ?";
        return new Errand(Request.read(cql, LOCAL_QUORUM, bigint(number + 1L), bigint(id), bigint(number)), answer -> {
            List<ByteBuffer> row = answer.rows().getFirst();
            boolean applied = row.getFirst().get(row.getFirst().position()) != 0;
            if (!applied && !(answer.retried() && row.getLast().equals(bigint(number + 1L)))) {
                throw new Violation("ticket %d is at %d instead of %d", id, Values.versionOf(row.getLast()), number);
            }
            passed.get(id).add(Stopwatch.start());
        });
    }

    Errand readWeakly(SplittableRandom random) {
        int id = random.nextInt(ROWS);
        List<Stopwatch> history = passed.get(id);
        long least = history.stream()
                .takeWhile(since -> since.seconds() > STALENESS_SECONDS)
                .count();
        String cql = "SELECT number FROM trial.tickets WHERE id = ? USING QUERY CONSISTENCY '%s'"
                .formatted(WEAK.get(random.nextInt(WEAK.size())));
        return new Errand(Request.read(cql, LOCAL_QUORUM, bigint(id)), answer -> {
            long number = answer.rows().isEmpty()
                    ? -1
                    : Values.number(answer.rows().getFirst().getFirst());
            if (number < least || number > history.size()) {
                throw new Violation(
                        "a weak read of ticket %d gave %d, not %d to %d", id, number, least, history.size());
            }
        });
    }
}
