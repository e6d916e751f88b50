package dev.ringfort.cluster.paxos;

import dev.ringfort.cluster.messaging.Codec;
import dev.ringfort.cluster.messaging.Verb;
import dev.ringfort.cluster.replica.Origin;
import dev.ringfort.cluster.replica.Replica;
import dev.ringfort.cluster.transaction.Journal;
import dev.ringfort.core.bytes.Decoder;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.bytes.MalformedException;
import dev.ringfort.core.request.Query;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Asks an acceptor for one step of one ballot. */
public record Motion(Origin origin, Instance instance, long ballot, Step step) {
    public static final Verb<Motion, Vote> VERB = new Verb<>(
            Verb.Code.PAXOS,
            new Codec<>(Motion::encode, Motion::decode),
            new Codec<>(Vote::encode, Vote::decode),
            Replica.TIMEOUT);

    public sealed interface Step {}

    /** Promise to take no lower ballot, and answer the queries. */
    public record Prepare(List<Query> reads) implements Step {}

    /** Without a proposal it seals the ballots before, so that nothing which a read has missed can surface later. */
    public record Accept(@Nullable Proposal proposal) implements Step {}

    /** A quorum has what the ballot's proposal writes. */
    public record Settle() implements Step {}

    private void encode(Encoder out) {
        origin.encode(out);
        instance.journal().encode(out);
        out.text(instance.realm()).i64(ballot);
        switch (step) {
            case Prepare(List<Query> reads) -> out.u8(0).list(reads, Query::encode);
            case Accept accept -> out.u8(1).nullable(accept.proposal(), Proposal::encode);
            case Settle() -> out.u8(2);
        }
    }

    private static Motion decode(Decoder in) {
        return new Motion(
                Origin.decode(in),
                new Instance(Journal.decode(in), in.text()),
                in.i64(),
                switch (in.u8()) {
                    case 0 -> new Prepare(in.list(Query::decode));
                    case 1 -> new Accept(in.nullable(Proposal::decode));
                    case 2 -> new Settle();
                    default -> throw new MalformedException("an unknown step of Paxos");
                });
    }
}
