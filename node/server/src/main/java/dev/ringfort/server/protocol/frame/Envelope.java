package dev.ringfort.server.protocol.frame;

import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.type.Uuids;
import dev.ringfort.cql.api.Level;
import dev.ringfort.cql.api.Onlooker;
import dev.ringfort.cql.api.Operation;
import dev.ringfort.cql.api.Warnings;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A whole message, its body decompressed. It also collects what its answer will carry ahead of the body, and what
 * is measured of it, so that a request needs no object of its own for either. Only its connection's loop may touch it.
 */
public final class Envelope implements Arrival, Warnings, Onlooker {
    private static final int MOST_WARNINGS = 32;

    private final Version version;
    private final int stream;
    private final Opcode opcode;
    private final int flags;
    private final Bytes body;
    private List<String> warnings = List.of();
    private @Nullable UUID traceId;
    private Map<String, String> payload = Map.of();
    private @Nullable Level level;
    private long startNanos;
    private Operation operation = Operation.OTHER;
    private @Nullable String cql;

    Envelope(Version version, int stream, Opcode opcode, int flags, Bytes body) {
        this.version = version;
        this.stream = stream;
        this.opcode = opcode;
        this.flags = flags;
        this.body = body;
    }

    @Override
    public Version version() {
        return version;
    }

    @Override
    public int stream() {
        return stream;
    }

    public Opcode opcode() {
        return opcode;
    }

    public Bytes body() {
        return body;
    }

    public boolean hasCustomPayload() {
        return (flags & Header.CUSTOM_PAYLOAD) != 0;
    }

    public boolean asksForTrace() {
        return (flags & Header.TRACING) != 0;
    }

    /** Marks it as a statement, whose time is measured. */
    public void start(Level consistency, long nanos) {
        level = consistency;
        startNanos = nanos;
    }

    @Override
    public void recognize(Operation kind, String text) {
        operation = kind;
        cql = text;
    }

    /** Null unless it is a statement. */
    public @Nullable Level level() {
        return level;
    }

    public long startNanos() {
        return startNanos;
    }

    public Operation operation() {
        return operation;
    }

    /** Null until the statement has been compiled. */
    public @Nullable String cql() {
        return cql;
    }

    public void tracedAs(UUID id) {
        traceId = id;
    }

    public void answerWith(Map<String, String> customPayload) {
        payload = customPayload;
    }

    @Override
    public void warn(String warning) {
        if (warnings.size() < MOST_WARNINGS && !warnings.contains(warning)) {
            warnings = Stream.concat(warnings.stream(), Stream.of(warning)).toList();
        }
    }

    /** Writes what stands before the answer's body, and returns the flags that announce it. */
    int writePreamble(BodyWriter out) {
        if (traceId != null) {
            out.raw(Uuids.of(traceId));
        }
        if (!warnings.isEmpty()) {
            out.strings(warnings);
        }
        if (!payload.isEmpty()) {
            out.u16(payload.size());
            payload.forEach((key, value) -> out.string(key).bytes(Bytes.utf8(value)));
        }
        return (traceId != null ? Header.TRACING : 0)
                | (warnings.isEmpty() ? 0 : Header.WARNING)
                | (payload.isEmpty() ? 0 : Header.CUSTOM_PAYLOAD);
    }
}
