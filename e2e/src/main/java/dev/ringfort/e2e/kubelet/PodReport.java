package dev.ringfort.e2e.kubelet;

import dev.ringfort.e2e.kubelet.Probes.Health;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateBuilder;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.ContainerStatusBuilder;
import io.fabric8.kubernetes.api.model.PodConditionBuilder;
import io.fabric8.kubernetes.api.model.PodIP;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.fabric8.kubernetes.api.model.PodStatusBuilder;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/** What has happened to a pod's container, and how that reads as the pod's status. For that pod's thread. */
final class PodReport {
    private final Container container;
    private final Instant acceptedAt = Instant.now();
    private String phase = "Pending";
    private ContainerState state = new ContainerState();
    private ContainerState lastExit = new ContainerState();
    private Health health = Health.STARTING;
    private int starts;
    private @Nullable RunningContainer lastStart;

    PodReport(Container container) {
        this.container = container;
        waiting("ContainerCreating", null);
    }

    int starts() {
        return starts;
    }

    void waiting(String reason, @Nullable String message) {
        state = new ContainerStateBuilder().withNewWaiting(message, reason).build();
    }

    void started(RunningContainer running) {
        phase = "Running";
        state = new ContainerStateBuilder()
                .withNewRunning(timestamp(running.startedAt()))
                .build();
        starts++;
        lastStart = running;
    }

    void probed(Health result) {
        health = result;
    }

    void exited(RunningContainer running, int exitCode) {
        health = Health.STARTING;
        lastExit = new ContainerStateBuilder()
                .withNewTerminated()
                .withExitCode(exitCode)
                .withReason(exitCode == 0 ? "Completed" : "Error")
                .withStartedAt(timestamp(running.startedAt()))
                .withFinishedAt(timestamp(Instant.now()))
                .endTerminated()
                .build();
        waiting("CrashLoopBackOff", null);
    }

    /** The container will not be started again. */
    void ended() {
        var exit = lastExit.getTerminated();
        phase = exit != null && exit.getExitCode() == 0 ? "Succeeded" : "Failed";
        if (exit != null) {
            state = lastExit;
            lastExit = new ContainerState();
        }
    }

    /** Keeps what others have written in the status, and returns an equal one if there is no news. */
    PodStatus applyTo(PodStatus current) {
        var status = new PodStatusBuilder(current)
                .withPhase(phase)
                .withStartTime(timestamp(acceptedAt))
                .withHostIP(Addresses.HOST)
                .withContainerStatuses(containerStatus());
        if (lastStart != null) {
            String address = lastStart.network().address();
            status.withPodIP(address).withPodIPs(new PodIP(address));
        }
        setCondition(status, "Initialized", true);
        setCondition(status, "ContainersReady", health == Health.READY);
        setCondition(status, "Ready", health == Health.READY);
        return status.build();
    }

    private ContainerStatus containerStatus() {
        return new ContainerStatusBuilder()
                .withName(container.getName())
                .withImage(container.getImage())
                .withImageID(container.getImage())
                .withContainerID(lastStart == null ? null : lastStart.id())
                .withState(state)
                .withLastState(lastExit)
                .withRestartCount(Math.max(0, starts - 1))
                .withStarted(health != Health.STARTING)
                .withReady(health == Health.READY)
                .build();
    }

    private static void setCondition(PodStatusBuilder status, String type, boolean holds) {
        String value = holds ? "True" : "False";
        if (!status.hasMatchingCondition(
                old -> old.getType().equals(type) && old.getStatus().equals(value))) {
            status.removeMatchingFromConditions(old -> old.getType().equals(type))
                    .addToConditions(new PodConditionBuilder()
                            .withType(type)
                            .withStatus(value)
                            .withLastTransitionTime(timestamp(Instant.now()))
                            .build());
        }
    }

    private static String timestamp(Instant instant) {
        return instant.truncatedTo(ChronoUnit.SECONDS).toString();
    }
}
