package dev.ringfort.server.cli;

import dev.ringfort.admin.AdminClient;
import dev.ringfort.admin.AdminException;
import dev.ringfort.admin.BackupClient;
import dev.ringfort.admin.BackupInfo;
import dev.ringfort.admin.Snapshot;
import dev.ringfort.server.shell.Printable;
import java.io.PrintWriter;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** nodetool's verbs for the hard links that one node keeps to its own files. */
final class SnapshotVerbs {
    private SnapshotVerbs() {}

    @Command(name = "snapshot", description = "Flush, and keep this node's files as they are, by hard links.")
    static final class Take extends AdminVerb {
        @Option(
                names = {"-t", "--tag"},
                paramLabel = "NAME",
                description = "Default: the time in milliseconds.")
        String name = String.valueOf(System.currentTimeMillis());

        @Parameters(paramLabel = "KEYSPACE", description = "Default: every keyspace.")
        List<String> keyspaces = new ArrayList<>();

        @Override
        void run(AdminClient client, InetSocketAddress node, PrintWriter out) throws AdminException {
            Snapshot wanted = Sources.parse("--tag", name, tag -> new Snapshot(tag, keyspaces));
            out.println("Snapshot directory: "
                    + new BackupClient(client).snapshot(node, wanted).name());
        }
    }

    @Command(name = "listsnapshots", description = "Show this node's snapshots.")
    static final class Show extends AdminVerb {
        @Override
        void run(AdminClient client, InetSocketAddress node, PrintWriter out) throws AdminException {
            List<BackupInfo> snapshots = new BackupClient(client).snapshots(node);
            if (snapshots.isEmpty()) {
                out.println("There are no snapshots.");
                return;
            }
            List<List<String>> rows =
                    new ArrayList<>(List.of(List.of("Snapshot name", "State", "Size on disk", "Creation time")));
            snapshots.forEach(each -> rows.add(List.of(
                    Printable.of(each.name()),
                    BackupVerbs.state(each),
                    Columns.size(each.bytes()),
                    Objects.toString(each.begun(), ""))));
            Columns.aligned(rows).forEach(out::println);
        }
    }

    @Command(name = "clearsnapshot", description = "Delete one of this node's snapshots, or all.")
    static final class Clear extends AdminVerb {
        @Option(
                names = {"-t", "--tag"},
                paramLabel = "NAME",
                description = "The one to delete.")
        @Nullable
        String name;

        @Option(names = "--all", description = "Delete them all.")
        boolean all;

        @Override
        void run(AdminClient client, InetSocketAddress node, PrintWriter out) throws AdminException {
            if (all == (name != null)) {
                throw new UsageException("give either -t NAME or --all");
            }
            var snapshots = new BackupClient(client);
            for (String each : name != null
                    ? List.of(name)
                    : snapshots.snapshots(node).stream().map(BackupInfo::name).toList()) {
                snapshots.clearSnapshot(node, each);
            }
        }
    }
}
