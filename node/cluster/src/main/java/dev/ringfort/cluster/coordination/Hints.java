package dev.ringfort.cluster.coordination;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.replica.WriteRequest;
import java.util.concurrent.CompletableFuture;

/** Keeps the writes that a replica has missed, until it can be given them. Safe on any thread. */
public interface Hints {
    /** For writes that only copy what some replica has already. */
    Hints NONE = (_, _) -> completedFuture(false);

    /** Gives, on any thread, whether the hint has been made durable. It never fails. */
    CompletableFuture<Boolean> keep(HostId replica, WriteRequest write);
}
