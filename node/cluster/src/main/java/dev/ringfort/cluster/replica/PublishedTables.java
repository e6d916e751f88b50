package dev.ringfort.cluster.replica;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ringfort.cluster.messaging.Codec;
import dev.ringfort.cluster.messaging.Switchboard;
import dev.ringfort.cluster.messaging.Verb;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.schema.TableId;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Small tables that each node keeps in its own memory, and lets the others read. Safe on any thread. */
public final class PublishedTables {
    public static final Verb<Query, Page> VERB = new Verb<>(
            Verb.Code.READ_PUBLISHED,
            new Codec<>(Query::encode, Query::decode),
            new Codec<>(Page::encode, Page::decode),
            Duration.ofSeconds(1));

    private final Map<TableId, Function<Query, Page>> tables = new ConcurrentHashMap<>();

    public PublishedTables(Switchboard switchboard) {
        switchboard.handle(
                VERB,
                (query, _) -> completedFuture(
                        tables.getOrDefault(query.table(), _ -> Page.EMPTY).apply(query)));
    }

    public void publish(TableId table, Function<Query, Page> answer) {
        tables.put(table, answer);
    }
}
