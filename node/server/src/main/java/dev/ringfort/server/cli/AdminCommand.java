package dev.ringfort.server.cli;

import dev.ringfort.admin.AdminClient;
import dev.ringfort.admin.AdminException;
import dev.ringfort.admin.Damage;
import dev.ringfort.admin.Ports;
import dev.ringfort.admin.TableSelection;
import dev.ringfort.admin.TableStats;
import java.io.PrintWriter;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;

/** {@code ringfort admin}, whose verbs and arguments are nodetool's. */
@Command(
        name = "admin",
        description = "Look at a node, or have it look after its data.",
        synopsisSubcommandLabel = "VERB",
        subcommands = {
            RingVerbs.Identify.class,
            RingVerbs.Show.class,
            RingVerbs.Endpoints.class,
            MoveVerbs.Leave.class,
            MoveVerbs.Stay.class,
            MoveVerbs.Remove.class,
            MoveVerbs.Abort.class,
            MoveVerbs.Show.class,
            MoveVerbs.Await.class,
            MoveVerbs.CleanUp.class,
            MoveVerbs.Drain.class,
            MoveVerbs.ShowLimit.class,
            MoveVerbs.Limit.class,
            SnapshotVerbs.Take.class,
            SnapshotVerbs.Show.class,
            SnapshotVerbs.Clear.class,
            BackupVerbs.Take.class,
            BackupVerbs.Show.class,
            BackupVerbs.Verify.class,
            BackupVerbs.Finish.class,
            BackupVerbs.Delete.class,
            BackupVerbs.Restore.class,
            ResetSuperuser.class
        })
final class AdminCommand {
    @Option(
            names = {"-h", "--host"},
            paramLabel = "HOST",
            scope = ScopeType.INHERIT,
            description = "The node to ask. Default: 127.0.0.1.")
    String host = "127.0.0.1";

    @Option(
            names = {"-p", "--port"},
            paramLabel = "PORT",
            scope = ScopeType.INHERIT,
            description = "Its admin port. Default: 7080.")
    String port = String.valueOf(Ports.ADMIN);

    @Mixin
    ClientOptions clientOptions = new ClientOptions();

    /** The arguments of a verb that works on tables. */
    static final class Tables {
        @Parameters(index = "0", arity = "0..1", paramLabel = "KEYSPACE", description = "Default: every keyspace.")
        @Nullable
        String keyspace;

        @Parameters(index = "1..*", paramLabel = "TABLE", description = "Default: every table of the keyspace.")
        List<String> tables = new ArrayList<>();

        TableSelection selection() {
            return new TableSelection(keyspace, tables);
        }
    }

    private final Surroundings surroundings;

    AdminCommand(Surroundings surroundings) {
        this.surroundings = surroundings;
    }

    @Command(description = "Show the cluster's members, as this node sees them.")
    void status(
            @Parameters(arity = "0..1", paramLabel = "KEYSPACE", description = "Show how much of it each one holds.")
                    @Nullable
                    String keyspace)
            throws AdminException {
        try (var client = client()) {
            var ring = keyspace == null ? client.ring(node()) : client.ring(node(), keyspace);
            StatusTable.lines(ring, keyspace != null).forEach(surroundings.out()::println);
            if (ring.move() != null) {
                surroundings.out().println(MoveText.summary(ring));
            }
            QuorumText.status(ring).forEach(surroundings.out()::println);
        }
    }

    @Command(
            name = "recover-metadata",
            description = "Form a new quorum for the metadata after most of its voters are lost for good."
                    + " Start every survivor first: voters that do not answer can never rejoin.")
    void recoverMetadata() throws AdminException {
        try (var client = client()) {
            QuorumText.account(client.recoverMetadata(node())).forEach(surroundings.out()::println);
        }
    }

    @Command(description = "Write this node's memtables to SSTables.")
    void flush(@Mixin Tables tables) throws AdminException {
        try (var client = client()) {
            client.flush(node(), tables.selection());
        }
    }

    @Command(description = "Merge each table's SSTables on this node.")
    void compact(@Mixin Tables tables) throws AdminException {
        try (var client = client()) {
            client.compact(node(), tables.selection());
        }
    }

