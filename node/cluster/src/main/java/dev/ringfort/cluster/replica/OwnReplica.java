package dev.ringfort.cluster.replica;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.ringfort.cluster.metadatalog.Stamp;
import dev.ringfort.core.port.Loop;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.core.request.Page;
import dev.ringfort.core.request.Query;
import java.util.concurrent.CompletableFuture;

/** This node's replica, under the same checks as a call from another, but with no timeout. Only the loop may touch it. */
public record OwnReplica(Replica replica, Origin origin, Loop loop) {
    /** The request was routed by outdated metadata. Nothing was done. */
    public static final class Outdated extends RuntimeException {
        private final Stamp newer;

        public Outdated(Stamp newer) {
            super("the placement changed at epoch " + newer.epoch(), null, false, false);
            this.newer = newer;
        }

        public Stamp newer() {
            return newer;
        }
    }

    public CompletableFuture<Page> read(Query query) {
        return replica.read(new ReadRequest(origin.routedBy(), query, false), loop)
                .thenApply(reply -> ((Reply.Data) unlessOutdated(reply)).page());
    }

    public CompletableFuture<Void> write(Mutation mutation) {
        return replica.write(new WriteRequest(origin, mutation), loop).thenAccept(OwnReplica::unlessOutdated);
    }

    /** See {@link WriteRequest#REPLACE}. */
    public CompletableFuture<Reply> replace(Mutation mutation) {
        return replica.replace(new WriteRequest(origin, mutation), loop).thenApply(OwnReplica::unlessOutdated);
    }

    @CanIgnoreReturnValue
    private static Reply unlessOutdated(Reply reply) {
        if (reply instanceof Reply.Outdated(Stamp newer)) {
            throw new Outdated(newer);
        }
        return reply;
    }
}
