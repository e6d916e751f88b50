package dev.ringfort.server.protocol.message;

import dev.ringfort.cluster.policy.QueryConsistency;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.cql.api.Batch;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Idempotency;
import dev.ringfort.cql.api.Level;
import dev.ringfort.cql.api.Options;
import dev.ringfort.cql.api.Values;
import dev.ringfort.server.protocol.frame.BodyReader;
import dev.ringfort.server.protocol.frame.Envelope;
import dev.ringfort.server.protocol.frame.ProtocolException;
import dev.ringfort.server.protocol.frame.Version;
import dev.ringfort.server.protocol.message.KnownColumns.Unverified;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decodes requests. Bytes after the last field, and flags that the protocol does not define, are ignored. */
public final class Requests {
    private static final int VALUES = 0x01;
    private static final int SKIP_METADATA = 0x02;
    private static final int PAGE_SIZE = 0x04;
    private static final int PAGING_STATE = 0x08;
    private static final int SERIAL_CONSISTENCY = 0x10;
    private static final int TIMESTAMP = 0x20;
    private static final int NAMED_VALUES = 0x40;
    private static final int KEYSPACE = 0x80;
    private static final int NOW_IN_SECONDS = 0x100;
    private static final int NOT_FOR_BATCHES = VALUES | SKIP_METADATA | PAGE_SIZE | PAGING_STATE | NAMED_VALUES;
    private static final int PREPARE_KEYSPACE = 0x01;

    private static final int NULL_VALUE = -1;
    private static final int UNSET_VALUE = -2;

    /** What a request's options take from its envelope. */
    private record Beside(
            Envelope envelope,
            Idempotency idempotency,
            @Nullable QueryConsistency queryConsistency) {}

    private Requests() {}

    /** Throws a {@link ProtocolException} that names what is wrong with a message. */
    public static Request decode(Envelope envelope) {
        var in = new BodyReader(envelope.opcode(), envelope.body());
        Version version = envelope.version();
        Beside beside =
                envelope.hasCustomPayload() ? withPayload(envelope, in) : new Beside(envelope, Idempotency.NONE, null);
        return switch (envelope.opcode()) {
            case EXECUTE -> execute(version, in, beside);
            case QUERY -> query(version, in, beside);
            case BATCH -> batch(version, in, beside);
            case PREPARE -> prepare(version, in);
            case OPTIONS -> new Request.ListOptions();
            case STARTUP -> Handshake.startup(in);
            case REGISTER -> Handshake.register(in);
            case AUTH_RESPONSE -> Handshake.login(in);
            case ERROR, READY, AUTHENTICATE, SUPPORTED, RESULT, EVENT, AUTH_CHALLENGE, AUTH_SUCCESS ->
                throw new ProtocolException(envelope.opcode() + " is a response, which only a node may send.");
        };
    }

    private static Beside withPayload(Envelope envelope, BodyReader in) {
        Idempotency idempotency = Idempotency.NONE;
        QueryConsistency consistency = null;
        for (int left = in.count("entries of a custom payload"); left > 0; left--) {
            Bytes key = in.shortBytes("a key of the custom payload");
            Bytes value = in.bytes("a value of the custom payload");
            idempotency = idempotency.with(key, value);
            if (key.asUtf8().equalsIgnoreCase(Handshake.QUERY_CONSISTENCY)) {
                consistency =
                        QueryConsistency.ofRequest(value == null ? "" : value.asUtf8(), CqlException.Invalid::new);
            }
        }
        return new Beside(envelope, idempotency, consistency);
    }

    private static Request query(Version version, BodyReader in, Beside beside) {
        String cql = in.longString("the statement");
        Level consistency = level(in, "the consistency level");
        int flags = flags(version, in);
        KnownColumns known = has(flags, SKIP_METADATA) ? Unverified.CLAIMED : Unverified.NONE;
        return new Request.Query(cql, options(consistency, flags, in, beside), known);
    }

    private static Request prepare(Version version, BodyReader in) {
        String cql = in.longString("the statement");
        int flags = version == Version.V4 ? 0 : in.i32("the flags");
        return new Request.Prepare(cql, has(flags, PREPARE_KEYSPACE) ? in.string("the keyspace") : null);
    }

