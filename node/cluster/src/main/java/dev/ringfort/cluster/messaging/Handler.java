package dev.ringfort.cluster.messaging;

import dev.ringfort.core.port.Loop;
import java.util.concurrent.CompletableFuture;

/** Answers one verb. It is called on the given loop, and completes its future there. */
public interface Handler<Q, A> {
    CompletableFuture<A> answer(Q question, Loop loop);
}
