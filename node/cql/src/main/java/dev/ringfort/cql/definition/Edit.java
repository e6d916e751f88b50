package dev.ringfort.cql.definition;

import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.core.schema.Keyspace;
import dev.ringfort.core.schema.Schema;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.cql.plan.Catalog;
import java.util.Optional;
import java.util.function.BiFunction;

/** What a statement does to the schema. It may be applied several times, to newer metadata each time. */
interface Edit {
    /**
     * What an edit may not work out for itself, since it must be the same each time.
     *
     * @param unusedId for a table or an index that begins anew
     * @param timestamp the present, in microseconds
     */
    record Occasion(TableId unusedId, long timestamp) {}

    /** The next schema, which is the same one if there is nothing to do. */
    Schema apply(Metadata metadata, Occasion occasion);

    /** An edit of one user's keyspace. If that does not exist, it does nothing or fails. */
    static Edit within(String keyspace, boolean ifExists, BiFunction<Keyspace, Occasion, Keyspace> change) {
        Catalog.requireModifiable(keyspace);
        return (metadata, occasion) -> {
            Schema schema = metadata.schema();
            Optional<Keyspace> found = schema.keyspace(keyspace);
            if (found.isEmpty() && ifExists) {
                return schema;
            }
            return schema.with(change.apply(found.orElseThrow(() -> Catalog.noKeyspace(keyspace)), occasion));
        };
    }
}
