package dev.ringfort.cluster.coordination;

import dev.ringfort.core.request.Mutation;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.request.Query;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Runs requests on their replicas. It is called on its own loop only, and its futures complete there, perhaps before
 * the call returns. They fail with a {@link CoordinationException} or an {@link UnknownTableException}.
 */
public interface Coordinator {
    /**
     * Applies each mutation, whose updates are not empty and share one partition key and one keyspace. If any of them
     * is unavailable, none is sent.
     */
    CompletableFuture<Void> write(List<Mutation> mutations, Consistency consistency);

    /** The same, and if any of the mutations is ever applied then in the end all are, whatever becomes of this node. */
    CompletableFuture<Void> writeLogged(List<Mutation> mutations, Consistency consistency);

    /** The next page as the merge of enough replicas, all of which hold it by the time it is returned. */
    CompletableFuture<Page> read(Query query, Consistency consistency);

    /** The next page of a table that nodes publish, as the merge of all members that answer within a second. */
    CompletableFuture<Page> gather(Query query);
}
