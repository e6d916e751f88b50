package dev.ringfort.cluster.messaging;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.bytes.MalformedException;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.port.Link;
import dev.ringfort.core.port.Loop;
import java.net.InetAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * The calling end of a link to one peer. Once closed it stays closed. Only its loop may touch it.
 *
 * <pre>
 * call   = verb:u8 id:varint others:list(id:varint host) question:sized
 * answer = id:varint (1 answer:sized | 0 reason:text message:text)
 * </pre>
 *
 * The peer answers the first id itself, and puts the same question to the others on the caller's behalf. Questions and answers are sized so that a node can refuse a verb, and ignore added fields, that it does not know.
 */
final class Outbound implements Link.Listener {
    static final Verb<Nothing, Nothing> PING =
            new Verb<>(Verb.Code.PING, Codec.NOTHING, Codec.NOTHING, Duration.ofSeconds(5));

    private static final Duration IDLE = Duration.ofSeconds(3);

    /** Only a pause of this process leaves a link unused for so long. The peer would close it at the next call. */
    private static final long LAPSE_NANOS = Inbound.LAPSE.minus(IDLE).toNanos();

    private final HostId peer;
    private final InetAddress address;
    private final Switchboard switchboard;
    private final Gate gate;
    private final long generation;
    private final CallMemory memory;
    private final OpenCalls calls;
    private final Link link;
    private final Outbox outbox;
    private long lastAsked;
    private boolean greeted;
    private boolean used;
    private boolean closed;

    Outbound(Switchboard switchboard, Loop loop, HostId peer, InetAddress address) {
        this.peer = peer;
        this.address = address;
        this.switchboard = switchboard;
        this.lastAsked = switchboard.nanos();
        this.gate = switchboard.gate();
        this.generation = gate.generation();
        this.memory = switchboard.callMemory();
        // A link that outlived a partition can take minutes to notice that it healed; a new one notices at once.
        this.calls = new OpenCalls(loop, memory, () -> closed("it fell silent"));
        this.link = switchboard.network().connect(loop, address, this);
        this.outbox = new Outbox(link);
        link.send(switchboard.hello(peer).toFrame());
        loop.schedule(IDLE, this::tryIfIdle);
    }

    boolean leadsTo(InetAddress current) {
        return !closed && address.equals(current);
    }

    /** Whether the handshake still says which generation this node is of, and the peer still takes calls on the link. */
    boolean isCurrent() {
        return generation == gate.generation() && switchboard.nanos() - lastAsked < LAPSE_NANOS;
    }

    /** The peer's answer, followed by those of the others. */
    <Q, A> List<CompletableFuture<A>> ask(Verb<Q, A> verb, Q question, List<HostId> others) {
        if (!memory.admits(calls.held(), calls.lag())) {
            return Collections.nCopies(1 + others.size(), failedFuture(unreachable("it is not keeping up")));
        }
        used = true;
        lastAsked = switchboard.nanos();
        List<CompletableFuture<A>> answers = new ArrayList<>(1 + others.size());
        Encoder out = outbox.nextMessage();
        int start = out.size();
        OpenCalls.Call<A> first = calls.open(verb);
        answers.add(first);
        out.u8(verb.code().number).varint(first.id).varint(others.size());
        for (HostId other : others) {
            OpenCalls.Call<A> relayed = calls.open(verb);
            answers.add(relayed);
            other.encode(out.varint(relayed.id));
        }
        out.sized(question, verb.question().writer());
        calls.charge(first, out.size() - start + answers.size() * CallMemory.OVERHEAD_PER_CALL);
        return answers;
    }

    @Override
    public void received(Bytes frame) {
        try {
            if (greeted) {
                takeAnswers(Outbox.open(frame));
            } else {
                check(Hello.fromFrame(frame));
            }
        } catch (MalformedException malformed) {
            closed(CallException.describe(malformed));
        }
    }

    @Override
    public void closed(String reason) {
        if (!closed) {
            closed = true;
            link.close();
            calls.failAll(unreachable(reason));
        }
    }

    /** A link can break unnoticed while nothing is sent on it. A ping finds that out, so that no request has to. */
    private void tryIfIdle() {
        if (!closed) {
            if (!used && isCurrent()) {
                Futures.forget(ask(PING, Nothing.NOTHING, List.of()).getFirst());
            }
            used = false;
            link.loop().schedule(IDLE, this::tryIfIdle);
        }
    }

    private void check(Hello hello) {
        greeted = true;
        if (!switchboard.cluster().equals(hello.cluster())) {
            closed("the node there belongs to another cluster, " + hello.cluster());
        } else if (!peer.equals(hello.from())) {
            closed("another node, " + hello.from() + ", has the address now");
        } else if (gate.admit(peer, hello.standing()) == Gate.Admission.NONE) {
            closed(CallException.describe(CallException.shutOut()));
        }
    }

    private void takeAnswers(Decoder in) {
        while (in.hasMore()) {
            long id = in.varint();
            if (in.bool()) {
                calls.answer(id, in.sized());
            } else {
                calls.fail(id, CallException.decode(in));
            }
        }
    }

    private CallException unreachable(String reason) {
        return new CallException(
                CallException.Reason.UNREACHABLE, "cannot reach " + address.getHostAddress() + ": " + reason);
    }
}
