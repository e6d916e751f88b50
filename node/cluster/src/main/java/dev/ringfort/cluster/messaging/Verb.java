package dev.ringfort.cluster.messaging;

import java.time.Duration;

/** A kind of call, with question {@code Q} and answer {@code A}. */
public record Verb<Q, A>(Code code, Codec<Q> question, Codec<A> answer, Duration timeout) {
    /** Every verb's number on the wire. A number is never reused. */
    public enum Code {
        HEARTBEAT(1),
        CONSENSUS(2),
        PROPOSE_METADATA(3),
        FETCH_METADATA(4),
        ANNOUNCE_METADATA(5),
        WRITE(6),
        READ(7),
        FENCE(8),
        READ_PUBLISHED(9),
        SALVAGE(10),
        KEEP_BATCH(11),
        FORGET_BATCH(12),
        REPAIR_SURVEY(13),
        REPAIR_BEGIN(14),
        REPAIR_SYNC(15),
        REPAIR_HASH(16),
        REPAIR_FETCH(17),
        REPAIR_MEND(18),
        REPAIR_MARK(19),
        CANVASS(20),
        PING(21),
        STREAM_COPY(22),
        STREAM_ESTIMATE(23),
        STREAM_PACK(24),
        STREAM_CRATE(25),
        ROOM(26),
        PAXOS(27),
        LEAD(28),
        SEARCH(29),
        REPLACE(30),
        VIEW_STEP(31),
        VIEW_DOUBT(32),
        WEAK_READ(33),
        RELAY_METADATA(34),
        VIEW_SWEEPING(35);

        final int number;

        Code(int number) {
            this.number = number;
        }
    }
}
