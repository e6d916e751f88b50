package dev.ringfort.server.cli;

import dev.ringfort.admin.AdminClient;
import dev.ringfort.admin.AdminException;
import dev.ringfort.admin.Ports;
import dev.ringfort.admin.TableSelection;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.ScopeType;

/** {@code ringfort admin}, whose verbs and arguments are nodetool's. */
@Command(name = "admin", description = "Look at a node, or have it flush or compact.", synopsisSubcommandLabel = "VERB")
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
        try (var client = new AdminClient()) {
            var ring = keyspace == null ? client.ring(node()) : client.ring(node(), keyspace);
            StatusTable.lines(ring, keyspace != null).forEach(surroundings.out()::println);
        }
    }

    @Command(description = "Write this node's memtables to SSTables.")
    void flush(@Mixin Tables tables) throws AdminException {
        try (var client = new AdminClient()) {
            client.flush(node(), tables.selection());
        }
    }

    @Command(description = "Merge each table's SSTables on this node.")
    void compact(@Mixin Tables tables) throws AdminException {
        try (var client = new AdminClient()) {
            client.compact(node(), tables.selection());
        }
    }

    private InetSocketAddress node() {
        return new InetSocketAddress(
                Sources.parse("--host", host, Parse::address), Sources.parse("--port", port, Parse::port));
    }
}
