package dev.ringfort.cluster.messaging;

import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.port.Futures;
import java.util.Objects;

/** A call that got no answer. The other side may or may not have acted on it. */
public final class CallException extends RuntimeException {
    public enum Reason {
        TIMED_OUT,
        /** There is no link to the peer, it broke, or too much is already waiting on it. */
        UNREACHABLE,
        /** The peer's handler failed. */
        FAILED,
        /** The peer did nothing, as it cannot take the work on at present. */
        REFUSED
    }

    private final Reason reason;

    CallException(Reason reason, String message) {
        super(message, null, false, false);
        this.reason = reason;
    }

    public static CallException refused(String why) {
        return new CallException(Reason.REFUSED, why);
    }

    static CallException shutOut() {
        return new CallException(Reason.UNREACHABLE, "one of the two nodes is no longer part of the cluster");
    }

    static CallException of(Throwable failure) {
        return failure instanceof CallException known ? known : new CallException(Reason.FAILED, describe(failure));
    }

    /** Whether this is a failure of the given reason; any other kind of exception counts as {@link Reason#FAILED}. */
    public static boolean is(Reason reason, Throwable failure) {
        return of(Futures.cause(failure)).reason == reason;
    }

    public static String describe(Throwable failure) {
        return Objects.requireNonNullElseGet(failure.getMessage(), failure::toString);
    }

    void encode(Encoder out) {
        out.constant(reason).text(describe(this));
    }

    static CallException decode(Decoder in) {
        return new CallException(in.constant(Reason.class), in.text());
    }
}
