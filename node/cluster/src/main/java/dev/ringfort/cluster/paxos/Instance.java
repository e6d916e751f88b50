package dev.ringfort.cluster.paxos;

import dev.ringfort.cluster.transaction.Journal;
import dev.ringfort.core.bytes.Bytes;
import dev.ringfort.core.bytes.Encoder;
import dev.ringfort.core.data.Cells;
import dev.ringfort.core.data.Clustering;
import dev.ringfort.core.data.PartitionKey;
import dev.ringfort.core.request.Mutation;
import dev.ringfort.core.request.Query;
import dev.ringfort.core.request.Update;
import java.util.List;

/**
 * The agreement on one partition among one set of replicas.
 *
 * @param realm the datacenter for LOCAL_SERIAL, or {@link #EVERYWHERE}
 */
public record Instance(Journal journal, String realm) {
    public static final String EVERYWHERE = "";

    public boolean isLocal() {
        return !realm.equals(EVERYWHERE);
    }

    /** Of the counters that are changed under it. A leader's starts with another byte. */
    public Bytes shard() {
        return new Encoder().u8(0).text(realm).toBytes();
    }

    /** Written with a proposal, so that its proposer can tell whether somebody else has finished it. */
    public Update mark(long ballot, long now) {
        return journal.update(placeOfMark(ballot), Ballots.mark(ballot, now));
    }

    public Clustering placeOfMark(long ballot) {
        return journal.place(
                Journal.Kind.MARK, new Encoder().i64(ballot).text(realm).toBytes());
    }

    public Query state() {
        return journal.query(List.of(place()), 0);
    }

    /** Says that nothing is left to do for the ballot. */
    public Mutation settling(long ballot, long now) {
        return mutation(Ballots.accepting(ballot, null, now));
    }

    Clustering place() {
        return journal.place(Journal.Kind.BALLOTS, Bytes.utf8(realm));
    }

    Mutation mutation(Cells cells) {
        return new Mutation(List.of(journal.update(place(), cells)));
    }

    /** Holds on to no larger array than it needs. */
    public Instance detached() {
        var key = new PartitionKey(journal.key().token(), journal.key().bytes().detached());
        return new Instance(new Journal(journal.id(), journal.table(), key), realm);
    }
}
