package dev.ringfort.cluster.messaging;

import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.port.Loop;
import java.net.InetAddress;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Makes one loop's calls, to this node as to others. Only that loop may touch it, and its futures complete there, always
 * within about the verb's timeout.
 */
public final class Messenger {
    /** How long the calls on a link that is no longer used have to end. */
    private static final Duration DRAINING = Duration.ofMinutes(1);

    private final Switchboard switchboard;
    private final Loop loop;
    private final OpenCalls ownCalls;
    private final Map<HostId, Outbound> links = new HashMap<>();

    Messenger(Switchboard switchboard, Loop loop) {
        this.switchboard = switchboard;
        this.loop = loop;
        this.ownCalls = new OpenCalls(loop, switchboard.callMemory(), () -> {});
    }

    public Loop loop() {
        return loop;
    }

    public <Q, A> CompletableFuture<A> ask(HostId host, Verb<Q, A> verb, Q question) {
        return host.equals(switchboard.self())
                ? askSelf(verb, question)
                : askThrough(host, List.of(), verb, question).getFirst();
    }

    /**
     * Sends the question once, to {@code relay}, which answers it and passes it on to the others.
     *
     * @return the relay's answer, followed by those of the others
     */
    public <Q, A> List<CompletableFuture<A>> askThrough(
            HostId relay, List<HostId> others, Verb<Q, A> verb, Q question) {
        loop.requireCurrent();
        if (switchboard.gate().isShut()) {
            return Collections.nCopies(1 + others.size(), failedFuture(CallException.shutOut()));
        }
        InetAddress address = switchboard.addressOf(relay);
        if (address == null) {
            // The peer has departed. Nothing else would end a long call that it was lost in the middle of.
            Optional.ofNullable(links.remove(relay)).ifPresent(link -> link.closed("it is no longer a member"));
            var unknown = new CallException(CallException.Reason.UNREACHABLE, "no address is known for " + relay);
            return Collections.nCopies(1 + others.size(), failedFuture(unknown));
        }
        return linkTo(relay, address).ask(verb, question, others);
    }

    /**
     * For when the peer comes back. If it lost power, the link from before still looks open here, and the next call on
     * it would fail. Calls that are open on it get time to finish.
     */
    public void renewLink(HostId peer) {
        Outbound link = links.remove(peer);
        if (link != null) {
            loop.schedule(DRAINING, () -> link.closed("it has been down"));
        }
    }

    private Outbound linkTo(HostId peer, InetAddress address) {
        Outbound link = links.get(peer);
        if (link != null && link.leadsTo(address) && link.isCurrent()) {
            return link;
        }
        Outbound fresh = new Outbound(switchboard, loop, peer, address);
        links.put(peer, fresh);
        if (link != null && link.leadsTo(address)) {
            loop.schedule(DRAINING, () -> link.closed("a newer link has replaced this one"));
        } else if (link != null) {
            link.closed("it has a new address");
        }
        return fresh;
    }

    private <Q, A> CompletableFuture<A> askSelf(Verb<Q, A> verb, Q question) {
        loop.requireCurrent();
        CompletableFuture<A> answer = switchboard.answer(verb, question, loop);
        if (answer.isDone()) {
            return answer;
        }
        OpenCalls.Call<A> call = ownCalls.open(verb);
        Futures.then(answer, value -> ownCalls.answer(call, value), failure -> ownCalls.fail(call.id, failure));
        return call;
    }
}
