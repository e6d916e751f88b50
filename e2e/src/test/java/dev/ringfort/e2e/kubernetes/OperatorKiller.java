package dev.ringfort.e2e.kubernetes;

import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.readiness.Readiness;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sends the operator SIGKILL again and again, each time a seeded while after it is ready, on a thread of its own. */
final class OperatorKiller implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(OperatorKiller.class);
    private static final Duration LONGEST_LIFE = Duration.ofSeconds(30);
    private static final Duration POLL = Duration.ofMillis(500);

    private final KubernetesClient client;
    private final Random random;
    private final AtomicInteger kills = new AtomicInteger();
    private final Thread thread;

    OperatorKiller(KubernetesClient client, long seed) {
        LOG.info("Killing the operator with seed {}", seed);
        this.client = client;
        this.random = new Random(seed);
        this.thread = Thread.ofPlatform().daemon().start(this::run);
    }

    int kills() {
        return kills.get();
    }

    private void run() {
        try {
            PodProcess killed = null;
            while (true) {
                killed = awaitAnother(killed);
                Thread.sleep(random.nextLong(LONGEST_LIFE.toMillis()));
                killed.sigkill();
                LOG.info("Killed the operator ({})", kills.incrementAndGet());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private PodProcess awaitAnother(PodProcess killed) throws InterruptedException {
        while (true) {
            for (Pod pod : client.pods()
                    .inNamespace(Scenario.OPERATOR_NAMESPACE)
                    .list()
                    .getItems()) {
                if (Readiness.isPodReady(pod) && !PodProcess.of(pod).equals(killed)) {
                    return PodProcess.of(pod);
                }
            }
            Thread.sleep(POLL);
        }
    }

    @Override
    public void close() {
        thread.interrupt();
    }
}
