package dev.ringfort.cluster.movement;

import dev.ringfort.cluster.metadata.Metadata;
import dev.ringfort.cluster.metadata.Move;
import dev.ringfort.cluster.metadata.MoveRefusedException;
import dev.ringfort.core.schema.Keyspace;
import dev.ringfort.core.schema.Replication;
import dev.ringfort.core.schema.Schema;
import java.util.Collections;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;

/** The changes of metadata that install a schema, and with it perhaps a new replication. */
final class ReplicationSteps {
    private ReplicationSteps() {}

    /**
     * Begins a move if the schema changes a keyspace's replication.
     *
     * @throws MoveRefusedException if it would have to while another is under way, or would leave no replica
     */
    static Metadata changeSchema(Metadata metadata, Schema next) {
        SortedMap<String, Replication> former = new TreeMap<>();
        for (Keyspace old : metadata.schema().keyspaces().values()) {
            next.keyspace(old.name())
                    .filter(now -> !now.replication().equals(old.replication()))
                    .ifPresent(_ -> former.put(old.name(), old.replication()));
        }
        Metadata changed = metadata.withSchema(next);
        Move move = metadata.move();
        if (move == null) {
            former.keySet()
                    .forEach(name -> Safety.requireSomeReplica(
                            changed, next.keyspace(name).orElseThrow()));
            return changed.withMove(MoveSteps.unlessIdle(Move.BEGINNING.withFormerReplication(former)));
        }
        if (former.isEmpty()) {
            // A keyspace that is dropped and made again has no past.
            former.putAll(move.formerReplication());
            former.keySet().retainAll(next.keyspaces().keySet());
            return changed.withMove(move.withFormerReplication(former));
        }
        if (undoes(move, next, former.keySet())) {
            return MoveSteps.proceed(
                    changed.withMove(MoveSteps.unlessIdle(move.withFormerReplication(Collections.emptySortedMap()))));
        }
        throw MoveRefusedException.forNow(
                move.formerReplication().isEmpty() || !MoveSteps.isOpen(metadata)
                        ? "Data is still moving. Try again when that is done; `ringfort admin netstats` shows how far it is."
                        : "Data is still moving for the new replication of %s. Try again when that is done, or set that replication back; `ringfort admin netstats` shows how far it is."
                                .formatted(String.join(
                                        ", ", move.formerReplication().keySet())));
    }

    /** Until reads switch, the old placement is whole, so a change of replication can simply be taken back. */
    private static boolean undoes(Move move, Schema next, Set<String> changed) {
        return move.phase() == Move.Phase.FILLING
                && changed.equals(move.formerReplication().keySet())
                && changed.stream()
                        .allMatch(name -> next.keyspace(name)
                                .map(Keyspace::replication)
                                .equals(Optional.ofNullable(
                                        move.formerReplication().get(name))));
    }
}
