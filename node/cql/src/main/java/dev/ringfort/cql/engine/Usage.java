package dev.ringfort.cql.engine;

import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.core.schema.Keyspace;
import dev.ringfort.core.schema.Replication;
import dev.ringfort.core.schema.Table;
import java.util.List;

/**
 * How a statement uses the consistency levels.
 *
 * @param keyspaces those whose data it reads or writes. System tables answer at any level, and do not count
 * @param conditional whether it also uses the serial level
 */
record Usage(List<Spread> keyspaces, boolean writes, boolean conditional) {
    /** What matters of a keyspace's replication. */
    record Spread(String keyspace, boolean acrossDatacenters, boolean factorTwo) {
        static Spread of(Keyspace keyspace, Metadata metadata) {
            return switch (keyspace.replication()) {
                case Replication.Simple(int factor) ->
                    new Spread(keyspace.name(), metadata.datacenters().size() > 1, factor == 2);
                case Replication.ByDatacenter(var factors) ->
                    new Spread(
                            keyspace.name(),
                            factors.values().stream()
                                            .filter(factor -> factor > 0)
                                            .count()
                                    > 1,
                            factors.containsValue(2));
            };
        }
    }

    /** Of the statements of a batch. */
    static Usage together(List<Usage> usages) {
        return usages.size() == 1
                ? usages.getFirst()
                : new Usage(
                        usages.stream()
                                .flatMap(usage -> usage.keyspaces().stream())
                                .distinct()
                                .toList(),
                        true,
                        usages.stream().anyMatch(Usage::conditional));
    }

    static Usage of(List<Table> tables, boolean writes, boolean conditional, Metadata metadata) {
        return new Usage(
                tables.stream()
                        .map(Table::keyspace)
                        .distinct()
                        .flatMap(name -> metadata.schema().keyspace(name).stream())
                        .map(keyspace -> Spread.of(keyspace, metadata))
                        .toList(),
                writes,
                conditional);
    }
}
