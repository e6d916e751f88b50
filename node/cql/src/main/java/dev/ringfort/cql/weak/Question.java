package dev.ringfort.cql.weak;

import dev.ringfort.cluster.cache.WeakRead;
import dev.ringfort.cluster.policy.QueryConsistency;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.cql.api.Idempotency;
import dev.ringfort.cql.api.Level;
import dev.ringfort.cql.api.Onlooker;
import dev.ringfort.cql.api.Options;
import dev.ringfort.cql.api.Values;
import dev.ringfort.cql.api.Warnings;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * All that decides the rows of one page of a SELECT, but for the data and the schema.
 *
 * @param keyspace the session's, if the text leaves it out
 * @param values in the order of the markers
 */
public record Question(
        String cql,
        @Nullable String keyspace,
        Values values,
        Level level,
        int pageSize,
        @Nullable Bytes pagingState,
        long nowInSeconds) {
    private static final int NULL = 0;
    private static final int UNSET = 1;
    private static final int VALUE = 2;

    public static Question of(String cql, @Nullable String keyspace, Values values, Options options) {
        return new Question(
                cql,
                keyspace,
                values,
                options.consistency(),
                Math.max(0, options.pageSize()),
                options.pagingState(),
                options.nowInSeconds());
    }

    /** With affinity by query, all pages of it at any level go to one node. */
    public WeakRead asRead(QueryConsistency consistency, String tableKeyspace, Duration maxStaleness) {
        Encoder out = new Encoder(cql.length() + 64)
                .text(cql)
                .nullable(keyspace, (name, to) -> to.text(name))
                .varint(values.size());
        for (int i = 0; i < values.size(); i++) {
            Bytes value = values.get(i);
            if (value == null || Values.isUnset(value)) {
                out.u8(value == null ? NULL : UNSET);
            } else {
                out.u8(VALUE).bytes(value);
            }
        }
        Bytes affinity = switch (consistency) {
            case WEAK_BY_QUERY -> out.toBytes();
            case WEAK_BY_KEYSPACE -> Bytes.utf8(tableKeyspace);
            case WEAK, STRONG -> null;
        };
        out.constant(level)
                .varint(pageSize)
                .nullable(pagingState, (state, to) -> to.bytes(state))
                .i64(nowInSeconds);
        return new WeakRead(out.toBytes(), affinity, maxStaleness);
    }

    public static Question decode(Bytes question) {
        var in = new Decoder(question);
        return new Question(
                in.text(),
                in.nullable(Decoder::text),
                decodeValues(in),
                in.constant(Level.class),
                in.count(),
                in.nullable(Decoder::bytes),
                in.i64());
    }

    public Options options(Warnings warnings) {
        return new Options(
                level,
                values,
                pageSize,
                pagingState,
                Level.SERIAL,
                Options.ABSENT,
                keyspace,
                nowInSeconds,
                warnings,
                Idempotency.NONE,
                null,
                Onlooker.NOBODY);
    }

    private static Values decodeValues(Decoder in) {
        @Nullable Bytes[] values = new Bytes[in.count()];
        for (int i = 0; i < values.length; i++) {
            values[i] = switch (in.u8()) {
                case NULL -> null;
                case UNSET -> Values.UNSET;
                default -> in.bytes();
            };
        }
        return new Values(values, null);
    }
}
