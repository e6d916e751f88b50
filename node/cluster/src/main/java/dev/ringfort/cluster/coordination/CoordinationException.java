package dev.ringfort.cluster.coordination;

import dev.ringfort.cluster.identity.HostId;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** A request that could not meet its consistency level. The counts are those that Cassandra reports. */
public abstract sealed class CoordinationException extends RuntimeException {
    private final Consistency consistency;
    private final int required;
    private final int obtained;

    private CoordinationException(String message, Consistency consistency, int required, int obtained) {
        super(message, null, false, false);
        this.consistency = consistency;
        this.required = required;
        this.obtained = obtained;
    }

    public Consistency consistency() {
        return consistency;
    }

    public int required() {
        return required;
    }

    /** The replicas that were alive, for {@link Unavailable}; otherwise those that answered. */
    public int obtained() {
        return obtained;
    }

    /** Too few replicas are up. Nothing was applied. */
    public static final class Unavailable extends CoordinationException {
        /** @param where the datacenter that is short, or null if the level counts them all */
        public Unavailable(Consistency consistency, @Nullable String where, int required, int alive) {
            super(
                    "%s needs %d replicas%s, but found %d up. Nothing was applied."
                            .formatted(consistency, required, where == null ? "" : " in " + where, alive),
                    consistency,
                    required,
                    alive);
        }
    }

    /** Too few replicas acknowledged the write. It may or may not take effect. */
    public static final class WriteTimeout extends CoordinationException {
        public WriteTimeout(Consistency consistency, int required, int received) {
            super(
                    "%d of the %d replicas that %s needs acknowledged the write in time. It may or may not take effect."
                            .formatted(received, required, consistency),
                    consistency,
                    required,
                    received);
        }

        private WriteTimeout(String message, Consistency consistency, int required, int received) {
            super(message, consistency, required, received);
        }

        static WriteTimeout ofContention(Consistency serial, int required, boolean offeredNothing) {
            return new WriteTimeout(
                    "Other transactions on the partition kept this one waiting for too long. "
                            + (offeredNothing ? "Nothing was applied." : "It may or may not take effect."),
                    serial,
                    required,
                    0);
        }

        /** For a failure that came after some of the request may have been applied. */
        static WriteTimeout after(Throwable failure, Consistency level) {
            String message = "The write was under way when it failed, and may or may not take effect.";
            return failure instanceof CoordinationException known
                    ? new WriteTimeout(message, known.consistency(), known.required(), 0)
                    : new WriteTimeout(message, level, 1, 0);
        }
    }

    /** No node is known to have kept a logged batch, so none of it has been written. One may have, and will finish it. */
    public static final class BatchNotLogged extends CoordinationException {
        BatchNotLogged(Consistency consistency, String cause) {
            super(
                    "The batch could not be logged, because " + cause
                            + ". It may or may not take effect, but only whole.",
                    consistency,
                    1,
                    0);
        }
    }

    public static final class ReadTimeout extends CoordinationException {
        private final boolean dataPresent;

        public ReadTimeout(Consistency consistency, int required, int received, boolean dataPresent) {
            super(
                    "%d of the %d replicas that %s needs answered the read in time."
                            .formatted(received, required, consistency),
                    consistency,
                    required,
                    received);
            this.dataPresent = dataPresent;
        }

        /** Whether a replica that was asked for data, not just a digest, answered. */
        public boolean dataPresent() {
            return dataPresent;
        }
    }

    /** So many replicas have no room for a write, on their disks or in their queues, that it cannot meet its level. */
    public static final class Refused extends CoordinationException {
        Refused(Consistency consistency, int required, int received, SortedMap<HostId, String> reasons) {
            super(
                    "%d of the %d replicas that %s needs took the write; these refused it: %s"
                            .formatted(received, required, consistency, reasons),
                    consistency,
                    required,
                    received);
        }
    }

    /** So many replicas answered with an error that the level cannot be met. A write may or may not take effect. */
    public static final class ReplicaFailure extends CoordinationException {
        private final SortedMap<HostId, String> reasons;

        public ReplicaFailure(Consistency consistency, int required, int received, SortedMap<HostId, String> reasons) {
            super(
                    "%d of the %d replicas that %s needs succeeded; these failed: %s"
                            .formatted(received, required, consistency, reasons),
                    consistency,
                    required,
                    received);
            this.reasons = reasons;
        }

        public SortedMap<HostId, String> reasons() {
            return reasons;
        }
    }
}