    @Command(
            description =
                    "Read every block on this node. Damage is refilled from other replicas. Fails if there is any.")
    int verify(@Mixin Tables tables) throws AdminException {
        try (var client = client()) {
            List<Damage> found = client.verify(node(), tables.selection());
            if (found.isEmpty()) {
                surroundings.out().println("No damage was found.");
                return ExitCode.OK;
            }
            print(found);
            surroundings.out().flush();
            surroundings
                    .err()
                    .println(
                            "Damage was found. It heals if another replica is intact; tablestats shows what is still lost, and scrub saves what is left of that.");
            return ExitCode.SOFTWARE;
        }
    }

    @Command(description = "Accept the loss of damaged data that no replica has intact, and serve what is left.")
    void scrub(
            @Mixin Tables tables,
            @Option(
                            names = {"-s", "--skip-corrupted"},
                            hidden = true)
                    boolean alwaysSo)
            throws AdminException {
        try (var client = client()) {
            var _ = client.verify(node(), tables.selection());
            List<Damage> givenUp = client.scrub(node(), tables.selection());
            print(givenUp);
            surroundings
                    .out()
                    .println(
                            givenUp.isEmpty()
                                    ? "Nothing had to be given up."
                                    : "These ranges are served again. Writes to them may be missing, and deleted rows may be back.");
        }
    }

    @Command(description = "Show how each table is stored on this node.")
    void tablestats(
            @Parameters(arity = "0..*", paramLabel = "KEYSPACE[.TABLE]", description = "Default: every table.")
                    @Nullable
                    List<String> names,
            @Option(
                            names = {"-H", "--human-readable"},
                            description = "Give sizes in KiB, MiB or GiB.")
                    boolean human)
            throws AdminException {
        try (var client = client()) {
            List<TableStats> tables = new ArrayList<>();
            for (TableSelection selection : names == null
                    ? List.of(TableSelection.ALL)
                    : names.stream().map(AdminCommand::selection).toList()) {
                tables.addAll(client.tableStats(node(), selection));
            }
            StorageText.tables(tables, human).forEach(surroundings.out()::println);
        }
    }

    @Command(description = "Show the compactions that are under way on this node.")
    void compactionstats(
            @Option(
                            names = {"-H", "--human-readable"},
                            hidden = true)
                    boolean alwaysSo)
            throws AdminException {
        try (var client = client()) {
            StorageText.compactions(client.compactions(node())).forEach(surroundings.out()::println);
        }
    }

    @Command(description = "Repair tables across the cluster now. The nodes also do so by themselves.")
    int repair(
            @Mixin Tables tables,
            @Option(
                            names = {"-full", "--full"},
                            description = "Also compare what is repaired already.")
                    boolean full)
            throws AdminException {
        try (var client = client()) {
            if (new RepairRun(client, node(), surroundings.out()).run(tables.selection(), full)) {
                return ExitCode.OK;
            }
            surroundings.err().println("Not all could be repaired now. The nodes go on by themselves when they can.");
            return ExitCode.SOFTWARE;
        }
    }

    @Command(
            description =
                    "Throw away the hints that this node keeps. Repair makes up for them, except for writes at ANY.")
    void truncatehints() throws AdminException {
        try (var client = client()) {
            client.discardHints(node());
        }
    }

    private void print(List<Damage> damage) {
        damage.stream().map(StorageText::damage).forEach(surroundings.out()::println);
    }

    private static TableSelection selection(String name) {
        List<String> parts = List.of(name.split("\\.", 2));
        return new TableSelection(parts.getFirst(), parts.subList(1, parts.size()));
    }

    PrintWriter out() {
        return surroundings.out();
    }

    Surroundings surroundings() {
        return surroundings;
    }

    AdminClient client() {
        return new AdminClient(AdminClient.Timeouts.DEFAULT, clientOptions.asNodeOrClient(surroundings));
    }

    InetSocketAddress node() {
        return new InetSocketAddress(
                Sources.parse(
                        "--host", host, clientOptions.usesTls(surroundings) ? Parse::namedAddress : Parse::address),
                Sources.parse("--port", port, Parse::port));
    }
}
