package dev.ringfort.storage.store;

import dev.ringfort.core.index.Terms;
import dev.ringfort.core.schema.Table;
import dev.ringfort.core.schema.TableOptions;
import dev.ringfort.storage.compaction.Strategy;
import dev.ringfort.storage.sstable.Packing;
import java.util.List;

/**
 * How one table is stored.
 *
 * @param graceSeconds how long a tombstone is kept at least
 * @param unreplicated whether this node alone holds its ranges, so that all it has is repaired from the start
 */
public record TableSettings(
        Strategy strategy, Packing packing, int graceSeconds, boolean unreplicated, List<Terms> indexes) {
    public static TableSettings of(Table table, boolean unreplicated) {
        TableOptions options = table.options();
        return new TableSettings(
                new Strategy(options), Packing.of(options), options.gcGraceSeconds(), unreplicated, Terms.of(table));
    }
}
