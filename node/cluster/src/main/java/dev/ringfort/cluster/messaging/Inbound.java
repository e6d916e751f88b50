package dev.ringfort.cluster.messaging;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.MalformedException;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.port.Link;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The answering end of a link; {@link Outbound} gives the format. Only the link's loop may touch it. */
final class Inbound implements Link.Listener {
    private static final Logger LOG = LoggerFactory.getLogger(Inbound.class);

    /** Past this many bytes of unanswered calls and unsent answers, further calls wait, first here and then in the socket. */
    private static final long MOST_IN_PROGRESS = 8 << 20;

    /**
     * A link in use is never silent for so long, since an idle one is pinged. What comes later was held up on its way and
     * its caller has given up on it. It may be older than any clock can tell, so it must not take effect.
     */
    static final Duration LAPSE = Duration.ofSeconds(12);

    private record Target(long id, HostId host) {}

    private final Link link;
    private final Switchboard switchboard;
    private final Messenger messenger;
    private final Outbox outbox;
    private final Queue<Decoder> waiting = new ArrayDeque<>();

    private long inProgress;
    private long lastHeard;
    private @Nullable Hello caller;
    private Gate.Admission admission = Gate.Admission.NONE;
    private long admittedIn;
    private boolean paused;

    Inbound(Link link, Switchboard switchboard) {
        this.link = link;
        this.switchboard = switchboard;
        this.messenger = switchboard.messenger(link.loop());
        this.outbox = new Outbox(link);
        this.lastHeard = switchboard.nanos();
    }

    @Override
    public void received(Bytes frame) {
        unlessLapsed(() -> {
            lastHeard = switchboard.nanos();
            if (caller == null) {
                greet(frame);
            } else if (isAdmitted(caller)) {
                waiting.add(Outbox.open(frame));
                takeCalls();
            }
        });
    }

    @Override
    public void drained() {
        resume();
    }

    @Override
    public void closed(String reason) {
        waiting.clear();
    }

    private void takeCalls() {
        while (!waiting.isEmpty() && hasRoom()) {
            Decoder in = waiting.element();
            take(in);
            if (!in.hasMore()) {
                waiting.remove();
            }
        }
        paused = !waiting.isEmpty();
        link.setReading(!paused);
    }

    private boolean hasRoom() {
        return inProgress + link.backlog() <= MOST_IN_PROGRESS;
    }

    private void resume() {
        if (paused && hasRoom()) {
            paused = false;
            link.loop().execute(() -> unlessLapsed(this::takeCalls));
        }
    }

    private void unlessLapsed(Runnable reading) {
        if (switchboard.nanos() - lastHeard > LAPSE.toNanos()) {
            LOG.debug("Closed a link from {}, which had been silent for too long", caller);
            close();
            return;
        }
        try {
            reading.run();
        } catch (MalformedException malformed) {
            LOG.warn("Closed a connection to the internode port: {}", malformed.getMessage());
            close();
        }
    }

    private void close() {
        admission = Gate.Admission.NONE;
        link.close();
        waiting.clear();
    }

    private void greet(Bytes frame) {
        link.send(switchboard.hello(null).toFrame());
        Hello hello = Hello.fromFrame(frame);
        caller = hello;
        if (switchboard.cluster().equals(hello.cluster()) && switchboard.self().equals(hello.to())) {
            judge(hello);
        } else {
            link.close();
        }
    }

    /** A caller whose own generation changes makes a new link; when this node's does, the caller is judged again. */
    private boolean isAdmitted(Hello hello) {
        if (admission != Gate.Admission.NONE && admittedIn != switchboard.gate().generation()) {
            judge(hello);
        }
        return admission != Gate.Admission.NONE;
    }

    private void judge(Hello hello) {
        admittedIn = switchboard.gate().generation();
        boolean wasFull = admission == Gate.Admission.FULL;
        admission = switchboard.gate().admit(hello.from(), hello.standing());
        // Only a new handshake tells the caller why it is no longer heard.
        if (admission == Gate.Admission.NONE || (wasFull && admission != Gate.Admission.FULL)) {
            close();
        }
    }

    private void take(Decoder in) {
        int number = in.u8();
        var own = new Target(in.varint(), switchboard.self());
        List<Target> targets = in.list(from -> new Target(from.varint(), HostId.decode(from)));
        targets.add(own);
        Bytes question = in.sized();
        Verb<?, ?> verb = switchboard.verb(number);
        if (verb == null) {
            var unknown = new CallException(CallException.Reason.FAILED, "this release has no verb " + number);
            targets.forEach(target -> refuse(target.id(), unknown));
        } else if (admission != Gate.Admission.FULL && verb.code() != Verb.Code.FETCH_METADATA) {
            targets.forEach(target -> refuse(target.id(), CallException.shutOut()));
        } else {
            serveAll(targets, verb, question);
        }
    }

    private <Q, A> void serveAll(List<Target> targets, Verb<Q, A> verb, Bytes encoded) {
        Q question = verb.question().reader().apply(new Decoder(encoded));
        for (Target target : targets) {
            serve(target.id(), target.host(), verb, question, encoded.length() + CallMemory.OVERHEAD_PER_CALL);
        }
    }

    private <Q, A> void serve(long id, HostId host, Verb<Q, A> verb, Q question, int weight) {
        inProgress += weight;
        Futures.then(
                host.equals(switchboard.self())
                        ? switchboard.answer(verb, question, link.loop())
                        : messenger.ask(host, verb, question),
                answer -> {
                    outbox.nextMessage()
                            .varint(id)
                            .bool(true)
                            .sized(answer, verb.answer().writer());
                    finished(weight);
                },
                failure -> {
                    refuse(id, CallException.of(failure));
                    finished(weight);
                });
    }

    private void refuse(long id, CallException failure) {
        failure.encode(outbox.nextMessage().varint(id).bool(false));
    }

    private void finished(int weight) {
        inProgress -= weight;
        resume();
    }
}
