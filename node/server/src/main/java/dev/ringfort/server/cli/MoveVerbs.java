package dev.ringfort.server.cli;

import dev.ringfort.admin.AdminClient;
import dev.ringfort.admin.AdminException;
import dev.ringfort.admin.Decommission;
import dev.ringfort.admin.Members;
import dev.ringfort.admin.Ring;
import dev.ringfort.admin.Throughput;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The verbs by which nodes leave, and by which moves of data are followed, slowed and taken back. */
final class MoveVerbs {
    private static final long BYTES_PER_MEGABIT = 125_000;
    private static final long BYTES_PER_MEBIBYTE = 1 << 20;

    private MoveVerbs() {}

    @Command(
            name = "decommission",
            description = "Have this node hand its data over and leave the cluster, and wait for that.")
    static final class Leave extends AdminVerb {
        @Option(
                names = {"-f", "--force"},
                description = "Even if fewer nodes than a replication factor, or too little disk, are left.")
        boolean force;

        @Override
        void run(AdminClient client, InetSocketAddress node, PrintWriter out)
                throws AdminException, InterruptedException {
            UUID id = client.node(node).hostId();
            client.decommission(node, new Decommission(id, force));
            Ring ring = MoveText.follow(client, node, out, seen -> !seen.isIn(id, Ring.Member.State.LEAVING));
            if (!ring.departed().contains(id)) {
                throw new AdminException.Refused(
                        HttpURLConnection.HTTP_CONFLICT, "The decommission was taken back, and the node stays.");
            }
            out.println("The node has left the cluster. It can be stopped, and its data folder deleted.");
        }
    }

    @Command(name = "abortdecommission", description = "Take a decommission back, unless its data has moved already.")
    static final class Stay extends AdminVerb {
        @Parameters(arity = "0..1", paramLabel = "HOST_ID", description = "Default: every node that is leaving.")
        List<String> ids = new ArrayList<>();

        @Override
        void run(AdminClient client, InetSocketAddress node, PrintWriter out) throws AdminException {
            List<UUID> leaving = client.ring(node).members().stream()
                    .filter(member -> member.state() == Ring.Member.State.LEAVING)
                    .map(Ring.Member::hostId)
                    .toList();
            Members staying = ids.isEmpty() ? new Members(leaving) : members(ids);
            client.stay(node, staying);
            out.println(staying.hostIds().isEmpty() ? "No node is leaving." : "Staying: " + staying.hostIds());
        }
    }

    @Command(
            name = "removenode",
            description = "Shut out for good members that are down, and wait until the others have made up for them.")
    static final class Remove extends AdminVerb {
        @Parameters(
                arity = "1..*",
                paramLabel = "HOST_ID",
                description = "As status shows it. Or `status`, for netstats.")
        List<String> ids = new ArrayList<>();

        @Option(
                names = {"-f", "--force"},
                description = "Even if they have the only copies of some rows.")
        boolean force;

        @Override
        void run(AdminClient client, InetSocketAddress node, PrintWriter out)
                throws AdminException, InterruptedException {
            if (ids.equals(List.of("status"))) {
                MoveText.lines(client.ring(node)).forEach(out::println);
                return;
            }
            Members lost = members(ids);
            client.remove(node, lost, force);
            var _ = MoveText.follow(
                    client,
                    node,
                    out,
                    ring -> lost.hostIds().stream().noneMatch(id -> ring.isIn(id, Ring.Member.State.LOST)));
            out.println("Removed: " + lost.hostIds());
        }
    }

    @Command(name = "abortbootstrap", description = "Shut out for good a node that has not finished joining.")
    static final class Abort extends AdminVerb {
        @Parameters(paramLabel = "HOST_ID", description = "As status shows it.")
        String id = "";

