package dev.ringfort.cql.plan;

import dev.ringfort.cluster.coordination.Consistency;
import dev.ringfort.cluster.coordination.CoordinationException;
import dev.ringfort.cluster.coordination.UnknownTableException;
import dev.ringfort.cluster.gossip.Peer;
import dev.ringfort.cluster.transaction.Claim;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.view.KeyTooLongException;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Level;
import dev.ringfort.cql.api.Options;
import dev.ringfort.cql.api.Values;
import dev.ringfort.cql.tracing.Tracer;
import java.net.InetAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One run of a plan.
 *
 * @param values valid for their markers, and in their order
 * @param now the second since 1970 by which the whole request judges expiry
 * @param repeatable the id of the prepared statement, if it names one table and so leaves nothing behind when that goes
 */
public record Execution(
        Context context,
        Options options,
        Values values,
        long now,
        @Nullable Bytes repeatable) {
    public static Execution start(Context context, Options options, Values values, @Nullable Bytes repeatable) {
        long now = options.nowInSeconds() == Options.ABSENT ? context.clock().seconds() : options.nowInSeconds();
        return new Execution(context, options, values, now, repeatable);
    }

    /** For another statement of the same batch. */
    public Execution with(Values others) {
        return new Execution(context, options, others, now, repeatable);
    }

    /** Sends a warning with the answer. The same text is sent once, however often it is given. */
    public void warn(String warning) {
        options.warnings().warn(warning);
        trace(warning);
    }

    /** Adds a step to the request's trace, if it has one. */
    public void trace(String activity) {
        Tracer tracer = context.tracer();
        if (tracer != null) {
            tracer.note(activity);
        }
    }

    public Consistency readConsistency() {
        if (options.consistency() == Level.ANY) {
            throw new CqlException.Invalid("The consistency level ANY is for writes only. Read at ONE or above.");
        }
        return writeConsistency();
    }

    public Consistency writeConsistency() {
        return switch (options.consistency()) {
            case ANY -> Consistency.ANY;
            case ONE -> Consistency.ONE;
            case TWO -> Consistency.TWO;
            case THREE -> Consistency.THREE;
            case QUORUM -> Consistency.QUORUM;
            case ALL -> Consistency.ALL;
            case LOCAL_ONE -> Consistency.LOCAL_ONE;
            case LOCAL_QUORUM -> Consistency.LOCAL_QUORUM;
            case EACH_QUORUM -> Consistency.EACH_QUORUM;
            case SERIAL, LOCAL_SERIAL ->
                throw new CqlException.Invalid(
                        options.consistency()
                                + " is a level for reads. A write takes it as its serial consistency level, beside one such as QUORUM.");
        };
    }

    public boolean readsSerially() {
        return options.consistency().isSerial();
    }

    /** The replicas that agree on the order of a transaction, or of a serial read. */
    public Consistency serialConsistency() {
        if (!serialLevel().isSerial()) {
            throw new CqlException.Invalid(
                    "The serial consistency level must be SERIAL or LOCAL_SERIAL, not " + serialLevel() + ".");
        }
        return serialLevel() == Level.SERIAL ? Consistency.QUORUM : Consistency.LOCAL_QUORUM;
    }

    private Level serialLevel() {
        return readsSerially() ? options.consistency() : options.serialConsistency();
    }

    public Throwable readFailure(Throwable thrown) {
        return translate(thrown, null);
    }

    public Throwable writeFailure(Throwable thrown, CqlException.WriteType writeType) {
        return translate(thrown, writeType);
    }

    /** A coordinator's failure as the client is to hear of it. */
    private Throwable translate(Throwable thrown, CqlException.@Nullable WriteType writeType) {
        String message = String.valueOf(thrown.getMessage());
        if (thrown instanceof UnknownTableException) {
            // A driver prepares and sends it again by itself, so a TRUNCATE under load disturbs no application.
            return repeatable != null ? new CqlException.Unprepared(repeatable) : new CqlException.Invalid(message);
        }
        if (thrown instanceof Claim.TakenException || thrown instanceof KeyTooLongException) {
            return new CqlException.Invalid(message);
        }
        if (!(thrown instanceof CoordinationException failure)) {
            return thrown;
        }
        boolean inPaxos = writeType == CqlException.WriteType.CAS && failure.consistency() == serialConsistency();
        var shortfall = new CqlException.Shortfall(
                inPaxos ? serialLevel() : options.consistency(), failure.required(), failure.obtained());
        return switch (failure) {
            case CoordinationException.Unavailable _ -> new CqlException.Unavailable(message, shortfall);
            case CoordinationException.ReadTimeout timeout ->
                writeType == null
                        ? new CqlException.ReadTimeout(message, shortfall, timeout.dataPresent())
                        : new CqlException.WriteTimeout(message, shortfall, writeType);
            case CoordinationException.WriteTimeout _ ->
                writeType == null
                        ? new CqlException.ReadTimeout(message, shortfall, true)
                        : new CqlException.WriteTimeout(
                                writeType == CqlException.WriteType.BATCH
                                        ? "Too few replicas answered in time, but the batch is logged and will be applied whole."
                                        : message,
                                shortfall,
                                writeType);
            case CoordinationException.BatchNotLogged _ ->
                new CqlException.WriteTimeout(message, shortfall, CqlException.WriteType.BATCH_LOG);
            case CoordinationException.Refused _ -> new CqlException.Overloaded(message);
            case CoordinationException.ReplicaFailure replicas ->
                writeType == null
                        ? new CqlException.ReadFailure(message, shortfall, addresses(replicas), false)
                        : new CqlException.WriteFailure(message, shortfall, addresses(replicas), writeType);
        };
    }

    private List<InetAddress> addresses(CoordinationException.ReplicaFailure failure) {
        return failure.reasons().keySet().stream()
                .flatMap(host -> context.cluster().peer(host).stream())
                .map(Peer::address)
                .toList();
    }
}
