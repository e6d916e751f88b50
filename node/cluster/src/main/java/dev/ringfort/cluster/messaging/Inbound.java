package dev.ringfort.cluster.messaging;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.bytes.MalformedException;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.port.Link;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The answering end of a link; {@link Outbound} gives the format. Only the link's loop may touch it. */
final class Inbound implements Link.Listener {
    private static final Logger LOG = LoggerFactory.getLogger(Inbound.class);

    /** Past this many bytes of unanswered calls and unsent answers, further calls are turned away. */
    private static final long MOST_IN_PROGRESS = 32 << 20;

    private static final int OVERHEAD_PER_CALL = 256;
    private static final int LARGEST_KEPT_SCRATCH = 64 << 10;

    private record Other(long id, HostId host) {}

    private final Link link;
    private final Switchboard switchboard;
    private final Messenger messenger;
    private final Outbox outbox;
    private Encoder scratch = new Encoder();
    private long inProgress;
    private boolean greeted;

    Inbound(Link link, Switchboard switchboard) {
        this.link = link;
        this.switchboard = switchboard;
        this.messenger = switchboard.messenger(link.loop());
        this.outbox = new Outbox(link);
    }

    @Override
    public void received(Bytes frame) {
        try {
            if (!greeted) {
                greet(frame);
                return;
            }
            for (Decoder in = Outbox.open(frame); in.hasMore(); ) {
                take(switchboard.verb(in.u8()), in);
            }
        } catch (MalformedException malformed) {
            LOG.warn("Closed a connection to the internode port: {}", malformed.getMessage());
            link.close();
        }
    }

    @Override
    public void closed(String reason) {}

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
        if (inProgress + link.backlog() > MOST_IN_PROGRESS) {
            refuse(id, new CallException(CallException.Reason.UNREACHABLE, "the node is overloaded"));
            return;
        }
        inProgress += weight;
        Futures.then(
                host.equals(switchboard.self())
                        ? switchboard.answer(verb, question, link.loop())
                        : messenger.ask(host, verb, question),
                answer -> {
                    inProgress -= weight;
                    send(id, verb, answer);
                },
                failure -> {
                    inProgress -= weight;
                    refuse(id, CallException.of(failure));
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

    private void refuse(long id, CallException failure) {
        failure.encode(outbox.nextMessage().varint(id).bool(false));
    }
}
