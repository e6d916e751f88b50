package dev.ringfort.server.shell;

import com.datastax.oss.driver.api.core.cql.Row;
import java.io.PrintWriter;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Prints the rows of one DESCRIBE as text: definitions as statements that can be run again, names under their keyspace,
 * and the cluster as a list of facts. For one thread.
 */
final class Description {
    private final PrintWriter out;
    private @Nullable String keyspace;

    Description(PrintWriter out) {
        this.out = out;
    }

    void print(Row row) {
        if (has(row, "create_statement")) {
            out.println();
            out.println(Printable.keepingLayout(text(row, "create_statement")));
        } else if (has(row, "name")) {
            printName(row);
        } else {
            printCluster(row);
        }
    }

    private void printName(Row row) {
        String owner = text(row, "type").equals("keyspace") ? "" : text(row, "keyspace_name");
        if (!owner.equals(keyspace)) {
            keyspace = owner;
            out.println();
            if (!owner.isEmpty()) {
                String heading = "Keyspace " + Printable.of(owner);
                out.println(heading);
                out.println("-".repeat(heading.length()));
            }
        }
        out.println(Printable.of(text(row, "name")));
    }

    private void printCluster(Row row) {
        out.println();
        out.println("Cluster: " + Printable.of(text(row, "cluster")));
        out.println("Partitioner: " + Printable.of(text(row, "partitioner")));
        out.println("Snitch: " + Printable.of(text(row, "snitch")));
        if (has(row, "range_ownership") && row.getObject("range_ownership") instanceof Map<?, ?> ranges) {
            out.println();
            out.println("Range ownership:");
            ranges.forEach((token, owners) -> out.println(Printable.of(" %20s  %s".formatted(token, owners))));
        }
    }

    private static boolean has(Row row, String column) {
        return row.getColumnDefinitions().contains(column);
    }

    private static String text(Row row, String column) {
        return String.valueOf(row.getString(column));
    }
}
