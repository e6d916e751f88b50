package dev.ringfort.cql.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.type.Parts;
import dev.ringfort.core.type.Type;
import dev.ringfort.core.type.Validity;
import dev.ringfort.cql.api.Batch;
import dev.ringfort.cql.api.ColumnSpec;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Result;
import dev.ringfort.cql.api.Values;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Sends a schema with every kind of type the statements in {@code fuzz/}, whole and damaged, with bound values and
 * paging states that are whole and damaged too. {@code -Dfuzz.seeds=N} runs more seeds, and {@code -Dfuzz.first=N}
 * starts at another.
 */
final class FuzzTest {
    private static final int FIRST_SEED = Integer.getInteger("fuzz.first", 0);
    private static final int SEEDS = Integer.getInteger("fuzz.seeds", 4);
    private static final int ROUNDS = 1000;
    private static final int MOST_PAGES = 5;
    private static final Duration HUNG = Duration.ofMinutes(1);

    /** As in Cassandra, a list that a selector makes may hold null, though no stored one does. */
    private static final Pattern MAKES_LISTS = Pattern.compile("\\[|writetime|ttl");

    private final List<String> statements = lines("statements.cql");

    /** The first input that met each fault, by where it was thrown, so that one run shows them all. */
    private final Map<String, String> faults = new TreeMap<>();

    private volatile String input = "";
    private int answered;

    @Test
    void anyRequestGetsAWellFormedAnswerOrAClientError() {
        for (int seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++) {
            int running = seed;
            assertTimeoutPreemptively(HUNG, () -> run(running), () -> "seed " + running + " hangs at " + input);
        }
        assertThat(faults.values()).isEmpty();
        assertThat(answered).as("requests that got past every check").isGreaterThan(SEEDS * ROUNDS / 10);
    }

    private void run(int seed) {
        var random = new SplittableRandom(seed);
        var client = new Client(lines("schema.cql").toArray(String[]::new));
        var damage = new Damage(random, statements);
        for (int round = 0; round < ROUNDS; round++) {
            String valid = statements.get(random.nextInt(statements.size()));
            try {
                send(client, random.nextInt(3) == 0 ? valid : damage.statement(valid), damage, random);
                answered++;
            } catch (CqlException refused) {
                assertThat(refused.getMessage()).as(input).isNotBlank();
            } catch (RuntimeException | StackOverflowError | OutOfMemoryError fault) {
                String place = placeOf(fault);
                faults.putIfAbsent(place, "%nseed %d: %s%n    %s%n    at %s".formatted(seed, input, fault, place));
            }
        }
    }

    private void send(Client client, String cql, Damage damage, SplittableRandom random) {
        input = cql;
        Result.Prepared prepared = client.prepare(cql);
        var bound = new RandomValues(random, damage);
        Bytes[] values = prepared.markers().stream()
                .map(marker -> bound.toBind(marker.type()))
                .toArray(Bytes[]::new);
        input = cql + " with " + Arrays.toString(values);
        if (prepared.result().columns().isEmpty() && random.nextInt(8) == 0) {
            var batch = new Batch(
                    Batch.Kind.LOGGED,
                    List.of(
                            new Batch.Prepared(prepared.id(), Values.of(values)),
                            new Batch.Text(cql, Values.of(values))));
            client.simulation.await(client.session.batch(batch, Client.PLAIN));
            return;
        }
        int pageSize = random.nextInt(4);
        Bytes state = null;
        for (int page = 0; page < MOST_PAGES && (page == 0 || state != null); page++) {
            if (state != null && random.nextInt(4) == 0) {
                state = damage.bytes(state);
                input = input.concat(" from the damaged paging state " + state);
            }
            Result result = client.execute(prepared, Client.with(values).paged(pageSize, state));
            state = result instanceof Result.Rows rows ? checked(cql, rows).pagingState() : null;
        }
    }

    /** Throws unless a driver could decode every value as the type of its column. */
    private static Result.Rows checked(String cql, Result.Rows rows) {
        List<ColumnSpec> columns = rows.metadata().columns();
        List<Bytes> values = Parts.fields(rows.data());
        assertThat(values).hasSize(rows.count() * columns.size());
        for (int i = 0; i < values.size(); i++) {
            if (values.get(i) != null) {
                check(
                        columns.get(i % columns.size()).type(),
                        values.get(i),
                        MAKES_LISTS.matcher(cql).find());
            }
        }
        return rows;
    }

    private static void check(Type type, Bytes value, boolean listsMayHoldNull) {
        if (!listsMayHoldNull || !(type instanceof Type.ListOf)) {
            Validity.check(type, value);
            return;
        }
        Parts.split(type, value).stream()
                .filter(Objects::nonNull)
                .forEach(element -> check(type.part(0), element, true));
    }

    private static String placeOf(Throwable fault) {
        return Stream.of(fault.getStackTrace())
                .filter(frame -> frame.getClassName().startsWith("dev.ringfort.cql"))
                .limit(3)
                .map(frame -> frame.getFileName() + ":" + frame.getLineNumber())
                .collect(Collectors.joining(", "));
    }

    private static List<String> lines(String file) {
        try (InputStream in = FuzzTest.class.getResourceAsStream("/fuzz/" + file)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8).lines().toList();
        } catch (IOException unreadable) {
            throw new UncheckedIOException(unreadable);
        }
    }
}
