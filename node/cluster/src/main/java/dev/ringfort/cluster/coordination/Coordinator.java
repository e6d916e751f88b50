package dev.ringfort.cluster.coordination;

import dev.ringfort.cluster.transaction.Claim;
import dev.ringfort.cluster.transaction.Errand;
import dev.ringfort.cluster.transaction.Transaction;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.index.Hits;
import dev.ringfort.core.index.Search;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.request.Query;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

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

    /** The next rows that may meet all criteria. None is missing that a {@link #read} at the level would show to meet them. */
    CompletableFuture<Hits> search(Search search, Consistency consistency);

    /**
     * Runs the transaction in one order with all others on its partition, and gives its outcome. With a claim, a retry gets the
     * first outcome and has no effect; it fails with a {@link Claim.TakenException} if it is no retry.
     *
     * @param serial QUORUM or LOCAL_QUORUM: the replicas that agree on that order
     * @param level the replicas that have its writes by the time it completes
     */
    CompletableFuture<Bytes> transact(
            Transaction transaction, @Nullable Claim claim, Consistency serial, Consistency level);

    /** Has each errand applied by its leader and then at the level, which is not ANY. If any is unavailable, none is sent. */
    CompletableFuture<Void> lead(List<Errand> errands, Consistency level);

    /** The next page of a table that nodes publish, as the merge of all members that answer within a second. */
    CompletableFuture<Page> gather(Query query);
}