    private static Request execute(Version version, BodyReader in, Beside beside) {
        Bytes id = in.shortBytes("the statement's id");
        Bytes columnsId = version == Version.V4 ? null : in.shortBytes("the id of the result metadata");
        Level consistency = level(in, "the consistency level");
        int flags = flags(version, in);
        // Drivers on v4 keep a statement's first columns even when they prepare it again, so they must always be told.
        KnownColumns known =
                columnsId == null ? Unverified.NONE : new KnownColumns.ById(columnsId, has(flags, SKIP_METADATA));
        return new Request.Execute(id, options(consistency, flags, in, beside), known);
    }

    private static Request batch(Version version, BodyReader in, Beside beside) {
        int code = in.u8("the type of batch");
        Batch.Kind kind = switch (code) {
            case 0 -> Batch.Kind.LOGGED;
            case 1 -> Batch.Kind.UNLOGGED;
            case 2 -> Batch.Kind.COUNTER;
            default -> throw in.malformed("the type of batch is " + code + ", not 0, 1 or 2");
        };
        int count = in.count("statements");
        List<Batch.Item> items = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            items.add(batchItem(in));
        }
        Level consistency = level(in, "the consistency level");
        int flags = flags(version, in);
        if (has(flags, NOT_FOR_BATCHES)) {
            throw in.malformed("its flags ask for values, names, metadata or paging, which a batch cannot have");
        }
        return new Request.RunBatch(new Batch(kind, items), options(consistency, flags, in, beside));
    }

    private static Batch.Item batchItem(BodyReader in) {
        int kind = in.u8("the kind of a statement");
        return switch (kind) {
            case 0 -> new Batch.Text(in.longString("a statement"), values(in, false));
            case 1 -> new Batch.Prepared(in.shortBytes("a statement's id"), values(in, false));
            default -> throw in.malformed("the kind of a statement is " + kind + ", not 0 or 1");
        };
    }

    private static int flags(Version version, BodyReader in) {
        return version == Version.V4 ? in.u8("the flags") & ~KEYSPACE : in.i32("the flags");
    }

    /** The arguments stand in the order of the fields on the wire. */
    private static Options options(Level consistency, int flags, BodyReader in, Beside beside) {
        return new Options(
                consistency,
                has(flags, VALUES) ? values(in, has(flags, NAMED_VALUES)) : Values.NONE,
                has(flags, PAGE_SIZE) ? in.i32("the page size") : 0,
                has(flags, PAGING_STATE) ? in.bytes("the paging state") : null,
                has(flags, SERIAL_CONSISTENCY) ? level(in, "the serial consistency level") : Level.SERIAL,
                has(flags, TIMESTAMP) ? timestamp(in) : Options.ABSENT,
                has(flags, KEYSPACE) ? in.string("the keyspace") : null,
                has(flags, NOW_IN_SECONDS) ? Integer.toUnsignedLong(in.i32("the current time")) : Options.ABSENT,
                beside.envelope(),
                beside.idempotency(),
                beside.queryConsistency(),
                beside.envelope());
    }

    private static Values values(BodyReader in, boolean named) {
        @Nullable Bytes[] values = new Bytes[in.count("values")];
        List<String> names = named ? new ArrayList<>(values.length) : null;
        for (int i = 0; i < values.length; i++) {
            if (names != null) {
                names.add(in.string("a value's name"));
            }
            int length = in.i32("a value");
            values[i] = switch (length) {
                case NULL_VALUE -> null;
                case UNSET_VALUE -> Values.UNSET;
                default -> in.raw(length, "a value");
            };
        }
        return new Values(values, names);
    }

    private static long timestamp(BodyReader in) {
        long timestamp = in.i64("the timestamp");
        if (timestamp == Options.ABSENT) {
            throw in.malformed("the timestamp " + timestamp + " is out of range");
        }
        return timestamp;
    }

    private static Level level(BodyReader in, String what) {
        int code = in.u16(what);
        Level level = Level.ofCode(code);
        if (level == null) {
            throw in.malformed(what + " " + code + " is unknown");
        }
        return level;
    }

    private static boolean has(int flags, int flag) {
        return (flags & flag) != 0;
    }
}
