package dev.ringfort.cluster.node;

import dev.ringfort.cluster.cache.Oracle;
import dev.ringfort.cluster.cache.WeakAnswer;
import dev.ringfort.cluster.cache.WeakRead;
import dev.ringfort.cluster.cache.WeakReads;
import dev.ringfort.cluster.coordination.Coordinator;
import dev.ringfort.cluster.gossip.Peer;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.metadata.Lag;
import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.metadata.MetadataUnavailableException;
import dev.ringfort.cluster.metadata.MoveRefusedException;
import dev.ringfort.core.data.TokenRange;
import dev.ringfort.core.port.Loop;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.SizeEstimate;
import dev.ringfort.core.schema.Schema;
import dev.ringfort.core.schema.TableId;
import dev.ringfort.storage.store.IndexProgress;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** The cluster as one member sees it. Safe on any thread. */
public interface Cluster {
    HostId self();

    /** The newest metadata that this node has. It costs one volatile read. */
    Metadata metadata();

    /** Whether there is newer metadata, which a client's request has to see. It costs little more than {@link #metadata}. */
    Lag lag();

    /** The coordinator of one of the request loops. */
    Coordinator coordinator(Loop loop);

    /**
     * Changes the schema, the roles or the workload groups through the metadata log, and completes, on any thread, once every reachable node has the
     * change. The function may run several times, on newer metadata each time; what it throws fails the future.
     *
     * <p>If a keyspace's replication changes, its data moves by itself, in the background if there is much of it.
     *
     * @return whether anything changed; or a {@link MetadataUnavailableException} if the log had no quorum, or a
     *     {@link MoveRefusedException}
     */
    CompletableFuture<Boolean> change(UnaryOperator<Metadata> change);

    default CompletableFuture<Boolean> changeSchema(Function<Metadata, Schema> change) {
        return change(metadata -> metadata.withSchema(change.apply(metadata)));
    }

    /** Known for every member that has ever been in touch, this node included. */
    Optional<Peer> peer(HostId id);

    /** The members that vote in the metadata log, as last heard. */
    Set<HostId> voters();

    /** What this node has on disk of a table, within the range. */
    SizeEstimate estimate(TableId table, TokenRange range);

    /** How far this node has built each index. */
    List<IndexProgress> indexProgress();

    /** Offers a small table in this node's memory to {@link Coordinator#gather}. The function runs on any request loop. */
    void publish(TableId table, Function<Query, Page> answer);

    /** Says who works out the answers to weak reads on this node, for it and for the others of its datacenter. */
    void answerWeakReads(Oracle oracle);

    /** See {@link WeakReads#read}. */
    CompletableFuture<WeakAnswer> readWeakly(WeakRead read, Loop loop);

    void subscribe(ClusterListener listener);
}
