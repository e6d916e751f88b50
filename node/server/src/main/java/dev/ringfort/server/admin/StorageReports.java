package dev.ringfort.server.admin;

import dev.ringfort.admin.Compaction;
import dev.ringfort.admin.Damage;
import dev.ringfort.admin.Repair;
import dev.ringfort.admin.TableStats;
import dev.ringfort.cluster.repair.Outcome;
import dev.ringfort.core.schema.Keyspace;
import dev.ringfort.core.schema.Schema;
import dev.ringfort.core.schema.Table;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.storage.store.IndexProgress;
import dev.ringfort.storage.store.Loss;
import dev.ringfort.storage.store.Store;
import dev.ringfort.storage.store.StoreStats;
import dev.ringfort.storage.store.TableFigures;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** The store's figures, with the names that the schema has for its tables. One that has just been dropped is left out. */
record StorageReports(Schema schema, Store store) {
    /** A journal is shown once it has something to show. */
    TableStats.Report tables(Collection<Table> tables) {
        return new TableStats.Report(tables.stream()
                .flatMap(table -> store
                        .figures(table.id())
                        .filter(figures -> !table.name().equals(Keyspace.JOURNAL)
                                || figures.sstables() > 0
                                || !figures.losses().isEmpty())
                        .map(figures -> stats(table, figures))
                        .stream())
                .toList());
    }

    Compaction.Report compactions() {
        StoreStats stats = store.stats();
        return new Compaction.Report(
                stats.mergings().stream()
                        .flatMap(merge -> find(merge.table())
                                .map(table -> new Compaction(
                                        table.keyspace(),
                                        table.name(),
                                        merge.runs(),
                                        merge.completedBytes(),
                                        merge.totalBytes())))
                        .toList(),
                store.indexProgress().stream()
                        .filter(progress -> !progress.isComplete())
                        .flatMap(this::indexBuild)
                        .toList(),
                stats.writeLimit().isPresent() ? stats.writeLimit().getAsLong() : null);
    }

    Damage.Report damage(List<Loss> losses) {
        return new Damage.Report(losses.stream()
                .flatMap(loss -> find(loss.table()).flatMap(table -> damage(table, loss)))
                .toList());
    }

    Repair.Report repairs(List<Outcome> outcomes) {
        return new Repair.Report(outcomes.stream()
                .flatMap(outcome -> find(outcome.table())
                        .map(table -> new Repair(
                                table.keyspace(),
                                table.name(),
                                outcome.comparedBytes(),
                                outcome.totalBytes(),
                                outcome.sentBytes(),
                                outcome.obstacle())))
                .toList());
    }

    private Stream<Compaction.IndexBuild> indexBuild(IndexProgress progress) {
        return find(progress.table())
                .flatMap(table -> table.indexes().stream()
                        .filter(index -> index.id().equals(progress.index()))
                        .map(index -> new Compaction.IndexBuild(
                                table.keyspace(), index.name(), progress.coveredBytes(), progress.totalBytes())));
    }

    private static TableStats stats(Table table, TableFigures figures) {
        return new TableStats(
                table.keyspace(),
                table.name(),
                figures.sstables(),
                figures.runs(),
                figures.bytes(),
                figures.plainBytes(),
                figures.unrepairedBytes(),
                figures.partitions(),
                figures.flushedBytes(),
                figures.compactedBytes(),
                figures.reads(),
                figures.filesRead(),
                figures.losses().stream().flatMap(loss -> damage(table, loss)).toList());
    }

    private static Stream<Damage> damage(Table table, Loss loss) {
        return loss.tokens().ranges().stream()
                .map(range -> new Damage(
                        table.keyspace(),
                        table.name(),
                        range.start().value(),
                        range.end().value(),
                        loss.cause()));
    }

    private Stream<Table> find(TableId id) {
        return schema.stored().stream().filter(table -> table.id().equals(id));
    }
}
