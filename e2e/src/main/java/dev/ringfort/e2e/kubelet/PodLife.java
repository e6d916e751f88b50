package dev.ringfort.e2e.kubelet;

import dev.ringfort.e2e.kubelet.Probes.Health;
import io.fabric8.kubernetes.api.model.PodSpec;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One pod from its first start to its removal, on a thread of its own. */
final class PodLife {
    private static final Logger LOG = LoggerFactory.getLogger(PodLife.class);
    private static final Duration TICK = Duration.ofMillis(100);

    /** Unlike a real kubelet's it never grows, so that no test waits minutes for a restart. */
    private static final Duration BACK_OFF = Duration.ofSeconds(5);

    /** A real kubelet takes up to a minute or two. */
    private static final Duration BETWEEN_REFRESHES = Duration.ofSeconds(8);

    private final PodObject pod;
    private final Containers containers;
    private final PodSpec spec;
    private final PodReport report;

    PodLife(PodObject pod, Containers containers) {
        this.pod = pod;
        this.containers = containers;
        this.spec = pod.latest().getSpec();
        this.report = new PodReport(spec.getContainers().getFirst());
    }

    void run() {
        try {
            while (!pod.isDeleted() && runOnce()) {
                publishUntilDeleted(Instant.now().plus(BACK_OFF));
            }
            report.ended();
            publishUntilDeleted(Instant.MAX);
            containers.discardFiles(pod.latest());
            while (!(pod.publish(report) && pod.remove())) {
                Thread.sleep(TICK);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Returns whether the container is to be started again. */
    private boolean runOnce() throws InterruptedException {
        Optional<RunningContainer> container = start();
        if (container.isEmpty()) {
            return true;
        }
        supervise(container.get());
        int exitCode = container.get().finish();
        LOG.info("{} exited with {}", pod, exitCode);
        report.exited(container.get(), exitCode);
        return switch (spec.getRestartPolicy()) {
            case "Never" -> false;
            case "OnFailure" -> exitCode != 0;
            default -> true;
        };
    }

    private Optional<RunningContainer> start() throws InterruptedException {
        try {
            RunningContainer container = containers.start(pod.latest(), report.starts());
            LOG.info("{} started at {}", pod, container.network().address());
            report.started(container);
            return Optional.of(container);
        } catch (IOException | RuntimeException e) {
            LOG.warn("{} cannot start: {}", pod, e.toString());
            report.waiting(e instanceof CannotStart known ? known.reason() : "CreateContainerError", e.getMessage());
            return Optional.empty();
        }
    }

    /** Returns when the container has exited or is to be killed. */
    private void supervise(RunningContainer container) throws InterruptedException {
        var probes =
                new Probes(spec.getContainers().getFirst(), container.network().address());
        Instant refreshed = Instant.now();
        while (!container.awaitExit(TICK)) {
            if (Instant.now().isAfter(refreshed.plus(BETWEEN_REFRESHES))) {
                refreshed = Instant.now();
                refreshSecrets(container);
            }
            if (pod.isDeleted()) {
                stop(container);
                return;
            }
            Health health = probes.check();
            report.probed(health);
            pod.publish(report);
            if (health == Health.FAILED) {
                LOG.warn("{} failed its startup or liveness probe", pod);
                stop(container);
                return;
            }
        }
    }

    private void refreshSecrets(RunningContainer container) {
        try {
            containers.refreshSecrets(pod.latest(), container);
        } catch (IOException | RuntimeException e) {
            LOG.info("{} keeps its files as they are: {}", pod, e.toString());
        }
    }

    /** The grace period is read again and again, since a second delete may shorten it. */
    private void stop(RunningContainer container) throws InterruptedException {
        Instant since = Instant.now();
        if (pod.gracePeriod().isPositive()) {
            container.sigterm();
        }
        while (Instant.now().isBefore(since.plus(pod.gracePeriod()))) {
            if (container.awaitExit(TICK)) {
                return;
            }
        }
    }

    private void publishUntilDeleted(Instant limit) throws InterruptedException {
        while (!pod.isDeleted() && Instant.now().isBefore(limit)) {
            pod.publish(report);
            Thread.sleep(TICK);
        }
    }
}
