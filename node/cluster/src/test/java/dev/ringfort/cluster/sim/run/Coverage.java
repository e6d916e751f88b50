package dev.ringfort.cluster.sim.run;

import dev.ringfort.cluster.coordination.Consistency;
import dev.ringfort.cluster.sim.fault.Nemesis;
import dev.ringfort.cluster.sim.operation.Traffic;
import dev.ringfort.cluster.sim.world.Observer;
import dev.ringfort.cluster.sim.world.Request;
import dev.ringfort.cluster.sim.world.Strike;
import dev.ringfort.cluster.sim.world.World;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How often each fault was in force during each kind of request, and other counts. For one thread at a time. */
final class Coverage {
    static final String PURGED = "runs that purged tombstones of a replicated table";
    static final String OPERATIONS = "client operations";
    static final String APPENDS = "appends that took effect through Paxos";
    static final String SECONDS = "simulated seconds";

    private static final String SUCCEEDED = "(succeeded)";
    private static final String FAILED = "(failed)";
    private static final String ALL_MOVES = "(steps in all)";

    private final Map<List<String>, Long> cells = new HashMap<>();
    private final Map<String, Long> totals = new TreeMap<>();

    /** Counts a request once for each fault that is in force at its start, or strikes before its answer. */
    Observer observe(World world, MoveWatch moves) {
        List<String> active = new ArrayList<>();
        moves.listen(
                stage -> Stream.concat(active.stream(), Stream.of(ALL_MOVES)).forEach(row -> count(row, stage)));
        return new Observer() {

            @Override
            public void began(Request request) {
                active.forEach(fault -> count(fault, request));
            }

            @Override
            public void struck(String fault, Strike strike) {
                active.add(fault);
                world.unanswered().forEach(request -> count(fault, request));
                moves.stage().ifPresent(stage -> count(fault, stage));
            }

            @Override
            public void ended(String fault, Strike strike) {
                active.remove(fault);
            }

            @Override
            public void answered(Request request, Throwable failure) {
                count(failure == null ? SUCCEEDED : FAILED, request);
            }
        };
    }

    void add(String total, long amount) {
        totals.merge(total, amount, Long::sum);
    }

    void add(Coverage other) {
        other.cells.forEach((cell, count) -> cells.merge(cell, count, Long::sum));
        other.totals.forEach(this::add);
    }

    long total(String name) {
        return totals.getOrDefault(name, 0L);
    }

    /** The pairs of a fault and an operation, or a step of a move, that never met. */
    List<List<String>> gaps() {
        return faults().flatMap(fault -> Stream.concat(Traffic.names().stream(), MoveWatch.STEPS.stream())
                        .map(column -> List.of(fault, column)))
                .filter(cell -> !cells.containsKey(cell))
                .toList();
    }

    void print(PrintStream out) {
        printTable(out, Traffic.names(), SUCCEEDED, FAILED);
        printTable(out, Stream.of(Consistency.values()).map(Consistency::name).toList(), SUCCEEDED, FAILED);
        printTable(
                out,
                Stream.concat(MoveWatch.STEPS.stream(), MoveWatch.KINDS.stream())
                        .toList(),
                ALL_MOVES);
        totals.forEach((name, total) -> out.printf(Locale.ROOT, "%,12d %s%n", total, name));
        out.println("Never met: " + (gaps().isEmpty() ? "none" : gaps()));
    }

    private static Stream<String> faults() {
        return Stream.concat(Nemesis.names().stream(), Stream.of(QuorumLoss.FAULT));
    }

    private void count(String row, Request request) {
        cells.merge(List.of(row, request.kind()), 1L, Long::sum);
        if (request.level() != null) {
            cells.merge(List.of(row, request.level().consistency().name()), 1L, Long::sum);
        }
    }

    private void count(String row, MoveWatch.Stage stage) {
        stage.columns().forEach(column -> cells.merge(List.of(row, column), 1L, Long::sum));
    }

    private void printTable(PrintStream out, List<String> columns, String... sums) {
        printRow(out, "", columns, column -> column);
        Stream.concat(faults(), Stream.of(sums))
                .forEach(row -> printRow(
                        out,
                        row,
                        columns,
                        column -> cells.getOrDefault(List.of(row, column), 0L).toString()));
        out.println();
    }

    private static void printRow(PrintStream out, String head, List<String> columns, UnaryOperator<String> cell) {
        out.println(columns.stream()
                .map(column -> ("%" + (Math.max(column.length(), 7) + 1) + "s").formatted(cell.apply(column)))
                .collect(Collectors.joining("", "%-18s".formatted(head), "")));
    }
}