        @Override
        void run(AdminClient client, InetSocketAddress node, PrintWriter out) throws AdminException {
            Members joiner = members(List.of(id));
            Ring ring = client.ring(node);
            if (Stream.of(Ring.Member.State.WAITING, Ring.Member.State.JOINING)
                    .noneMatch(state -> ring.isIn(joiner.hostIds().getFirst(), state))) {
                throw new AdminException.Refused(HttpURLConnection.HTTP_CONFLICT, "No node " + id + " is joining.");
            }
            client.remove(node, joiner, false);
            out.println("Removed: " + joiner.hostIds());
        }
    }

    @Command(name = "netstats", description = "Show the data that is moving, anywhere in the cluster.")
    static final class Show extends AdminVerb {
        @Option(
                names = {"-H", "--human-readable"},
                hidden = true)
        boolean alwaysSo;

        @Override
        void run(AdminClient client, InetSocketAddress node, PrintWriter out) throws AdminException {
            MoveText.lines(client.ring(node)).forEach(out::println);
        }
    }

    @Command(name = "rebuild", description = "Wait until no data is moving. New replicas fill by themselves.")
    static final class Await extends AdminVerb {
        @Parameters(arity = "0..1", hidden = true)
        @Nullable
        String chosenByTheNodes;

        @Override
        void run(AdminClient client, InetSocketAddress node, PrintWriter out)
                throws AdminException, InterruptedException {
            var _ = MoveText.follow(client, node, out, ring -> ring.move() == null);
            out.println("No data is moving.");
        }
    }

    @Command(name = "cleanup", description = "Wait until this node has dropped what moved away, as it does by itself.")
    static final class CleanUp extends AdminVerb {
        @Parameters(arity = "0..*", hidden = true)
        List<String> alwaysEveryTable = new ArrayList<>();

        @Override
        void run(AdminClient client, InetSocketAddress node, PrintWriter out) throws AdminException {
            client.cleanUp(node);
        }
    }

    @Command(name = "drain", description = "Close this node's CQL port until its next start, and flush.")
    static final class Drain extends AdminVerb {
        @Override
        void run(AdminClient client, InetSocketAddress node, PrintWriter out) throws AdminException {
            client.drain(node);
        }
    }

    static final class Unit {
        @Option(
                names = {"-m", "--mib"},
                description = "In MiB a second, not megabits.")
        boolean mebibytes;

        long bytes() {
            return mebibytes ? BYTES_PER_MEBIBYTE : BYTES_PER_MEGABIT;
        }
    }

    @Command(name = "getstreamthroughput", description = "Show the most that this node sends to new replicas.")
    static final class ShowLimit extends AdminVerb {
        @Mixin
        Unit unit = new Unit();

        @Override
        void run(AdminClient client, InetSocketAddress node, PrintWriter out) throws AdminException {
            long limit = client.throughput(node).bytesPerSecond();
            String amount = BigDecimal.valueOf(limit)
                    .divide(BigDecimal.valueOf(unit.bytes()), 2, RoundingMode.HALF_UP)
                    .stripTrailingZeros()
                    .toPlainString();
            out.println("Current stream throughput: "
                    + (limit == 0 ? "unlimited" : amount + (unit.mebibytes ? " MiB/s" : " Mb/s")));
        }
    }

    @Command(
            name = "setstreamthroughput",
            description = "Limit what this node sends to new replicas, until its next start.")
    static final class Limit extends AdminVerb {
        @Parameters(paramLabel = "MEGABITS", description = "A second; 0 for no limit.")
        int amount;

        @Mixin
        Unit unit = new Unit();

        @Override
        void run(AdminClient client, InetSocketAddress node, PrintWriter out) throws AdminException {
            if (amount < 0) {
                throw new UsageException("the limit is negative; give 0 for none");
            }
            client.limitThroughput(node, new Throughput(amount * unit.bytes()));
        }
    }

    private static Members members(List<String> ids) {
        return new Members(ids.stream()
                .map(id -> Sources.parse("HOST_ID", id, Parse::hostId))
                .toList());
    }
}
