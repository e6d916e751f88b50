package dev.ringfort.server.cli;

import dev.ringfort.admin.AdminClient;
import dev.ringfort.admin.AdminException;
import dev.ringfort.admin.Move;
import dev.ringfort.admin.Ring;
import dev.ringfort.server.shell.Printable;
import java.io.PrintWriter;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What the admin verbs say of the data that is moving. */
final class MoveText {
    private static final Duration PAUSE = Duration.ofMillis(200);
    private static final int PAUSES_BETWEEN_REPORTS = 10;

    private MoveText() {}

    /** Shows the progress, whenever it has changed, until the ring is as wanted. Gives that ring. */
    static Ring follow(AdminClient client, InetSocketAddress node, PrintWriter out, Predicate<Ring> isDone)
            throws AdminException, InterruptedException {
        String shown = "";
        Ring ring = client.ring(node);
        for (int pauses = 1; !isDone.test(ring); pauses++) {
            if (pauses % PAUSES_BETWEEN_REPORTS == 0 && !summary(ring).equals(shown)) {
                shown = summary(ring);
                out.println(shown);
                out.flush();
            }
            Thread.sleep(PAUSE);
            ring = client.ring(node);
        }
        return ring;
    }

    static List<String> lines(Ring ring) {
        List<String> lines = new ArrayList<>(List.of(summary(ring)));
        if (ring.move() != null) {
            ring.move()
                    .transfers()
                    .forEach(transfer -> lines.add("  %s has received %s of about %s"
                            .formatted(
                                    ring.member(transfer.hostId())
                                            .map(StatusTable::address)
                                            .orElse(transfer.hostId().toString()),
                                    Columns.size(transfer.copiedBytes()),
                                    Columns.size(transfer.totalBytes()))));
        }
        return lines;
    }

    static String summary(Ring ring) {
        Move move = ring.move();
        String leaving = named(ring, Ring.Member.State.LEAVING, "%s").collect(Collectors.joining(", "));
        if (move == null) {
            return leaving.isEmpty()
                    ? "No data is moving."
                    : "No data is moving. " + leaving + " leaves once its hints and its vote are handed over.";
        }
        String reasons = Stream.of(
                        named(ring, Ring.Member.State.JOINING, "%s is joining"),
                        named(ring, Ring.Member.State.LEAVING, "%s is leaving"),
                        named(ring, Ring.Member.State.LOST, "%s is lost"),
                        move.keyspaces().stream().map(name -> "the replication of " + name + " has changed"))
                .flatMap(Function.identity())
                .collect(Collectors.joining(", "));
        String step = switch (move.step()) {
            case MERGING -> "comparing the old replicas";
            case COPYING -> "copying, " + move.percent() + "% done";
            case SWITCHING -> "switching to the new replicas";
        };
        return Printable.of("Data is moving%s: %s.%s"
                .formatted(
                        reasons.isEmpty() ? "" : " (" + reasons + ")",
                        step,
                        move.obstacle() == null ? "" : " It waits: " + move.obstacle()));
    }

    private static Stream<String> named(Ring ring, Ring.Member.State state, String format) {
        return ring.members().stream()
                .filter(member -> member.state() == state)
                .map(member -> format.formatted(StatusTable.address(member)));
    }
}
