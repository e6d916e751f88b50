package dev.ringfort.cluster.gossip;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.messaging.Codec;
import dev.ringfort.cluster.messaging.Verb;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * Both the question and the answer by which two nodes keep in touch.
 *
 * @param serials for {@link Witnesses}; of all nodes if there are contacts
 * @param contacts the sender's address book, or none; an answer carries it if the question did
 */
record Heartbeat(Contact from, Report report, Map<HostId, Long> serials, List<Contact> contacts) {
    private static final Codec<Heartbeat> CODEC = new Codec<>(Heartbeat::encode, Heartbeat::decode);

    /** A node that takes longer than this to answer is down. */
    static final Verb<Heartbeat, Heartbeat> VERB = new Verb<>(Verb.Code.HEARTBEAT, CODEC, CODEC, Duration.ofSeconds(5));

    private void encode(Encoder out) {
        from.encode(out);
        report.encode(out);
        Witnesses.encode(serials, out);
        out.list(contacts, Contact::encode);
    }

    private static Heartbeat decode(Decoder in) {
        return new Heartbeat(Contact.decode(in), Report.decode(in), Witnesses.decode(in), in.list(Contact::decode));
    }
}
