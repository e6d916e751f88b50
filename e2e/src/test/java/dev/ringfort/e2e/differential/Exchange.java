package dev.ringfort.e2e.differential;

import com.datastax.oss.protocol.internal.Message;
import com.datastax.oss.protocol.internal.ProtocolConstants;
import com.datastax.oss.protocol.internal.request.Batch;
import com.datastax.oss.protocol.internal.request.Execute;
import com.datastax.oss.protocol.internal.request.Prepare;
import com.datastax.oss.protocol.internal.request.Query;
import com.datastax.oss.protocol.internal.request.query.QueryOptions;
import com.datastax.oss.protocol.internal.response.result.Prepared;
import com.datastax.oss.protocol.internal.response.result.Rows;
import dev.ringfort.e2e.differential.history.Cql;
import dev.ringfort.e2e.differential.history.Step;
import dev.ringfort.e2e.differential.history.Step.Form;
import dev.ringfort.e2e.wire.Wire;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * The requests that carry one statement to one server, from its preparation to its last page.
 *
 * @param start the time at which the history began, in seconds
 */
record Exchange(Wire wire, String keyspace, int start, Step.Statement statement, int pageSize) {
    private static final int LEVEL = ProtocolConstants.ConsistencyLevel.ONE;
    private static final int SERIAL = ProtocolConstants.ConsistencyLevel.SERIAL;
    private static final int MOST_PAGES = 10_000;
    private static final int MOST_ATTEMPTS = 10;

    /** A server may forget a prepared statement at any time, and is then asked again. */
    Answer answer() {
        Answer answer = attempt();
        for (int i = 1;
                i < MOST_ATTEMPTS
                        && answer instanceof Answer.Refusal refusal
                        && refusal.code() == ProtocolConstants.ErrorCode.UNPREPARED;
                i++) {
            answer = attempt();
        }
        return answer;
    }

    private Answer attempt() {
        if (!statement.batched().isEmpty()) {
            return batch();
        }
        Cql cql = statement.cql();
        return switch (statement.form()) {
            case LITERAL -> pages(List.of(), state -> new Query(cql.literal(), options(List.of(), Map.of(), state)));
            case BOUND -> pages(List.of(), state -> new Query(cql.marked(), options(cql.values(), Map.of(), state)));
            case BOUND_BY_NAME ->
                pages(List.of(), state -> new Query(cql.named(), options(List.of(), byName(), state)));
            case PREPARED -> {
                Message response = wire.send(new Prepare(cql.marked(), keyspace));
                yield response instanceof Prepared prepared ? execute(prepared) : other(List.of(), response);
            }
        };
    }

    private Answer execute(Prepared prepared) {
        return pages(
                Heading.of(prepared.variablesMetadata),
                state -> new Execute(
                        prepared.preparedQueryId,
                        prepared.resultMetadataId,
                        options(statement.cql().values(), Map.of(), state)));
    }

    private Answer batch() {
        boolean literal = statement.form() == Form.LITERAL;
        List<Object> statements = new ArrayList<>();
        List<List<ByteBuffer>> values = new ArrayList<>();
        for (Cql part : statement.batched()) {
            if (statement.form() == Form.PREPARED) {
                Message response = wire.send(new Prepare(part.marked(), keyspace));
                if (!(response instanceof Prepared prepared)) {
                    return other(List.of(), response);
                }
                statements.add(prepared.preparedQueryId);
            } else {
                statements.add(literal ? part.literal() : part.marked());
            }
            values.add(literal ? List.of() : part.values());
        }
        byte type = statement.cql().literal().startsWith("BEGIN BATCH")
                ? ProtocolConstants.BatchType.LOGGED
                : ProtocolConstants.BatchType.UNLOGGED;
        return other(
                List.of(),
                wire.send(new Batch(type, statements, values, LEVEL, SERIAL, statement.timestamp(), keyspace, now())));
    }

    private Answer pages(List<Heading> markers, Function<ByteBuffer, Message> request) {
        List<List<ByteBuffer>> rows = new ArrayList<>();
        ByteBuffer state = null;
        for (int pages = 0; pages < MOST_PAGES; pages++) {
            Message response = wire.send(request.apply(state));
            if (!(response instanceof Rows page)) {
                return other(markers, response);
            }
            if (pageSize > 0 && page.getData().size() > pageSize) {
                return new Answer.Refusal(ProtocolConstants.ErrorCode.SERVER_ERROR, "a page is larger than was asked");
            }
            rows.addAll(page.getData());
            state = page.getMetadata().pagingState;
            if (state == null) {
                return new Answer.Result(markers, Heading.of(page.getMetadata()), rows);
            }
        }
        return new Answer.Refusal(ProtocolConstants.ErrorCode.SERVER_ERROR, "the pages do not end");
    }

    private static Answer other(List<Heading> markers, Message response) {
        return response instanceof com.datastax.oss.protocol.internal.response.Error error
                ? new Answer.Refusal(error.code, error.message)
                : new Answer.Result(markers, List.of(), List.of());
    }

    private Map<String, ByteBuffer> byName() {
        Map<String, ByteBuffer> named = new LinkedHashMap<>();
        for (int i = statement.cql().values().size() - 1; i >= 0; i--) {
            named.put("v" + i, statement.cql().values().get(i));
        }
        return named;
    }

    private QueryOptions options(List<ByteBuffer> values, Map<String, ByteBuffer> named, ByteBuffer state) {
        return new QueryOptions(
                LEVEL, values, named, false, pageSize, state, SERIAL, statement.timestamp(), keyspace, now());
    }

    private int now() {
        return start + statement.second();
    }
}
