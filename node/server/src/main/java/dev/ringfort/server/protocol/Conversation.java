package dev.ringfort.server.protocol;

import static java.util.Objects.requireNonNull;

import dev.ringfort.admin.Account;
import dev.ringfort.cluster.policy.QueryConsistency;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.port.Futures;
import dev.ringfort.cql.api.Batch;
import dev.ringfort.cql.api.CqlException;
import dev.ringfort.cql.api.Options;
import dev.ringfort.cql.api.Result;
import dev.ringfort.cql.api.Session;
import dev.ringfort.server.login.LoginException;
import dev.ringfort.server.protocol.frame.Arrival;
import dev.ringfort.server.protocol.frame.Envelope;
import dev.ringfort.server.protocol.frame.ErrorCode;
import dev.ringfort.server.protocol.frame.Framing;
import dev.ringfort.server.protocol.frame.Inbound;
import dev.ringfort.server.protocol.frame.Opcode;
import dev.ringfort.server.protocol.frame.Outbound;
import dev.ringfort.server.protocol.frame.ProtocolException;
import dev.ringfort.server.protocol.frame.Version;
import dev.ringfort.server.protocol.message.Errors;
import dev.ringfort.server.protocol.message.Event;
import dev.ringfort.server.protocol.message.Handshake;
import dev.ringfort.server.protocol.message.KnownColumns;
import dev.ringfort.server.protocol.message.Request;
import dev.ringfort.server.protocol.message.Requests;
import dev.ringfort.server.protocol.message.Results;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What is said on one connection: the handshake, then requests and their answers. Only its loop may touch it. */
final class Conversation {
    private static final Logger LOG = LoggerFactory.getLogger(Conversation.class);

    /** About how many answers {@link #usualAnswer} looks back on. */
    private static final int REMEMBERED_ANSWERS = 8;

    private final Reception reception;
    private final Inbound inbound;
    private final Outbound outbound;
    private final ClientMemory memory;
    private final Counters counters;
    private final Results results;
    private final Runnable answeredLate;
    private final Set<Event.Kind> registered = EnumSet.noneOf(Event.Kind.class);

    /** Null until STARTUP. */
    private @Nullable Version started;

    /** Null until STARTUP, and until the login if one is needed. */
    private @Nullable Session session;

    private @Nullable QueryConsistency preferred;
    private long bytesInFlight;
    /** Of the monotonic clock. */
    private long lastReading;
    /** A moving average of the size of rows. Charging it ahead keeps a client with large pages to a few at a time. */
    private int usualAnswer;

    private boolean ending;

    /** Why the connection will not be served, if it will not. */
    private @Nullable Unwelcome unwelcome;

    private record Unwelcome(ErrorCode code, String reason) {}

    /** @param answeredLate runs after each answer that is written outside {@link #hear} */
    Conversation(
            Reception reception,
            Inbound inbound,
            Outbound outbound,
            ClientMemory memory,
            Counters counters,
            Results results,
            Runnable answeredLate) {
        this.reception = reception;
        this.inbound = inbound;
        this.outbound = outbound;
        this.memory = memory;
        this.counters = counters;
        this.results = results;
        this.answeredLate = answeredLate;
    }

    /** What the requests in flight are charged; zero only if there are none. */
    long bytesInFlight() {
        return bytesInFlight;
    }

    /** Whether the connection should close once every answer has been sent. */
    boolean isEnding() {
        return ending;
    }

    /** Turns further requests away. */
    void end() {
        ending = true;
    }

    /** Answers the first request with this reason, and then ends. */
    void turnAway(ErrorCode code, String reason) {
        unwelcome = new Unwelcome(code, reason);
    }

    /**
     * Takes the time and gives it back as it is afterwards, so that one reading of the clock ends a request and starts the
     * next. A reading costs 3% of a read from memory.
     */
    long hear(Arrival arrival, long now) {
        lastReading = now;
        switch (arrival) {
            case Envelope envelope -> serve(envelope);
            case Arrival.Refused refused -> refuse(refused, refused.code(), refused.reason());
            case Arrival.Lost lost -> {
                counters.count(ErrorCode.PROTOCOL_ERROR);
                outbound.explain(lost);
                ending = true;
            }
        }
        return lastReading == now ? readClock() : lastReading;
    }

    void tell(Event event) {
        if (started != null && !ending && registered.contains(event.kind())) {
            event.encode(outbound.begin(started, Event.STREAM, Opcode.EVENT));
            outbound.end();
        }
    }

    private void serve(Envelope envelope) {
        if (unwelcome != null) {
            refuse(envelope, unwelcome.code(), unwelcome.reason());
            ending = true;
            return;
        }
        if (ending) {
            refuse(
                    envelope,
                    ErrorCode.NOT_SERVING,
                    "This node is stopping, or closing this connection. Nothing was applied; try another node.");
            return;
        }
        try {
            Request request = Requests.decode(envelope);
            requireInTurn(envelope.opcode());
            counters.count(envelope.opcode());
            dispatch(envelope, request);
        } catch (RuntimeException failure) {
            fail(envelope, failure);
        }
    }

    private void requireInTurn(Opcode opcode) {
        if (started == null && opcode != Opcode.STARTUP && opcode != Opcode.OPTIONS) {
            throw new ProtocolException("Unexpected " + opcode + ": a connection begins with STARTUP or OPTIONS.");
        }
        if (started != null && opcode == Opcode.STARTUP) {
            throw new ProtocolException("Unexpected STARTUP: this connection has been started already.");
        }
        if (opcode == Opcode.AUTH_RESPONSE && (session != null || bytesInFlight > 0)) {
            throw new ProtocolException("Unexpected AUTH_RESPONSE: the node asked for no login, or has one already.");
        }
        if (started != null && session == null && opcode != Opcode.AUTH_RESPONSE && opcode != Opcode.OPTIONS) {
            throw new ProtocolException("Unexpected " + opcode + ": the node has asked for a login.");
        }
    }

