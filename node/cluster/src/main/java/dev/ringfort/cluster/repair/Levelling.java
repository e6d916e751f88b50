package dev.ringfort.cluster.repair;

import dev.ringfort.cluster.identity.HostId;
import dev.ringfort.cluster.messaging.CallException;
import dev.ringfort.cluster.messaging.Messenger;
import dev.ringfort.cluster.metadatalog.Stamp;
import dev.ringfort.cluster.placement.Replicas;
import dev.ringfort.core.schema.TableId;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.random.RandomGenerator;

/** Makes the old replicas of moving ranges equal, so that each alone has all that any had. Only the messenger's loop may touch it. */
public record Levelling(Messenger messenger, Predicate<HostId> isUp, RandomGenerator random) {
    /** Also flushes them. Fails unless every one takes part, since any may be alone in holding a write. */
    public CompletableFuture<Void> run(Stamp stamp, TableId table, List<Replicas> moving) {
        List<Replicas> old = moving.stream()
                .filter(replicas -> !replicas.before().nodes().isEmpty())
                .map(replicas -> Replicas.of(replicas.range(), replicas.before()))
                .toList();
        var round = new Round(
                messenger, stamp, new Calls.Session(table, random.nextLong()), Round.Reach.FOR_MOVE, old, isUp);
        return round.run(_ -> 0).thenRun(() -> {
            String obstacle = round.outcome().obstacle();
            if (obstacle != null) {
                throw CallException.refused(obstacle);
            }
        });
    }
}
