package dev.ringfort.cluster.messaging;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.ringfort.cluster.identity.ClusterId;
import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.bytes.MalformedException;
import dev.ringfort.core.port.Link;
import dev.ringfort.core.port.Loop;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * The calling end of a link to one peer. Once closed it stays closed. Only its loop may touch it.
 *
 * <pre>
 * call   = verb:u8 id:varint others:list(id:varint host) question
 * answer = id:varint (1 answer:bytes | 0 reason:text message:text)
 * </pre>
 *
 * The peer answers the first id itself, and puts the same question to the others on the caller's behalf.
 */
final class Outbound implements Link.Listener {
    private final HostId peer;
    private final InetAddress address;
    private final ClusterId cluster;
    private final long mostBacklog;
    private final OpenCalls calls;
    private final Link link;
    private final Outbox outbox;
    private boolean greeted;
    private boolean closed;

    Outbound(Switchboard switchboard, Loop loop, HostId peer, InetAddress address) {
        this.peer = peer;
        this.address = address;
        this.cluster = switchboard.cluster();
        this.mostBacklog = switchboard.mostBacklog();
        // A link that outlived a partition can take minutes to notice that it healed; a new one notices at once.
        this.calls = new OpenCalls(loop, () -> closed("it fell silent"));
        this.link = switchboard.network().connect(loop, address, this);
        this.outbox = new Outbox(link);
        link.send(new Hello(cluster, switchboard.self(), peer).toFrame());
    }

    boolean leadsTo(InetAddress current) {
        return !closed && address.equals(current);
    }

    /** The peer's answer, followed by those of the others. */
    <Q, A> List<CompletableFuture<A>> ask(Verb<Q, A> verb, Q question, List<HostId> others) {
        if (link.backlog() > mostBacklog) {
            return Collections.nCopies(1 + others.size(), failedFuture(unreachable("it is not keeping up")));
        }
        List<CompletableFuture<A>> answers = new ArrayList<>(1 + others.size());
        Encoder out = outbox.nextMessage().u8(verb.code().number);
        out.varint(open(verb, answers)).varint(others.size());
        for (HostId other : others) {
            other.encode(out.varint(open(verb, answers)));
        }
        verb.question().writer().accept(question, out);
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

    private <A> long open(Verb<?, A> verb, List<CompletableFuture<A>> answers) {
        OpenCalls.Call<A> call = calls.open(verb);
        answers.add(call);
        return call.id;
    }

    private void check(Hello hello) {
        greeted = true;
        if (!cluster.equals(hello.cluster())) {
            closed("the node there belongs to another cluster, " + hello.cluster());
        } else if (!peer.equals(hello.from())) {
            closed("another node, " + hello.from() + ", has the address now");
        }
    }

    private void takeAnswers(Decoder in) {
        while (in.hasMore()) {
            long id = in.varint();
            if (in.bool()) {
                calls.answer(id, in.bytes());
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