    private void dispatch(Envelope envelope, Request request) {
        switch (request) {
            case Request.Execute(Bytes id, Options options, KnownColumns known) ->
                follow(envelope, known, begin(envelope, options).execute(id, options));
            case Request.Query(String cql, Options options, KnownColumns known) ->
                follow(envelope, known, begin(envelope, options).query(cql, options));
            case Request.RunBatch(Batch batch, Options options) ->
                follow(
                        envelope,
                        KnownColumns.Unverified.NONE,
                        begin(envelope, options).batch(batch, options));
            case Request.Prepare prepare ->
                follow(
                        envelope,
                        KnownColumns.Unverified.NONE,
                        sessionFor(envelope).prepare(prepare.cql(), prepare.keyspace()));
            case Request.ListOptions _ -> {
                Handshake.supported(outbound.answer(envelope, Opcode.SUPPORTED));
                outbound.end();
            }
            case Request.Register(Set<Event.Kind> kinds) -> {
                registered.addAll(kinds);
                ready(envelope);
            }
            case Request.Startup(boolean compressed, var consistency) -> {
                preferred = consistency;
                start(envelope, compressed);
            }
            case Request.LogIn(Account account) ->
                later(envelope, reception.logIn(account), opened -> {
                    admit(opened);
                    outbound.answer(envelope, Opcode.AUTH_SUCCESS).bytes(null);
                    outbound.end();
                });
        }
    }

    private void start(Envelope envelope, boolean compressed) {
        Session open = reception.withoutLogin();
        if (open == null) {
            Handshake.askForLogin(outbound.answer(envelope, Opcode.AUTHENTICATE));
            outbound.end();
        } else {
            admit(open);
            ready(envelope);
        }
        started = envelope.version();
        var framing = new Framing(started, compressed);
        inbound.start(framing);
        outbound.start(framing);
    }

    private void admit(Session opened) {
        session = opened;
        Optional.ofNullable(preferred).ifPresent(opened::prefer);
        inbound.trust();
    }

    private Session begin(Envelope statement, Options options) {
        statement.start(options.consistency(), lastReading);
        return sessionFor(statement);
    }

    private Session sessionFor(Envelope request) {
        Session open = requireNonNull(session);
        if (!request.asksForTrace()) {
            return open;
        }
        Session.Traced traced = open.traced(reception.client());
        request.tracedAs(traced.id());
        return traced.session();
    }

    private void follow(Envelope request, KnownColumns known, CompletableFuture<Result> outcome) {
        if (outcome.isDone() && !outcome.isCompletedExceptionally()) {
            answer(request, known, outcome.resultNow());
        } else {
            later(request, outcome, result -> answer(request, known, result));
        }
    }

    private <T> void later(Envelope request, CompletableFuture<T> outcome, Consumer<T> answer) {
        int charge = request.body().length() + Math.max(ClientMemory.REQUEST_OVERHEAD, usualAnswer);
        bytesInFlight += charge;
        var _ = outcome.handle((result, failure) -> {
            bytesInFlight -= charge;
            if (failure == null) {
                answer.accept(result);
            } else {
                fail(request, Futures.cause(failure));
            }
            answeredLate.run();
            return null;
        });
    }

    private void answer(Envelope request, KnownColumns known, Result result) {
        if (result instanceof Result.WeakRows weak) {
            request.answerWith(Results.payloadOf(weak));
            answer(request, known, weak.rows());
            return;
        }
        int size = result instanceof Result.Rows rows ? rows.data().length() : 0;
        usualAnswer += (size - usualAnswer) / REMEMBERED_ANSWERS;
        if (!memory.hasRoomForAnswer(size, outbound.size())) {
            refuse(request, ErrorCode.OVERLOADED, "Too many answers are waiting to be read from this connection.");
            return;
        }
        try {
            results.encode(result, known, request.version(), outbound.answer(request, Opcode.RESULT));
            outbound.end();
            ended(request, null);
        } catch (RuntimeException bug) {
            fail(request, bug);
        }
    }

    private void fail(Envelope request, Throwable failure) {
        switch (failure) {
            case CqlException error -> {
                ended(request, Errors.codeOf(error));
                Errors.encode(error, request.version(), outbound.answer(request, Opcode.ERROR));
                outbound.end();
                ending |= error instanceof CqlException.Unauthorized refusal && refusal.endsConnection();
            }
            case LoginException refused ->
                refuse(request, ErrorCode.BAD_CREDENTIALS, String.valueOf(refused.getMessage()));
            case ProtocolException malformed ->
                refuse(request, ErrorCode.PROTOCOL_ERROR, String.valueOf(malformed.getMessage()));
            default -> {
                LOG.error("A client's {} failed unexpectedly.", request.opcode(), failure);
                refuse(request, ErrorCode.SERVER_ERROR, failure.toString());
            }
        }
    }

    private void refuse(Arrival request, ErrorCode code, String reason) {
        ended(request, code);
        Errors.encode(code, reason, outbound.answer(request, Opcode.ERROR));
        outbound.end();
    }

    private void ended(Arrival request, @Nullable ErrorCode error) {
        counters.ended(request, readClock(), reception.client(), error);
    }

    private long readClock() {
        lastReading = System.nanoTime();
        return lastReading;
    }

    private void ready(Envelope request) {
        var _ = outbound.answer(request, Opcode.READY);
        outbound.end();
    }
}
