package dev.ringfort.cluster.sim.invariant;

import dev.ringfort.cluster.coordination.CoordinationException;
import dev.ringfort.cluster.coordination.UnknownTableException;
import dev.ringfort.cluster.metadata.MetadataUnavailableException;
import dev.ringfort.cluster.metadata.MoveRefusedException;
import dev.ringfort.cluster.sim.world.Observer;
import dev.ringfort.cluster.sim.world.Request;

/** A request fails only in one of the ways that a client is told to expect, and never with a bug of the node's. */
public record KnownFailures() implements Observer {
    @Override
    public void answered(Request request, Throwable failure) {
        if (failure != null && !(request.level() == null ? suitsCommand(failure) : suitsClient(failure))) {
            throw new AssertionError(request + " failed in an unforeseen way", failure);
        }
    }

    /** A step of Paxos reads and writes, so it can meet a damaged file on one replica and a refusal on another. */
    private static boolean suitsClient(Throwable failure) {
        return failure instanceof CoordinationException.ReplicaFailure replicas
                ? replicas.reasons().values().stream()
                        .allMatch(reason -> reason.contains(".sst") || reason.contains("too long on its way"))
                : failure instanceof CoordinationException || failure instanceof UnknownTableException;
    }

    private static boolean suitsCommand(Throwable failure) {
        return failure instanceof MetadataUnavailableException
                || failure instanceof MoveRefusedException
                || String.valueOf(failure.getMessage()).contains(".sst");
    }
}
