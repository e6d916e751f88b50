package dev.ringfort.cluster.node;

import dev.ringfort.cluster.gossip.Seeds;
import dev.ringfort.cluster.identity.ClusterId;
import dev.ringfort.cluster.identity.StartupException;
import dev.ringfort.cluster.messaging.Probe;
import dev.ringfort.core.port.Futures;
import dev.ringfort.core.port.Loop;
import java.net.InetAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.slf4j.LoggerFactory;

/** An empty node's search of its seeds for a cluster to join. Only the control loop may touch it. */
final class Discovery {
    private static final Duration PAUSE = Duration.ofMillis(250);
    private static final int TRIES_BETWEEN_REMINDERS = 40;

    private final Seeds seeds;
    private final Loop control;
    private final CompletableFuture<ClusterId> cluster = new CompletableFuture<>();
    private int tries;

    Discovery(Seeds seeds) {
        this.seeds = seeds;
        this.control = seeds.ports().scheduler().controlLoop();
    }

    /** Called on any thread. Tries for as long as it takes. */
    CompletableFuture<ClusterId> run() {
        control.execute(() -> Futures.then(seeds.resolve(), this::begin, cluster::completeExceptionally));
        return cluster;
    }

    private void begin(List<InetAddress> addresses) {
        if (addresses.equals(List.of(seeds.ports().network().address()))) {
            cluster.completeExceptionally(
                    new StartupException(
                            "The only seed is this node itself. Leave out --seeds to found a cluster, or name a node of the cluster to join."));
        } else {
            ask();
        }
    }

    private void ask() {
        List<Probe.Found> answers = new ArrayList<>();
        Futures.then(seeds.probe(answers::add), _ -> decide(answers), cluster::completeExceptionally);
    }

    private void decide(List<Probe.Found> answers) {
        if (answers.isEmpty()) {
            if (tries++ % TRIES_BETWEEN_REMINDERS == 0) {
                LoggerFactory.getLogger(Discovery.class)
                        .warn("Waiting for a seed to answer: {}", String.join(", ", seeds.names()));
            }
            control.schedule(PAUSE, this::ask);
        } else if (answers.stream().map(Probe.Found::cluster).distinct().count() > 1) {
            cluster.completeExceptionally(new StartupException("The seeds belong to different clusters: "
                    + answers.stream()
                            .map(seed -> seed.address().getHostAddress() + " to " + seed.cluster())
                            .collect(Collectors.joining(", "))));
        } else {
            cluster.complete(answers.getFirst().cluster());
        }
    }
}
