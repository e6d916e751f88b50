package dev.ringfort.e2e.trial;

import com.datastax.oss.driver.api.core.DefaultConsistencyLevel;
import com.datastax.oss.protocol.internal.Message;
import com.datastax.oss.protocol.internal.ProtocolConstants;
import com.datastax.oss.protocol.internal.request.Batch;
import com.datastax.oss.protocol.internal.request.Execute;
import com.datastax.oss.protocol.internal.request.query.QueryOptions;
import com.datastax.oss.protocol.internal.response.result.Prepared;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A statement to prepare and execute.
 *
 * @param bindings the values of its markers; several sets of them make a batch
 * @param timestamp of a write, in microseconds
 */
record Request(
        String cql,
        List<List<ByteBuffer>> bindings,
        DefaultConsistencyLevel level,
        long timestamp,
        boolean logged,
        @Nullable ByteBuffer pagingState) {
    private static final int PAGE_ROWS = 1000;
    private static final int SERIAL = DefaultConsistencyLevel.SERIAL.getProtocolCode();

    static Request read(String cql, DefaultConsistencyLevel level, ByteBuffer... values) {
        return new Request(cql, List.of(List.of(values)), level, QueryOptions.NO_DEFAULT_TIMESTAMP, false, null);
    }

    static Request write(String cql, long timestamp, ByteBuffer... values) {
        return batch(cql, timestamp, List.of(List.of(values)));
    }

    /** Writes go to all replicas, so that any one of them must have what was acknowledged. */
    static Request batch(String cql, long timestamp, List<List<ByteBuffer>> bindings) {
        return new Request(cql, bindings, DefaultConsistencyLevel.ALL, timestamp, false, null);
    }

    Request from(ByteBuffer state) {
        return new Request(cql, bindings, level, timestamp, logged, state);
    }

    Request at(DefaultConsistencyLevel other) {
        return new Request(cql, bindings, other, timestamp, logged, pagingState);
    }

    Request withBatchLog() {
        return new Request(cql, bindings, level, timestamp, true, pagingState);
    }

    Message message(Prepared prepared) {
        int code = level.getProtocolCode();
        int now = QueryOptions.NO_NOW_IN_SECONDS;
        if (bindings.size() > 1) {
            List<Object> ids = Collections.nCopies(bindings.size(), prepared.preparedQueryId);
            byte type = logged ? ProtocolConstants.BatchType.LOGGED : ProtocolConstants.BatchType.UNLOGGED;
            return new Batch(type, ids, bindings, code, SERIAL, timestamp, null, now);
        }
        return new Execute(
                prepared.preparedQueryId,
                prepared.resultMetadataId,
                new QueryOptions(
                        code,
                        bindings.getFirst(),
                        Map.of(),
                        true,
                        PAGE_ROWS,
                        pagingState,
                        SERIAL,
                        timestamp,
                        null,
                        now));
    }
}
