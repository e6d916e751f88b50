package dev.ringfort.e2e.trial;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.ringfort.e2e.load.Generator;
import dev.ringfort.e2e.load.Round;
import dev.ringfort.e2e.load.Workload;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * Measures workloads on some servers, once their compilers have caught up.
 *
 * @param seconds of one round
 */
record Meter(List<Node> servers, Generator generator, double seconds) {
    private static final int COUNTED_ROUNDS = 3;
    private static final int MOST_ROUNDS = 10;
    private static final double NOTABLE_GAIN = 1.05;
    private static final double IDLE_SHARE = 0.1;
    private static final int MOST_SECONDS_TO_REST = 120;

    private record Reading(Round round, double perCpuSecond) {}

    private interface Run {
        Round go() throws IOException;
    }

    /** A gentle stretch comes first: on few cores a JVM that starts flat out leaves its compiler no time. */
    Speed.Throughput throughput(Workload workload) throws IOException {
        awaitRest();
        double cold = right(generator.flatOut(workload, seconds / 2)).perSecond();
        right(generator.paced(workload, 2 * seconds, cold / 3));
        List<Reading> readings = settled(() -> generator.flatOut(workload, seconds));
        return new Speed.Throughput(
                median(readings, Reading::perCpuSecond),
                median(readings, reading -> reading.round().perSecond()));
    }

    /** Of the mixed workload, in milliseconds. */
    double p99At(double perSecond) throws IOException {
        return median(
                settled(() -> generator.paced(Workload.MIXED, seconds, perSecond)),
                reading -> reading.round().millisecondsAt(99));
    }

    @CanIgnoreReturnValue
    static Round right(Round round) {
        if (round.wrong() > 0) {
            throw new Violation(
                    "%d of %d answers were wrong or errors, such as %s",
                    round.wrong(), round.answers(), round.complaints());
        }
        return round;
    }

    /** So that a workload does not pay for the compaction of an earlier one. */
    private void awaitRest() {
        var _ = Replicas.await(Stopwatch.start(), MOST_SECONDS_TO_REST, () -> {
            double before = cpuSeconds();
            Stopwatch.pause(1);
            return cpuSeconds() - before < IDLE_SHARE * servers.size();
        });
    }

    /** The last few rounds, once they have stopped getting cheaper. */
    private List<Reading> settled(Run run) throws IOException {
        Deque<Reading> last = new ArrayDeque<>();
        for (int rounds = 0;
                rounds < COUNTED_ROUNDS
                        || (rounds < MOST_ROUNDS
                                && last.getLast().perCpuSecond()
                                        > NOTABLE_GAIN * last.getFirst().perCpuSecond());
                rounds++) {
            double before = cpuSeconds();
            Round round = right(run.go());
            last.addLast(new Reading(round, (double) round.answers() / (cpuSeconds() - before)));
            if (last.size() > COUNTED_ROUNDS) {
                last.removeFirst();
            }
        }
        return List.copyOf(last);
    }

    private double cpuSeconds() {
        return servers.stream().mapToDouble(Node::cpuSeconds).sum();
    }

    private static double median(List<Reading> readings, ToDoubleFunction<Reading> figure) {
        return readings.stream().mapToDouble(figure).sorted().toArray()[readings.size() / 2];
    }
}
