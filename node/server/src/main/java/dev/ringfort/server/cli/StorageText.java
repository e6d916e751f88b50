package dev.ringfort.server.cli;

import dev.ringfort.admin.Compaction;
import dev.ringfort.admin.Damage;
import dev.ringfort.admin.TableStats;
import dev.ringfort.server.shell.Printable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** What {@code admin} prints of a node's storage, with nodetool's labels where it has the same figure. */
final class StorageText {
    private StorageText() {}

    static List<String> tables(List<TableStats> tables, boolean human) {
        List<String> lines = new ArrayList<>(List.of("Total number of tables: " + tables.size()));
        String keyspace = null;
        for (TableStats table : tables) {
            if (!table.keyspace().equals(keyspace)) {
                keyspace = table.keyspace();
                lines.addAll(List.of("----------------", "Keyspace: " + Printable.of(keyspace)));
            }
            table(table, human).forEach(line -> lines.add("\t\t" + line));
            lines.add("");
        }
        return lines;
    }

    static List<String> compactions(Compaction.Report report) {
        List<String> lines =
                new ArrayList<>(List.of("pending tasks: " + report.compactions().size()));
        Long limit = report.mostWriteBytesPerSecond();
        if (limit != null) {
            lines.add("Writes are slowed to " + Columns.size(limit) + "/s until compaction has caught up.");
        }
        if (!report.compactions().isEmpty()) {
            List<List<String>> rows = new ArrayList<>();
            rows.add(List.of("keyspace", "table", "runs", "completed", "total", "progress"));
            report.compactions().forEach(compaction -> rows.add(row(compaction)));
            lines.addAll(Columns.aligned(rows));
        }
        for (Compaction.IndexBuild build : report.indexBuilds()) {
            lines.add("Building the index %s.%s: %s of %s"
                    .formatted(
                            build.keyspace(),
                            build.index(),
                            Columns.size(build.completedBytes()),
                            Columns.size(build.totalBytes())));
        }
        return lines;
    }

    static String damage(Damage damage) {
        return Printable.of("%s.%s, tokens (%s, %s]: %s"
                .formatted(damage.keyspace(), damage.table(), damage.after(), damage.upTo(), damage.cause()));
    }

    private static List<String> table(TableStats table, boolean human) {
        List<String> lines = new ArrayList<>(List.of(
                "Table: " + Printable.of(table.table()),
                "SSTable count: " + table.sstables(),
                "Runs: " + table.runs(),
                "Space used (live): " + (human ? Columns.size(table.bytesOnDisk()) : table.bytesOnDisk()),
                "SSTable Compression Ratio: " + ratio(table.bytesOnDisk(), table.uncompressedBytes()),
                "Number of partitions (estimate): " + table.partitions(),
                "Bytes unrepaired: " + Columns.size(table.unrepairedBytes()),
                "Bytes flushed: " + Columns.size(table.flushedBytes()),
                "Bytes compacted: " + Columns.size(table.compactedBytes()),
                "Local read count: " + table.reads(),
                "SSTables per read: " + ratio(table.filesRead(), table.reads())));
        table.damage().forEach(damage -> lines.add("Lost: " + damage(damage)));
        return lines;
    }

    private static List<String> row(Compaction compaction) {
        return List.of(
                Printable.of(compaction.keyspace()),
                Printable.of(compaction.table()),
                String.valueOf(compaction.runs()),
                Columns.size(compaction.completedBytes()),
                Columns.size(compaction.totalBytes()),
                Columns.percent((double) compaction.completedBytes() / Math.max(1, compaction.totalBytes())));
    }

    private static String ratio(long part, long whole) {
        return whole == 0 ? "-" : String.format(Locale.ROOT, "%.3f", (double) part / whole);
    }
}
