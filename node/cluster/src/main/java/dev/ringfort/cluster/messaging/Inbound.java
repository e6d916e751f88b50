package dev.ringfort.cluster.messaging;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.bytes.MalformedException;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.port.Link;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The answering end of a link; {@link Outbound} gives the format. Only the link's loop may touch it. */
final class Inbound implements Link.Listener {
    private static final Logger LOG = LoggerFactory.getLogger(Inbound.class);

    /** Past this many bytes of unanswered calls and unsent answers, further calls wait, first here and then in the socket. */
    private static final long MOST_IN_PROGRESS = 8 << 20;

    private static final int OVERHEAD_PER_CALL = 256;
    private static final int LARGEST_KEPT_SCRATCH = 64 << 10;

    private record Other(long id, HostId host) {}

    private final Link link;
    private final Switchboard switchboard;
    private final Messenger messenger;
    private final Outbox outbox;
    private final Queue<Decoder> waiting = new ArrayDeque<>();
    private Encoder scratch = new Encoder();
    private long inProgress;
    private boolean greeted;
    private boolean paused;

    Inbound(Link link, Switchboard switchboard) {
        this.link = link;
        this.switchboard = switchboard;
        this.messenger = switchboard.messenger(link.loop());
        this.outbox = new Outbox(link);
    }

    @Override
    public void received(Bytes frame) {
        orClose(() -> {
            if (greeted) {
                waiting.add(Outbox.open(frame));
                takeCalls();
            } else {
                greet(frame);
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
            take(switchboard.verb(in.u8()), in);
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
            link.loop().execute(() -> orClose(this::takeCalls));
        }
    }

    private void orClose(Runnable reading) {
        try {
            reading.run();
        } catch (MalformedException malformed) {
            LOG.warn("Closed a connection to the internode port: {}", malformed.getMessage());
            link.close();
            waiting.clear();
        }
    }

    private void greet(Bytes frame) {
        link.send(new Hello(switchboard.cluster(), switchboard.self(), null).toFrame());
        Hello hello = Hello.fromFrame(frame);
        greeted = switchboard.cluster().equals(hello.cluster())
                && switchboard.self().equals(hello.to());
        if (!greeted) {
            link.close();
        }
    }

    private <Q, A> void take(Verb<Q, A> verb, Decoder in) {
        int start = in.remaining();
        long id = in.varint();
        List<Other> others = in.list(from -> new Other(from.varint(), HostId.decode(from)));
        Q question = verb.question().reader().apply(in);
        int weight = start - in.remaining() + OVERHEAD_PER_CALL;
        for (Other other : others) {
            serve(other.id(), other.host(), verb, question, weight);
        }
        serve(id, switchboard.self(), verb, question, weight);
    }

    private <Q, A> void serve(long id, HostId host, Verb<Q, A> verb, Q question, int weight) {
        inProgress += weight;
        Futures.then(
                host.equals(switchboard.self())
                        ? switchboard.answer(verb, question, link.loop())
                        : messenger.ask(host, verb, question),
                answer -> {
                    send(id, verb, answer);
                    finished(weight);
                },
                failure -> {
                    CallException.of(failure)
                            .encode(outbox.nextMessage().varint(id).bool(false));
                    finished(weight);
                });
    }

    private <A> void send(long id, Verb<?, A> verb, A answer) {
        scratch.clear();
        verb.answer().writer().accept(answer, scratch);
        outbox.nextMessage().varint(id).bool(true).bytes(scratch.toBytes());
        if (scratch.size() > LARGEST_KEPT_SCRATCH) {
            scratch = new Encoder();
        }
    }

    private void finished(int weight) {
        inProgress -= weight;
        resume();
    }
}
